"""An analyst's own layers: speeds, burnt columns, other grids, people, and the files that come of them."""

import csv
import json
import math
import pickle
import sqlite3
from pathlib import Path

import dask.array as da
import fewest
import numpy as np
import pandas as pd
import pyogrio
import pytest
import rasterio
import rioxarray
import shapely
from affine import Affine
from conftest import ROOT, save
from rasterio.vrt import WarpedVRT
from rasterio.warp import Resampling
from scipy import ndimage, optimize

pytestmark = pytest.mark.filterwarnings("ignore::fewest.Note")
EXAMPLES = ROOT / "examples"
GRID = Affine(30, 0, 500_000, 0, -30, 4_000_000)
SHAPE = (150, 170)
GRIDS = {
    "coarser": ("EPSG:32633", Affine(70, 0, 499_510, 0, -70, 4_000_333), (90, 100)),
    "finer": ("EPSG:32633", Affine(12, 0, 499_903, 0, -12, 4_000_107), (400, 450)),
    "degrees": ("EPSG:4326", Affine(0.0008, 0, 14.99, 0, -0.0008, 36.15), (70, 100)),
    "finer degrees": ("EPSG:4326", Affine(0.0001, 0, 14.99, 0, -0.0001, 36.15), (560, 800)),
    "next zone": ("EPSG:32634", Affine(90, 0, -42_000, 0, -90, 4_018_500), (90, 90)),
}


def flat(tmp_path, **options):
    return save(tmp_path / "map.tif", np.ones((1, *SHAPE), "f4"), transform=GRID, **options)


def warped(file, resampling):
    """By GDAL, without its shortcut of an eighth of a cell."""
    place = {"crs": "EPSG:32633", "transform": GRID, "height": SHAPE[0], "width": SHAPE[1]}
    with rasterio.open(file) as source, WarpedVRT(source, **place, resampling=resampling, tolerance=1e-6) as target:
        return target.read(1)


def lines(**columns):
    """A line along each row of `GRID`, from the first."""
    count = len(next(iter(columns.values())))
    rows = columns.pop("rows", range(count))
    features = [
        {
            "type": "Feature",
            "properties": {name: column[index] for name, column in columns.items()},
            "geometry": {"type": "LineString", "coordinates": [GRID * (0.5, row + 0.5), GRID * (3.5, row + 0.5)]},
        }
        for index, row in enumerate(rows)
    ]
    return {"type": "FeatureCollection", "crs": {"properties": {"name": "EPSG:32633"}}, "features": features}


def minutes_a_metre(speed, mode, slope):
    def power(metres_a_second, angle):
        return metres_a_second * (
            90 * 9.81 * (0.012 * math.cos(angle) + math.sin(angle)) + 0.275625 * metres_a_second**2
        )

    if mode == "walking":
        speed *= math.exp(-3.5 * (abs(slope + 0.05) - 0.05))
    elif mode == "bicycling":
        found = optimize.brentq(lambda v: power(v, math.atan(slope)) - power(speed / 3.6, 0), 0, 200, xtol=1e-14)
        speed = min(3.6 * found, 2 * speed)
    return 0.06 / speed


@pytest.mark.parametrize("rise", [-9.0, -0.3, 0.0, 2.0])
def test_a_step_takes_half_its_length_at_each_cells_speed(tmp_path, rise):
    table = tmp_path / "speeds.csv"
    table.write_text("class,label,Speed,MODE\n1,Forest,4,WALKING\n2,Track,15,Bicycling\n1001,Main road,100,MOTORIZED\n")
    travels = [(4, "walking"), (15, "bicycling"), (100, "motorized"), (4, "walking")]
    options = {"elevation": [np.arange(4) * rise], "spacing": 30}
    for speeds in [table, pd.read_csv(table), dict(zip([1, 2, 1001], travels, strict=False))]:
        land = fewest.Map([[1, 2, 1001, 1]], speeds=speeds, **options)
        paces = [minutes_a_metre(*travel, rise / 30) for travel in travels]
        expected = np.cumsum([0, *(15 * (a + b) for a, b in zip(paces, paces[1:], strict=False))])
        np.testing.assert_allclose(land.field((0, 0)).distance[0], expected, rtol=1e-9)
    land.set((0, 0), value=1001)
    anew = fewest.Map([[1001, 2, 1001, 1]], speeds=table, **options).distance((0, 0), (0, 3))
    assert land.distance((0, 0), (0, 3)) == pickle.loads(pickle.dumps(land)).distance((0, 0), (0, 3)) == anew


