"""Chunked fields: memory, time against the call in memory, and against xarray-spatial.

XRSPATIAL_PYTHON may name another interpreter that has xarray-spatial, with Dask and Zarr.
"""

import os
import shutil
import sys
from collections.abc import Iterator
from typing import Any

import dask.array as da
import fewest
import numpy as np
from common import WORK, duration, measure, output, race, table, terrain, versus

COSTS, FIELD = WORK / "costs.zarr", WORK / "field.zarr"

ZARR_TO_ZARR = """
import sys, dask, dask.array as da, fewest
dask.config.set(num_workers=2)
costs = da.from_zarr(sys.argv[1])
field = fewest.field(costs, tuple(side // 2 for side in costs.shape), moves=8, model="mean", corners="both")
field.distance.to_zarr(sys.argv[2])
"""

# The first call compiles its kernels, and is left off the clock.
XRSPATIAL = """
import sys, time, warnings, dask, dask.array as da, numpy as np, xarray as xr
from xrspatial import cost_distance
warnings.simplefilter("ignore")
dask.config.set(num_workers=2)
whole, chunk = np.asarray(da.from_zarr(sys.argv[1])), int(sys.argv[2])
for costs, chunk in [(whole[:64, :64], 32), (whole, chunk)]:
    sources = np.zeros(costs.shape, "f4")
    sources[len(costs) // 2, len(costs) // 2] = 1
    axes = {axis: np.arange(len(costs), dtype=float) for axis in "yx"}
    arrays = [xr.DataArray(da.from_array(array, chunk), axes) for array in (sources, costs)]
    start = time.perf_counter()
    farthest = float(cost_distance(*arrays).values.max())
print(time.perf_counter() - start, farthest)
"""


def store(side: int, chunk: int) -> None:
    def block(block_id: tuple[int, int]) -> Any:
        return terrain(block_id[0] * chunk, block_id[1] * chunk, chunk, chunk)

    for path in (COSTS, FIELD):
        shutil.rmtree(path, ignore_errors=True)
    da.map_blocks(block, chunks=((chunk,) * (side // chunk),) * 2, meta=np.empty((0, 0), "f4")).to_zarr(COSTS)


def solve(costs: Any) -> Any:
    return fewest.field(costs, tuple(side // 2 for side in costs.shape), moves=8, model="mean", corners="both")


def against_memory(side: int, chunk: int) -> Iterator[list[str]]:
    store(side, chunk)
    costs = np.asarray(da.from_zarr(COSTS))
    chunked = da.from_array(costs, chunk, name=False)
    field, expected = solve(chunked), solve(costs).distance
    assert (field.distance.compute() == expected).all()
    ours, whole = race([lambda: solve(chunked).distance.compute(), lambda: solve(costs).distance], 2)
    solves = f"{field._solves / chunked.npartitions:.2f} solves a chunk, and at most one more to fill it in"
    work = f"{side:,}² in chunks of {chunk:,}²"
    yield [work, duration(ours), f"in memory {duration(whole)}: {ours / whole:.2f} times as long; {solves}"]
    if side <= 4000:
        command = [os.environ.get("XRSPATIAL_PYTHON", sys.executable), "-c", XRSPATIAL, str(COSTS), str(chunk)]
        theirs, farthest = map(float, output(command).split())
        assert abs(farthest / expected.max() - 1) < 1e-4
        yield [work, duration(ours), f"xarray-spatial {versus(theirs, ours)}"]


def zarr_to_zarr(side: int, chunk: int) -> list[str]:
    store(side, chunk)
    seconds, peak = measure([sys.executable, "-c", ZARR_TO_ZARR, COSTS, FIELD])
    assert np.isfinite(da.from_zarr(FIELD)[-1, -1].compute())
    for path in (COSTS, FIELD):
        shutil.rmtree(path)
    notes = f"peak memory {peak / 2**30:.2f} GiB; {seconds / side**2 * 1e9:.0f} ns a cell"
    return [f"{side:,}² in chunks of {chunk:,}², Zarr to Zarr", duration(seconds), notes]


def run() -> str:
    rows = [*against_memory(4_000, 1_000), *against_memory(8_000, 1_000), zarr_to_zarr(20_000, 2_000)]
    return table(["float32, 8 moves, two threads", "chunked", "beside"], rows)
