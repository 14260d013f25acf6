"""What the client keeps of a chunked field: the rims of the chunks, and which chunks are to be solved next.

A chunk is solved from the known distances on its rim and on its neighbours' rims, and may lower any of them.
A neighbour whose rim is lowered is solved again. When none is left, every step on the whole raster has been
relaxed, so the rims hold the distances of one search over it.
"""

import itertools
import math
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from . import _chunks, _recent
from ._chunked_ground import Ground
from ._chunks import Records, Window
from ._types import Cells


class Seams:
    def __init__(self, ground: Ground, query: Any) -> None:
        self.cuts = [np.cumsum((0, *sizes)) for sizes in ground.chunks]
        self.grid = tuple(map(len, ground.chunks))
        self.ground = ground
        self.width = ground.width
        self.period = ground.shape[-1] if ground.wraps else None
        self.query = query
        self.sources: dict[int, Records] = {}
        self.rims: dict[int, Records] = {}
        self.waiting: dict[int, float] = {}
        """For each chunk to be solved, the least distance that is news to it."""
        self.solves = Counter[int]()
        self.owner = _recent.Owner()

    def owners(self, cells: Cells) -> Any:
        places = [np.searchsorted(cuts, axis, "right") - 1 for cuts, axis in zip(self.cuts, cells.T, strict=True)]
        return np.ravel_multi_index(places, self.grid)

    def add_sources(self, sources: Records) -> None:
        owners = self.owners(sources["cell"])
        order = np.argsort(owners, kind="stable")
        chunks, firsts = np.unique(owners[order], return_index=True)
        for chunk, own in zip(chunks.tolist(), np.split(sources[order], firsts[1:]), strict=False):
            self.sources[chunk] = own
            self._wake(chunk, own["distance"])

    def bounds(self, chunk: int) -> tuple[Cells, Cells]:
        ends = np.array(
            [cuts[i : i + 2] for cuts, i in zip(self.cuts, np.unravel_index(chunk, self.grid), strict=True)]
        )
        return ends[:, 0], ends[:, 1]

    def neighbours(self, chunk: int) -> Iterator[int]:
        low, high = self.bounds(chunk)
        spans = []
        for cuts, first, end, shifts in zip(
            self.cuts, low - self.width, high + self.width, self._shifts(), strict=True
        ):
            is_near = [(cuts[1:] > first + shift) & (cuts[:-1] < end + shift) for shift in shifts]
            spans.append(np.flatnonzero(np.any(is_near, axis=0)).tolist())
        others = (int(np.ravel_multi_index(place, self.grid)) for place in itertools.product(*spans))
        return (other for other in others if other != chunk)

    def _shifts(self) -> list[tuple[int, ...]]:
        """For each axis, how far along it a cell comes again."""
        return [(0,)] * (len(self.grid) - 1) + [(0, -self.period, self.period) if self.period else (0,)]

    def _near(self, chunk: int, known: Records) -> Any:
        """The places in `known` of the cells that are in a chunk or its border."""
        low, high = self.bounds(chunk)
        is_near = np.ones(len(known), bool)
        for axis, first, end, shifts in zip(
            known["cell"].T, low - self.width, high + self.width, self._shifts(), strict=True
        ):
            is_near &= np.any([(axis >= first + shift) & (axis < end + shift) for shift in shifts], axis=0)
        return np.flatnonzero(is_near)

    def _border(self, chunk: int) -> list[tuple[int, Any]]:
        return [(other, self._near(chunk, self.rims[other])) for other in self.neighbours(chunk) if other in self.rims]

    def window(self, chunk: int) -> Window:
        nothing = _chunks.records(np.empty((0, len(self.grid)), np.int64))
        border = np.concatenate([nothing, *(self.rims[other][near] for other, near in self._border(chunk))])
        seeds = np.concatenate([self.sources.get(chunk, nothing), self.rims.get(chunk, nothing), border])
        # What this chunk worked out itself, it will again. Earlier sources go first, since they win ties.
        seeds = seeds[np.isfinite(seeds["distance"]) & (seeds["solver"] != chunk)]
        seeds = seeds[np.argsort(seeds["source"], kind="stable")]
        return Window(
            *self.bounds(chunk),
            self.width,
            border,
            seeds,
            self.ground.options,
            self.query,
            self.ground.globe,
            self.period,
            self.owner,
            chunk,
            self.solves[chunk],
        )

    def next_round(self) -> list[int]:
        """The cheapest chunks that are no neighbours, since those must see each other's results.

        Their number depends on the chunking alone, so that ties fall the same way with any number of workers.
        """
        chosen: list[int] = []
        blocked: set[int] = set()
        for chunk in sorted(self.waiting, key=lambda chunk: (self.waiting[chunk], chunk)):
            if chunk not in blocked:
                chosen.append(chunk)
                blocked.update(self.neighbours(chunk))
            if len(chosen) >= max(2, math.isqrt(math.prod(self.grid)) // 4 * 2):
                break
        for chunk in chosen:
            del self.waiting[chunk]
        return chosen

    def take_in(self, chunk: int, found: Records, round_number: int) -> None:
        self.solves[chunk] += 1
        found["solver"], found["round"] = chunk, round_number
        border = self._border(chunk)
        own = len(found) - sum(len(near) for _, near in border)
        if chunk not in self.rims:
            self.rims[chunk] = found[:own].copy()
        start = 0
        for other, near in [(chunk, np.arange(own)), *border]:
            offered, start = found[start : start + len(near)], start + len(near)
            is_lower = offered["distance"] < self.rims[other]["distance"][near]
            self.rims[other][near[is_lower]] = offered[is_lower]
            if other != chunk:
                self._wake(other, offered["distance"][is_lower])
        # Whether a step into a chunk that is still unread can be taken, only its costs can tell.
        for other in self.neighbours(chunk):
            if other not in self.rims:
                self._wake(other, found["distance"][self._near(other, found)])

    def _wake(self, chunk: int, distances: Any) -> None:
        least = float(distances.min(initial=np.inf))
        if least < self.waiting.get(chunk, np.inf):
            self.waiting[chunk] = least
