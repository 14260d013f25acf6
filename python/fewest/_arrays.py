"""Arrays as users have them, turned into what the engine takes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import TooLargeError

UNSAID: Any = ...
"""Stands for no `wall=` at all, which differs from `wall=None`."""

MOST_CELLS = 10**9
"""The engine's limit, which must be looked at before an array is copied."""


def is_labelled(array: object) -> bool:
    """Whether this is an xarray `DataArray`, without importing xarray."""
    return type(array).__name__ == "DataArray"


def is_chunked(array: Any) -> bool:
    return hasattr(array.data if is_labelled(array) else array, "to_delayed")


def wall_number(wall: Any) -> float | None:
    if wall is UNSAID or wall is None or (isinstance(wall, str) and wall.lower() == "none"):
        return None
    if not isinstance(wall, int | float | np.integer | np.floating):
        raise TypeError(f"wall must be a number or None, not {wall!r}")
    return int(wall) if float(wall).is_integer() else float(wall)


def native(costs: Any, wall: Any) -> tuple[NDArray[Any], Any]:
    """The costs in C order, aligned, and of a type that the engine has; and the wall among them, if it was said."""
    array = np.asanyarray(costs)
    dtype = array.dtype
    if dtype.kind not in "biuf":
        raise TypeError(f"costs must be bools, integers or floats, not {dtype}")
    if array.size > MOST_CELLS:
        raise TooLargeError(f"an array of {array.size} cells is past the limit of 10^9; a Dask array may be larger")
    number = wall if wall is UNSAID else wall_number(wall)
    if type(array) is not np.ndarray and isinstance(array, np.ma.MaskedArray):
        return native(*_unmask(array, number))
    flags = array.flags
    if not (flags.c_contiguous and flags.aligned and dtype.isnative) or dtype.char in "eg":
        if dtype.kind == "f" and number not in (None, UNSAID):
            number = float(dtype.type(number))
        widened: Any = {"e": np.dtype("f4"), "g": np.dtype("f8")}.get(dtype.char, dtype.newbyteorder("="))
        array = np.array(array, widened, order="C")
    return array, number


def _unmask(array: Any, wall: Any) -> tuple[NDArray[Any], Any]:
    if array.dtype.kind in "bf":
        return array.filled(False if array.dtype.kind == "b" else np.inf), wall
    wide = array.astype(np.uint64 if array.dtype.kind == "u" else np.int64)
    if wall is UNSAID:
        if (wide == 0).filled(False).any():
            _core.refuse_zero(np.argwhere((wide == 0).filled(False))[0].tolist(), bool(wide.max() == 1))
    elif wall is not None:
        wide = np.ma.masked_where(wide.data == wall, wide)
    spare = np.iinfo(wide.dtype).max
    return wide.filled(spare), spare


def floats(values: Any) -> NDArray[np.float64]:
    """The values as doubles in C order, with NaN where masked."""
    return np.require(np.ma.filled(np.ma.array(values, dtype=np.float64), np.nan), requirements=["C", "A", "E"])