def test_speeds_are_minutes_on_cells_in_feet_and_leave_no_class_out(cli, tmp_path):
    save(
        tmp_path / "feet.tif",
        np.array([[[1, 1, 2, 3]]], "u1"),
        crs="EPSG:2263",
        transform=Affine(100, 0, 1e6, 0, -100, 2e5),
    )
    (tmp_path / "s.csv").write_text("class;speed\n1;4,5\n2;0\nother;1\n")
    assert float(cli("path feet.tif --speeds s.csv --from 0,0 --to 0,1")) == pytest.approx(30.48 * 0.06 / 4.5, rel=1e-5)
    cli("path feet.tif --speeds s.csv --from 0,0 --to 0,3", status=1)
    cli("info feet.tif --speeds s.csv --legend 1=2", status=2, says="--speeds cannot go with --legend")
    for rows, says in [
        ("1,4\n2,4", "no speed for 3"),
        ("1,4\n1,5", "s.csv:3:1: the class '1' has another speed"),
        ("1,-4", "must be 0 or more"),
        ("1,4,flying", "flying"),
    ]:
        (tmp_path / "s.csv").write_text(f"class,speed,mode\n{rows}\n")
        cli("info feet.tif --speeds s.csv", status=2, says=says)


@pytest.mark.parametrize("name", ["roads.geojson", "roads.gpkg", "roads.shp"])
def test_burning_a_column_and_choosing_features(tmp_path, name):
    roads = lines(rows=[0, 0, 1, 2], code=[7, 8, 8, 9], kind=["main", "dirt", "dirt", "a=b"])
    (tmp_path / "given.json").write_text(
        json.dumps(roads).replace('{"properties": {"name"', '{"type": "name", "properties": {"name"')
    )
    about, _, shapes, values = pyogrio.raw.read(tmp_path / "given.json")
    pyogrio.raw.write(tmp_path / name, shapes, values, about["fields"], geometry_type="LineString", crs=about["crs"])
    file, land = str(tmp_path / name), flat(tmp_path)

    def burnt(shapes, value, **options):
        return fewest.read(land, burn=[(shapes, value)], **options).costs[:4, 0].tolist()

    assert burnt(file, "code") == [7, 8, 9, 1]
    assert burnt(file, "code", legend="1=5,7=3,8=2,9=wall") == [2, 2, math.inf, 5]
    assert burnt(file, "kind", speeds={1: 6, "main": 60, "dirt": 30, "a=b": 0}) == [0.001, 0.002, math.inf, 0.01]
    assert burnt(file + "|where=kind=main", 7, speeds={1: 6, 7: 60}) == [0.001, 0.01, 0.01, 0.01]
    assert burnt(roads, np.array([4, 3, 2, np.inf])) == burnt(file, pd.Series([4, 3, 2, "wall"])) == [3, 2, math.inf, 1]
    assert burnt(file + "|where=kind=a=b", "code") == [1, 1, 9, 1]
    assert burnt(file + "|where=code=8.0|where=KIND=dirt", 5) == [5, 5, 1, 1]
    assert fewest.read(land).field(Path(file + "|where=code=9"), id="kind").ids == ["a=b"]
    for shapes, value, options, says in [
        (file + "|where=kind=paved", 1, {}, "no feature has 'paved' in the column 'kind', which holds a=b, dirt, main"),
        (file + "|where=type=main", 1, {}, "column 'type'"),
        (file, "kind", {}, "feature 1: a cost is a number from 0, or wall, not 'main'"),
        (file, "code", {"legend": "1=5,7=3"}, "feature 2: the legend has no class '8'"),
        (file, 2, {"speeds": {1: 5}}, "no speed for the class '2'"),
        (file, [1, 2], {}, "4 features to burn, but 2 values"),
    ]:
        with pytest.raises(fewest.Error, match=says):
            burnt(shapes, value, **options)


