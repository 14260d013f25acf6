"""The calls that go from an array or a file to an answer in one step."""

from __future__ import annotations

import os
from typing import IO, TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from . import _arrays, _loading
from ._declared import MapAndFieldOptions, MapAndPathOptions, MapOptions
from ._map import Map
from ._options import ARRAY_DEFAULTS, MAP_OPTIONS, takes
from ._results import Field, Path
from ._types import File, Places

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _take_map_options(options: Any) -> Any:
    return {name: options.pop(name) for name in MAP_OPTIONS.intersection(options)} if options else options


@takes(MapAndPathOptions, **ARRAY_DEFAULTS)
def path(
    costs: ArrayLike, start: Places | None = None, goal: Places | None = None, **options: Unpack[MapAndPathOptions]
) -> Path | None:
    """A best path from any start to any goal, or `None`. It takes the options of `Map` and of `Map.path`.

    >>> path([[1, 1], [0, 1]], (0, 0), (1, 1), wall=0).cells.tolist()
    [[0, 0], [0, 1], [1, 1]]
    >>> path(["S~E", "..."], legend={"~": 5}).cost
    4.0
    """
    rest: Any = options
    return Map(costs, **_take_map_options(rest)).path(start, goal, **rest)


@takes(MapAndFieldOptions, **ARRAY_DEFAULTS)
def field(costs: ArrayLike, sources: Places | None = None, **options: Unpack[MapAndFieldOptions]) -> Field:
    """The distance of every cell from its nearest source. It takes the options of `Map` and of `Map.field`.

    A Dask array, or a `DataArray` over one, is solved chunk by chunk, and gives chunked results.

    >>> field([[1.0, 1.0, 5.0, 1.0]], [(0, 0), (0, 3)], limit=2).label
    array([[ 0,  0, -1,  1]], dtype=int32)
    """
    rest: Any = options
    if _arrays.is_chunked(costs):
        from ._chunked import ChunkedField

        return ChunkedField(costs, sources, rest)
    return Map(costs, **_take_map_options(rest)).field(sources, **rest)


@takes(MapOptions)
def read(file: File | IO[Any] | ArrayLike, **options: Unpack[MapOptions]) -> Map:
    """The map in a file of any format, with that format's default rules. It takes the options of `Map` too.

    The file may be an open one, or an xarray `DataArray`, which then has the defaults of its GeoTIFF.

    >>> read("examples/maze.txt").path().cost
    29.0
    """
    rest: Any = options
    result = Map.__new__(Map)
    if _arrays.is_labelled(file):
        return result._take(*_loading.of_costs(file, rest, is_geotiff=True), rest)
    return result._take(_loading.of_file(*_name_and_content(file), rest), None, rest)


def _name_and_content(file: Any) -> tuple[Any, bytes | None]:
    if isinstance(file, str | os.PathLike) or not hasattr(file, "read"):
        return file, None
    name = getattr(file, "name", None)
    content = file.read()
    return name if isinstance(name, str) else "<file>", content.encode() if isinstance(content, str) else content
