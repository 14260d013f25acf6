"""Whole float fields from file to file, against GRASS's r.cost. Needs Debian's grass-core."""

import shutil
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
import rasterio
from common import DATA, FEWEST, WORK, duration, measure, output, race, table, terrain, versus

# Only r.cost itself is timed on GRASS's side: not its start, nor importing and exporting.
SCRIPT = """
r.in.gdal --quiet input={source} output=costs && g.region raster=costs
start=$(date +%s.%N)
r.cost --quiet {flags} input=costs output=field start_coordinates={x},{y} memory=8000
echo $start $(date +%s.%N)
r.out.gdal --quiet -c -f --overwrite input=field output={target} type=Float64 nodata=-1
"""


def r_cost(source: Path, cell: tuple[int, int], moves: int) -> tuple[float, float]:
    """The seconds that r.cost takes, and its largest relative difference from fewest's field."""
    project, target, ours = WORK / "grass", WORK / "grass.tif", WORK / "ours.npy"
    with rasterio.open(source) as file:
        (x, y), width = file.xy(*cell), file.res[0]
    shutil.rmtree(project, ignore_errors=True)
    script = SCRIPT.format(source=source, target=target, x=x, y=y, flags="-k" if moves == 16 else "")
    start, end = map(float, output(["grass", "-c", source, project, "--exec", "sh", "-ec", script]).split()[-2:])
    output([FEWEST, "field", source, "--from", f"{cell[0]},{cell[1]}", "--moves", str(moves), "--out", ours])
    with rasterio.open(target) as file:
        # Its unit of length is a cell's width.
        theirs, found = file.read(1, masked=True).filled(np.inf) * width, np.load(ours)
    reached = np.isfinite(found) & (found > 0)
    assert (np.isfinite(theirs) == np.isfinite(found)).all(), "they reach different cells"
    return end - start, float(np.abs(theirs[reached] / found[reached] - 1).max())


def agreement() -> Iterator[list[str]]:
    for name in ["dem.tif", "nlcd.tif", "web.tif"]:
        source = DATA / "raster" / name
        with rasterio.open(source) as file:
            free = np.argwhere(file.read_masks(1))
        row, col = free[len(free) // 2].tolist()
        yield [name, *(f"{r_cost(source, (row, col), moves)[1]:.0e}" for moves in (8, 16))]


def sizes() -> Iterator[list[str]]:
    for side in [3_000, 4_096, 10_000]:
        source, target, middle = WORK / "costs.tif", WORK / "field.tif", side // 2
        place = {"crs": "EPSG:32633", "transform": rasterio.Affine(10, 0, 400_000, 0, -10, 5_000_000)}
        with rasterio.open(source, "w", width=side, height=side, count=1, dtype="float32", **place) as file:
            file.write(terrain(0, 0, side, side), 1)
        command: list[str | Path] = [FEWEST, "field", source, "--from", f"{middle},{middle}", "--out", target]
        [seconds], peak = race([partial(output, command)], 3), measure(command)[1]
        theirs = versus(r_cost(source, (middle, middle), 8)[0], seconds) if side == 4_096 else ""
        yield [
            f"{side:,}²",
            duration(seconds),
            theirs,
            f"{seconds / side**2 * 1e9:.0f} ns",
            f"{peak / side**2:.1f} bytes",
        ]
        source.unlink()
        target.unlink()


def run() -> str:
    speed = table(["float32 field, 8 moves", "fewest", "`r.cost`", "time a cell", "peak memory a cell"], sizes())
    return speed + table(["largest relative difference from `r.cost`", "8 moves", "16 moves"], agreement())
