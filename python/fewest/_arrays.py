"""Arrays as users have them, turned into what the engine takes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._errors import InvalidError, TooLargeError
from ._options import UNSAID, Floats

MOST_CELLS = 10**9
"""The engine's limit, which must be looked at before an array is copied."""


def is_labelled(array: object) -> bool:
    """Whether this is an xarray `DataArray`, without importing xarray."""
    return type(array).__name__ == "DataArray"


def is_chunked(array: Any) -> bool:
    return hasattr(array.data if is_labelled(array) else array, "to_delayed")


def unlabel(array: Any, options: dict[str, Any]) -> tuple[Any, Any]:
    """A `DataArray`'s values, and a template for results. Its spacing and NoData go into the options."""
    if array.ndim == 3 and array.sizes.get("band") == 1:
        array = array.squeeze("band")
    if options.get("spacing") is None:
        options["spacing"] = tuple(_step(array, axis) for axis in array.dims)
    for name in ("_FillValue", "nodata"):
        if array.attrs.get(name) is not None:
            options.setdefault("wall", array.attrs[name])
    return array.data, (type(array), array.coords.to_dataset().coords, array.dims)


def relabel(values: Any, template: Any, name: str) -> Any:
    return values if template is None else template[0](values, coords=template[1], dims=template[2], name=name)


def _step(array: Any, axis: str) -> float:
    places = np.asarray(array[axis])
    if len(places) < 2 or places.dtype.kind not in "iuf":
        return 1.0
    steps = np.diff(places.astype(float))
    step = (float(places[-1]) - float(places[0])) / len(steps)
    if not np.allclose(steps, step, rtol=0.01, atol=0):
        raise InvalidError(f"the coordinates along {axis!r} are not evenly spaced; give spacing=")
    return abs(step)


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
            _core.refuse_zero(np.argwhere((wide == 0).filled(False))[0].tolist())
    elif wall is not None:
        wide = np.ma.masked_where(wide.data == wall, wide)
    spare = np.iinfo(wide.dtype).max
    return wide.filled(spare), spare


def floats(values: Any) -> Floats:
    """In C order, with NaN where masked."""
    return np.require(np.ma.filled(np.ma.array(values, dtype=np.float64), np.nan), requirements=["C", "A", "E"])
