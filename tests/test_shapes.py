"""Vector files in, and lines and polygons out, against GDAL and GEOS."""

import csv
import itertools
import json
from pathlib import Path

import fewest
import numpy as np
import pyogrio.raw
import pyproj
import pytest
import rasterio.features
import shapely
from conftest import NORTH_UP, save
from scipy.sparse.csgraph import minimum_spanning_tree

pytestmark = pytest.mark.filterwarnings("ignore::fewest.Note")
SHAPE = (40, 50)
PLACED = {"transform": NORTH_UP, "crs": 32633, "moves": 8, "model": "mean", "corners": "both"}


@pytest.fixture(autouse=True)
def in_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def placed(shape):
    """From columns and rows."""
    return shapely.transform(shape, lambda points: points * [NORTH_UP.a, NORTH_UP.e] + [NORTH_UP.c, NORTH_UP.f])


def write(file, shapes, crs=32633, **columns):
    carry = pyproj.Transformer.from_crs(32633, crs, always_xy=True).transform
    moved = shapely.transform(shapes, lambda points: np.column_stack(carry(*points.T)))
    layer = columns.pop("layer", None)
    values = [np.array(each, object if isinstance(each[0], str) else None) for each in columns.values()]
    kind = shapes[0].geom_type if file.endswith("shp") else "Unknown"
    pyogrio.raw.write(
        file, shapely.to_wkb(moved), values, list(columns), layer=layer, geometry_type=kind, crs=f"EPSG:{crs}"
    )
    return Path(file)


def read(file):
    facts, _, shapes, values = pyogrio.raw.read(file)
    return facts["crs"], shapely.from_wkb(shapes), dict(zip(facts["fields"], map(list, values), strict=True))


def burnt(shape, **options):
    return rasterio.features.rasterize([shape], SHAPE, transform=NORTH_UP, **options).astype(bool)


def blobs(seed, count=4):
    rng = np.random.default_rng(seed)
    corners = [(12, 10), (37, 10), (12, 30), (37, 30)][:count]
    outlines = [shapely.multipoints(corner + rng.uniform(-9, 9, (6, 2))).convex_hull for corner in corners]
    return [placed(outline.difference(outline.centroid.buffer(1.3))) for outline in outlines]


@pytest.mark.parametrize("file, crs", list(itertools.product(["a.geojson", "a.gpkg", "a.shp"], [32633, 4326, 3857])))
def test_polygons_are_the_zones_that_gdal_burns(file, crs, cli):
    shapes = blobs(crs)
    write(file, shapes, crs, code=[7, 0, 7, 12], name=["Åre", "=1", "007", "Łódź"])
    save("flat.tif", np.ones((1, *SHAPE), "u1"))
    cli(f"field flat.tif --from {file} --id code --limit 0 --labels out.npy")
    assert (
        np.load("out.npy")
        == sum(burnt(shape) * (code + 1) for shape, code in zip(shapes, [7, 0, 7, 12], strict=True)) - 1
    ).all()
    rows = list(csv.reader(cli(f"matrix flat.tif --from {file} --to 0,0 --id NAME").splitlines()))
    assert [row[:2] for row in rows] == [["from", "to"], ["Åre", "0"], ["'=1", "0"], ["007", "0"], ["Łódź", "0"]]
    cli(f"field flat.tif --from {file} --id nom", status=2, says="no column 'nom', but")
    touched = np.isinf(fewest.read("flat.tif", barrier=file).costs)
    assert (touched == burnt(shapely.union_all(shapes), all_touched=True)).all()


def test_a_small_polygon_has_a_cell_and_walls_are_no_part_of_a_zone():
    costs = np.ones(SHAPE)
    costs[5, 5:7] = np.inf
    level = fewest.Map(costs, **PLACED)
    zones = [placed(shapely.box(*box)) for box in [(2.1, 3.1, 2.2, 3.2), (5, 5, 8, 6)]]
    field = level.field(zones, start_costs=[0, 1], limit=1)
    assert np.argwhere(field.label >= 0).tolist() == [[3, 2], [5, 7]] and field.distance[5, 7] == 1
    with pytest.raises(fewest.OnWallError, match="feature 1"):
        level.field(placed(shapely.box(5, 5, 7, 6)))
    with pytest.warns(fewest.Note, match="left out 1 feature"):
        level.field(placed(shapely.box(-9, -9, -1, -1)))


