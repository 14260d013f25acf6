"""Fields over Dask arrays. Dask runs the chunks; `_seams` says which."""

import dataclasses
import itertools
import math
import os
import sys
import tempfile
import time
from collections.abc import Iterable
from functools import cached_property
from typing import Any, NoReturn

import dask
import numpy as np
from numpy.typing import ArrayLike

from . import _chunked_layers, _chunks, _core, _layers, _loading, _places, _plot
from ._chunked_ground import Ground
from ._chunked_layers import Share, opaque
from ._errors import InvalidError, note
from ._labelled import relabel
from ._results import Field, Path, People
from ._seams import Seams
from ._types import File, Places

QUERY_OPTIONS = ("limit", "inward")
"""The options of each chunk's search."""
PROGRESS_DELAY = 2.0
"""Seconds before progress is shown."""


class ChunkedPath(Path):
    """A path that knows where its map lies, but not its costs."""

    def __init__(self, found: _core.Path, ground: Ground) -> None:
        super().__init__(found, None)
        self._chunked_map: _core.ChunkedMap | None = ground.chunked_map
        self._metadata = ground.metadata

    def save(self, file: File) -> None:
        if self._chunked_map is None:
            return super().save(file)
        return self._chunked_map.save_path(self._found, file)

    def plot(self, ax: Any = None) -> Any:
        lifted = np.insert(self._line(), np.array(self.wraps, int) + 1, np.nan, axis=0)
        return _plot.line(ax, _plot.Scenery(self._metadata.transform), lifted)

    def _transform(self) -> _layers.Transform | None:
        return self._metadata.transform

    def __getstate__(self) -> dict[str, Any]:
        return {**super().__getstate__(), "_chunked_map": None}


