"""One chunk's share of a chunked field. These functions run on Dask's workers."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _core, _places, _recent
from ._arrays import UNSAID
from ._errors import InvalidError, OnWallError
from ._map import Map
from ._results import Field
from ._types import Cells

Records = NDArray[Any]


class Block(NamedTuple):
    """A chunk's own cells."""

    costs: Any
    heights: Any = None
    modes: Any = None


def shown(cell: Cells) -> str:
    return ",".join(map(str, cell))


def from_row(globe: list[float], row: int) -> list[float]:
    """The numbers of the part of a globe that begins at a row."""
    first_latitude, row_degrees, *rest = globe
    return [first_latitude + row * row_degrees, row_degrees, *rest]


def is_free(block: Block, options: dict[str, Any]) -> NDArray[np.bool_]:
    values = np.ma.getdata(block.costs)
    if values.dtype.kind not in "biuf":
        raise TypeError(f"costs must be bools, integers or floats, not {values.dtype}")
    wall = False if values.dtype.kind == "b" else _arrays.wall_number(options.get("wall"))
    free = values < np.inf
    if wall is not None:
        free &= values != wall
    if np.ma.is_masked(block.costs):
        free &= ~block.costs.mask
    return np.asarray(free if block.heights is None else free & np.isfinite(block.heights))


def records(cells: Cells) -> Records:
    """What is known of some cells. `solver` is the chunk that gave the distance, in round `round`; -1 for a source."""
    fields = [("cost", "f8"), ("height", "f8"), ("distance", "f8"), ("source", "i4"), ("solver", "i4"), ("round", "i4")]
    fields.append(("mode", "u1"))
    known = np.zeros(len(cells), [("cell", "i4", cells.shape[1:]), *fields])
    known["cell"] = cells
    known["distance"] = np.inf
    known["source"] = known["solver"] = -1
    return known


def rim(low: Cells, high: Cells, width: int) -> Cells:
    """The cells of a chunk that a step can join to another chunk, in row-major order."""
    is_rim = np.ones(tuple(high - low), bool)
    is_rim[(slice(width, -width),) * len(low)] = False
    return np.asarray(np.transpose(np.unravel_index(np.flatnonzero(is_rim), is_rim.shape)) + low)


@dataclass(frozen=True)
class Window:
    """A chunk with a border, and all that is known there."""

    low: Cells
    high: Cells
    width: int
    border: Records
    """The cells of the border whose costs are known. The others count as walls."""
    seeds: Records
    options: dict[str, Any]
    query: dict[str, Any]
    globe: list[float] | None
    period: int | None
    """The columns of a map that wraps. Its border may then lie on the far side."""
    owner: _recent.Owner
    chunk: int
    solves: int
    """How often the chunk has been solved."""

    @property
    def key(self) -> _recent.Key:
        return self.owner.name, self.chunk

    @property
    def origin(self) -> Cells:
        """The chunk's origin, on an even row, since hexagons are shifted by the parity of theirs."""
        return (self.low - self.width) // 2 * 2

    @property
    def inside(self) -> tuple[slice, ...]:
        return tuple(map(slice, self.low - self.origin, self.high - self.origin))

    def index(self, cells: Cells) -> tuple[Cells, ...]:
        *others, cols = (cells - self.origin).T
        return (*others, cols % self.period if self.period else cols)

    def on_map(self, cells: Cells) -> Cells:
        cells = cells + self.origin
        if self.period:
            cells[:, -1] %= self.period
        return cells

    def bordered(self, own: Any, name: str) -> NDArray[Any]:
        """The chunk's heights or modes, with those of its border."""
        values = np.zeros(self.high + self.width - self.origin, self.border[name].dtype)
        values[self.inside] = own
        values[self.index(self.border["cell"])] = self.border[name]
        return values

    def costs(self, block: Block) -> NDArray[Any]:
        values = np.ma.getdata(block.costs)
        wall = self.options.get("wall", UNSAID)
        costs = np.full(self.high + self.width - self.origin, np.inf, np.result_type(values.dtype, np.float32))
        inside = costs[self.inside]
        # A plain float that is no cost is a wall as it is.
        is_plain = values.dtype.kind == "f" and wall in (None, UNSAID) and not np.ma.is_masked(block.costs)
        np.copyto(inside, values, where=is_plain or is_free(block, self.options))
        least = np.fmin.reduce(inside, axis=None)
        if least < 0 or (least == 0 and values.dtype.kind in "iu" and wall is UNSAID):
            cell = np.argwhere(inside == least)[0] + self.low
            if least == 0:
                _core.refuse_zero(cell.tolist(), bool(values.max() == 1))
            raise InvalidError(f"cell {shown(cell)} has cost {least:g}, but a cost must be from 0 to 1e290")
        costs[self.index(self.border["cell"])] = self.border["cost"]
        return costs

    def solve(self, block: Block, costs: NDArray[Any], ends: Cells | None = None, earlier: Any = None) -> Field:
        for cells in [self.seeds["cell"]] if ends is None else [ends, self.seeds["cell"]]:
            walls = cells[~np.isfinite(costs[self.index(cells)])]
            if len(walls):
                raise OnWallError(f"cell {shown(walls[0])} is a wall, so a path cannot start or end there")
        options: Any = {**self.options, "wall": None}
        if block.heights is not None:
            options["elevation"] = self.bordered(block.heights, "height")
        if block.modes is not None:
            options["_modes"] = self.bordered(block.modes, "mode")
        if self.globe is not None:
            options["_globe"] = from_row(self.globe, self.origin[0])
        seeds = np.transpose(self.index(self.seeds["cell"]))
        # Dask gives each core a chunk of its own.
        asked = {"start_costs": self.seeds["distance"], "threads": 1, **self.query}
        part = Map(costs, **options)
        if earlier is None:
            return part.field(_places.cells(seeds), **asked)
        return Field(part._core.field_after(part._places(_places.cells(seeds)), earlier, asked), part)

    def sources(self, field: Field, where: Any) -> NDArray[np.int32]:
        names = self.seeds["source"]
        if len(names) and (names == names[0]).all():
            return np.where(np.isfinite(field.distance[where]), names[0], np.int32(-1))
        return np.asarray(np.append(names, np.int32(-1))[field.label[where]])


