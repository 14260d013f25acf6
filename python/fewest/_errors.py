"""What can go wrong, and what a caller is told besides the answer."""

import os
import sys
import warnings
from types import FrameType
from typing import ClassVar


class Error(Exception):
    """Bad input, or a lack of memory. No path is an answer, and never an error.

    A file that the system cannot open or write raises the usual `OSError`, whose `kind` is `"io"`.
    """

    kind: ClassVar[str]
    """Names the class, as the other front ends do."""


class InvalidError(Error, ValueError):
    """A cost or an option makes no sense, alone or with the others."""

    kind = "invalid"


class OffMapError(Error, IndexError, ValueError):
    """A place is not on the map, or a floor not in the building."""

    kind = "off_map"


class OnWallError(Error, ValueError):
    """A start or a goal is a wall."""

    kind = "on_wall"


class TooLargeError(Error, ValueError):
    """The input or the search is past a stated limit."""

    kind = "too_large"


class OutOfMemoryError(Error, MemoryError):
    """The system refused memory. The map stays usable."""

    kind = "out_of_memory"


class BadIndexError(Error, ValueError):
    """An index is cut off, damaged, too new, or of another map."""

    kind = "bad_index"


class BadFileError(Error, ValueError):
    """What a file holds cannot be read, or could mean two things."""

    kind = "bad_file"


class Note(Warning):
    """The category of the warnings that say what an option did, such as where `snap=True` moved a place."""


def warn(text: str, category: type[Warning] = UserWarning) -> None:
    """Warns at the line that called into this package."""
    level = 1
    frame: FrameType | None = sys._getframe()
    while frame is not None and os.path.dirname(frame.f_code.co_filename) == os.path.dirname(__file__):
        frame = frame.f_back
        level += 1
    warnings.warn(text, category, stacklevel=level)


def note(text: str) -> None:
    warn(text, Note)


def explain(text: str) -> None:
    print(f"explain: {text}", file=sys.stderr)
