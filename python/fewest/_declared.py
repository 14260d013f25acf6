"""Written by crates/fewest-scene/tests/generated.rs from the declarations of the options."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from numpy.typing import ArrayLike

from ._types import File, Legend, Pairs, Places, Shapes, Speeds


class MapOptions(TypedDict, total=False):
    world: bool | None
    index: File | None
    threads: int | None
    moves: int | str | Sequence[Sequence[int]] | None
    floors: bool | None
    corners: Literal["never", "one", "both"] | None
    model: Literal["enter", "mean"] | None
    spacing: ArrayLike | None
    planar: bool | None
    format: str | None
    legend: Legend | None
    speeds: Speeds | None
    titles: Literal["row", "column", "both", "none"] | None
    wall: float | Literal["none"] | None
    band: int | None
    level: str | None
    layer: str | Sequence[str] | None
    unknown: Literal["wall", "free"] | None
    transform: Any | None
    crs: Any | None
    barrier: Shapes | None
    burn: Sequence[tuple[Shapes, ArrayLike]] | Mapping[Any, ArrayLike] | None
    keepout: File | None
    speed_mask: File | None
    speed_scale: tuple[float, float] | None
    elevation: ArrayLike | File | None
    elevation_band: int | None
    height_unit: str | None
    slope: ArrayLike | File | None
    max_climb: float | None
    max_drop: float | None
    max_slope: float | None
    size: int | None
    radius: float | None
    clearance: tuple[float, float] | None
    fence: Pairs | None
    edge: Pairs | None
    portal: Pairs | None
    one_way: Mapping[str, Places] | bool | None
    wrap: Literal["cols", "rows", "both"] | None


class PathOptions(TypedDict, total=False):
    start_costs: ArrayLike | None
    id: str | None
    places_band: int | None
    snap: bool | None
    snap_within: float | None
    skip_walls: bool | None
    world: bool | None
    limit: float | str | None
    avoid: Places | None
    penalty: Sequence[tuple[Places, float]] | Mapping[Any, float] | ArrayLike | None
    no_exit: Places | None
    within: float | None
    in_sight: bool | None
    closest: bool | None
    explain: bool | None
    threads: int | None
    turn: float | None
    facing: float | str | None
    arrive: float | str | None
    max_turn: float | None
    fewest_turns: bool | None
    run: tuple[int | None, int | None] | None
    door: str | Sequence[tuple[Places, Places]] | Mapping[Any, Places] | None
    collect: Places | None
    via: Places | None
    any_order: bool | None
    break_walls: int | None
    jump: bool | None


class BestPathsOptions(TypedDict, total=False):
    start_costs: ArrayLike | None
    id: str | None
    places_band: int | None
    snap: bool | None
    snap_within: float | None
    skip_walls: bool | None
    world: bool | None
    limit: float | str | None
    avoid: Places | None
    penalty: Sequence[tuple[Places, float]] | Mapping[Any, float] | ArrayLike | None
    no_exit: Places | None
    within: float | None
    in_sight: bool | None
    explain: bool | None
    threads: int | None
    turn: float | None
    facing: float | str | None
    arrive: float | str | None
    max_turn: float | None
    run: tuple[int | None, int | None] | None
    door: str | Sequence[tuple[Places, Places]] | Mapping[Any, Places] | None
    collect: Places | None
    via: Places | None
    any_order: bool | None
    break_walls: int | None
    jump: bool | None


class FieldOptions(TypedDict, total=False):
    start_costs: ArrayLike | None
    id: str | None
    places_band: int | None
    snap: bool | None
    snap_within: float | None
    skip_walls: bool | None
    world: bool | None
    limit: float | str | None
    avoid: Places | None
    penalty: Sequence[tuple[Places, float]] | Mapping[Any, float] | ArrayLike | None
    no_exit: Places | None
    inward: bool | None
    explain: bool | None
    threads: int | None
    turn: float | None
    facing: float | str | None
    arrive: float | str | None
    max_turn: float | None
    fewest_turns: bool | None
    run: tuple[int | None, int | None] | None
    door: str | Sequence[tuple[Places, Places]] | Mapping[Any, Places] | None
    collect: Places | None
    via: Places | None
    any_order: bool | None
    break_walls: int | None
    jump: bool | None


class CorridorOptions(TypedDict, total=False):
    start_costs: ArrayLike | None
    id: str | None
    places_band: int | None
    snap: bool | None
    snap_within: float | None
    skip_walls: bool | None
    world: bool | None
    limit: float | str | None
    slack: float | None
    avoid: Places | None
    penalty: Sequence[tuple[Places, float]] | Mapping[Any, float] | ArrayLike | None
    no_exit: Places | None
    within: float | None
    in_sight: bool | None
    explain: bool | None
    threads: int | None


class PairsOptions(TypedDict, total=False):
    id: str | None
    places_band: int | None
    snap: bool | None
    snap_within: float | None
    skip_walls: bool | None
    world: bool | None
    limit: float | str | None
    avoid: Places | None
    penalty: Sequence[tuple[Places, float]] | Mapping[Any, float] | ArrayLike | None
    no_exit: Places | None
    within: float | None
    in_sight: bool | None
    closest: bool | None
    explain: bool | None
    threads: int | None
    turn: float | None
    facing: float | str | None
    arrive: float | str | None
    max_turn: float | None
    fewest_turns: bool | None
    run: tuple[int | None, int | None] | None
    door: str | Sequence[tuple[Places, Places]] | Mapping[Any, Places] | None
    collect: Places | None
    via: Places | None
    any_order: bool | None
    break_walls: int | None
    jump: bool | None


class MatrixOptions(TypedDict, total=False):
    id: str | None
    places_band: int | None
    snap: bool | None
    snap_within: float | None
    skip_walls: bool | None
    world: bool | None
    limit: float | str | None
    avoid: Places | None
    penalty: Sequence[tuple[Places, float]] | Mapping[Any, float] | ArrayLike | None
    no_exit: Places | None
    within: float | None
    in_sight: bool | None
    closest: bool | None
    explain: bool | None
    threads: int | None
    turn: float | None
    facing: float | str | None
    arrive: float | str | None
    max_turn: float | None
    fewest_turns: bool | None
    run: tuple[int | None, int | None] | None
    door: str | Sequence[tuple[Places, Places]] | Mapping[Any, Places] | None
    collect: Places | None
    via: Places | None
    any_order: bool | None
    break_walls: int | None
    jump: bool | None


class NetworkOptions(TypedDict, total=False):
    id: str | None
    places_band: int | None
    snap: bool | None
    snap_within: float | None
    skip_walls: bool | None
    world: bool | None
    limit: float | str | None
    slack: float | None
    neighbours: bool | None
    avoid: Places | None
    penalty: Sequence[tuple[Places, float]] | Mapping[Any, float] | ArrayLike | None
    no_exit: Places | None
    explain: bool | None
    threads: int | None
    turn: float | None
    facing: float | str | None
    arrive: float | str | None
    max_turn: float | None
    fewest_turns: bool | None
    run: tuple[int | None, int | None] | None
    door: str | Sequence[tuple[Places, Places]] | Mapping[Any, Places] | None
    collect: Places | None
    via: Places | None
    any_order: bool | None
    break_walls: int | None
    jump: bool | None


class FleetOptions(TypedDict, total=False):
    snap: bool | None
    snap_within: float | None
    world: bool | None
    threads: int | None
    moves: int | str | Sequence[Sequence[int]] | None
    ignore_costs: bool | None
    effort: int | None
    seconds: float | None
    budget: int | None


class DispatcherOptions(TypedDict, total=False):
    snap: bool | None
    snap_within: float | None
    world: bool | None
    threads: int | None
    moves: int | str | Sequence[Sequence[int]] | None
    ignore_costs: bool | None


class MapAndPathOptions(MapOptions, PathOptions, total=False):
    pass


class MapAndFieldOptions(MapOptions, FieldOptions, total=False):
    pass


KINDS = {
    "from": "place",
    "to": "place",
    "start_costs": "numbers",
    "id": "text",
    "places_band": "count",
    "snap": "switch",
    "snap_within": "number",
    "skip_walls": "switch",
    "world": "switch",
    "limit": "limit",
    "slack": "number",
    "neighbours": "switch",
    "avoid": "place",
    "penalty": "penalties",
    "no_exit": "place",
    "within": "number",
    "in_sight": "switch",
    "inward": "switch",
    "closest": "switch",
    "index": "file",
    "explain": "switch",
    "threads": "count",
    "moves": "moves",
    "floors": "switch",
    "corners": "choice",
    "model": "choice",
    "spacing": "numbers",
    "planar": "switch",
    "format": "text",
    "legend": "legend",
    "speeds": "speeds",
    "titles": "choice",
    "wall": "wall",
    "band": "count",
    "level": "text",
    "layer": "texts",
    "unknown": "choice",
    "transform": "transform",
    "crs": "crs",
    "barrier": "shapes",
    "burn": "burns",
    "keepout": "file",
    "speed_mask": "file",
    "speed_scale": "twonumbers",
    "elevation": "elevation",
    "elevation_band": "count",
    "height_unit": "text",
    "slope": "slope",
    "max_climb": "number",
    "max_drop": "number",
    "max_slope": "number",
    "size": "count",
    "radius": "number",
    "clearance": "twonumbers",
    "fence": "pairs",
    "edge": "pairs",
    "portal": "pairs",
    "one_way": "arrows",
    "wrap": "choice",
    "turn": "number",
    "facing": "heading",
    "arrive": "heading",
    "max_turn": "number",
    "fewest_turns": "switch",
    "run": "run",
    "door": "doors",
    "collect": "place",
    "via": "place",
    "any_order": "switch",
    "break_walls": "count",
    "jump": "switch",
    "ignore_costs": "switch",
    "effort": "count",
    "seconds": "number",
    "budget": "count",
}

DEFAULTS = {
    "snap": False,
    "skip_walls": False,
    "neighbours": False,
    "in_sight": False,
    "inward": False,
    "closest": False,
    "explain": False,
    "floors": False,
    "planar": False,
    "size": 1,
    "radius": 0,
    "fewest_turns": False,
    "any_order": False,
    "break_walls": 0,
    "jump": False,
    "ignore_costs": False,
}
