"""From costs as users have them to a map of `_core`."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from . import _arrays, _core, _options, _places
from ._arrays import UNSAID
from ._errors import InvalidError
from ._labelled import Labelled, Template
from ._layers import Layer, Metadata, crs_text, gdal_numbers

OWN = ...
"""Stands for an elevation that is the map's own numbers."""


@dataclass(frozen=True)
class Costs:
    """An array's values, and what it and the user say of them."""

    values: Any
    metadata: Metadata
    template: Template | None

    @classmethod
    def of(cls, costs: Any, options: dict[str, Any]) -> "Costs":
        """Takes the options that describe the array, and adds a spacing that only its coordinates tell."""
        band = options.pop("band", None)
        place = options.pop("transform", None), options.pop("crs", None)
        if not _arrays.is_labelled(costs):
            if band is not None:
                raise InvalidError("band= is for a DataArray or a GeoTIFF; take the band of an array by its index")
            return cls(costs, Metadata().placed(*place), None)
        labelled = Labelled(costs, band, "band=")
        metadata = labelled.metadata().placed(*place)
        if metadata.transform is None and options.get("spacing") is None:
            options["spacing"] = labelled.spacing()
        if metadata.transform is not None and not metadata.has_bare_coordinates:
            metadata = replace(metadata, is_geotiff=True)
        return cls(labelled.array.data, metadata, labelled.template(metadata))


def of_costs(costs: Any, options: dict[str, Any], is_geotiff: bool = False) -> tuple[_core.Map, Template | None]:
    if _is_text(costs):
        if isinstance(costs, str):
            return of_file("", costs.encode(), {**options, "format": "text"}), None
        rows = np.asarray(costs, str).tolist() if isinstance(costs, np.ndarray) else costs
        return of_file("", json.dumps(rows, ensure_ascii=False).encode(), {**options, "format": "json"}), None
    if _arrays.is_chunked(costs):
        raise InvalidError("a Map would load this chunked array whole; give it to fewest.field, or compute() it first")
    options = dict(options)
    given = Costs.of(costs, options)
    elevation = options.get("elevation")
    is_own = is_same(elevation, costs) and options.get("elevation_band") is None
    options["elevation"] = OWN if is_own else _heights(options, given.template, np.shape(given.values))
    _options.tidy(options, lambda places: _places.typed(places, np.shape(given.values), given.template))
    metadata = with_wall(
        replace(given.metadata, is_geotiff=is_geotiff or given.metadata.is_geotiff), given.values, options
    )
    return _core.Map.of_layer(Layer.of(given.values, metadata), options), given.template


def with_wall(metadata: Metadata, values: Any, options: dict[str, Any]) -> Metadata:
    """Puts the option `wall` as `_core` takes it. Among NoData it keeps every digit, and the type of the cells."""
    wall = options.pop("wall", UNSAID)
    if wall is UNSAID:
        return metadata
    number = _arrays.wall_number(wall)
    is_rounded = number is not None and (number != float(number) or getattr(values, "dtype", None) == np.float16)
    options["wall"] = "none" if is_rounded else str(number)
    return metadata.with_wall(number if is_rounded else None)


def overlay(array: Any, band: int | None, remedy: str, template: Template | None) -> tuple[Any, Metadata]:
    """The values of a raster that lies over a map, and what it says of itself."""
    if _arrays.is_labelled(array):
        labelled = Labelled(array if template is None else template.arrange(array), band, remedy)
        return labelled.array.data, labelled.metadata(template)
    if band is not None:
        raise InvalidError(f"{remedy} is for a DataArray or a GeoTIFF; take the band of an array by its index")
    return array, Metadata()


def of_file(name: Any, content: bytes | None, options: dict[str, Any]) -> _core.Map:
    options = dict(options)
    if options.get("wall") is UNSAID:
        del options["wall"]
    if options.get("transform") is not None:
        options["transform"] = gdal_numbers(options["transform"])
    if options.get("crs") is not None:
        options["crs"] = crs_text(options["crs"])
    options["elevation"] = heights = _heights(options, None, None)
    _options.tidy(options, _places.on_any_map)
    core = _core.Map.open(name, content, options)
    _check_shape(heights, tuple(core.shape()))
    return core


def _is_text(costs: Any) -> bool:
    """Rows in one string, or in lists of strings or of letters."""
    if isinstance(costs, str) and "\n" not in costs:
        raise TypeError(f"a map in one string has a line for each row; for the file {costs!r:.80}, use fewest.read")
    while isinstance(costs, Sequence) and not isinstance(costs, str | bytes) and costs:
        costs = costs[0]
    return isinstance(costs, str) or (isinstance(costs, np.ndarray) and costs.dtype.kind in "SU")


def is_same(heights: Any, costs: Any) -> bool:
    """Whether two are the same: as one object, as two views of the same memory, or as the same part of one file."""
    if heights is None or heights is costs:
        return heights is costs
    if _arrays.is_labelled(heights) and _arrays.is_labelled(costs) and "source" in costs.encoding:
        return bool(
            heights.encoding.get("source") == costs.encoding["source"] and heights.squeeze().equals(costs.squeeze())
        )
    views = [each.data if _arrays.is_labelled(each) else each for each in (heights, costs)]
    if not all(isinstance(view, np.ndarray) for view in views):
        return False
    ours, theirs = (np.squeeze(view).__array_interface__ for view in views)
    return bool(ours == theirs)


def _heights(options: dict[str, Any], template: Template | None, shape: tuple[int, ...] | None) -> Any:
    heights = options.get("elevation")
    if heights is None or isinstance(heights, str | os.PathLike):
        return heights
    if _arrays.is_labelled(heights):
        return Layer.of(*overlay(heights, options.pop("elevation_band", None), "elevation_band=", template))
    heights = _arrays.floats(heights)
    if shape is not None:
        _check_shape(heights, shape)
    return heights


def _check_shape(heights: Any, shape: tuple[int, ...]) -> None:
    if isinstance(heights, np.ndarray) and heights.ndim > 1 and heights.shape != shape:
        raise InvalidError(f"elevation must have the map's shape {shape}, not {heights.shape}")
