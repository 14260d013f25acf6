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

from . import _arrays, _chunks, _core, _layers, _places, _plot
from ._errors import InvalidError, MissingEndError, OffMapError, TooLargeError
from ._labelled import relabel
from ._loading import Costs
from ._map import Map
from ._options import File, Places
from ._results import Field, Path
from ._seams import Seams

MAP_OPTIONS = {"moves", "corners", "model", "wall", "spacing", "world"}
QUERY_OPTIONS = {"limit", "inward", "start_costs"}
PATIENCE = 2.0
"""Seconds before progress is shown."""


def _reach(moves: Any) -> int:
    """The most cells that a move goes along an axis."""
    if isinstance(moves, str) and "," in moves:
        moves = [int(number) for number in moves.replace(";", " ").replace(",", " ").split()]
    return int(np.abs(moves).max()) if np.ndim(moves) else 2 if str(moves).strip().lower() in ("16", "knight") else 1


def _as_stated(costs: Any, facts: _layers.Facts, options: dict[str, Any]) -> Any:
    """With its NoData, its wall and its scale applied, if it has more than a wall."""
    is_scaled = facts.scale not in (None, 1) or facts.offset not in (None, 0)
    if costs.dtype.kind not in "iuf" or not (facts.nodata or is_scaled or facts.crs):
        return costs
    facts = facts.with_wall(_arrays.wall_number(options.get("wall")))
    options["wall"] = None
    dtype = np.float64 if is_scaled else np.result_type(costs.dtype, np.float32)
    return costs.map_blocks(_layers.numbers, facts=facts, meta=np.empty((0,) * costs.ndim)).astype(dtype)


class ChunkedPath(Path):
    """A path that knows where its map lies, but not its costs."""

    def __init__(self, found: _core.Path, shape: tuple[int, ...], facts: _layers.Facts) -> None:
        super().__init__(found, None)
        self._shape = shape
        self._facts = facts

    def save(self, file: File) -> None:
        _core.Geography(self._shape, self._facts, True, True).save_path(self.cells.astype(np.uintp), self.cost, file)

    def plot(self, ax: Any = None) -> Any:
        return _plot.line(ax, self._line(), self._facts.transform)

    def _transform(self) -> _layers.Transform | None:
        return self._facts.transform