def edges(block: Block, window: Window) -> Records:
    """The chunk's rim, and then the known cells of its border."""
    costs = window.costs(block)
    found = records(np.concatenate([rim(window.low, window.high, window.width), window.border["cell"]]))
    earlier = _recent.take(window.key)
    # A task may be run again, and what a later one found would then not follow from its window.
    field = window.solve(
        block, costs, earlier=earlier.distances if earlier and earlier.solves <= window.solves else None
    )
    _recent.keep(window.key, _recent.Solved(window.solves + 1, field.distance))
    where = window.index(found["cell"])
    found["cost"] = costs[where]
    for name, own in (("height", block.heights), ("mode", block.modes)):
        if own is not None:
            found[name] = window.bordered(own, name)[where]
    found["distance"] = field.distance[where]
    found["source"] = window.sources(field, where)
    return found


def distances(block: Block, window: Window) -> Any:
    last = _recent.take(window.key)
    is_final = last is not None and last.solves == window.solves
    found = last.distances if last and is_final else window.solve(block, window.costs(block)).distance
    return found[window.inside]


def labels(block: Block, window: Window, of_sources: NDArray[np.int32]) -> Any:
    return of_sources[window.sources(window.solve(block, window.costs(block)), window.inside)]


def people(block: Block, window: Window | None, share: Any, values: Any, table: Any) -> NDArray[np.float64]:
    """The chunk's share of a table of people. It has no window if it was not reached."""
    zones, count, costs = table
    if window is None:
        shape = tuple(np.subtract(*share.cells[::-1]))
        field, distances, own = Map([[1.0]]).field([]), np.full(shape, np.inf), np.full(shape, -1)
    else:
        field = window.solve(block, window.costs(block))
        distances, own = np.ascontiguousarray(field.distance[window.inside]), window.sources(field, window.inside)
    zone_of = zones[own], count
    return np.array(
        share.core().count_people(share.given(values), share.cells, distances, zone_of, field._core.reaches(costs))
    )


def leg(block: Block, window: Window, cell: Cells) -> Records | None:
    """The part of a cell's path that lies in this window, from the cell toward its source."""
    field = window.solve(block, window.costs(block), cell[np.newaxis])
    path = field.path_to(np.transpose(window.index(cell[np.newaxis]))[0])
    if path is None:
        return None
    found = records(window.on_map(path.cells[:: 1 if window.query.get("inward") else -1]))
    found["distance"] = field.distance[window.index(found["cell"])]
    return found
