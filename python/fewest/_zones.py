"""The answers about zones."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _plot
from ._results import Path
from ._types import Cells, File, Floats

if TYPE_CHECKING:
    from ._map import Map


class ZoneMatrix(np.ndarray[Any, np.dtype[np.float64]]):
    """An array of costs that knows the ids of its rows and columns. What is made from it does not."""

    from_ids: list[int | str]
    to_ids: list[int | str]

    @classmethod
    def of(cls, costs: Floats, from_ids: list[int | str], to_ids: list[int | str]) -> ZoneMatrix:
        matrix = costs.view(cls)
        matrix.from_ids = from_ids
        matrix.to_ids = to_ids
        return matrix

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if array.ndim == 0 else np.asarray(array)


class Network:
    """Links between zones."""

    paths: list[Path]
    """One for each link, with its `start_id` and its `goal_id`."""
    cost: float
    """The total cost of all the links."""
    corridors: Any
    """With `corridors=`: for each cell, the least that a link would cost more by way of it; `inf` past the `slack`."""

    def __init__(self, paths: list[Path], zones: Cells, corridors: Any, source: Map) -> None:
        self.paths = paths
        self.cost = sum((path.cost for path in paths), 0.0)
        self.corridors = corridors
        self._zones = zones
        self._map = source

    @property
    def __geo_interface__(self) -> Any:
        """Lines with `from`, `to`, `cost` and `length`."""
        return json.loads(self._map._core.geojson([path._found for path in self.paths]))

    def save(self, file: File) -> None:
        """Writes `.gpkg`, `.geojson` or `.png`."""
        self._map._core.save_paths([path._found for path in self.paths], file, self._zones.astype(np.uintp))

    def plot(self, ax: Any = None) -> Any:
        """Draws it over its map with matplotlib, and returns the axes."""
        return _plot.paths(ax, self._map._scenery(self.paths), self._map.costs, self._zones)

    def __repr__(self) -> str:
        return f"<Network of cost {self.cost:.12g} with {len(self.paths)} links>"
