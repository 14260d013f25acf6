"""The distances of the chunks that this process solved last. They only save time: any of them may be gone."""

import threading
import uuid
import weakref
from typing import NamedTuple

from ._types import Floats

MOST_BYTES = 256 << 20

Key = tuple[str, int]
"""A field's own name, and the number of a chunk."""


class Owner:
    """Stands for a field. What was kept for it goes when the field and its lazy arrays have."""

    def __init__(self) -> None:
        self.name = uuid.uuid4().hex
        weakref.finalize(self, _forget, self.name)


class Solved(NamedTuple):
    solves: int
    """How often the chunk had been solved, with this time."""
    distances: Floats


_kept: dict[Key, Solved] = {}
_lock = threading.RLock()


def take(key: Key) -> Solved | None:
    with _lock:
        return _kept.pop(key, None)


def keep(key: Key, solved: Solved) -> None:
    with _lock:
        _kept[key] = solved
        room = MOST_BYTES
        for other, kept in reversed(_kept.copy().items()):
            room -= kept.distances.nbytes
            if room < 0:
                _kept.pop(other, None)


def _forget(field: str) -> None:
    with _lock:
        for key in [key for key in _kept.copy() if key[0] == field]:
            _kept.pop(key, None)