def test_a_table_of_shapes_brings_its_reference_system_and_its_columns():
    class Table:
        crs = pyproj.CRS(3857)
        point = pyproj.Transformer.from_crs(32633, 3857, always_xy=True).transform(*NORTH_UP * (4.5, 2.5))
        feature = {"type": "Feature", "properties": {"n": np.int64(5), "gap": np.nan}, "geometry": shapely.Point(point)}
        __geo_interface__ = {"type": "FeatureCollection", "features": (feature,)}

    path = fewest.path(np.ones(SHAPE), Table(), (0, 0), id="n", **PLACED)
    assert (path.cells[0].tolist(), path.start_id, path.goal_id) == ([2, 4], 5, None)


@pytest.mark.parametrize(
    "moves", [4, 8, "king", 16, "knight", "hex", "hex-even-cols", "smooth", "any", [(3, 2), (-3, 1), (0, 1), (0, -1)]]
)
def test_a_thin_river_never_leaks(moves):
    rng = np.random.default_rng(0)
    courses = [[(5, 0), (45, 40)], [(25, -9), (25, 99)], [(20.5, -1e6), (20.5, 20), (30, 20), (30, 1e6)]]
    courses += [[(25, -1), *zip(rng.uniform(15, 35, 4), [8, 16, 24, 32], strict=True), (25, 41)] for _ in range(5)]
    for course in courses:
        line = placed(shapely.LineString(course))
        in_two = shapely.MultiLineString([course[:2], course[:0:-1]] if len(course) > 2 else [course])
        for river in [line, line.buffer(0.01), placed(in_two)]:
            level = fewest.Map(np.ones(SHAPE), barrier=river, **PLACED | {"moves": moves, "spacing": 1})
            banks = [np.argwhere(np.ones((10, 2))) + corner for corner in [(25, 0), (5, 48)]]
            assert level.distance(*banks) is None and level.distance(*banks[::-1]) is None
    if moves != "any":
        level = fewest.Map(
            np.ones(SHAPE),
            burn=[(line, 1e6)],
            **PLACED | {"moves": moves, "spacing": 1, "model": "mean" if moves == "smooth" else "enter"},
        )
        assert moves == "smooth" or level.distance(*banks) > 1e6


def test_later_burns_win_and_barriers_over_all(cli):
    write("river.gpkg", [placed(shapely.LineString([(3.5, 0), (3.5, 40)]))], layer="river")
    write("river.gpkg", [placed(shapely.LineString([(0, 0.5), (9, 0.5)]))], layer="road")
    save("flat.tif", np.ones((1, *SHAPE), "u1"))
    line = (
        "path flat.tif --from 0,0 --to 0,8 --burn river.gpkg|layername=river:wall --burn river.gpkg|layername=road:0.5"
    )
    assert cli(line) == "120\n"
    cli(f"{line} --barrier river.gpkg|layername=river", status=1)
    cli("info flat.tif --barrier river.gpkg", status=2, says="the layers river, road; choose one")
    cli("info flat.tif --barrier flat.tif", status=2, says="flat.tif: this is no GeoJSON")


@pytest.mark.parametrize("flip", [1, -1])
def test_polygons_are_valid_and_cover_just_their_cells(flip, cli):
    rng = np.random.default_rng(1)
    transform = NORTH_UP * rasterio.Affine.scale(1, flip)
    save("noise.tif", np.where(rng.random((1, *SHAPE)) < 0.35, np.nan, 1.0), transform=transform)
    Path("wells.csv").write_text("name,row,col\nnear,5,5\nfar,30,40\nnear,35,3\n")
    line = "field noise.tif --from wells.csv --id name --snap"
    cli(f"{line} --out cost.npy --labels labels.npy", says="a raster holds no text")
    cli(f"{line} --isochrones 100,400.5 --out within.geojson --labels nearest.geojson")
    cost, labels = np.load("cost.npy"), np.load("labels.npy")
    expected = {
        "within": ({"cost": [100, 400.5]}, [cost <= 100, cost <= 400.5]),
        "nearest": ({"id": ["near", "far"]}, [labels == 0, labels == 1]),
    }
    for name, (properties, masks) in expected.items():
        crs, polygons, columns = read(f"{name}.geojson")
        assert (crs, columns) == ("EPSG:32633", properties)
        for polygon, mask in zip(polygons, masks, strict=True):
            assert shapely.is_valid_reason(polygon) == "Valid Geometry" and polygon.area == mask.sum() * 600
            assert (rasterio.features.rasterize([polygon], SHAPE, transform=transform) == mask).all()
            assert all(part.exterior.is_ccw for part in polygon.geoms)
    field = fewest.read("noise.tif").field(Path("wells.csv"), id="name", snap=True)
    assert field.isochrones([100, 400.5]) == json.loads(Path("within.geojson").read_text())
    assert field.catchments() == json.loads(Path("nearest.geojson").read_text()) and field.ids == ["near", "far"]
    cli(f"{line} --isochrones 1 --out cost.tif", status=2, says="go to a .geojson")


