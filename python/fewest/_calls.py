"""The calls that go from an array or a file to an answer in one step."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from numpy.typing import ArrayLike

from . import _arrays
from ._errors import InvalidError
from ._map import Map
from ._options import (
    ARRAY_DEFAULTS,
    MAP_OPTIONS,
    UNSAID,
    File,
    MapAndFieldOptions,
    MapAndPathOptions,
    MapOptions,
    Places,
    takes,
)
from ._results import Field, Path

if TYPE_CHECKING:
    from typing_extensions import Unpack


def _take_map_options(options: Any) -> Any:
    return {name: options.pop(name) for name in MAP_OPTIONS.intersection(options)} if options else options


@takes(MapAndPathOptions, **ARRAY_DEFAULTS)
def path(
    costs: ArrayLike, start: Places, goal: Places | None = None, **options: Unpack[MapAndPathOptions]
) -> Path | None:
    """A best path from any start to any goal, or `None`. It takes the options of `Map` and of `Map.path`.

    >>> path([[1, 1], [0, 1]], (0, 0), (1, 1), wall=0).cells.tolist()
    [[0, 0], [0, 1], [1, 1]]
    """
    rest: Any = options
    return Map(costs, **_take_map_options(rest)).path(start, goal, **rest)


@takes(MapAndFieldOptions, **ARRAY_DEFAULTS)
def field(costs: ArrayLike, sources: Places, **options: Unpack[MapAndFieldOptions]) -> Field:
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
def read(
    file: File,
    *,
    legend: str | Mapping[Any, float | str] = "",
    band: int | None = None,
    layer: str | Sequence[str] = (),
    unknown: Literal["wall", "free"] = "wall",
    index: File | None = None,
    **options: Unpack[MapOptions],
) -> Map:
    """The map in a file of any format, with that format's default rules. It takes the options of `Map` too.

    >>> read("examples/maze.txt").path().cost
    29.0
    """
    if unknown not in ("wall", "free"):
        raise InvalidError(f"unknown must be 'wall' or 'free', not {unknown!r}")
    rest: Any = options
    wall = rest.pop("wall", UNSAID)
    reading = {
        "legend": legend if isinstance(legend, str) else ",".join(f"{key}={value}" for key, value in legend.items()),
        "wall": None if wall is UNSAID else str(wall),
        "band": band,
        "layer": [layer] if isinstance(layer, str) else list(layer),
        "unknown_is_free": unknown == "free",
        "index": index,
    }
    return Map._open(file, rest, reading)
