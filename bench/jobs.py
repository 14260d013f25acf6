"""An analyst's whole jobs, from their own layers to the deliverable, against fields on ready rasters."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyogrio.raw
import rasterio
import rasterio.features
import shapely
from common import FEWEST, WORK, duration, measure, output, race, table, terrain
from pyproj import Transformer
from scipy import ndimage

CELL = 30
CORNER = (350_000, 1_200_000)
SYSTEM = "EPSG:32633"
SPEEDS = "class,speed,mode\n1,5,walking\n2,3,walking\n3,2,walking\n4,1,walking\n11,60,motorized\n12,12,bicycling\n"


def raster(name: str, values: Any, crs: str = SYSTEM, corner: Any = CORNER, size: float = CELL) -> Path:
    place = {"crs": crs, "transform": rasterio.Affine(size, 0, corner[0], 0, -size, corner[1])}
    with rasterio.open(WORK / name, "w", "GTiff", *values.shape[::-1], 1, dtype=values.dtype, **place) as file:
        file.write(values, 1)
    return WORK / name


def swells(seed: int, side: int, width: int) -> Any:
    """Noise with a spread of about 1, whose swells are so many cells wide."""
    from PIL import Image

    coarse = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(side // width * 2 + 2,) * 2), 1) * 3.5
    return np.asarray(Image.fromarray(coarse.astype("f4")).resize((side, side), Image.Resampling.BICUBIC))


def in_degrees(name: str, side: int, seconds: float, values: Any) -> Path:
    """A raster that covers the map, with cells of so many arc seconds."""
    bounds = CORNER[0], CORNER[1] - side * CELL, CORNER[0] + side * CELL, CORNER[1]
    west, south, east, north = Transformer.from_crs(SYSTEM, 4326, always_xy=True).transform_bounds(*bounds)
    count = int(max(east - west, north - south) * 3600 / seconds) + 9
    return raster(name, values(count), "EPSG:4326", (west - seconds / 900, north + seconds / 900), seconds / 3600)


def shapes(name: str, geometries: Any, column: str, values: Any) -> Path:
    (WORK / name).unlink(missing_ok=True)
    kind = geometries[0].geom_type
    pyogrio.raw.write(WORK / name, shapely.to_wkb(geometries), [values], [column], geometry_type=kind, crs=SYSTEM)
    return WORK / name


def points(rng: np.random.Generator, side: int, count: int) -> Any:
    return CORNER + rng.random((count, 2)) * [side * CELL, -side * CELL]


def walks(rng: np.random.Generator, side: int, count: int) -> Any:
    """So many wandering roads, each in 100 segments of four legs."""
    headings = np.cumsum(rng.normal(0, 0.15, (count, 401)), axis=1) + rng.random((count, 1)) * 7
    along = points(rng, side, count)[:, None] + np.cumsum(100 * np.stack([np.cos(headings), np.sin(headings)], 2), 1)
    return shapely.linestrings(along[:, np.arange(0, 400, 4)[:, None] + np.arange(5)].reshape(-1, 5, 2))


def clinics(side: int) -> list[str]:
    rng = np.random.default_rng(1)
    cover = raster("cover.tif", (np.digitize(swells(1, side, 40), [-0.6, 0.2, 1.0]) + 1).astype("u1"))
    dem = in_degrees("dem.tif", side, 1, lambda count: 600 + 40 * swells(2, count, 60))
    people = in_degrees("people.tif", side, 3, lambda count: np.maximum(swells(3, count, 20), 0) ** 2)
    roads = shapes("roads.gpkg", walks(rng, side, 1000), "class", rng.integers(11, 13, 1000).repeat(100))
    rivers = shapes("rivers.gpkg", walks(rng, side, 30), "class", np.zeros(3000))
    sources = shapes("clinics.gpkg", shapely.points(points(rng, side, 1000)), "name", np.arange(1000))
    (WORK / "speeds.csv").write_text(SPEEDS)
    ends: list[str | Path] = [
        "--from",
        sources,
        "--id",
        "name",
        "--inward",
        "--skip-walls",
        "--out",
        WORK / "minutes.tif",
    ]
    job: list[str | Path] = [FEWEST, "field", cover, "--speeds", WORK / "speeds.csv", "--burn", f"{roads}:class", *ends]
    job += ["--barrier", rivers, "--elevation", dem, "--isochrones", "30,60,120", "--by-source", "--population", people]
    job += ["--out", WORK / "within.gpkg", "--labels", WORK / "catchments.gpkg", "--table", WORK / "people.csv"]

    with rasterio.open(cover) as file:
        paces = (0.06 / np.array([1, 5, 3, 2, 1], "f4"))[file.read(1)]
    with rasterio.open(roads_burnt := raster("ready.tif", paces), "r+") as file:
        _, _, lines, [classes] = pyogrio.raw.read(roads)
        burnt = zip(shapely.from_wkb(lines), np.where(classes == 11, 0.001, 0.005), strict=True)
        file.write(rasterio.features.rasterize(burnt, out=paces, transform=file.transform, all_touched=True), 1)
    heights = raster("heights.tif", 600 + 40 * swells(2, side, 60))
    field: list[str | Path] = [
        FEWEST,
        "field",
        roads_burnt,
        "--elevation",
        heights,
        "--slope",
        "tobler-relative",
        *ends,
    ]
    ours, ready = race([partial(output, job), partial(output, field)], 1)
    memory = f"{measure(job)[1] / side**2:.1f} bytes"
    return [f"access to 1,000 clinics, {side:,}²", duration(ours), duration(ready), f"{ours / ready:.1f}", memory]


def corridors(side: int) -> list[str]:
    costs = raster("resistance.tif", terrain(0, 0, side, side))
    cores = shapely.buffer(shapely.points(points(np.random.default_rng(2), side, 50)), 30 * CELL)
    zones: list[str | Path] = [costs, "--from", shapes("cores.gpkg", cores, "name", np.arange(50))]
    links: list[str | Path] = [FEWEST, "network", *zones, "--neighbours", "--out", WORK / "links.geojson"]
    output(links)
    usual = np.median(
        [link["properties"]["cost"] for link in json.loads((WORK / "links.geojson").read_text())["features"]]
    )
    job = [*links, "--corridors", WORK / "corridors.tif", "--slack", str(usual / 5)]
    field: list[str | Path] = [FEWEST, "field", *zones, "--out", WORK / "field.tif"]
    ours, ready = race([partial(output, job), partial(output, field)], 3)
    memory = f"{measure(job)[1] / side**2:.1f} bytes"
    return [f"corridors between 50 cores, {side:,}²", duration(ours), duration(ready), f"{ours / ready:.1f}", memory]


def rows() -> Iterator[list[str]]:
    yield clinics(10_000)
    yield corridors(4096)


def run() -> str:
    return table(["job", "the whole command", "a field on ready rasters", "fields' time", "peak memory a cell"], rows())
