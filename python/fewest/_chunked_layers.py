"""What is laid over a chunked map: classes, shapes, and rasters on other grids. Each chunk gets its own share."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import dask
import dask.array as da
import numpy as np

from . import _core
from ._layers import Layer, Metadata

Chunks = tuple[tuple[int, ...], ...]
Corners = list[list[int]]
"""The first cell of a rectangle, and the one past its last."""


class Placed(NamedTuple):
    """A raster without its values."""

    shape: tuple[int, ...]
    metadata: Metadata


@dataclass(frozen=True)
class Share:
    """The part of a raster that lies under a chunk of a map."""

    map: Placed
    cells: Corners
    raster: Placed | None = None
    """`None` for a file."""
    part: Corners | None = None

    def core(self) -> _core.ChunkedMap:
        return _core.ChunkedMap(self.map, None, {"planar": True})

    def given(self, values: Any) -> Any:
        """As `_core` takes the values of the part, or a file and its band."""
        return values if self.raster is None else (self.raster, self.part, Layer.of(values, self.raster.metadata))


def cuts(chunks: Chunks) -> list[list[int]]:
    return [[0, *itertools.accumulate(sizes)] for sizes in chunks]


def corners(chunks: Chunks) -> Iterator[Corners]:
    """The corners of each chunk, in row-major order."""
    for spans in itertools.product(*map(itertools.pairwise, cuts(chunks))):
        yield [list(corner) for corner in zip(*spans, strict=True)]


def assembled(tasks: list[Any], chunks: Chunks, dtype: Any) -> Any:
    """One array, from a delayed block for each chunk."""
    blocks = np.empty(len(tasks), object)
    for index, (task, shape) in enumerate(zip(tasks, itertools.product(*chunks), strict=True)):
        blocks[index] = da.from_delayed(task, shape, dtype, meta=np.empty((0,) * len(shape), dtype))
    return da.block(blocks.reshape(tuple(map(len, chunks))).tolist())


def opaque(value: Any) -> Any:
    """Wraps a value, so that Dask does not search it for tasks of its own."""
    return dask.delayed(value, traverse=False)


def shares(core: _core.ChunkedMap, map_: Placed, chunks: Chunks, values: Any, metadata: Metadata) -> Iterator[Any]:
    """For each chunk, its `Share` of a raster and the lazy values of that; `None` if they don't meet."""
    values = da.asarray(values)
    raster = Placed(values.shape, metadata)
    for cells in corners(chunks):
        low, high = part = core.part_under(raster, cells)
        yield None if low == high else (opaque(Share(map_, cells, raster, part)), values[tuple(map(slice, low, high))])


def resampled(core: _core.ChunkedMap, map_: Placed, chunks: Chunks, values: Any, metadata: Metadata) -> Any:
    """Heights on the map's grid; NaN where there are none."""
    tasks = [
        dask.delayed(np.full)(shape, np.nan) if share is None else dask.delayed(_interpolated)(*share)
        for share, shape in zip(shares(core, map_, chunks, values, metadata), itertools.product(*chunks), strict=True)
    ]
    return assembled(tasks, chunks, np.float64)


def _interpolated(share: Share, values: Any) -> Any:
    return share.core().interpolated(share.given(values), share.cells)


def priced(core: _core.ChunkedMap, values: Any, metadata: Metadata, options: dict[str, Any], has_shapes: bool) -> Any:
    """The costs of some classes with the map's shapes burnt in, and the codes of their modes."""
    legend, speeds = core.classes()
    options = options | ({"speeds": [(name, travel) for name, *travel in speeds]} if speeds else {"legend": legend})
    blocks = values.to_delayed().ravel()
    runs = core.burns(*cuts(values.chunks)[-2:]) if has_shapes else [np.empty(0)] * len(blocks)
    said = opaque((metadata, options))
    both = [dask.delayed(_priced)(block, own, said) for block, own in zip(blocks, runs, strict=True)]
    return [assembled([each[index] for each in both], values.chunks, dtype) for index, dtype in enumerate(["f8", "u1"])]


def _priced(block: Any, runs: Any, said: tuple[Metadata, dict[str, Any]]) -> tuple[Any, Any]:
    metadata, options = said
    costs, modes = _core.price_chunk(Layer.of(block, metadata), runs, options)
    return costs, modes.reshape(costs.shape) if modes.size else modes
