"""Places land where they are, and the user is told of any that is moved or dropped."""

import json

import fewest
import numpy as np
import pyproj
import pytest
import rasterio
from conftest import save

SYSTEMS = {
    "EPSG:32633": (15.3, 47.1),
    "EPSG:27700": (-1.5, 53.8),
    "EPSG:2263": (-73.9, 40.7),
    "EPSG:3035": (10.2, 59.9),
    "EPSG:3857": (20.0, 1.0),
    "EPSG:2056": (8.5, 47.4),
    "+proj=aea +lat_1=29.5 +lat_2=45.5 +lat_0=23 +lon_0=-96 +datum=NAD83": (-110.0, 44.0),
    "+proj=sinu +R=6371007.181": (3.0, 12.0),
}


def points(*coordinates, crs=None):
    named = {} if crs is None else {"crs": {"type": "name", "properties": {"name": crs}}}
    return json.dumps({"coordinates": coordinates, "type": "MultiPoint", **named})


@pytest.mark.parametrize("crs, place", SYSTEMS.items())
def test_points_are_reprojected_as_proj_does(cli, tmp_path, crs, place):
    x, y = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(*place)
    save(
        tmp_path / "in.tif",
        np.ones((1, 5, 5), "uint8"),
        crs=crs,
        transform=rasterio.Affine(20, 0, x - 70, 0, -20, y + 30),
    )
    mercator = pyproj.Transformer.from_crs(4326, 3395, always_xy=True).transform(*place)
    for name, text in {
        "a.geojson": points(place),
        "b.geojson": points(place, crs="urn:ogc:def:crs:OGC:1.3:CRS84"),
        "c.geojson": points(mercator, crs="urn:ogc:def:crs:EPSG::3395"),
        "d.csv": "Latitude,Longitude\n{1},{0}\n".format(*place),
    }.items():
        (tmp_path / name).write_text(text)
        assert json.loads(cli(f"path in.tif --json --from {name} --to 0,0", says="reprojected 1 point"))["path"][0] == [
            1,
            3,
        ]
    trip = "from_lon,from_lat,to_lon,to_lat\n{0},{1},{0},{1}\n".format(*place)
    assert cli("batch in.tif -", stdin=trip, says="reprojected 2 points").endswith(",0\n")


def test_points_that_cannot_be_reprojected(cli, tmp_path):
    save(tmp_path / "in.tif", np.ones((1, 2, 2), "uint8"))
    save(tmp_path / "bare.tif", np.ones((1, 2, 2), "uint8"), crs=None)
    (tmp_path / "odd.geojson").write_text(points([500_001, 3_999_999], crs="EPSG:1"))
    (tmp_path / "degrees.csv").write_text("lon,lat\n15,36\n")
    (tmp_path / "line.geojson").write_text('{"type": "LineString", "coordinates": [1, 2]}')
    cli("field in.tif --from odd.geojson", status=2, says="cannot be reprojected from EPSG:1 to EPSG:32633")
    cli("field bare.tif --from degrees.csv --snap", status=2, says="the map names no reference system")
    cli("field in.tif --from line.geojson", status=2, says="feature 1 has no x and y")


def test_numbers_that_could_be_degrees_but_land_as_they_are(cli, tmp_path):
    save(tmp_path / "in.tif", np.ones((1, 1, 2), "uint8"), transform=rasterio.Affine(10, 0, 0, 0, -10, 10))
    (tmp_path / "a.geojson").write_text(points([15, 5]))
    assert cli("field in.tif --from a.geojson", says="taken in the map's own units") == "10,0\n"


def test_longitudes_from_0_to_360(cli, tmp_path):
    save(tmp_path / "in.tif", np.ones((1, 1, 4), "uint8"), crs=4326, transform=rasterio.Affine(90, 0, 0, 0, -90, 45))
    (tmp_path / "a.geojson").write_text(points([-10, 5]))
    assert cli("field in.tif --from a.geojson --spacing 1") == "3,2,1,0\n"


def test_snaps_are_told_in_the_users_terms(cli, tmp_path):
    save(tmp_path / "in.tif", np.array([[[1, 9, 1, 9, 9, 9]]], "uint8"), nodata=9)
    (tmp_path / "one.csv").write_text("x,y\n500105,3999990\n")
    (tmp_path / "many.csv").write_text("row,col\n0,0\n0,1\n0,5\n0,3\n0,4\n")
    cli(
        "field in.tif --from one.csv --world --snap",
        says="source 500105,3999990 (one.csv:2) was snapped to 500075,3999990, 30 away",
    )
    cli("field in.tif --from one.csv", status=2, says="one.csv:2:1: the source 500105,3999990: cell 0,3 is a wall")
    cli(
        "field in.tif --from many.csv --snap",
        says="4 of 5 sources were snapped; at the most, the source 0,5 (many.csv:4) was snapped to 0,2, 3 cells away",
    )
    cli("field in.tif --from many.csv --snap-within 2", status=2, says="many.csv:4:1: the source 0,5 is 3 cells from")
    cli(
        "field in.tif --from many.csv --snap-within 1 --skip-walls",
        says="skipped 2 of 5 sources with no free cell near",
    )
    assert cli("field in.tif --world --from 500059,3999990 --snap-within 17").startswith("inf,inf,0,")


def test_skipped_ends_keep_the_others_labels_costs_and_rows(cli, tmp_path):
    level = fewest.Map([".#..", "...."])
    with pytest.warns(fewest.Note, match="skipped 1 of"):
        field = level.field([(0, 0), (0, 1), (0, 3)], start_costs=[1, 2, 0], skip_walls=True)
        assert (field.label[0].tolist(), field.distance[0, 0]) == ([0, -1, 2, 2], 1)
        starts, goals = [(0, 0), (0, 1), (0, 2)], [(1, 0), (0, 0), (0, 3)]
        assert level.distances(starts, goals, skip_walls=True).tolist() == [1, np.inf, 1]
        assert level.matrix(goals[:2], starts, skip_walls=True).tolist() == [[1, np.inf, 3], [0, np.inf, 4]]
        assert [path and path.cost for path in level.paths(goals, starts, skip_walls=True)] == [1, None, 1]
    with pytest.warns(fewest.Note, match="snapped"):
        assert [path.snapped for path in level.paths(starts, goals, snap=True)] == [False, True, False]
    (tmp_path / "m.txt").write_text(".#.\n")
    assert cli("batch m.txt - --skip-walls", stdin="0,0,0,1\n0,2,0,2\n") == "0,0,0,1,inf\n0,2,0,2,0\n"


def test_only_ends_are_snapped(cli):
    cli("path - --snap --portal -1,0:0,2", stdin="S#E\n", status=2, says="-1,0 is not a cell")


def test_zones_on_a_band_of_a_flipped_and_larger_raster(cli, tmp_path):
    save(tmp_path / "in.tif", np.ones((1, 2, 1), "uint8"))
    zones = np.array([[[1], [1], [1]], [[5], [7], [9]]], "uint8")
    save(tmp_path / "zones.tif", zones, transform=rasterio.Affine(30, 0, 500_000, 0, 20, 3_999_940))
    cli("field in.tif --from zones.tif", status=2, says="choose one with --places-band")
    cli("field in.tif --from zones.tif --places-band 2 --labels out.csv", says="left out 1 marked cell")
    assert (tmp_path / "out.csv").read_text() == "9\n7\n"
