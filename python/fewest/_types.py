"""The types of arguments and results."""

import os
from collections.abc import Mapping, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._places import Rows

File: TypeAlias = str | os.PathLike[str]
Floats: TypeAlias = NDArray[np.float64]
Cells: TypeAlias = NDArray[np.int64]


class HasShape(Protocol):
    @property
    def __geo_interface__(self) -> Any: ...


Shapes: TypeAlias = File | HasShape | Mapping[str, Any] | Sequence[File | HasShape | Mapping[str, Any]]
"""A vector file, GeoJSON as a dictionary, anything with `__geo_interface__`, or a list of those."""
Places: TypeAlias = ArrayLike | Shapes | Rows | Sequence[Rows]
"""One cell, a list or n×2 array of cells, a mask or zones, letters or a name, shapes, or the `pathlib.Path` of a file."""
Legend: TypeAlias = File | Mapping[Any, float | str]


class HasRows(Protocol):
    def to_csv(self, *, index: bool) -> str: ...


Speeds: TypeAlias = File | HasRows | Mapping[Any, float | tuple[float, str]]
"""A CSV or a `DataFrame` of `class, speed, mode`; or for each class its km/h, and perhaps its mode."""
Pairs: TypeAlias = File | ArrayLike | Sequence[tuple[Places, Places] | tuple[Places, Places, ArrayLike | str]]
"""A list of `(a, b)` or `(a, b, cost)`, or a table of `from_row, from_col, to_row, to_col, cost` as an array or a CSV."""