class ChunkedField(Field):
    """A field whose rims are solved. Its arrays are lazy: each chunk is filled in when it is computed."""

    def __init__(self, costs: Any, sources: Any, options: dict[str, Any]) -> None:
        given = Costs.of(costs, options)
        costs = given.values
        self._template = given.template
        self._facts = given.facts
        if unknown := set(options) - MAP_OPTIONS - QUERY_OPTIONS:
            raise TypeError(f"there is no option {min(unknown)!r} for a chunked field, whose chunks are solved apart")
        if np.isnan(costs.size) or not costs.size or max(costs.shape, default=0) >= 2**31 - 64:
            raise InvalidError(f"each side of a chunked map must be known, and from 1 to 2^31 cells, not {costs.shape}")
        self._world = bool(options.pop("world", False))
        self._geography = _core.Geography(
            costs.shape, given.facts, options.get("spacing") is not None, options.get("moves") is not None
        )
        if options.get("spacing") is None:
            options["spacing"] = self._geography.spacing()
        costs = costs.rechunk(tuple(tuple(filter(None, sizes)) for sizes in costs.chunks))
        self._costs = _as_stated(costs, given.facts, options)
        self._blocks = self._costs.to_delayed().ravel()
        cells, ids = self._locate(sources)
        start_costs = options.pop("start_costs", None)
        known = _chunks.records(cells)
        known["label"] = np.arange(len(cells)) if ids is None else ids
        known["distance"] = 0 if start_costs is None else start_costs
        if not (np.isfinite(known["distance"]) & (known["distance"] >= 0)).all():
            raise InvalidError("a starting cost must be from 0 to 1e290")
        query = {name: options.pop(name) for name in QUERY_OPTIONS.intersection(options)}
        # Bad options are found here, before any chunk is read.
        Map(np.ones((1,) * costs.ndim), **options).field([], **query)
        self._seams = Seams(self._costs.chunks, _reach(options.get("moves", 4)), options, query)
        self._sources = known.copy()
        self._seams.add_sources(known)
        self._solves = 0
        self._settle()

    def _locate(self, places: Any) -> tuple[Any, list[int] | None]:
        shape = self._costs.shape
        if places is None:
            raise MissingEndError("a chunked field needs sources")
        cells, ids = self._geography.locate(_places.typed(places, shape, self._template), self._world)
        outside = cells[(cells >= shape).any(axis=1)]
        if len(outside):
            raise OffMapError(f"cell {','.join(map(str, outside[0]))} is off the map, whose shape is {shape}")
        return cells, ids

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
        return relabel(da.block(blocks.reshape(self._seams.grid).tolist()), self._template, name)

    @cached_property
    def distance(self) -> Any:
        return self._array(_chunks.distances, "distance", np.float64(np.inf))

    @cached_property
    def label(self) -> Any:
        return self._array(_chunks.labels, "label", np.int32(-1))

    def path_to(self, cell: Places) -> Path | None:
        cells, _ = self._locate(cell)
        seams = self._seams
        if len(cells) != 1:
            raise InvalidError(f"one cell is needed here, not {len(cells)}")
        chunk = int(seams.owners(cells)[0])
        legs = list[_chunks.Records]()
        end = _chunks.records(cells)[0]
        if chunk not in seams.rims:
            return None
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
            there = seeds[(seeds["cell"] == leg["cell"][-1]).all(axis=1)]
            end = there[np.argmin(there["distance"])]
            chunk = int(end["solver"])
        return self._path_along(np.concatenate([legs[0], *(leg[1:] for leg in legs[1:])]))

    def _path_along(self, back: _chunks.Records) -> Path:
        """From the cells and distances that lead back to a source."""
        inward = bool(self._seams.query.get("inward"))
        distances = back["distance"]
        costs = np.append(distances[0] - distances[:-1], distances[0]) if inward else distances[::-1]
        cells = np.ascontiguousarray(back["cell"][:: 1 if inward else -1], np.uintp)
        is_there = (self._sources["cell"] == back["cell"][-1]).all(axis=1)
        source = int(np.argmin(np.where(is_there, self._sources["distance"], np.inf)))
        corner = (0,) * self._costs.ndim
        pattern = Map(np.ones((1,) * len(corner)), **self._seams.options).path(corner, corner)
        assert pattern is not None
        return ChunkedPath(pattern._found.through(cells, costs.tolist(), source, inward), self._costs.shape, self._facts)

    def save(self, file: File, *, labels: bool = False, compress: bool = False, float32: bool = False) -> None:
        if self._costs.size > _arrays.MOST_CELLS:
            raise TooLargeError("one file is written from memory, up to 10^9 cells; store this field with to_zarr")
        values = np.ascontiguousarray(self.label if labels else self.distance)
        self._geography.save_field(values, file, compress, float32)

    def plot(self, ax: Any = None) -> Any:
        step = math.ceil(max(self._costs.shape) / 2000)
        transform = self._facts.transform
        coarse = transform and tuple(term * (step if index % 3 else 1) for index, term in enumerate(transform))
        return _plot.field(ax, np.asarray(self.distance[::step, ::step]), {}, coarse)

    def __getattr__(self, name: str) -> NoReturn:
        if name in ("_core", "_map"):
            raise TypeError("a chunked field has distance, label, path_to, save and plot")
        raise AttributeError(name)

    def __repr__(self) -> str:
        size, reached = "×".join(map(str, self._costs.shape)), len(self._seams.rims)
        return f"<Field of {size} cells, {reached} of {len(self._blocks)} chunks reached in {self._solves} solves>"
