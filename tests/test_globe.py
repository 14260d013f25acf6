"""Rasters in longitude and latitude, against a plain search over pyproj's geodesics; in memory and on Dask."""

import itertools
import json
import pickle

import dask.array as da
import fewest
import numpy as np
import pyproj
import pytest
import rasterio
import rioxarray
from conftest import save
from scipy import sparse
from scipy.sparse.csgraph import dijkstra

GIS = {"moves": 8, "model": "mean", "corners": "both"}
WORLD = (-180, 5, 0, 90, 0, -5)
RASTERS = {
    "the world": (WORLD, (36, 72), "EPSG:4326"),
    "from 0 to 360, with centres on the poles": ((-5, 10, 0, -95, 0, 10), (19, 36), "EPSG:4326"),
    "a town": ((10, 0.0003, 0, 60, 0, -0.0002), (40, 70), "EPSG:4326"),
    "over the date line, on another ellipsoid": ((170, 0.5, 0, 60, 0, -0.5), (35, 40), "EPSG:4267"),
}


def by_geodesics(costs, transform, crs, source, heights=None):
    rows, cols = costs.shape
    row, col = np.indices(costs.shape).reshape(2, -1)
    lon, lat = transform[0] + (col + 0.5) * transform[1], transform[3] + (row + 0.5) * transform[5]
    graph = []
    for down, right in set(itertools.product([-1, 0, 1], repeat=2)) - {(0, 0)}:
        to_row, to_col = row + down, (col + right) % cols if cols * transform[1] == 360 else col + right
        start = np.flatnonzero((to_row >= 0) & (to_row < rows) & (to_col >= 0) & (to_col < cols))
        end = (to_row * cols + to_col)[start]
        metres = np.maximum(pyproj.CRS(crs).get_geod().inv(lon[start], lat[start], lon[end], lat[end])[2], 1e-9)
        cost = metres * (costs.flat[start] + costs.flat[end]) / 2
        if heights is not None:
            cost *= np.exp(np.minimum(3.5 * abs((heights.flat[end] - heights.flat[start]) / metres + 0.05), 500)) / 6000
        graph.append((cost, start, end))
    cost, start, end = map(np.concatenate, zip(*graph, strict=True))
    found = dijkstra(sparse.csr_array((cost, (start, end)), (costs.size,) * 2), indices=source[0] * cols + source[1])
    return found.reshape(costs.shape)


def ground(shape):
    rng = np.random.default_rng(0)
    costs = np.where(rng.random(shape) < 0.1, np.inf, 1 + rng.random(shape))
    costs[9, 1] = 1
    return costs, rng.random(shape) * 9


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("name, is_hilly", list(itertools.product(RASTERS, [False, True])))
def test_fields_agree_with_a_plain_search(name, is_hilly, cli, tmp_path):
    transform, shape, crs = RASTERS[name]
    costs, heights = ground(shape)
    heights, slope = (heights, "tobler") if is_hilly else (None, None)
    expected = pytest.approx(by_geodesics(costs, transform, crs, (9, 1), heights), rel=1e-6)
    options = {"transform": transform, "crs": crs, "elevation": heights, "slope": slope, **GIS}
    level = fewest.Map(costs, **options)
    assert level.field((9, 1)).distance == expected and not level.planar
    assert pickle.loads(pickle.dumps(level)).field((9, 1)).distance == expected
    for chunks in [(11, 17), -1]:
        assert fewest.field(da.from_array(costs, chunks), (9, 1), **options).distance.compute() == expected
    for file, values in {"costs.tif": costs, "heights.tif": heights if is_hilly else costs}.items():
        save(tmp_path / file, values[np.newaxis], crs=crs, transform=rasterio.Affine.from_gdal(*transform))
    cli("field costs.tif --from 9,1 --out out.npy" + " --elevation heights.tif --slope tobler" * is_hilly, says=None)
    assert np.load(tmp_path / "out.npy") == expected
    array, hills = (rioxarray.open_rasterio(tmp_path / file, chunks=13) for file in ["costs.tif", "heights.tif"])
    assert (
        fewest.field(array, (9, 1), elevation=hills if is_hilly else None, slope=slope, **GIS).distance.values
        == expected
    )


