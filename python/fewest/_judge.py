"""The strange lift and the rescue."""

import operator
from collections.abc import Iterable
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._errors import InvalidError, OffMapError
from ._options import legend_text
from ._types import Floats, Legend


@overload
def lift(jumps: ArrayLike, start: int, goal: int, *, press_cost: float = 1, floor_cost: float = 0) -> float | None: ...
@overload
def lift(jumps: ArrayLike, start: int, *, press_cost: float = 1, floor_cost: float = 0) -> Floats: ...
def lift(
    jumps: ArrayLike, start: int, goal: int | None = None, *, press_cost: float = 1, floor_cost: float = 0
) -> float | Floats | None:
    """The fewest presses from one floor to another, or `None`. Floors count from 1.

    A press goes up or down by the jump of the floor that it leaves, and costs `press_cost`, plus `floor_cost`
    for each floor travelled. With no goal, the answer is an array for all floors, `inf` where there is no way.

    >>> lift([3, 3, 1, 2, 5], 1, 5)
    3
    >>> lift([3, 3, 1, 2, 5], 1, floor_cost=2)
    array([ 0., 12., inf,  7., 19.])
    """
    numbers = np.asarray(jumps, np.float64)
    if numbers.ndim != 1:
        raise InvalidError(f"the jumps must be a list with one number a floor, but have the shape {numbers.shape}")
    is_bad = ~(numbers >= 0) | (numbers != np.floor(numbers))
    if is_bad.any():
        floor = np.argmax(is_bad)
        raise InvalidError(f"floor {floor + 1} has the jump {numbers[floor]:g}, but a jump is a whole number from 0")
    for end in (start, start if goal is None else goal):
        if len(numbers) and not 1 <= operator.index(end) <= len(numbers):
            raise OffMapError(f"floor {end} is outside 1..{len(numbers)}")
    packed = np.minimum(numbers, 2**32 - 1).astype(np.uint32)
    if goal is None:
        return _core.lift_field(packed, start, press_cost, floor_cost)
    cost = _core.lift(packed, start, goal, press_cost, floor_cost)
    return int(cost) if cost is not None and cost.is_integer() else cost


def rescue(rows: str | Iterable[Iterable[str]], *, legend: Legend | None = None) -> int | None:
    """The least time for any friend `r` to reach the prisoner `a`, or `None`.

    A move onto a road `.` takes 1, onto a guard `x` 2, and `#` is a wall. A legend gives other letters.

    >>> rescue(["r.x", "#.a"])
    3
    >>> rescue(["M@Y"], legend="M=start,Y=goal,@=4")
    5
    """
    lines = ["".join("".join(row).split()) for row in (rows.splitlines() if isinstance(rows, str) else rows)]
    lines = [line for line in lines if line]
    if not lines:
        raise InvalidError("the prison has no rows")
    for number, line in enumerate(lines):
        if len(line) != len(lines[0]):
            raise InvalidError(f"row 0 has {len(lines[0])} cells, but row {number} has {len(line)}")
        if not legend and (unknown := set(line) - set(".#xra")):
            letter = min(unknown)
            raise InvalidError(f"cell {number},{line.index(letter)} holds {letter!r}, which is none of . # x r a")
    return _core.rescue("\n".join([f"{len(lines)} {len(lines[0])}", *lines]).encode(), legend_text(legend) or "")
