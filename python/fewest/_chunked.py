"""Fields over Dask arrays. Dask runs the chunks; `_seams` says which."""

import dataclasses
import math
import sys
import time
from functools import cached_property
from typing import Any, NoReturn

import dask
import dask.array as da
import numpy as np

from . import _arrays, _chunks, _places
from ._errors import InvalidError, OffMapError
from ._map import Map
from ._options import Places
from ._results import Field, Path
from ._seams import Seams

MAP_OPTIONS = {"moves", "corners", "model", "wall", "spacing"}
QUERY_OPTIONS = {"limit", "inward", "start_costs"}
PATIENCE = 2.0
"""Seconds before progress is shown."""


def _reach(moves: Any) -> int:
    """The most cells that a move goes along an axis."""
    if isinstance(moves, str) and "," in moves:
        moves = [int(number) for number in moves.replace(";", " ").replace(",", " ").split()]
    return int(np.abs(moves).max()) if np.ndim(moves) else 2 if str(moves).strip().lower() in ("16", "knight") else 1


class ChunkedField(Field):
    """A field whose rims are solved. Its arrays are lazy: each chunk is filled in when it is computed."""

    def __init__(self, costs: Any, sources: Any, options: dict[str, Any]) -> None:
        self._template = None
        if _arrays.is_labelled(costs):
            costs, self._template = _arrays.unlabel(costs, options)
        if unknown := set(options) - MAP_OPTIONS - QUERY_OPTIONS:
            raise TypeError(f"there is no option {min(unknown)!r} for a chunked field")
        if np.isnan(costs.size) or not costs.size or max(costs.shape, default=0) >= 2**31 - 64:
            raise InvalidError(f"each side of a chunked map must be known, and from 1 to 2^31 cells, not {costs.shape}")
        self._costs = costs.rechunk(tuple(tuple(filter(None, sizes)) for sizes in costs.chunks))
        self._blocks = self._costs.to_delayed().ravel()
        cells = self._cells(sources)
        start_costs = options.pop("start_costs", None)
        known = _chunks.records(cells)
        known["label"] = np.arange(len(cells))
        known["distance"] = 0 if start_costs is None else start_costs
        if not (np.isfinite(known["distance"]) & (known["distance"] >= 0)).all():
            raise InvalidError("a starting cost must be from 0 to 1e290")
        query = {name: options.pop(name) for name in QUERY_OPTIONS.intersection(options)}
        # Bad options are found here, before any chunk is read.
        Map(np.ones((1,) * costs.ndim), **options).field([], **query)
        self._seams = Seams(self._costs.chunks, _reach(options.get("moves", 4)), options, query)
        self._seams.add_sources(known)
        self._solves = 0
        self._settle()

    def _cells(self, places: Any) -> Any:
        shape = self._costs.shape
        if _arrays.is_chunked(places) and places.dtype == bool and places.shape == shape:
            mask = places.data if _arrays.is_labelled(places) else places
            corners = [np.cumsum((0, *sizes)) for sizes in mask.chunks]
            parts = dask.compute(*map(dask.delayed(np.argwhere), mask.to_delayed().ravel()))
            offsets = (
                [cuts[i] for cuts, i in zip(corners, place, strict=True)] for place in np.ndindex(mask.numblocks)
            )
            cells = np.concatenate([part + offset for part, offset in zip(parts, offsets, strict=True)])
            return cells[np.lexsort(cells.T[::-1])]
        given = _places.rows(places, shape)
        if given.world:
            raise InvalidError("this map has no world coordinates; use rows and columns")
        rows = given.numbers
        fractional = rows[(rows != np.floor(rows)).any(axis=1)]
        if len(fractional):
            written = ",".join(map(str, fractional[0]))
            raise InvalidError(f"{written} is not a cell of the map: its numbers must be whole")
        outside = rows[((rows < 0) | (rows >= shape)).any(axis=1)]
        if len(outside):
            written = ",".join(f"{axis:.0f}" for axis in outside[0])
            raise OffMapError(f"cell {written} is off the map, whose shape is {shape}")
        return rows.astype(np.int64)

    def _task(self, work: Any, chunk: int, window: _chunks.Window, *more: Any) -> Any:
        # Wrapped, so that Dask does not search the window for tasks of its own.
        return dask.delayed(work)(self._blocks[chunk], dask.delayed(window, traverse=False), *more)

    def _settle(self) -> None:
        seams = self._seams
        began = time.monotonic()
        shown = False
        is_watched = sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        while chunks := seams.next_round():
            found = dask.compute(*(self._task(_chunks.edges, chunk, seams.window(chunk)) for chunk in chunks))
            self._solves += len(chunks)
            for chunk, edges in zip(chunks, found, strict=True):
                seams.take_in(chunk, edges.copy(), self._solves)
            if is_watched and time.monotonic() - began > PATIENCE:
                shown = True
                line = f"{len(seams.rims)} of {len(self._blocks)} chunks reached, {len(seams.waiting)} waiting"
                print(f"\rfewest: {line}, {time.monotonic() - began:.0f} s ", end="", file=sys.stderr, flush=True)
        if shown:
            print(file=sys.stderr)

    def _array(self, work: Any, name: str, unreached: Any) -> Any:
        blocks = np.empty(len(self._blocks), object)
        for chunk in range(len(blocks)):
            low, high = self._seams.bounds(chunk)
            shape = tuple((high - low).tolist())
            if chunk in self._seams.rims:
                task = self._task(work, chunk, self._seams.window(chunk))
            else:
                task = dask.delayed(np.full)(shape, unreached)
            blocks[chunk] = da.from_delayed(
                task, shape, unreached.dtype, meta=np.empty((0,) * len(shape), unreached.dtype)
            )
        return _arrays.relabel(da.block(blocks.reshape(self._seams.grid).tolist()), self._template, name)

    @cached_property
    def distance(self) -> Any:
        return self._array(_chunks.distances, "distance", np.float64(np.inf))

    @cached_property
    def label(self) -> Any:
        return self._array(_chunks.labels, "label", np.int32(-1))

    def path_to(self, cell: Places) -> Path | None:
        cells = self._cells(cell)
        seams = self._seams
        if len(cells) != 1:
            raise InvalidError(f"one cell is needed here, not {len(cells)}")
        chunk = int(seams.owners(cells)[0])
        legs = list[Path]()
        end = _chunks.records(cells)[0]
        if chunk not in seams.rims:
            return None
        order = -1 if seams.query.get("inward") else 1
        while chunk >= 0:
            # Each leg goes back to a cell that was settled earlier, so the walk ends even where steps cost nothing.
            window = seams.window(chunk)
            distance, settled = window.seeds["distance"], window.seeds["round"]
            seeds = window.seeds[
                (distance < end["distance"]) | (distance == end["distance"]) & (settled < end["round"])
            ]
            leg = self._task(_chunks.leg, chunk, dataclasses.replace(window, seeds=seeds), end["cell"]).compute()
            if leg is None:
                return None
            legs.append(leg)
            there = seeds[(seeds["cell"] == leg.cells[::order][0]).all(axis=1)]
            end = there[np.argmin(there["distance"])]
            chunk = int(end["solver"])
        back = np.concatenate([legs[0].cells[::-order], *(leg.cells[::-order][1:] for leg in legs[1:])])
        legs[0].cells = back[::-order].copy()
        return legs[0]

    def plot(self, ax: Any = None) -> Any:
        from . import _plot

        step = math.ceil(max(self._costs.shape) / 2000)
        return _plot.field(ax, np.asarray(self.distance[::step, ::step]))

    def __getattr__(self, name: str) -> NoReturn:
        if name in ("_core", "_map"):
            raise TypeError("a chunked field has distance, label, path_to and plot; store it with to_zarr")
        raise AttributeError(name)

    def __repr__(self) -> str:
        size, reached = "×".join(map(str, self._costs.shape)), len(self._seams.rims)
        return f"<Field of {size} cells, {reached} of {len(self._blocks)} chunks reached in {self._solves} solves>"
