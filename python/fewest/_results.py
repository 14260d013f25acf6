"""The answers. Each owns its memory."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from . import _core, _loading, _plot
from ._errors import InvalidError
from ._labelled import relabel
from ._layers import Layer, Transform
from ._places import Cell
from ._types import Cells, File, Floats, Places

if TYPE_CHECKING:
    from ._map import Map


class Path:
    """A best path.

    >>> import fewest
    >>> found = fewest.path([[1, 1, 1], [9, 9, 1]], (0, 0), (1, 2))
    >>> found.cost, len(found.cells), found.waypoints.tolist()
    (3.0, 4, [[0, 0], [0, 2], [1, 2]])
    """

    cost: float
    """What it costs. A sum of integers past 2**53 is an exact `int`."""
    cells: Cells
    """One row for each cell, from the start to the goal."""
    snapped: bool
    """Whether `snap=True` moved its start or its goal."""
    reached: bool
    """`False` if `closest=True` ended it short of every goal."""

    def __init__(self, found: _core.Path, source: Map | None) -> None:
        self.cost = found.cost()
        self.cells = found.cells()
        self._points, self.snapped, self.reached = found.outcome()
        self._found = found
        self._map = source

    @cached_property
    def _details(self) -> dict[str, Any]:
        return self._found.details()

    @property
    def waypoints(self) -> Cells:
        """The ends, the cells where it turns, and both ends of each portal and of each move round a side."""
        return np.array(self._details["waypoints"])

    @property
    def headings(self) -> Floats:
        """The way that it goes on from each waypoint, or from each of `points`, in degrees clockwise from up."""
        return np.array(self._details["headings"])

    @property
    def costs(self) -> Floats:
        """The cost so far at each cell, from the starting cost up to the whole."""
        return np.array(self._details["costs"])

    @property
    def start_index(self) -> int:
        """The place of its start among those given."""
        return int(self._details["start_index"])

    @property
    def goal_index(self) -> int | None:
        """The index of the path's goal among those given; `None` if it ends at none."""
        index: int | None = self._details["goal_index"]
        return index

    @property
    def start_id(self) -> int | str | None:
        """The id of the zone that it starts in, if that has one."""
        found: int | str | None = self._details["start_id"]
        return found

    @property
    def goal_id(self) -> int | str | None:
        """The id of the zone that the path ends in, if that has one."""
        found: int | str | None = self._details["goal_id"]
        return found

    @property
    def order(self) -> list[int]:
        """The stops of `via=` as they are made, by their places in that list."""
        return list(self._details["order"])

    @property
    def portals(self) -> list[int]:
        """The moves that were portals. Move `i` leads from `cells[i]` to the next."""
        return list(self._details["portals"])

    @property
    def breaks(self) -> list[int]:
        """The moves that broke into a wall."""
        return list(self._details["breaks"])

    @property
    def wraps(self) -> list[int]:
        """The moves that went round a side that wraps."""
        return list(self._details["wraps"])

    @property
    def points(self) -> Floats | None:
        """With `moves="any"` or `"smooth"`, its ends and bends. Cells' centres are whole numbers."""
        return None if self._points is None else np.array(self._points)

    @property
    def xy(self) -> Floats:
        """The cells, or the points, in the map's world coordinates."""
        transform = self._transform()
        if transform is None:
            raise InvalidError("this map has no world coordinates")
        return _plot.world_points(transform, self._line())

    def save(self, file: File) -> None:
        """Writes `.gpkg`, `.geojson`, `.png`, or `.csv`, which on a map with heights is a profile."""
        self._attached()._core.save_paths([self._found], file, None)

    def plot(self, ax: Any = None) -> Any:
        """Draws it over its map with matplotlib, and returns the axes."""
        if self._map is None:
            return _plot.line(ax, _plot.Scenery(), self._line())
        return _plot.paths(ax, self._map._scenery([self]), self._map.costs)

    def _transform(self) -> Transform | None:
        return self._attached().transform

    def _line(self) -> Floats:
        return np.array(self.cells if self._points is None else self._points, np.float64)

    def _attached(self) -> Map:
        if self._map is None:
            raise InvalidError("this path has no map: it was pickled")
        return self._map

    def __getstate__(self) -> dict[str, Any]:
        return {"_details": self._details, **vars(self), "_found": None, "_map": None}

    def __repr__(self) -> str:
        start, goal = (tuple(cell.tolist()) for cell in self.cells[[0, -1]])
        notes = ", snapped" * self.snapped + ", short of the goal" * (not self.reached)
        return f"<Path of cost {self.cost:.12g} over {len(self.cells)} cells, from {start} to {goal}{notes}>"


@dataclass(frozen=True, eq=False)
class BestPaths:
    """Every best path at once."""

    cost: float
    count: int | None
    """`None` if they are endless, because they can go round a loop that costs nothing."""
    cells: Cells
    """The cells that some best path visits."""


class People(NamedTuple):
    """A row of a table of people."""

    id: int | str | None
    """The id of their nearest source; `None` for those whom no source reaches within the cost."""
    cost: float
    population: float


