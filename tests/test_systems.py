"""Reference systems and lengths on the ground, against PROJ."""

import pickle

import fewest
import numpy as np
import pyproj
import pytest
from pyproj.database import query_crs_info
from pyproj.enums import PJType

WGS84 = pyproj.Geod(ellps="WGS84")
COMMON = """
2056 2100 2154 2157 2163 2180 2193 2229 2263 2272 2393 2443 2927 3005 3006 3031 3035 3057 3067 3111 3112 3116 3301 3310
3338 3346 3347 3395 3413 3414 3577 3763 3765 3794 3826 3857 3912 3978 4087 4202 4230 4258 4267 4269 4277 4283 4301 4314
4326 4490 4674 5070 5179 5186 5514 5880 6350 6372 6677 6933 7855 8857 9377 20137 21781 22523 23030 23700 24047 25832
26715 26915 27572 27700 28355 28992 29902 29193 30169 31256 31370 31467 31983 32633 32737 2048 5460
"""
ALL = [int(info.code) for info in query_crs_info("EPSG", PJType.PROJECTED_CRS) if int(info.code) < 32767]
CODES = sorted({*map(int, COMMON.split()), *ALL[::25]})
CELL = 25
"""In metres. Published shifts of one datum differ by some metres."""


def middle_of(crs):
    west, south, east, north = crs.area_of_use.bounds
    return (west + (east - west) % 360 / 2 + 180) % 360 - 180, (south + north) / 2


def point(lon, lat):
    return {"type": "Point", "coordinates": [lon, lat]}


def outcome(code, form):
    """Whether a GPS point lands in the cell that PROJ puts it in, or is refused."""
    crs = pyproj.CRS(code)
    gps = middle_of(crs)
    try:
        transformer = pyproj.Transformer.from_crs(4326, crs, always_xy=True, allow_ballpark=False)
        text = f"EPSG:{code}" if form == "code" else crs.to_wkt(form)
    except pyproj.exceptions.ProjError:
        return "unknown to PROJ"
    x, y = transformer.transform(*gps)
    used = transformer if transformer.area_of_use else transformer.get_last_used_operation()
    west, south, east, north = used.area_of_use.bounds
    if not (np.isfinite(x) and south <= gps[1] <= north and (gps[0] - west) % 360 <= (east - west) % 360.001):
        return "unknown to PROJ"
    size = max(CELL, 6 * used.accuracy) / crs.axis_info[0].unit_conversion_factor / (6.4e6 if crs.is_geographic else 1)
    place = (x - 1.5 * size, size, 0, y + 1.5 * size, 0, -size)
    try:
        field = fewest.field(np.ones((3, 3)), point(*gps), transform=place, crs=text, planar=True)
    except fewest.Error as error:
        return "refused" if "ogr2ogr" in str(error) else f"wrong: {error}"
    return "right" if field.distance[1, 1] == 0 else "wrong"


@pytest.mark.filterwarnings("ignore::fewest.Note")
@pytest.mark.parametrize("form", ["code", "WKT2_2019", "WKT1_GDAL", "WKT1_ESRI"])
def test_a_point_lands_where_proj_puts_it_or_is_refused(form):
    outcomes = {code: outcome(code, form) for code in CODES}
    assert {code: said for code, said in outcomes.items() if said.startswith("wrong")} == {}
    assert [code for code in map(int, COMMON.split()) if outcomes[code] == "refused"] == []


def test_an_unknown_shift_is_refused_unless_the_cells_are_larger():
    crs = pyproj.CRS("+proj=longlat +ellps=bessel").to_wkt("WKT1_GDAL")
    with pytest.raises(fewest.Error, match="ogr2ogr -t_srs"):
        fewest.field(np.ones((3, 3)), point(10, 50), transform=(9.9985, 0.001, 0, 50.0015, 0, -0.001), crs=crs)
    assert fewest.field(np.ones((3, 3)), point(10, 50), transform=(8.5, 1, 0, 51.5, 0, -1), crs=crs).distance[1, 1] == 0


@pytest.mark.parametrize(
    "crs, transform",
    [
        ("EPSG:3857", (1e6, 5e3, 0, 9e6, 0, -5e3)),
        ("EPSG:6933", (1e6, 5e3, 0, 6e6, 0, -5e3)),
        ("EPSG:3413", (2e6, 5e3, 0, -3e6, 0, -5e3)),
        ("+proj=sinu +datum=WGS84", (5e6, 5e3, 0, 5e6, 0, -5e3)),
        ("+proj=moll +datum=WGS84", (5e6, 5e3, 0, 5e6, 0, -5e3)),
        ("EPSG:4326", (10, 0.04, 0.03, 60, 0.03, -0.04)),
        ("EPSG:4326", (10, 0, 0.05, 60, -0.05, 0)),
    ],
)
def test_steps_are_metres_on_the_ground(crs, transform):
    crs = pyproj.CRS(crs)
    land = fewest.Map(np.ones((200, 200)), moves=16, transform=transform, crs=crs)
    to_degrees = pyproj.Transformer.from_crs(crs, 4326, always_xy=True).transform
    left, x_col, x_row, top, y_col, y_row = transform
    for start in np.random.default_rng(0).integers(2, 198, (20, 2)):
        for step in (1, 0), (0, 1), (1, 1), (1, -1):
            rows, cols = (np.array([start, start + step]) + 0.5).T
            lons, lats = to_degrees(left + cols * x_col + rows * x_row, top + cols * y_col + rows * y_row)
            assert land.distance(start, start + step) == pytest.approx(WGS84.line_length(lons, lats), rel=1e-4)
    assert pickle.loads(pickle.dumps(land)).distance((0, 0), (199, 150)) == land.distance((0, 0), (199, 150))


def test_planar_measures_any_map_in_its_own_units():
    place = {"transform": (1e6, 1e3, 0, 9e6, 0, -1e3), "crs": 3857}
    assert fewest.path(np.ones((1, 2)), (0, 0), (0, 1), planar=True, **place).cost == 1000


@pytest.mark.filterwarnings("ignore::fewest.Note")
def test_a_polygon_covers_the_cells_whose_centres_it_holds_in_its_own_system():
    transform = (-3e6, 1e5, 0, 3e6, 0, -1e5)
    arctic = fewest.Map(np.ones((60, 60)), transform=transform, crs=3413, planar=True)
    xs, ys = np.meshgrid(-3e6 + 1e5 * (np.arange(60) + 0.5), 3e6 - 1e5 * (np.arange(60) + 0.5))
    lons, lats = pyproj.Transformer.from_crs(3413, 4326, always_xy=True).transform(xs, ys)
    box = {"type": "Polygon", "coordinates": [[[-170, -60], [100, -60], [100, 75], [-170, 75], [-170, -60]]]}
    expected = (lons > -170) & (lons < 100) & (lats < 75)
    assert ((arctic.field(box).distance == 0) != expected).sum() <= 2