@pytest.mark.parametrize("grid", GRIDS)
def test_heights_zones_and_people_are_resampled_as_gdal_does(tmp_path, grid):
    crs, transform, shape = GRIDS[grid]
    rng, land = np.random.default_rng(1), flat(tmp_path)
    layout = {
        "crs": crs,
        "transform": transform,
        "tiled": True,
        "blockxsize": 32,
        "blockysize": 16,
        "compress": "lzw",
        "predictor": 2,
    }
    heights = 900 + 300 * ndimage.gaussian_filter(rng.normal(size=shape), 3)
    with pytest.warns(fewest.Note, match="resampled"):
        ours = fewest.read(land, elevation=save(tmp_path / "dem.tif", heights[None], **layout)).elevation
    theirs = warped(tmp_path / "dem.tif", Resampling.average if "finer" in grid else Resampling.bilinear)
    assert (
        np.abs(ours - theirs).max()
        < (1e-6 if crs == "EPSG:32633" else 0.02 if "finer" in grid else 0.005) * heights.std()
    )
    whole = fewest.read(land, elevation=rioxarray.open_rasterio(tmp_path / "dem.tif")).elevation
    np.testing.assert_allclose(whole, ours, rtol=1e-9)

    zones = (rng.integers(1, 6, shape) * (rng.random(shape) < 0.2)).astype("i2")
    field = fewest.read(land).field(save(tmp_path / "zones.tif", zones[None], **layout), limit=0)
    assert (np.maximum(field.label, 0) != warped(tmp_path / "zones.tif", Resampling.nearest)).mean() < 1e-3

    people = rng.random(shape) * (ndimage.gaussian_filter(rng.normal(size=shape), 4) > 0)
    field = fewest.read(land).field([(40, 40), (100, 130)])
    rows = field.population(save(tmp_path / "people.tif", people[None], **layout), [1500, 900])
    spread = warped(tmp_path / "people.tif", Resampling.sum)
    expected = [
        spread[(field.label == source) & (field.distance <= cost)].sum() for source in (0, 1) for cost in (1500, 900)
    ]
    expected += [spread[field.distance > cost].sum() for cost in (1500, 900)]
    assert [row[:2] for row in rows] == [(source, cost) for source in (0, 1, None) for cost in (1500, 900)]
    assert [row.population for row in rows] == pytest.approx(expected, rel=1e-9 if crs == "EPSG:32633" else 2e-3)


def test_the_total_of_people_is_kept_on_a_turned_grid(tmp_path):
    people = np.random.default_rng(2).random((1, 5, 6))
    file = save(
        tmp_path / "people.tif",
        people,
        transform=GRID * Affine.translation(70, 30) * Affine.rotation(35) * Affine.scale(9),
    )
    rows = fewest.read(flat(tmp_path)).field((70, 70)).population(file)
    assert [tuple(row) for row in rows] == [(0, math.inf, pytest.approx(people.sum(), rel=1e-8)), (None, math.inf, 0)]


def test_a_layer_that_covers_part_of_the_map_or_none(cli, tmp_path):
    flat(tmp_path)
    heights = np.zeros((1, 300, 51), "f4")
    save(tmp_path / "west.tif", heights, transform=GRID * Affine.scale(2, 2.5))
    assert "walls:   10200" in cli("info map.tif --elevation west.tif", says="it leaves 40% of the map uncovered")
    save(tmp_path / "far.tif", heights - 1, transform=GRID * Affine.translation(900, 0))
    for flag in ["--elevation", "--population", "--avoid"]:
        cli(f"field map.tif --from 0,0 {flag} far.tif", status=2, says="far.tif: it lies elsewhere than the map")
    save(tmp_path / "minus.tif", heights - 1, transform=GRID * Affine.translation(-3, -2))
    cli("field map.tif --from 0,0 --population minus.tif", status=2, says="minus.tif: cell 2,3 holds -1")


def test_only_the_part_that_is_needed_is_read(tmp_path):
    layout = {
        "tiled": True,
        "sparse_ok": True,
        "blockxsize": 2048,
        "blockysize": 2048,
        "compress": "deflate",
        "crs": "EPSG:32633",
    }
    place = GRID * Affine.translation(-70_000, -70_000)
    with rasterio.open(
        tmp_path / "vast.tif", "w", "GTiff", 150_000, 150_000, 1, dtype="int16", transform=place, **layout
    ) as file:
        heights = np.random.default_rng(3).integers(900, size=SHAPE, dtype="i2")
        file.write(heights, 1, window=rasterio.windows.Window(70_000, 70_000, *SHAPE[::-1]))
    np.testing.assert_array_equal(fewest.read(flat(tmp_path), elevation=tmp_path / "vast.tif").elevation, heights)


