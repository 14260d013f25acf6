"""Places as users give them, turned into what `_core` takes."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arrays, _core, _layers, _shapes
from ._errors import InvalidError
from ._labelled import Labelled, Template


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


def typed(places: Any, shape: tuple[int, ...], template: Template | None = None) -> Any:
    """Letters, a path, or a `_core.Place`."""
    if places is None or isinstance(places, str | os.PathLike):
        return places
    if _shapes.is_shape(places):
        return _shapes.of(places)
    if _is_titled(places):
        return _core.Place.of_text(places.to_csv(index=False))
    if isinstance(places, list | tuple):
        if _is_mixed(places):
            return _core.Place.of_many([typed(place, shape, template) for place in places])
    elif _arrays.is_labelled(places):
        labelled = Labelled(places if template is None else template.arrange(places), None, ".sel(band=…)")
        metadata = labelled.metadata(template)
        is_placed = metadata.transform is not None and (
            not metadata.has_bare_coordinates or _has_axes_of(places, template)
        )
        if is_placed or _covers(labelled.array, shape):
            return _marks(labelled.array.data, metadata)
    elif getattr(places, "shape", None) == shape == (shape[0], 2) and np.asarray(places).dtype != bool:
        raise InvalidError(
            "on a map of two columns this array could be a list of cells, or zones: wrap a list in fewest.cells or fewest.xy, or give zones as a DataArray"
        )
    elif _covers(places, shape) and (places.dtype != bool or _arrays.is_chunked(places)):
        return _marks(places, _layers.Metadata())
    return rows(places, shape)


def is_list(places: Any) -> bool:
    """Whether places are given as a list of cells, however short."""
    given = places.numbers if isinstance(places, Rows) else places
    if isinstance(given, list | tuple):
        return len(given) == 0 or not np.isscalar(given[0])
    return getattr(given, "ndim", 0) > 1


def penalties(given: Any, shape: tuple[int, ...], template: Template | None) -> Any:
    """A list of places with their costs, or an array of the map's shape."""
    if isinstance(given, Mapping):
        given = list(given.items())
    elif _is_penalty(given):
        given = [given]
    if isinstance(given, list | tuple) and all(map(_is_penalty, given)):
        return [(typed(places, shape, template), cost) for places, cost in given]
    if _arrays.is_labelled(given) and template is not None:
        given = template.arrange(given)
    array = np.ma.asanyarray(given if hasattr(given, "shape") else np.array(given, object))
    if array.shape != shape or array.dtype == bool:
        raise InvalidError(f"penalty= is a list of (places, cost), or numbers in the map's shape {shape}")
    return np.ma.filled(array.astype(np.float64), 0)


def _is_penalty(item: Any) -> bool:
    is_pair = isinstance(item, list | tuple) and len(item) == 2
    return is_pair and np.isscalar(item[1]) and (isinstance(item[0], str) or not np.isscalar(item[0]))


def _is_titled(places: Any) -> bool:
    """Whether this is a pandas `DataFrame` whose columns have names."""
    return hasattr(places, "to_csv") and any(isinstance(title, str) for title in getattr(places, "columns", ()))


def _is_mixed(places: Any) -> bool:
    """Whether a list holds more than numbers."""
    others = (place for place in places if type(place) not in (tuple, list, int, float))
    return any(isinstance(place, Cell | Rows | str | os.PathLike) or _shapes.is_shape(place) for place in others)


def on_any_map(places: Any) -> Any:
    """As `typed`, before the map's shape is known. A mask or zones must have it, which `_core` checks."""
    if isinstance(places, list | tuple) and _is_mixed(places):
        return _core.Place.of_many([on_any_map(place) for place in places])
    if (
        isinstance(places, str | os.PathLike)
        or _arrays.is_labelled(places)
        or _shapes.is_shape(places)
        or _is_titled(places)
    ):
        return typed(places, np.shape(places)[-2:])
    array = places.numbers if isinstance(places, Rows) else np.asarray(places)
    if array.dtype == bool:
        return _marks(array, _layers.Metadata())
    return rows(places, (0,) * (3 if array.shape[-1:] == (3,) else 2))


def _has_axes_of(array: Any, template: Template | None) -> bool:
    return set(array.dims) >= set(("y", "x") if template is None else template.dims)


def _covers(array: Any, shape: tuple[int, ...]) -> bool:
    """Whether it has a value for each cell."""
    return getattr(array, "shape", None) == shape and hasattr(array, "dtype")


def _marks(array: Any, metadata: _layers.Metadata) -> _core.Place:
    """The cells of an array that are neither 0 nor NoData, in row-major order. A mask has no values."""
    if not _arrays.is_chunked(array):
        return _core.Place.of_marks(array.shape, metadata, *_marked(array, metadata))
    import dask

    corners = [np.cumsum((0, *sizes), dtype=np.uintp) for sizes in array.chunks]
    offsets = ([cuts[i] for cuts, i in zip(corners, place, strict=True)] for place in np.ndindex(array.numblocks))
    parts = dask.compute(*(dask.delayed(_marked)(block, metadata) for block in array.to_delayed().ravel()))
    found = np.concatenate([part + offset for (part, _), offset in zip(parts, offsets, strict=True)])
    values = np.concatenate([values for _, values in parts])
    order = np.lexsort(found.T[::-1])
    return _core.Place.of_marks(array.shape, metadata, found[order], values[order] if len(values) else values)


def _marked(array: Any, metadata: _layers.Metadata) -> tuple[NDArray[np.uintp], NDArray[np.float64]]:
    if array.dtype == bool:
        return np.argwhere(np.ma.filled(array, False)).astype(np.uintp, order="C"), np.empty(0)
    values = _layers.numbers(array, metadata)
    is_marked = np.isfinite(values) & (values != 0)
    return np.argwhere(is_marked).astype(np.uintp, order="C"), values[is_marked]


def rows(places: Any, shape: tuple[int, ...]) -> _core.Place:
    """Numbers or a mask, with a row for each place."""
    world = places.world if isinstance(places, Rows) else False if isinstance(places, Cell) else None
    array = places.numbers if isinstance(places, Rows) else places
    array = np.asarray(array.filled(False) if isinstance(array, np.ma.MaskedArray) else array)
    if array.dtype.kind == "b":
        if array.shape != shape:
            raise InvalidError(f"a mask must have the map's shape {shape}, not {array.shape}")
        return _core.Place.of_mask(shape, np.not_equal(array, False).ravel())
    if array.dtype.kind not in "iuf":
        raise TypeError(f"a place is a cell, a list of cells, a mask or zones, not {places!r:.80}")
    if array.size and (array.ndim not in (1, 2) or array.shape[-1] != len(shape)):
        raise InvalidError(f"a cell of this map is {len(shape)} numbers, but these places have the shape {array.shape}")
    return _core.Place.of_rows(np.ascontiguousarray(array.reshape(-1, len(shape)), np.float64), world)