class Field:
    """The distance of every cell from its nearest source. Arrays are `DataArray`s if the costs were one.

    >>> import fewest
    >>> level = fewest.Map([[1.0, 1.0, 1.0]])
    >>> reach = level.field((0, 0))
    >>> reach.next_step((0, 2)), reach.flow[0].tolist(), reach.flee(1.2).next_step((0, 1))
    ((0, 1), [[0, 0], [0, -1], [0, -1]], (0, 2))
    >>> level.set((0, 1), 5)
    >>> reach.repair().path_to((0, 2)).cost
    6.0
    """

    def __init__(self, found: _core.Field, source: Map) -> None:
        self._core = found
        self._map = source

    @cached_property
    def distance(self) -> Any:
        """float64, with `inf` for walls and cells that were not reached."""
        return relabel(self._core.distances(), self._map._template, "distance")

    @cached_property
    def label(self) -> Any:
        """int32: the place of each cell's nearest source among those given, or -1.

        Zones are labelled by their ids, if those are integers from 0, and else by their places in `ids`.
        """
        return relabel(self._core.labels(), self._map._template, "label")

    @property
    def ids(self) -> list[int | str]:
        """The id of each source or zone, in order. One that has none is called by its number."""
        return self._core.ids()

    def isochrones(self, costs: ArrayLike, *, by_source: bool = False) -> dict[str, Any]:
        """GeoJSON with the polygons of the cells within each `cost`; `by_source` splits them by their nearest `id`."""
        return dict(json.loads(self._core.polygons(self._map._core, np.ravel(costs).tolist(), by_source, None)))

    def catchments(self) -> dict[str, Any]:
        """GeoJSON with the polygons of the cells that are nearest to each `id`."""
        return dict(json.loads(self._core.polygons(self._map._core, None, False, None)))

    def population(self, raster: ArrayLike | File, costs: ArrayLike = (), *, band: int | None = None) -> list[People]:
        """For each source and cost, the people who are nearest to that source and within that cost of it.

        The raster is a file or a `DataArray` on any grid, or an array of the map's shape.

        >>> import fewest
        >>> fewest.field([[1, 1, 1]], (0, 0)).population([[5, 6, 7]], [1])
        [People(id=0, cost=1.0, population=11.0), People(id=None, cost=1.0, population=7.0)]
        """
        people: Any = raster
        if not isinstance(raster, str | os.PathLike):
            people, band = Layer.of(*_loading.overlay(raster, band, "band=", self._map._template)), None
        return [People(*row) for row in self._core.population(self._map._core, people, band, np.ravel(costs).tolist())]

    @cached_property
    def flow(self) -> Any:
        """Each cell's next step toward its nearest source, as offsets along a last axis; zeros if there is none.

        They are int8, or int32 on a map that has portals or wraps.
        """
        return self._core.flow(self._map._core)

    def path_to(self, cell: Places) -> Path | None:
        """A best path from the nearest source to a cell; in an inward field, from the cell to the source."""
        found = self._core.path_to(self._map._core, self._map._places(cell))
        return None if found is None else Path(found, self._map)

    def next_step(self, cell: Places) -> tuple[int, ...] | None:
        """The next cell toward the nearest source; `None` at a source, or if there is no way.

        It is a tuple, but is known as a cell when it is passed back, even where places are `x,y`.
        """
        found = self._core.next_step(self._map._core, self._map._places(cell))
        return None if found is None else Cell(found)

    def next_steps(self, cells: Places, *, apart: bool = False) -> Cells:
        """The next cell for each of a whole crowd: n×2 cells in, n×2 out. A cell with no next step stays where it is.

        With `apart=True`, no two units share a cell or swap, and the crowd comes to rest around the sources.
        Numbers are rows and columns here, even where places are `x,y`.
        """
        if type(cells) is np.ndarray and (found := self._core.next_of_plain(cells, apart)) is not None:
            return found
        return self._core.next_steps(self._map._core, self._map._places(cells), apart)

    def flee(self, fear: float = 1.2) -> Field:
        """A field whose flow leads away from these sources. More fear takes longer ways to farther places."""
        return Field(self._core.flee(fear), self._map)

    def repair(self) -> Field:
        """Brings it up to date with its map's edits, and returns it. Arrays taken from it before do not change."""
        self._core.repair(self._map._core)
        for name in ("distance", "label", "flow"):
            vars(self).pop(name, None)
        return self

    def save(
        self,
        file: File,
        *,
        labels: bool = False,
        isochrones: ArrayLike | None = None,
        by_source: bool = False,
        compress: bool = False,
        float32: bool = False,
    ) -> None:
        """Writes the distances, or the labels, as `.tif`, `.asc`, `.npy`, `.csv` or `.png`.

        A `.gpkg` or a `.geojson` gets the polygons of the labels, or of some `isochrones`, which may be `by_source`.
        `compress` packs a `.tif` with Deflate. `float32` rounds the distances in a `.tif` or an `.npy`.
        """
        is_vector = os.fspath(file).lower().endswith((".geojson", ".json", ".gpkg"))
        costs = None if isochrones is None else np.ravel(isochrones).tolist()
        if by_source and costs is None:
            raise InvalidError("by_source= needs isochrones=")
        if not is_vector and costs is None:
            self._core.save(self._map._core, file, labels, compress, float32)
        elif is_vector and labels == (costs is None) and not (compress or float32):
            self._core.polygons(self._map._core, costs, by_source, file)
        else:
            raise InvalidError(
                "a .gpkg or a .geojson takes either labels=True or isochrones=, which no other format takes"
            )

    def plot(self, ax: Any = None) -> Any:
        """Draws the distances with matplotlib, and returns the axes."""
        return _plot.field(ax, self._map._scenery([]), np.asarray(self.distance))

    def __repr__(self) -> str:
        reached = np.asarray(self.distance)[np.isfinite(np.asarray(self.distance))]
        size = "×".join(map(str, self._map.shape))
        return f"<Field of {size} cells, {reached.size} reached, the farthest at {reached.max(initial=0):.12g}>"
