"""The sources of a chunked field that lie on walls: they are snapped or skipped, from the cells around them alone."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from . import _chunks, _places
from ._chunked_ground import Ground
from ._errors import InvalidError, MissingEndError, OffMapError, OnWallError, note
from ._options import Cells

FIRST_REACH = 16


@dataclass(frozen=True)
class Ends:
    """How places become cells, by the options of the same names."""

    ground: Ground
    world: bool = False
    id: str | None = None
    snap: bool = False
    snap_within: float | None = None
    skip_walls: bool = False

    @property
    def _snaps(self) -> bool:
        return self.snap or self.snap_within is not None

    def locate(self, places: Any, clamp: bool = False) -> tuple[Cells, list[int], list[bool]]:
        shape = self.ground.shape
        typed = _places.typed(places, shape, self.ground.template)
        cells, labels, are_pieces = self.ground.geography.locate(typed, self.world, self.id, clamp)
        outside = cells[(cells >= shape).any(axis=1)]
        if len(outside) and not clamp:
            raise OffMapError(f"cell {_chunks.shown(outside[0])} is off the map, whose shape is {shape}")
        return cells, labels, are_pieces

    def sources(self, places: Any, start_costs: Any) -> tuple[_chunks.Records, Cells]:
        """Those that are left, and their places among all."""
        if places is None:
            raise MissingEndError("a chunked field needs sources")
        if self.snap_within is not None and not self.snap_within >= 0:
            raise InvalidError("snap_within= must be 0 or more")
        cells, labels, are_pieces = self.locate(places, self._snaps)
        known = _chunks.records(np.minimum(cells, np.array(self.ground.shape) - 1))
        known["label"] = labels
        known["distance"] = 0 if start_costs is None else start_costs
        if not (np.isfinite(known["distance"]) & (known["distance"] >= 0)).all():
            raise InvalidError("a starting cost must be from 0 to 1e290")
        is_kept = np.ones(len(known), bool)
        if len(known) and (self._snaps or self.skip_walls or any(are_pieces)):
            is_kept = self.ground.is_free(tuple(known["cell"].T)) & (known["cell"] == cells).all(axis=1)
            is_of_a_free_zone = np.isin(known["label"], known["label"][is_kept]) & are_pieces
            self._mend(known, cells, np.flatnonzero(~is_kept & ~is_of_a_free_zone), is_kept)
        return known[is_kept], np.flatnonzero(is_kept)

    def _mend(self, known: _chunks.Records, cells: Cells, stuck: Cells, is_kept: Any) -> None:
        most = np.inf if self.snap_within is None else self.snap_within * (1 + 1e-9)
        snaps = []
        for index in stuck:
            found = self._nearest_free(known["cell"][index], cells[index], most) if self._snaps else None
            if found is not None:
                known["cell"][index], distance = found
                is_kept[index] = True
                snaps.append((distance, _chunks.shown(cells[index]), _chunks.shown(found[0])))
            elif not self.skip_walls:
                cause = (
                    "has no free cell near enough" if self._snaps else "is a wall, so a path cannot start or end there"
                )
                raise OnWallError(f"cell {_chunks.shown(cells[index])} {cause}")
        if snaps:
            distance, given, free = max(snaps)
            note(
                f"{len(snaps)} of {len(known)} sources were snapped; at the most, cell {given} to {free}, {distance:.4g} away"
            )
        if skipped := [index for index in stuck if not is_kept[index]]:
            if not is_kept.any():
                raise OnWallError("every source was skipped")
            note(
                f"skipped {len(skipped)} of {len(known)} sources on walls, the first at cell {_chunks.shown(cells[skipped[0]])}"
            )

    def _nearest_free(self, centre: Cells, given: Cells, most: float) -> tuple[Cells, float] | None:
        """And how far that is from the cell given. Ever larger boxes are read, until none beyond could be nearer."""
        shape = np.array(self.ground.shape)
        spacing = self.ground.spacing_at(int(centre[0]))
        sizes = spacing if self.world else np.ones(len(shape))
        reach = FIRST_REACH
        while True:
            low, high = np.maximum(centre - reach, 0), np.minimum(centre + reach + 1, shape)
            free = np.argwhere(self.ground.is_free(tuple(map(slice, low, high)))) + low
            gaps = np.linalg.norm((free - centre) * spacing, axis=1)
            is_all = (high - low == shape).all() or reach * sizes.min() > most
            if gaps.min(initial=np.inf) <= reach * spacing.min() or (is_all and len(free)):
                nearest = free[np.argmin(gaps)]
                distance = float(np.linalg.norm((nearest - given) * sizes))
                return (nearest, distance) if distance <= most else None
            if is_all:
                return None
            reach *= 2