def test_clinics_that_share_a_cell_or_lie_off_the_map(cli, tmp_path):
    save(tmp_path / "map.tif", np.array([[[1, 1, 1, -1, 1]]], "f4"), nodata=-1, transform=GRID)
    save(tmp_path / "people.tif", np.array([[[1, 2, 4, 8, 16]]], "u1"), transform=GRID)
    (tmp_path / "clinics.csv").write_text("name,x,y\n=A,500010,3999990\nB,500020,3999980\nC,400000,3999990\n")
    line = "field map.tif --from clinics.csv --id name --population people.tif --isochrones 30,90"
    cli(line, status=2, says="off the map")
    cli(f"{line} --skip-walls", says="skipped 1 of 3 sources off the map")
    table = cli(f"{line} --skip-walls", says="shares a cell with another has no catchment: B with =A")
    assert table == "id,cost,population\n'=A,30,3\n'=A,90,7\nB,30,0\nB,90,0\nC,30,0\nC,90,0\n,30,28\n,90,24\n"


def test_a_geopackage_holds_what_geojson_does_and_replaces_no_other_layer(cli, tmp_path):
    island = f"field {EXAMPLES}/island.tif --from {EXAMPLES}/clinics.geojson --id name --isochrones 30,60"
    cli(f"{island} --by-source --out a.gpkg --out a.geojson --out a.npy --labels b.gpkg")
    (about, _, shapes, values), theirs = (pyogrio.raw.read(tmp_path / name) for name in ("a.gpkg", "a.geojson"))
    assert (
        about["crs"] == "EPSG:4326"
        and list(shapes) == list(theirs[2])
        and shapely.is_valid(shapely.from_wkb(shapes)).all()
    )
    assert list(zip(*values, strict=True)) == [(name, cost) for cost in (30, 60) for name in ("West", "North", "South")]
    assert shapely.area(shapely.from_wkb(shapes[3:])).sum() == pytest.approx(
        (np.load(tmp_path / "a.npy") <= 60).sum() * 1e-6
    )
    before = (tmp_path / "a.gpkg").read_bytes()
    cli(f"{island} --by-source --out a.gpkg")
    assert (tmp_path / "a.gpkg").read_bytes() == before
    pyogrio.raw.write(tmp_path / "a.gpkg", shapes, [], [], layer="mine", geometry_type="MultiPolygon", crs="EPSG:4326")
    cli(f"{island} --out a.gpkg", status=2, says="it holds other layers (mine), which writing it would lose")
    editor = sqlite3.connect(tmp_path / "b.gpkg")
    editor.executescript("PRAGMA journal_mode = WAL; UPDATE b SET id = 'edited'")
    cli(f"{island} --out b.gpkg", status=2, says="another program has edits open in it")
    editor.close()


def test_the_links_between_neighbours_and_their_corridors(cli, tmp_path):
    land = fewest.read(EXAMPLES / "cover.tif", legend=EXAMPLES / "resistance.csv")
    reserves = json.loads((EXAMPLES / "reserves.geojson").read_text())
    zone = {each["properties"]["name"]: {**reserves, "features": [each]} for each in reserves["features"]}
    network = land.network(reserves, id="name", neighbours=True, corridors=tmp_path / "mosaic.npy", slack=700)
    each = [land.corridor(zone[link.start_id], zone[link.goal_id], slack=700) - link.cost for link in network.paths]
    np.testing.assert_allclose(network.corridors, np.min(each, axis=0), atol=1e-8)
    assert (
        4 < len(each) < 10 and np.isinf(each[0]).any() and (np.load(tmp_path / "mosaic.npy") == network.corridors).all()
    )
    for link in network.__geo_interface__["features"]:
        assert link["properties"]["length"] == pytest.approx(shapely.geometry.shape(link["geometry"]).length)
    cli("network - --from 0,0 --from 0,1 --slack 1", stdin="..\n", status=2, says="--slack needs --corridors")
    cli("corridor - --limit 1", stdin="S.E\n", says="the corridor is empty, since there is no path within --limit")