def test_planar_and_a_spacing_give_plain_lengths():
    options = {"transform": WORLD, "crs": 4326, **GIS}
    assert fewest.path(np.ones((36, 72)), (9, 0), (9, 71), planar=True, **options).cost == 355
    assert fewest.path(np.ones((36, 72)), (9, 0), (9, 71), spacing=2, **options).cost == 142
    assert fewest.field(da.ones((36, 72)), (9, 0), planar=True, **options).distance[9, 71] == 355
    assert fewest.path(np.ones((36, 72)), (9, 0), (9, 71), planar=True, **options | {"moves": "any"}).cost == 355
    with pytest.raises(fewest.InvalidError, match="more than 360"):
        fewest.Map(np.ones((36, 74)), **options)


@pytest.mark.parametrize(
    "west, moves, is_chunked", [(-180, 8, False), (0, 8, False), (-180, "smooth", False), (-180, 8, True)]
)
def test_a_route_over_the_date_line_is_split(west, moves, is_chunked, tmp_path):
    costs = da.ones((36, 72), chunks=20) if is_chunked else np.ones((36, 72))
    field = fewest.field(costs, (167.5, 2.5), transform=(west, *WORLD[1:]), crs=4326, moves=moves, world=True)
    path = field.path_to((-172.5, 2.5))
    path.save(tmp_path / "route.geojson")
    parts = json.loads((tmp_path / "route.geojson").read_text())["features"][0]["geometry"]["coordinates"]
    assert [[part[0][0], part[-1][0]] for part in parts] == [[167.5, 180], [-180, -172.5]]
    assert path.cost == pytest.approx(pyproj.Geod(ellps="WGS84").inv(167.5, 2.5, -172.5, 2.5)[2], rel=1e-4)


@pytest.mark.parametrize(
    "options",
    [
        {"slope": "naismith", "max_climb": 20, "height_unit": "ft"},
        {"slope": np.array([[-30, 2], [0, 1], [25, 5]]), "inward": True},
        {"max_slope": 15, "moves": 16},
    ],
)
def test_slopes_on_dask_are_those_in_memory(options):
    costs, heights = ground((30, 41))
    heights[3, 3:9] = np.nan
    options = {"moves": 8, "transform": (0, 100, 0, 0, 0, -100), "crs": 2263, **options}
    for make in [lambda wrap: (wrap(costs), wrap(heights * 3)), lambda wrap: (wrap(heights),) * 2]:
        fields = []
        for wrap in [np.asarray, lambda array: da.from_array(array, 8)]:
            values, elevation = make(wrap)
            fields.append(
                fewest.field(values, (9, 1), elevation=elevation, **{"height_unit": "m", "slope": "tobler", **options})
            )
        assert fields[1].distance.compute() == pytest.approx(fields[0].distance, rel=1e-12)
        assert np.isfinite(fields[0].distance).mean() > 0.5


def test_dask_snaps_skips_and_saves_as_memory_does(tmp_path):
    costs = np.ones((60, 70))
    costs[:45, :40] = np.inf
    sources = [(3, 1), (50, 50), (43, 5), (99, 0)]
    for options in [{"snap": True}, {"snap_within": 3, "skip_walls": True}]:
        with pytest.warns(fewest.Note):
            whole, chunked = (fewest.field(each, sources, **options) for each in (costs, da.from_array(costs, 16)))
        assert (chunked.distance.compute() == whole.distance).all()
        assert chunked.path_to((46, 5)).start_index == whole.path_to((46, 5)).start_index == 2
    chunked.save(tmp_path / "out.npy")
    assert (np.load(tmp_path / "out.npy") == whole.distance).all() and len(list(tmp_path.iterdir())) == 1
    with pytest.raises(fewest.OnWallError, match="3,1"):
        fewest.field(da.from_array(costs, 16), sources[:2], snap_within=3)
