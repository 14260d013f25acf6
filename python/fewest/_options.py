"""The names and types of each call's options. `docs/python.md` says what they mean."""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, Protocol, TypeAlias, TypedDict, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import UNSAID
from ._places import Rows

File: TypeAlias = str | os.PathLike[str]
Floats: TypeAlias = NDArray[np.float64]
Cells: TypeAlias = NDArray[np.int64]


class HasShape(Protocol):
    @property
    def __geo_interface__(self) -> Any: ...


Shapes: TypeAlias = File | HasShape | Mapping[str, Any] | Sequence[File | HasShape | Mapping[str, Any]]
"""A vector file, GeoJSON as a dictionary, anything with `__geo_interface__`, or a list of those."""
Places: TypeAlias = ArrayLike | Shapes | Rows | Sequence[Rows]
"""One cell, a list or n×2 array of cells, a mask or zones, letters or a name, shapes, or the `pathlib.Path` of a file."""
Legend: TypeAlias = File | Mapping[Any, float | str]
Direction: TypeAlias = Literal["north", "east", "south", "west"]
Pairs: TypeAlias = File | ArrayLike | Sequence[tuple[Places, Places] | tuple[Places, Places, ArrayLike | str]]
"""A list of `(a, b)` or `(a, b, cost)`, or a table of `from_row, from_col, to_row, to_col, cost` as an array or a CSV."""


class _Passages(TypedDict, total=False):
    """Those that a map can have, and one question too."""

    one_way: Mapping[Direction, Places] | bool
    portal: Pairs


class MapOptions(_Passages, total=False):
    moves: int | str | Sequence[Sequence[int]]
    corners: Literal["never", "one", "both"]
    model: Literal["enter", "mean"]
    wall: float | Literal["none"] | None
    spacing: float | Sequence[float]
    planar: bool
    barrier: Shapes | None
    burn: Sequence[tuple[Shapes, float]] | Mapping[Any, float] | None
    legend: Legend | None
    band: int | None
    transform: Any
    crs: Any
    elevation: ArrayLike | File | None
    elevation_band: int | None
    height_unit: str | None
    slope: File | ArrayLike | None
    max_climb: float | None
    max_drop: float | None
    max_slope: float | None
    fence: Pairs
    edge: Pairs
    wrap: Literal["cols", "rows", "both"] | None
    keepout: File | None
    speed_mask: File | None
    speed_scale: tuple[float, float]
    size: int
    radius: float
    clearance: tuple[float, float]
    world: bool


class _Search(TypedDict, total=False):
    limit: float | str | None
    id: str | None
    avoid: Places
    snap: bool
    snap_within: float | None
    skip_walls: bool
    places_band: int | None
    world: bool
    explain: bool


class _Rules(_Passages, total=False):
    turn: float
    facing: Direction
    run: tuple[int | None, int | None]
    door: Sequence[tuple[Places, Places]] | Mapping[Any, Places]
    collect: Places
    break_walls: int
    via: Places
    any_order: bool
    jump: bool


class CorridorOptions(_Search, total=False):
    start_costs: ArrayLike
    threads: int | None


class BestPathsOptions(_Search, _Rules, total=False):
    start_costs: ArrayLike


class PathOptions(BestPathsOptions, total=False):
    fewest_turns: bool
    closest: bool


class FieldOptions(BestPathsOptions, total=False):
    fewest_turns: bool
    inward: bool
    threads: int | None


class BatchOptions(_Search, _Rules, total=False):
    fewest_turns: bool
    closest: bool


class NetworkOptions(_Search, _Rules, total=False):
    fewest_turns: bool


class MapAndPathOptions(MapOptions, PathOptions, total=False):
    pass


class MapAndFieldOptions(MapOptions, FieldOptions, total=False):
    pass


MAP_OPTIONS = frozenset(MapOptions.__annotations__)

ARRAY_DEFAULTS = {"moves": 4, "corners": "never", "model": "enter"}
_SWITCHES = ("snap", "skip_walls", "explain", "jump", "fewest_turns", "closest", "inward", "any_order", "planar")
_DEFAULTS = {"wall": UNSAID, "size": 1, "radius": 0, "break_walls": 0, **dict.fromkeys(_SWITCHES, False)}

_Call = TypeVar("_Call", bound=Callable[..., Any])


def takes(options: type, **defaults: object) -> Callable[[_Call], _Call]:
    """Shows a call's `**options` one by one in its signature, for `help` and for editors that ask at run time.

    Named parameters would slow every call, and would refuse an option that a call only warns of.
    """

    def sign(call: _Call) -> _Call:
        signature = inspect.signature(call)
        named = [parameter for parameter in signature.parameters.values() if parameter.kind != parameter.VAR_KEYWORD]
        for name in options.__annotations__:
            default = defaults.get(name, _DEFAULTS.get(name))
            named.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default))
        vars(call)["__signature__"] = signature.replace(parameters=named)
        return call

    return sign