def test_a_profile_the_middle_of_a_strip_and_why_there_is_no_path(cli, tmp_path):
    heights = np.tile([0.0, 3, 3, 1.5, 9], (1, 3, 1))
    heights[0, 2] = np.nan
    save(tmp_path / "dem.tif", heights, transform=GRID)
    road = "path dem.tif --elevation dem.tif --slope none --from 0,0"
    cli(f"{road} --to 0,3 --size 2 --out road.gpkg --out profile.csv")
    titles, *rows = csv.reader((tmp_path / "profile.csv").read_text().splitlines())
    assert titles == "row col x y distance height grade cost".split()
    expected = [
        [0, col, *GRID * (col + 1, 1), 30 * col, heights[0, 0, col], grade, 30 * col]
        for col, grade in enumerate([0, 10, 0, -5])
    ]
    np.testing.assert_allclose(np.array(rows, float), expected)
    _, _, [line], values = pyogrio.raw.read(tmp_path / "road.gpkg")
    assert list(shapely.from_wkb(line).coords) == [GRID * (col + 1, 1) for col in range(4)] and np.ravel(
        values
    ).tolist() == [90, 90]
    cli(f"{road} --to 0,4 --max-slope 12 --max-drop 5", status=1, says="there would be a path without --max-slope\n")
    cli(f"{road} --to 0,4 --max-slope 12 --max-climb 5", status=1, says="without --max-slope and --max-climb")
    cli(
        "path - --size 2 --from 0,0 --to 0,3",
        stdin=".....\n..#..\n",
        status=1,
        says="there would be a path without --size",
    )
    cli("path - --size 2 --from 0,0 --to 0,3", stdin="..#..\n..#..\n", status=1, says=None)


@pytest.mark.parametrize("chunks", [90, (200, 57)])
def test_access_to_clinics_in_chunks_equals_that_in_memory(chunks):
    def opened(name, **options):
        return rioxarray.open_rasterio(EXAMPLES / name, **options)

    lake = shapely.Point(60.22, -20.1).buffer(0.03)
    options = {"speeds": EXAMPLES / "speeds.csv", "burn": [(EXAMPLES / "tracks.geojson", "class")], "id": "name"}
    options |= {"barrier": [EXAMPLES / "river.geojson", lake], "inward": True, "limit": 100}
    clinics = EXAMPLES / "clinics.geojson"
    whole = fewest.field(opened("landcover.tif"), clinics, elevation=EXAMPLES / "dem.tif", **options)
    land = opened("landcover.tif").squeeze().chunk(chunks if chunks == 90 else dict(zip("yx", chunks, strict=True)))
    chunked = fewest.field(land, clinics, elevation=opened("dem.tif", chunks=64), **options)
    np.testing.assert_allclose(chunked.distance, whole.distance, rtol=1e-9)
    assert chunked.ids == whole.ids == ["West", "North", "South"]
    expected = whole.population(EXAMPLES / "people.tif", [30, 60])
    for people in [EXAMPLES / "people.tif", opened("people.tif", chunks=50)]:
        rows = chunked.population(people, [30, 60])
        assert [row[:2] for row in rows] == [row[:2] for row in expected]
        assert [row.population for row in rows] == pytest.approx([row.population for row in expected], rel=1e-7)


def test_a_legend_and_plain_people_in_chunks():
    rng = np.random.default_rng(4)
    classes, people = rng.integers(1, 4, (20, 30)), rng.integers(9, size=(20, 30))
    classes[0, 0] = classes[19, 29] = 1
    whole, chunked = (
        fewest.field(each, [(0, 0), (19, 29)], legend={1: 1.5, 2: 4.25, 3: "wall"}, limit=30)
        for each in (classes, da.from_array(classes, 7))
    )
    np.testing.assert_array_equal(chunked.distance, whole.distance)
    assert chunked.population(people, [9]) == whole.population(people, [9])
    assert sum(row.population for row in chunked.population(people)) == people.sum()


def test_the_first_of_two_clinics_in_one_cell_has_its_people_in_chunks_too():
    ones = np.ones((20, 30))
    point = {"type": "Feature", "geometry": {"type": "Point", "coordinates": [3.5, 3.5]}}
    clinics = {"type": "FeatureCollection", "features": [{**point, "properties": {"id": each}} for each in (9, 4)]}
    for costs in (ones, da.from_array(ones, 7)):
        field = fewest.field(costs, clinics, id="id", transform=Affine.identity())
        with pytest.warns(fewest.Note, match="no catchment: 4 with 9"):
            assert [(row.id, row.population) for row in field.population(ones)] == [(9, 600), (4, 0), (None, 0)]
        assert (np.asarray(field.label) == 9).all()
