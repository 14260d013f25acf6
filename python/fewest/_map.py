"""A map that is checked and packed once, and asked often."""

from __future__ import annotations

from decimal import Decimal
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _core, _loading, _options, _places, _plot
from ._agents import Dispatcher, Fleet
from ._declared import (
    KINDS,
    BestPathsOptions,
    CorridorOptions,
    DispatcherOptions,
    FieldOptions,
    FleetOptions,
    MapOptions,
    MatrixOptions,
    NetworkOptions,
    PairsOptions,
    PathOptions,
)
from ._errors import InvalidError, TooLargeError
from ._labelled import Template, relabel
from ._options import ARRAY_DEFAULTS, MAP_OPTIONS, takes
from ._results import BestPaths, Field, Path
from ._types import Cells, File, Floats, Places
from ._zones import Network, ZoneMatrix

if TYPE_CHECKING:
    from typing_extensions import Unpack

PLAIN_OPTIONS = frozenset(["moves", "corners", "model", "wall", "spacing", "size", "radius", "clearance", "world"])
"""The options that say nothing of what an array's numbers mean, or of where it lies."""
SHOWN_OPTIONS = PLAIN_OPTIONS - {"wall"} | {
    name for name in MAP_OPTIONS if KINDS[name] in ("switch", "number", "choice")
}
"""The options that `repr` shows."""


