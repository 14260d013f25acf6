"""Many agents that keep clear of each other."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

from . import _core, _plot
from ._errors import InvalidError
from ._types import Cells, File, Places

if TYPE_CHECKING:
    from ._map import Map


class Fleet:
    """A plan in which no two agents share a cell, swap cells, or cross on diagonals. It need not be the cheapest.

    >>> import fewest
    >>> fewest.Map([[1, 1, 1], [1, 1, 1]]).fleet([(0, 0), (0, 2)], [(0, 2), (0, 0)])
    <Fleet of 2 agents, cost 6, lower bound 4, makespan 4>
    """

    cost: int
    """The sum of costs: the times of all agents' last arrivals, added up."""
    lower_bound: int
    """The sum of the agents' distances, each as if it were alone. No plan costs less."""
    makespan: int
    """The time of the last arrival."""
    optimal: bool
    """Whether it is proved that no plan costs less."""

    def __init__(self, found: _core.Fleet, source: Map) -> None:
        self.cost, self.lower_bound, self.makespan, self.optimal = found.summary()
        self._found = found
        self._map: Map | None = source

    @cached_property
    def cells(self) -> Cells:
        """Where each agent is at each time: time × agents × 2."""
        level = self._attached()
        return self._found.cells(level._core).reshape(self.makespan + 1, -1, len(level.shape))

    def save(self, file: File) -> None:
        """Writes `.csv` rows of `agent,time,row,col`, a `.txt` for mapf-visualizer, or a `.gif` of the plan in motion."""
        self._found.save(self._attached()._core, file)

    def plot(self, ax: Any = None) -> Any:
        """Draws each agent's way from its start, a dot, to its goal, a square, and returns the axes."""
        level = self._attached()
        return _plot.fleet(ax, level._scenery([]), level.costs, self.cells)

    def _attached(self) -> Map:
        if self._map is None:
            raise InvalidError("this plan has no map: it was pickled")
        return self._map

    def __getstate__(self) -> dict[str, Any]:
        return {"cells": self.cells, **vars(self), "_found": None, "_map": None}

    def __repr__(self) -> str:
        bound = "optimal" if self.optimal else f"lower bound {self.lower_bound}"
        agents = self.cells.shape[1]
        return f"<Fleet of {agents} agent{'s' * (agents != 1)}, cost {self.cost}, {bound}, makespan {self.makespan}>"


class Dispatcher:
    """Moves many agents one step at a time, clear of each other. It follows its map's edits.

    >>> import fewest
    >>> work = fewest.Map([[1, 1, 1, 1]]).dispatcher([(0, 0), (0, 1)], [(0, 1), (0, 2)])
    >>> work.step().tolist()
    [[0, 1], [0, 2]]
    >>> work.set_goal(1, (0, 3))
    >>> work.step().tolist()
    [[0, 1], [0, 3]]
    """

    def __init__(self, found: _core.Dispatcher, source: Map) -> None:
        self._core = found
        self._map = source

    def step(self) -> Cells:
        """Moves every agent one step, and returns their cells: a row and a column for each."""
        return self._core.step(self._map._core)

    def set_goal(self, agent: int, cell: Places) -> None:
        """Gives an agent, by its number from 0, a new goal. Agents may share a goal."""
        if agent < 0:
            raise InvalidError(f"there is no agent {agent}: the agents are numbered from 0")
        self._core.set_goal(self._map._core, agent, self._map._places(cell))

    @property
    def cells(self) -> Cells:
        """Where each agent is."""
        return self._core.cells(self._map._core)

    @property
    def goals(self) -> Cells:
        """Each agent's goal."""
        return self._core.goals(self._map._core)

    def __repr__(self) -> str:
        return f"<Dispatcher of {len(self.cells)} agents>"
