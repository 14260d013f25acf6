"""A chunked map: its costs and heights as its file would have them, and the options that each chunk is solved with."""

import warnings
from dataclasses import replace
from typing import Any

import dask
import dask.array as da
import numpy as np

from . import _arrays, _chunks, _core, _layers, _loading
from ._errors import InvalidError
from ._labelled import Labelled
from ._layers import Layer, Metadata
from ._map import Map
from ._options import MAP_OPTIONS
from ._types import Cells

LENGTH_OPTIONS = ("moves", "spacing", "planar")


def reach(moves: Any) -> int:
    """The most cells that a move goes along an axis."""
    if isinstance(moves, str) and "," in moves:
        moves = [int(number) for number in moves.replace(";", " ").replace(",", " ").split()]
    if np.ndim(moves):
        return int(np.abs(moves).max())
    return 2 if str(moves).strip().lower() in ("16", "knight") else 1


class Ground:
    def __init__(self, costs: Any, options: dict[str, Any]) -> None:
        """Takes the options that say what the arrays mean, and leaves those of each chunk's `Map`."""
        elevation = options.pop("elevation", None)
        is_own = _loading.is_same(elevation, costs)
        given = _loading.Costs.of(costs, options)
        self.template = given.template
        self.metadata = given.metadata
        values = given.values
        if np.isnan(values.size) or not values.size or max(values.shape, default=0) >= 2**31 - 64:
            raise InvalidError(
                f"each side of a chunked map must be known, and from 1 to 2^31 cells, not {values.shape}"
            )
        if str(options.get("moves")).strip().lower() == "smooth":
            raise InvalidError(
                "moves='smooth' is for maps in memory, since it would depend on the chunks; moves=16 is not"
            )
        self.shape: tuple[int, ...] = values.shape
        of_ends = {name: options.pop(name) for name in list(options) if name not in MAP_OPTIONS or name == "world"}
        of_lengths = {name: options.get(name) for name in LENGTH_OPTIONS}
        self.chunked_map = _core.ChunkedMap(self.shape, self.metadata, of_ends | of_lengths)
        options.update(
            {name: usual for name, usual in self.chunked_map.defaults().items() if options.get(name) is None}
        )
        self.globe = self.chunked_map.globe()
        self.wraps = self.chunked_map.wraps()
        self.width = reach(options.get("moves", 4))
        values = self._rechunked(values)
        self.chunks = values.chunks

        heights, metadata = (values, self.metadata) if is_own else self._heights(elevation)
        scale = self._measure(options, metadata)
        self.heights = None
        if metadata is not None:
            wall = _arrays.wall_number(options.get("wall")) if is_own else None
            self.heights = _numbers(heights, metadata.with_wall(wall)) * scale
        self.costs = da.isfinite(self.heights) if is_own else _as_stated(values, self.metadata, options)
        layers = [layer.to_delayed().ravel() for layer in (self.costs, self.heights) if layer is not None]
        self.blocks = [_chunks.Block(*layers) for layers in zip(*layers, strict=True)]
        self.options = options
        # Bad options are found here, before any chunk is read.
        self.pattern((1,) * len(self.shape))

    def _rechunked(self, values: Any) -> Any:
        """With no empty chunk; and round the globe, none so wide that its two borders would meet."""
        chunks = [tuple(filter(None, sizes)) for sizes in values.chunks]
        if self.wraps:
            widest = self.shape[1] - 2 * self.width - 2
            if widest < 1:
                raise InvalidError(f"a chunked map of {self.shape[1]} columns is too narrow to wrap; compute it first")
            if max(chunks[1]) > widest:
                return values.rechunk((chunks[0], min(widest, -(-self.shape[1] // 2))))
        return values.rechunk(tuple(chunks))

    def _heights(self, elevation: Any) -> tuple[Any, Metadata | None]:
        if elevation is None:
            return None, None
        metadata = Metadata()
        if _arrays.is_labelled(elevation):
            labelled = Labelled(
                elevation if self.template is None else self.template.arrange(elevation), None, ".sel(band=…)"
            )
            if self.template is not None and all(dim in self.template.coords for dim in self.template.dims):
                labelled.array = self.template.select_from(labelled.array)
            elevation, metadata = labelled.array.data, labelled.metadata(self.template)
        if np.shape(elevation) != self.shape:
            raise InvalidError(f"elevation must be an array of the map's shape {self.shape}, not {np.shape(elevation)}")
        return da.asarray(elevation).rechunk(self.chunks), metadata

    def _measure(self, options: dict[str, Any], of_heights: Metadata | None) -> float:
        """Puts lengths into the units of a map in memory, by making one of a cell. Returns the metres of a height of 1."""
        corner = np.ones((1,) * len(self.shape))
        placing = Metadata(self.metadata.transform, self.metadata.crs, coordinate_unit=self.metadata.coordinate_unit)
        asked = {name: options.get(name) for name in LENGTH_OPTIONS} | {"height_unit": options.pop("height_unit", None)}
        if of_heights is not None:
            asked["elevation"] = Layer.of(
                corner, replace(placing, crs=of_heights.crs or placing.crs, unit=of_heights.unit)
            )
        with warnings.catch_warnings():
            if of_heights is None and asked["height_unit"] is None:
                warnings.simplefilter("ignore")
            cell = _core.Map.of_layer(
                Layer.of(corner, placing), asked | {"moves": asked["moves"] or (4 if corner.ndim == 2 else 6)}
            )
        options["spacing"] = cell.settings()["spacing"]
        options.pop("planar", None)
        heights = cell.elevation()
        scale = 1.0 if heights is None else float(heights.flat[0])
        for name in ("max_climb", "max_drop"):
            if options.get(name) is not None:
                options[name] *= abs(scale)
        return scale

    def pattern(self, shape: tuple[int, ...]) -> Map:
        """A map of ones with the same options."""
        more: dict[str, Any] = {"_globe": self.globe, "elevation": None if self.heights is None else np.zeros(shape)}
        return Map(np.ones(shape), **self.options, **more)

    def task(self, work: Any, chunk: int, *arguments: Any) -> Any:
        # Wrapped, so that Dask does not search a window for tasks of its own.
        return dask.delayed(work)(self.blocks[chunk], *(dask.delayed(each, traverse=False) for each in arguments))

    def are_free(self, cells: Cells) -> Any:
        """For `_core`, which snaps and skips sources: whether each of some cells is free."""
        return self._are_free(lambda layer: layer.vindex[tuple(cells.T)])

    def are_free_within(self, low: list[int], high: list[int]) -> Any:
        """For `_core`: whether each cell of a box is free, in row-major order."""
        return self._are_free(lambda layer: layer[tuple(map(slice, low, high))])

    def _are_free(self, part: Any) -> Any:
        layers = (None if layer is None else part(layer) for layer in (self.costs, self.heights))
        return _chunks.is_free(_chunks.Block(*dask.compute(*layers)), self.options).ravel()


def _numbers(array: Any, metadata: Metadata) -> Any:
    return array.map_blocks(_layers.numbers, metadata=metadata, meta=np.empty((0,) * array.ndim))


def _as_stated(costs: Any, metadata: Metadata, options: dict[str, Any]) -> Any:
    """With its NoData, its wall and its scale applied, if it has more than a wall."""
    is_scaled = metadata.scale not in (None, 1) or metadata.offset not in (None, 0)
    if costs.dtype.kind not in "iuf" or not (metadata.nodata or is_scaled or metadata.crs):
        return costs
    metadata = metadata.with_wall(_arrays.wall_number(options.get("wall")))
    options["wall"] = None
    return _numbers(costs, metadata).astype(np.float64 if is_scaled else np.result_type(costs.dtype, np.float32))
