"""Exact, very fast shortest paths on grids and jump boards.

>>> import fewest
>>> costs = [[1, 9, 1], [1, 1, 1]]
>>> fewest.path(costs, (0, 0), (0, 2))
<Path of cost 4 over 5 cells, from (0, 0) to (0, 2)>
>>> fewest.field(costs, (0, 0)).distance
array([[0., 9., 4.],
       [1., 2., 3.]])
"""

from ._agents import Dispatcher, Fleet
from ._calls import field, path, read
from ._core import VERSION as __version__  # noqa: F401
from ._errors import (
    BadFileError,
    BadIndexError,
    Error,
    InvalidError,
    Note,
    OffMapError,
    OnWallError,
    OutOfMemoryError,
    TooLargeError,
)
from ._judge import lift, rescue
from ._map import Map
from ._places import cells, xy
from ._results import BestPaths, Field, Path, People
from ._search import Solution, search
from ._zones import Network

__all__ = [
    "BadFileError",
    "BadIndexError",
    "BestPaths",
    "Dispatcher",
    "Error",
    "Field",
    "Fleet",
    "InvalidError",
    "Map",
    "Network",
    "Note",
    "OffMapError",
    "OnWallError",
    "OutOfMemoryError",
    "Path",
    "People",
    "Solution",
    "TooLargeError",
    "cells",
    "field",
    "lift",
    "path",
    "read",
    "rescue",
    "search",
    "xy",
]