class Map:
    """Costs in 2 or 3 axes, and the rules for moving over them. Any number of threads may use one.

    Walls are `inf`, NaN, masked cells, `False`, and the number given as `wall=`. Integers that hold 0 need
    `wall=0` or `wall=None`. The defaults are `moves=4`, `corners="never"` and `model="enter"`.
    The costs may be rows of text too, or an xarray `DataArray`, which brings its NoData and its place in the world.

    >>> level = Map([[1, 1, 1], [1, 0, 1]], wall=0, moves=8)
    >>> level.distances([(1, 0), (0, 0)], [(1, 2), (0, 2)])
    array([4., 2.])
    >>> level.set((1, 1), 1)
    >>> level.prepare().matrix([(1, 0)], [(1, 2), (0, 0)])
    array([[2., 1.]])
    >>> level
    <Map of 2×3 cells, moves=8, corners=never, model=enter, prepared>
    """

    _template: Template | None = None
    _shape: tuple[int, ...]
    _shown: dict[str, Any]
    """The options that were given, for `repr`."""

    @takes(MapOptions, **ARRAY_DEFAULTS)
    def __init__(self, costs: ArrayLike, **options: Unpack[MapOptions]) -> None:
        rest: Any = options
        if type(costs) is np.ndarray and costs.dtype.kind in "biuf" and PLAIN_OPTIONS.issuperset(rest):
            # The usual array is not copied, and a small one's time is mostly Python's calls.
            array, wall = _arrays.native(costs, rest.pop("wall", _arrays.UNSAID))
            self._core = _core.Map(array, wall, rest)
            self._shape = array.shape
            self._shown = rest
        else:
            self._take(*_loading.of_costs(costs, rest), rest)

    def _take(self, core: _core.Map, template: Template | None, options: dict[str, Any]) -> Map:
        self._core = core
        self._template = template
        self._shape = tuple(core.shape())
        self._shown = {name: value for name, value in options.items() if name in SHOWN_OPTIONS}
        if options.get("spacing") is None and (self.transform is not None or template is not None):
            self._shown = {"spacing": self.spacing if template else list(self.spacing), **self._shown}
        if options.get("elevation") is not None:
            self._shown["elevation"] = True
        return self

    @cached_property
    def _settings(self) -> dict[str, Any]:
        return self._core.settings()

    @property
    def shape(self) -> tuple[int, ...]:
        """The rows and columns, with the layers first in a volume."""
        return self._shape

    @property
    def costs(self) -> Floats:
        """A copy of the costs as they are now, with `inf` for walls."""
        return self._core.costs()

    @property
    def transform(self) -> tuple[float, ...] | None:
        """Where the map lies in the world, as GDAL's six numbers."""
        transform = self._settings["transform"]
        return None if transform is None else tuple(transform)

    @property
    def _axes(self) -> tuple[float, ...] | None:
        """The transform of a plot. A game's level keeps its rows and columns."""
        return None if self._settings["format"] in ("Tiled", "LDtk") else self.transform

    def _scenery(self, paths: list[Path]) -> _plot.Scenery:
        if len(self._shape) != 2:
            raise InvalidError("only flat maps can be plotted")
        sketch = self._core.sketch([path._found for path in paths])
        return _plot.Scenery(self._axes, self._settings["unit"], sketch, self.elevation)

    @property
    def crs(self) -> str | None:
        """The map's reference system, as an EPSG code like `"EPSG:32633"`, or else as WKT."""
        crs: str | None = self._settings["crs"]
        return crs

    @property
    def moves(self) -> int | str:
        """The moves, as they were given or as the file's format has them. The same goes for the other options.

        >>> level = Map(np.ones((2, 2)), moves=8, spacing=30)
        >>> level.moves, level.corners, level.model, level.spacing, level.elevation
        (8, 'never', 'enter', (30.0, 30.0), None)
        """
        name = str(self._settings["moves"])
        return int(name) if name.isdigit() else name

    @property
    def corners(self) -> str:
        """How many of the cells beside a diagonal step may be walls."""
        return str(self._settings["corners"])

    @property
    def model(self) -> str:
        """How cell costs become step costs."""
        return str(self._settings["model"])

    @property
    def spacing(self) -> tuple[float, ...]:
        """The size of a cell along each axis. On the globe it is in degrees, and steps are in metres."""
        return tuple(self._settings["spacing"])

    @property
    def elevation(self) -> Floats | None:
        """A copy of the heights, with NaN where there are none."""
        return self._core.elevation()

    @property
    def size(self) -> int:
        """How many cells the agent covers each way."""
        return int(self._settings["size"])

    @property
    def radius(self) -> float:
        """The agent's radius."""
        return float(self._settings["radius"])

    @property
    def clearance(self) -> tuple[float, ...]:
        """The cost that is added beside walls, and the distance over which it fades."""
        return tuple(self._settings["clearance"])

    @property
    def world(self) -> bool:
        """Whether the radius and the clearance, and the places of a map that has a transform, are in its own units."""
        return bool(self._settings["world"])

    @property
    def planar(self) -> bool:
        """`False` if its steps are measured on the ground, in metres."""
        return not self._settings["is_on_globe"]

    @property
    def wrap(self) -> str | None:
        """Which of its sides adjoin: `"cols"`, `"rows"`, `"both"` or `None`."""
        wrap: str | None = self._settings["wrap"]
        return wrap

    @property
    def floors(self) -> bool:
        """Whether its layers are flat maps that only portals join."""
        return bool(self._settings["floors"])

    @property
    def is_prepared(self) -> bool:
        """Whether the map has an index."""
        return self._core.is_prepared()

    def regions(self) -> int:
        """Counts the groups of free cells that moves connect."""
        return self._core.regions()

    @takes(PathOptions)
    def path(
        self, start: Places | None = None, goal: Places | None = None, **options: Unpack[PathOptions]
    ) -> Path | None:
        """A best path from any start to any goal, or `None`. A file's markers serve for ends that are left out.

        >>> hall = Map(np.ones((1, 5)))
        >>> hall.path((0, 1), (0, 4), door=[((0, 3), (0, 0))], turn=0.5).cost
        6.0
        """
        found = self._core.path(self._places(start), self._places(goal), self._tidy(options))
        return None if found is None else Path(found, self)

    @takes(PathOptions)
    def distance(
        self, start: Places | None = None, goal: Places | None = None, **options: Unpack[PathOptions]
    ) -> float | None:
        """The cost of that path alone, which is quicker and takes less memory; `None` if there is none.

        >>> Map([[1, 5, 1]]).distance((0, 0), (0, 2))
        6.0
        """
        try:
            return self._core.distance(self._places(start), self._places(goal), self._tidy(dict(options)))
        except TooLargeError:
            # Only a path holds a sum of integers past 2**53.
            path = self.path(start, goal, **options)
            return None if path is None else path.cost

    @takes(FieldOptions)
    def field(self, sources: Places | None = None, **options: Unpack[FieldOptions]) -> Field:
        """The distance of every cell from its nearest source, or with `inward=True`, to it."""
        return Field(self._core.field(self._places(sources), self._tidy(options)), self)

    @takes(PairsOptions)
    def distances(self, starts: Places, goals: Places, **options: Unpack[PairsOptions]) -> Floats:
        """The cost from each start to the goal at the same place in its list, `inf` for no path; on all cores.

        One start goes with every goal, and one goal with every start.
        """
        return self._core.distances(self._places(starts), self._places(goals), self._tidy(options))

    @takes(PairsOptions)
    def paths(self, starts: Places, goals: Places, **options: Unpack[PairsOptions]) -> list[Path | None]:
        """A best path for each of those pairs."""
        found = self._core.paths(self._places(starts), self._places(goals), self._tidy(options))
        return [None if path is None else Path(path, self) for path in found]

    @takes(MatrixOptions)
    def matrix(
        self,
        starts: Places,
        goals: Places | None = None,
        **options: Unpack[MatrixOptions],
    ) -> Floats:
        """The cost from every start (a row) to every goal (a column), `inf` for no path; on all cores.

        With no goals, it is between the starts. A zone is one row or column, and the array then has `from_ids` and
        `to_ids`.
        """
        costs, ids = self._core.matrix(self._places(starts), self._places(goals), self._tidy(options))
        return costs if ids is None else ZoneMatrix.of(costs, *ids)

    @takes(NetworkOptions)
    def network(
        self,
        zones: Places | None = None,
        *,
        all_pairs: bool = False,
        corridors: bool | File = False,
        **options: Unpack[NetworkOptions],
    ) -> Network:
        """The cheapest links that join all zones, which is their minimum spanning tree; or a link for every pair.

        With `corridors=True` it has the mosaic of their corridors too, and with a file it also writes that.

        >>> tree = Map(np.ones((1, 6))).network(np.array([[7, 7, 0, 8, 0, 9]]))
        >>> tree.cost, [(path.start_id, path.goal_id) for path in tree.paths]
        (4.0, [(7, 8), (8, 9)])
        """
        found, cells, mosaic = self._core.network(self._places(zones), all_pairs, bool(corridors), self._tidy(options))
        if mosaic is not None and not isinstance(corridors, bool):
            self._core.save_corridors(mosaic, corridors)
        labelled = None if mosaic is None else relabel(mosaic, self._template, "corridors")
        return Network([Path(path, self) for path in found], cells, labelled, self)

    @takes(CorridorOptions)
    def corridor(self, starts: Places, goals: Places, **options: Unpack[CorridorOptions]) -> Any:
        """For every cell, the cost of the best path from a start to a goal by way of it.

        `limit="105%"` is relative to the best path.

        >>> Map(np.ones((1, 4))).corridor((0, 0), (0, 2))
        array([[2., 2., 2., 4.]])
        """
        costs = self._core.corridor(self._places(starts), self._places(goals), self._tidy(options))
        return relabel(costs, self._template, "corridor")

    @takes(BestPathsOptions)
    def best_paths(
        self, start: Places | None = None, goal: Places | None = None, **options: Unpack[BestPathsOptions]
    ) -> BestPaths | None:
        """How many best paths there are, and the cells on any of them; `None` if there is no path.

        >>> Map(np.ones((3, 3))).best_paths((0, 0), (2, 2)).count
        6
        """
        found = self._core.best_paths(self._places(start), self._places(goal), self._tidy(options))
        if found is None:
            return None
        cost, count, cells = found
        # By way of Decimal, since `int` refuses very long text.
        return BestPaths(cost, None if count is None else int(Decimal(count)), cells)

    @takes(FieldOptions)
    def in_range(self, sources: Places, **options: Unpack[FieldOptions]) -> tuple[Cells, Floats]:
        """The cells within `limit=` of a source and their distances, nearest first, in time for those cells alone.

        >>> Map(np.ones((1, 9))).in_range((0, 0), limit=1)[0].tolist()
        [[0, 0], [0, 1]]
        """
        return self._core.in_range(self._places(sources), self._tidy(options))

    @takes(FleetOptions)
    def fleet(
        self, starts: Places | None = None, goals: Places | None = None, **options: Unpack[FleetOptions]
    ) -> Fleet | None:
        """A plan that brings each agent to its goal with no collision; `None` if it is proved that there is none.

        Its `moves` are its own: 4, unless the map has hexagons. Ctrl-C gives the best plan so far.
        """
        found = self._core.fleet(self._places(starts), self._places(goals), self._tidy(options))
        return None if found is None else Fleet(found, self)

    @takes(DispatcherOptions)
    def dispatcher(self, starts: Places, goals: Places, **options: Unpack[DispatcherOptions]) -> Dispatcher:
        """Moves many agents one step at a time, for work that never ends."""
        return Dispatcher(self._core.dispatcher(self._places(starts), self._places(goals), self._tidy(options)), self)

    def sees(self, a: Places, b: Places) -> Any:
        """Whether the straight line between two cells' centres enters no wall and crosses no fence.

        With a list of cells on either side, or on both, it gives an array of `bool`.

        >>> room = Map(np.ones((2, 3)), fence=[((0, 1), (0, 2))])
        >>> room.sees((0, 0), (0, 2)), room.sees((0, 0), [(0, 2), (1, 2)]).tolist()
        (False, [False, True])
        """
        answers = self._core.sees(self._places(a), self._places(b))
        is_one = len(answers) == 1 and not (_places.is_list(a) or _places.is_list(b))
        return answers[0] if is_one else np.array(answers, bool)

    def set(
        self,
        cells: Places,
        costs: ArrayLike | None = None,
        *,
        value: ArrayLike | None = None,
        cost: ArrayLike | None = None,
    ) -> None:
        """Gives cells one cost, or each its own. All change or none does.

        `inf`, `False` and the map's `wall` number make walls. `value=` is a number or a letter as in the map's data,
        which goes through its legend. `cost=` is a plain cost, whatever that number is in the data.

        >>> hall = Map([[0, 0, 0, 0]], legend={0: 1, 7: "wall"})
        >>> hall.set((0, 0), value=7)
        >>> hall.set([(0, 1), (0, 2)], cost=[7, np.inf])
        >>> hall.costs
        array([[inf,  7., inf,  1.]])
        """
        if type(costs) in (int, float) and value is cost is None:
            # The usual edit's time is mostly Python's calls.
            return self._core.set(self._places(cells), "", costs, "")
        self._core.set(self._places(cells), *_edit(costs, value, cost))

    def set_edge(self, a: Places, b: Places, cost: float | None) -> None:
        """Gives the one step from `a` to `b` a cost; `inf` closes it, and `None` restores it."""
        self._core.set_edge(self._places(a), self._places(b), cost)

    def set_portal(self, a: Places, b: Places, cost: float | None) -> None:
        """Adds a portal from `a` to `b`, or changes its cost; `None` removes it."""
        self._core.set_portal(self._places(a), self._places(b), cost)

    def set_fence(self, a: Places, b: Places, stands: bool = True) -> None:
        """Puts up a fence between two cells that share a side, or takes it down."""
        self._core.set_fence(self._places(a), self._places(b), stands)

    def fill(
        self,
        corner: Places,
        opposite: Places,
        costs: float | None = None,
        *,
        value: float | str | None = None,
        cost: float | None = None,
    ) -> None:
        """Edits every cell in the rectangle with these opposite corners, both included, as `set` does."""
        self._core.fill(self._places(corner), self._places(opposite), *_edit(costs, value, cost))

    def prepare(self) -> Map:
        """Builds an index that makes paths and distances faster, and returns the map."""
        self._core.prepare()
        return self

    def save_index(self, file: File) -> None:
        """Writes the index, as `fewest prepare` does."""
        self._core.save_index(file)

    def load_index(self, file: File) -> Map:
        """Takes an index that was saved for an equal map, and returns the map."""
        self._core.load_index(file)
        return self

    def _places(self, places: Any) -> Any:
        # The usual place needs no more, and a small query's time is mostly such calls.
        if type(places) in (tuple, _places.Cell) and len(places) > 1 and type(places[0]) is int:
            return places
        return self._typed(places)

    def _tidy(self, options: Any) -> Any:
        if not options:
            return options
        if options.get("penalty") is not None:
            options["penalty"] = _places.penalties(options["penalty"], self._shape, self._template)
        return _options.tidy(options, self._typed)

    def _typed(self, places: Any) -> Any:
        return _places.typed(places, self._shape, self._template)

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_core": self._core.state()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _core=_core.Map.restore(state["_core"]))

    def __repr__(self) -> str:
        given = {name: value for name, value in self._shown.items() if value is not None}
        options = {"moves": self.moves, "corners": self.corners, "model": self.model, **given}
        parts = [name if name == "elevation" else f"{name}={value}" for name, value in options.items()]
        if self.is_prepared:
            parts.append("prepared")
        return f"<Map of {'×'.join(map(str, self.shape))} cells, {', '.join(parts)}>"


def _edit(bare: Any, value: Any, cost: Any) -> tuple[str, Any, str]:
    """The name that an edit was given under, its numbers, and any letters in their place."""
    if type(bare) in (int, float) and value is cost is None:
        return "", bare, ""
    if (bare is None) + (value is None) + (cost is None) != 2:
        raise TypeError("an edit takes one of costs, value= and cost=")
    kind, given = ("", bare) if bare is not None else ("value", value) if cost is None else ("cost", cost)
    array = np.asanyarray(given)
    if array.dtype.kind == "U":
        if kind != "value":
            raise TypeError(f"a cost is a number, not {given!r:.80}; for a letter of the map, give value=")
        return kind, np.empty(0), "".join(array.flat)
    if array.dtype.kind == "b":
        kind, array = "cost", np.where(np.ma.filled(array, False), 1.0, np.inf)
    return kind, np.ascontiguousarray(_arrays.floats(array)).ravel(), ""
