"""Points, lines and polygons as users have them, turned into GeoJSON for `_core`."""

import json
import os
import pathlib
from collections.abc import Mapping
from typing import Any

from . import _core
from ._layers import crs_text


def is_shape(given: Any) -> bool:
    # Of the type, since a table of shapes works all of it out when it is asked for.
    is_stated = hasattr(type(given), "__geo_interface__") or "__geo_interface__" in getattr(given, "__dict__", ())
    return is_stated or (isinstance(given, Mapping) and "type" in given)


def of(given: Any) -> _core.Place:
    """Shapes as a place, with the reference system that a GeoDataFrame keeps beside them."""
    shapes = dict(getattr(given, "__geo_interface__", given))
    if crs := getattr(given, "crs", None):
        shapes["crs"] = {"type": "name", "properties": {"name": crs_text(crs)}}
    text = json.dumps(shapes, default=_plain)
    # JSON has no NaN, which is how tables say that a value is missing.
    return _core.Place.of_text(
        json.dumps(json.loads(text, parse_constant=lambda _: None)) if "NaN" in text or "Infinity" in text else text
    )


def _plain(value: Any) -> Any:
    if is_shape(value):
        return dict(getattr(value, "__geo_interface__", value))
    if hasattr(value, "tolist"):
        return value.tolist()
    return dict(value) if isinstance(value, Mapping) else str(value)


def each(given: Any) -> list[Any]:
    if isinstance(given, str | os.PathLike):
        return [pathlib.Path(given)]
    if is_shape(given):
        return [of(given)]
    if not isinstance(given, list | tuple):
        raise TypeError(f"shapes are a file, or have __geo_interface__, and {given!r:.80} does not")
    return [shapes for item in given for shapes in each(item)]