def test_an_isochrone_keeps_the_cells_that_a_limit_does():
    for costs, cost, kept in [([1, 10**12, 1], 10**12, 2), ([1, 0.1, 0.2], 0.3, 3)]:
        line = fewest.Map([costs])
        [feature] = line.field((0, 0)).isochrones(cost)["features"]
        assert shapely.geometry.shape(feature["geometry"]).area == kept
        assert np.isfinite(line.field((0, 0), limit=cost).distance).sum() == kept


@pytest.mark.parametrize("model", ["mean", "enter"])
def test_a_network_is_the_spanning_tree_of_its_matrix(model, cli):
    save("costs.tif", 1 + 9 * np.random.default_rng(2).random((1, *SHAPE)))
    shapes = blobs(3)
    write("zones.shp", shapes, name=list("abcd"))
    line = f"costs.tif --from zones.shp --id name --model {model}"
    level = fewest.read("costs.tif", model=model)
    costs = np.array([[level.distance(burnt(a), burnt(b)) for b in shapes] for a in shapes])
    rows = list(csv.DictReader(cli(f"matrix {line}").splitlines()))
    assert [(row["from"], row["to"]) for row in rows] == list(itertools.product("abcd", repeat=2))
    assert [float(row["cost"]) for row in rows] == pytest.approx(costs.ravel())
    matrix = level.matrix(Path("zones.shp"), id="name")
    assert np.asarray(matrix) == pytest.approx(costs) and matrix.from_ids == matrix.to_ids == list("abcd")

    cheaper = np.minimum(costs, costs.T)
    assert float(cli(f"network {line} --out tree.geojson")) == pytest.approx(minimum_spanning_tree(cheaper).sum())
    crs, lines, columns = read("tree.geojson")
    assert crs == "EPSG:32633" and len(lines) == 3
    for link, *ends, cost in zip(lines, columns["from"], columns["to"], columns["cost"], strict=True):
        start, goal = map("abcd".index, ends)
        assert cost == pytest.approx(costs[start, goal])
        assert shapes[start].contains(shapely.get_point(link, 0)) and shapes[goal].contains(shapely.get_point(link, -1))
    assert float(cli(f"network {line} --all-pairs")) == pytest.approx(cheaper.sum() / 2)
    assert level.network(Path("zones.shp"), id="name").__geo_interface__ == json.loads(Path("tree.geojson").read_text())
    assert cli(f"network {line} --limit 1", says="fall into 4 groups") == "0\n"


def test_a_corridor_may_be_relative_to_the_best_path(cli):
    assert cli("corridor - --limit 150%", stdin="S...E..\n") == "4,4,4,4,4,6,inf\n"
    assert fewest.Map(np.ones((1, 7))).corridor((0, 0), (0, 4), limit="149%")[0, 4:].tolist() == [4, np.inf, np.inf]
    cli("path - --limit 150%", stdin="S...E..\n", status=2, says="for corridors")
    cli("corridor - --limit 5%", stdin="S...E..\n", status=2, says="100%")


def test_a_geojson_whose_start_is_damaged_is_not_taken_for_a_map(cli, tmp_path):
    save(tmp_path / "map.tif", np.ones((1, 2, 2), "uint8"))
    (tmp_path / "a.geojson").write_text('// clinics\n{"type": "Point", "coordinates": [500010, 3999990]}')
    for flags in ["--from a.geojson", "--from 0,0 --barrier a.geojson"]:
        cli(f"field map.tif {flags}", status=2, says="a.geojson:1:1: bad JSON")
