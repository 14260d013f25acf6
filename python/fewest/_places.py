"""Places as users give them, turned into what `_core` takes."""

import os
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InvalidError


class Cell(tuple[int, ...]):
    """A cell that we return. It is a tuple, and is known as a cell when it is passed back."""

    __slots__ = ()


@dataclass(frozen=True, eq=False)
class Rows:
    """Places that may say what they are; see `cells` and `xy`."""

    numbers: NDArray[np.float64]
    """A row for each."""
    world: bool | None
    """`None` if that is for the question or the map to say."""


def cells(*places: ArrayLike) -> Rows:
    """Rows and columns, even where places are `x,y`: one cell, a list or n×2 array of them, or several arguments.

    >>> import fewest
    >>> fewest.path([[1, 1, 1]], cells(0, 0), cells([(0, 1), (0, 2)])).cost
    1.0
    """
    return Rows(_numbers(places), world=False)


def xy(*places: ArrayLike) -> Rows:
    """Points in the map's own coordinates, even where places are cells. It takes what `cells` does."""
    return Rows(_numbers(places), world=True)


def _numbers(arguments: tuple[ArrayLike, ...]) -> NDArray[np.float64]:
    given: Any = arguments[0] if len(arguments) == 1 else arguments
    array = np.asarray(given)
    if array.dtype.kind not in "iuf":
        raise TypeError(f"a place is numbers here, not {given!r:.80}")
    return np.array(array, np.float64, order="C")


def typed(places: Any, shape: tuple[int, ...]) -> Any:
    """A `Cell`, letters, a path, `Rows`, or a list of those."""
    if places is None or isinstance(places, Cell | str | os.PathLike):
        return places
    if isinstance(places, list | tuple) and not {Cell, Rows}.isdisjoint(map(type, places)):
        return [rows(place, shape) for place in places]
    return rows(places, shape)


def rows(places: Any, shape: tuple[int, ...]) -> Rows:
    """Numbers or a mask, with a row for each place."""
    world = places.world if isinstance(places, Rows) else False if isinstance(places, Cell) else None
    array = places.numbers if isinstance(places, Rows) else places
    array = np.asarray(array.filled(False) if isinstance(array, np.ma.MaskedArray) else array)
    if array.dtype.kind == "b":
        if array.shape != shape:
            raise InvalidError(f"a mask must have the map's shape {shape}, not {array.shape}")
        return Rows(np.argwhere(array).astype(np.float64, order="C"), world=False)
    if array.dtype.kind not in "iuf":
        raise TypeError(f"a place is a cell, a list of cells or a bool mask, not {places!r:.80}")
    if array.size and (array.ndim not in (1, 2) or array.shape[-1] != len(shape)):
        raise InvalidError(f"a cell of this map is {len(shape)} numbers, but these places have the shape {array.shape}")
    return Rows(np.ascontiguousarray(array.reshape(-1, len(shape)), np.float64), world)
