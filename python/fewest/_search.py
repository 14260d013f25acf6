"""The cheapest way through states of the user's own."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from . import _core
from ._errors import InvalidError

State = TypeVar("State", bound=Hashable)


@dataclass(frozen=True)
class Solution(Generic[State]):
    """A best way to a goal."""

    cost: float
    """An `int` if every move's cost is one."""
    states: list[State]
    """The states from the start to the goal, both included."""


def search(
    start: State,
    moves: Callable[[State], Iterable[tuple[State, float]]],
    goal: State | Callable[[State], object],
    *,
    bound: Callable[[State], float] | None = None,
    budget: int = 10_000_000,
) -> Solution[State] | None:
    """A cheapest way from a state to a goal, by A*; `None` if there is none. A state is anything that can be hashed.

    `moves(state)` yields `(state, cost)`, with costs of 0 or more. `goal` is a state, or a test of one.
    `bound(state)` estimates the cost to a goal: the answer is the best if that is never too high.
    Needing more states than the `budget` is a `TooLargeError`.

    >>> search(1, lambda number: [(number + 1, 2), (number * 2, 3)], 10)
    Solution(cost=10, states=[1, 2, 4, 5, 10])
    """
    if budget < 1:
        raise InvalidError(f"budget= must be 1 or more, not {budget}")
    if not callable(goal):
        # A list would never equal a state, and so would be searched for in vain.
        hash(goal)
    found = _core.search(start, moves, goal if callable(goal) else lambda state: state == goal, bound, int(budget))
    return None if found is None else Solution(*found)