class ChunkedField(Field):
    """A field whose rims are solved. Its arrays are lazy: each chunk is filled in when it is computed."""

    def __init__(self, costs: Any, sources: Any, options: dict[str, Any]) -> None:
        _core.check_chunked([name for name, value in options.items() if value is not None])
        # Dask has the threads.
        options.pop("threads", None)
        query = {name: options.pop(name) for name in QUERY_OPTIONS if name in options}
        self._ground = Ground(costs, options)
        self._ground.pattern((1,) * len(self._ground.shape)).field([], **query)
        self._locate_sources(sources)
        self._seams = Seams(self._ground, query)
        self._seams.add_sources(self._sources.copy())
        self._solves = 0
        self._settle()

    def _locate_sources(self, sources: Any) -> None:
        """Keeps the sources that are left after snapping and skipping."""
        found = self._ground.chunked_map.sources(self._typed(sources), self._ground)
        known = _chunks.records(found["cells"])
        # Records hold the first source with each label, since the earlier wins a tie.
        _, firsts, inverse = np.unique(found["labels"], return_index=True, return_inverse=True)
        known["source"] = firsts[inverse]
        known["distance"] = found["start_costs"] or 0
        if not (np.isfinite(known["distance"]) & (known["distance"] >= 0)).all():
            raise InvalidError("a starting cost must be from 0 to 1e290")
        self._sources = known
        # What each source stands for. The last entry is that of source -1: not reached.
        self._labels, self._zones = (np.array([*found[name], -1], np.int32) for name in ("labels", "zones"))
        self._ids: list[int | str] = found["ids"]
        self._shared_cells: str | None = found["shared_cells"]

    def _typed(self, places: Any) -> Any:
        return _places.typed(places, self._ground.shape, self._ground.template)

    def _settle(self) -> None:
        seams = self._seams
        began = time.monotonic()
        shown = False
        is_watched = sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        while chunks := seams.next_round():
            found = dask.compute(*(self._ground.task(_chunks.edges, chunk, seams.window(chunk)) for chunk in chunks))
            self._solves += len(chunks)
            for chunk, edges in zip(chunks, found, strict=True):
                seams.take_in(chunk, edges.copy(), self._solves)
            if is_watched and time.monotonic() - began > PROGRESS_DELAY:
                shown = True
                line = f"{len(seams.rims)} of {len(self._ground.blocks)} chunks reached, {len(seams.waiting)} waiting"
                print(f"\rfewest: {line}, {time.monotonic() - began:.0f} s ", end="", file=sys.stderr, flush=True)
        if shown:
            print(file=sys.stderr)

    def _lazy(self, *, labels: bool) -> Any:
        """The labels, or else the distances."""
        ground, seams = self._ground, self._seams
        work: Any = _chunks.labels if labels else _chunks.distances
        unreached, more = (np.int32(-1), [self._labels]) if labels else (np.float64(np.inf), [])
        tasks = [
            ground.task(work, chunk, seams.window(chunk), *more)
            if chunk in seams.rims
            else dask.delayed(np.full)(shape, unreached)
            for chunk, shape in enumerate(itertools.product(*ground.chunks))
        ]
        return _chunked_layers.assembled(tasks, ground.chunks, unreached.dtype)

    @cached_property
    def distance(self) -> Any:
        return relabel(self._lazy(labels=False), self._ground.template, "distance")

    @cached_property
    def label(self) -> Any:
        return relabel(self._lazy(labels=True), self._ground.template, "label")

    @property
    def ids(self) -> list[int | str]:
        return list(self._ids)

    def population(self, raster: ArrayLike | File, costs: ArrayLike = (), *, band: int | None = None) -> list[People]:
        ground, seams = self._ground, self._seams
        if len(ground.shape) != 2:
            raise InvalidError("people are counted on flat maps")
        if self._shared_cells:
            note(self._shared_cells)
        bounds = np.ravel(costs).astype(float).tolist() or [math.inf]
        table = opaque((self._zones, len(self._ids), bounds))
        tasks = [
            dask.delayed(_chunks.people)(ground.blocks[chunk], opaque(seams.window(chunk)), *share, table)
            if chunk in seams.rims
            else dask.delayed(_chunks.people)(None, None, *share, table)
            for chunk, share in enumerate(self._shares_of_people(raster, band))
            if share is not None
        ]
        rows = list(itertools.product([*self._ids, None], bounds))
        people = sum(dask.compute(*tasks), np.zeros(len(rows)))
        return [People(zone, cost, count) for (zone, cost), count in zip(rows, people.tolist(), strict=True)]

    def _shares_of_people(self, raster: Any, band: int | None) -> Iterable[Any]:
        ground = self._ground
        if isinstance(raster, str | os.PathLike):
            file = os.path.abspath(raster), band
            ground.chunked_map.tell_of_people((raster, band))
            return (
                (opaque(Share(ground.placed, cells)), opaque(file)) for cells in _chunked_layers.corners(ground.chunks)
            )
        values, metadata = _loading.overlay(raster, band, "band=", ground.template)
        corner = [[0, 0], [1, 1]]
        whole = Share(ground.placed, corner, _chunked_layers.Placed(np.shape(values), metadata), corner)
        ground.chunked_map.tell_of_people(whole.given(np.zeros((1, 1))))
        return _chunked_layers.shares(ground.chunked_map, ground.placed, ground.chunks, values, metadata)

    def path_to(self, cell: Places) -> Path | None:
        cells = np.array([self._ground.chunked_map.cell(self._typed(cell))])
        seams = self._seams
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
            leg = self._ground.task(_chunks.leg, chunk, dataclasses.replace(window, seeds=seeds), end["cell"]).compute()
            if leg is None:
                return None
            legs.append(leg)
            there = seeds[(seeds["cell"] == leg["cell"][-1]).all(axis=1)]
            end = there[np.argmin(there["distance"])]
            chunk = int(end["solver"])
        return self._path_along(np.concatenate([legs[0], *(leg[1:] for leg in legs[1:])]))

    def _path_along(self, back: _chunks.Records) -> Path:
        """The path, from the cells and distances that lead back to a source."""
        inward = bool(self._seams.query.get("inward"))
        distances = back["distance"]
        costs = np.append(distances[0] - distances[:-1], distances[0]) if inward else distances[::-1]
        cells = np.ascontiguousarray(back["cell"][:: 1 if inward else -1], np.uintp)
        is_there = (self._sources["cell"] == back["cell"][-1]).all(axis=1)
        source = int(np.argmin(np.where(is_there, self._sources["distance"], np.inf)))
        corner = (0,) * len(self._ground.shape)
        pattern = self._ground.pattern((1, self._ground.shape[1]) if self._ground.wraps else (1,) * len(corner)).path(
            corner, corner
        )
        assert pattern is not None
        return ChunkedPath(
            pattern._found.through(cells, costs.tolist(), int(self._zones[source]), inward), self._ground
        )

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
        if isochrones is not None or by_source:
            raise InvalidError("isochrones= is for fields in memory")
        values = self._lazy(labels=labels)
        # By way of a file beside the result, so that no more than a band of chunks is ever in memory.
        with tempfile.TemporaryFile(dir=os.path.dirname(os.path.abspath(file))) as scratch:
            for band in range(values.numblocks[0]):
                scratch.write(np.ascontiguousarray(values.blocks[band]).data)
            scratch.flush()
            stored = np.memmap(scratch, values.dtype, "r", shape=values.shape)
            self._ground.chunked_map.save_field(stored, file, compress, float32)

    def plot(self, ax: Any = None) -> Any:
        step = math.ceil(max(self._ground.shape) / 2000)
        transform = self._ground.metadata.transform
        coarse = transform and tuple(term * (step if index % 3 else 1) for index, term in enumerate(transform))
        scenery = _plot.Scenery(coarse, None if self._ground.globe is None else "degree")
        return _plot.field(ax, scenery, np.asarray(self.distance[::step, ::step]))

    def __getattr__(self, name: str) -> NoReturn:
        if name in ("_core", "_map"):
            raise TypeError("a chunked field has distance, label, ids, population, path_to, save and plot")
        raise AttributeError(name)

    def __repr__(self) -> str:
        size, reached = "×".join(map(str, self._ground.shape)), len(self._seams.rims)
        return (
            f"<Field of {size} cells, {reached} of {len(self._ground.blocks)} chunks reached in {self._solves} solves>"
        )
