"""Fences, edges, portals and arrows as users give them, turned into what `_core` takes."""

import os
from collections.abc import Callable
from typing import Any

import numpy as np

from . import _core
from ._errors import InvalidError

Typed = Callable[[Any], Any]
"""Makes places of what the user gave."""


def pairs(name: str, given: Any, typed: Typed) -> list[Any]:
    """A list of files, and of `(from, to, costs)`."""
    if isinstance(given, str | os.PathLike):
        return [given]
    if hasattr(given, "__array__"):
        return [_of_table(name, np.asarray(given, np.float64))]
    return [item if isinstance(item, str | os.PathLike) else _of_item(name, item, typed) for item in given]


def _of_item(name: str, item: Any, typed: Typed) -> tuple[Any, ...]:
    form = {"fence": "(a, b)", "edge": "(a, b, cost)", "portal": "(a, b) or (a, b, cost)"}[name]
    lengths = (2,) if name == "fence" else (2, 3)
    if not hasattr(item, "__len__") or len(item) not in lengths or isinstance(item[0], int | float):
        raise InvalidError(f"{name}= is a list of {form}, where a and b are places, and not of {item!r:.80}")
    a, b, *cost = item
    return typed(a), typed(b), *cost


def _of_table(name: str, table: Any) -> tuple[Any, Any, Any]:
    """An even number of columns is two places, and one more is the cost."""
    if table.ndim == 3 and table.shape[1] == 2:
        table = table.reshape(len(table), 2 * table.shape[2])
    if table.ndim != 2 or table.shape[1] not in ((4, 6) if name == "fence" else (4, 5, 6, 7)):
        columns = "from_row, from_col, to_row, to_col" + ("" if name == "fence" else ", cost")
        raise InvalidError(f"an array for {name}= has the columns {columns}, but this has the shape {table.shape}")
    each = table.shape[1] // 2
    a, b = (_core.Place.of_rows(np.ascontiguousarray(table[:, first : first + each]), None) for first in (0, each))
    return a, b, table[:, 2 * each :].ravel()
