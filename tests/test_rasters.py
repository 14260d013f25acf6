"""Rasters mean what GDAL says they do, and what we write keeps its place."""

import json
import shutil

import fewest
import numpy as np
import pyproj
import pytest
import rasterio
from conftest import CASES, NORTH_UP, save
from PIL import Image

pytestmark = pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
RANDOM = np.random.default_rng(1)
SHAPE = (1, 37, 45)
HOLES = RANDOM.random(SHAPE[1:]) < 0.2
TILED = {"tiled": True, "blockxsize": 16, "blockysize": 16}
LEVEL_HOURS_A_METRE = np.exp(3.5 * 0.05) / 6000


def check_as_gdal(path, band=None):
    level = fewest.read(path, band=band, wall=None)
    with rasterio.open(path) as file:
        index = (band or 1) - 1
        costs = file.read(index + 1, masked=True).astype(float) * file.scales[index] + file.offsets[index]
        np.testing.assert_allclose(level.transform, file.transform.to_gdal(), rtol=1e-12)
    np.testing.assert_array_equal(level.costs, np.nan_to_num(costs.filled(np.inf), nan=np.inf, posinf=np.inf))
    return level


@pytest.mark.parametrize("compress", ["lerc", "lerc_deflate", "lerc_zstd"])
@pytest.mark.parametrize("dtype", ["uint8", "int16", "uint32", "float32", "float64"])
@pytest.mark.parametrize("bands, layout", [(1, TILED), (3, {"blockysize": 8}), (3, {"interleave": "band"})])
def test_lerc(tmp_path, compress, dtype, bands, layout):
    costs = RANDOM.uniform(1, 99, (bands, *SHAPE[1:])).astype(dtype)
    if costs.dtype.kind == "f":
        costs[-1, HOLES] = np.nan
    check_as_gdal(save(tmp_path / "in.tif", costs, compress=compress, **layout), bands)


@pytest.mark.parametrize("bits", [1, 3, 7, 10, 12, 17, 24, 31])
@pytest.mark.parametrize("bands, endianness", [(1, "little"), (2, "big")])
def test_odd_bit_depths(tmp_path, bits, bands, endianness):
    costs = RANDOM.integers(0, 2**bits, (bands, *SHAPE[1:])).astype(np.min_scalar_type(2**bits - 1))
    check_as_gdal(save(tmp_path / "in.tif", costs, nbits=bits, endianness=endianness), bands)


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
@pytest.mark.parametrize("is_inside", [True, False])
@pytest.mark.parametrize("overviews", [[], [2, 4]])
def test_masks(tmp_path, dtype, is_inside, overviews):
    path = save(tmp_path / "in.tif", np.ones(SHAPE, dtype), **TILED)
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=is_inside), rasterio.open(path, "r+") as file:
        file.build_overviews(overviews)
        file.write_mask(~HOLES)
    assert (np.isinf(check_as_gdal(path).costs) == HOLES).all()


@pytest.mark.parametrize(
    "bands, options", [(2, {}), (4, {"photometric": "rgb"}), (4, {"photometric": "rgb", "compress": "lerc"})]
)
def test_alpha(tmp_path, bands, options):
    costs = np.full((bands, *SHAPE[1:]), 7, "uint8")
    costs[-1] = 255 * ~HOLES
    level = check_as_gdal(
        save(tmp_path / "in.tif", costs, alpha="non-premultiplied", **options), 2 if bands > 2 else None
    )
    assert (np.isinf(level.costs) == HOLES).all()


@pytest.mark.parametrize(
    "options", [{}, {"profile": "baseline"}, {"profile": "baseline", "tfw": True}, {"driver": "AAIGrid"}]
)
def test_scale_offset_and_nodata_wherever_they_stand(tmp_path, options):
    path = save(
        tmp_path / "in.tif", np.where(HOLES, -5, RANDOM.integers(0, 99, SHAPE)).astype("int16"), nodata=-5, **options
    )
    with rasterio.open(path, "r+") if "driver" not in options else open(f"{path}.aux.xml", "w") as file:
        if "driver" in options:
            file.write(
                '<PAMDataset><PAMRasterBand band="1"><Offset>3</Offset><Scale>0.5</Scale></PAMRasterBand></PAMDataset>'
            )
        else:
            file.scales, file.offsets = [0.5], [3]
    assert check_as_gdal(path).costs.min() == 3


@pytest.mark.parametrize(
    "name, beside", [("in.tif", "in.tfw"), ("in.tiff", "in.tiffw"), ("in.TIF", "in.TFW"), ("in.png", "in.wld")]
)
def test_world_files(tmp_path, name, beside):
    Image.fromarray(np.full((2, 3), 255, "uint8")).save(tmp_path / name)
    (tmp_path / beside).write_text("8\r\n6,0\r\n6\r\n-8\r\n100\r\n200\r\n")
    with rasterio.open(tmp_path / name) as file:
        assert fewest.read(tmp_path / name).transform == file.transform.to_gdal() == (93, 8, 6, 201, 6, -8)
    (tmp_path / beside).write_text("8\n0\n0\nwide\n")
    with pytest.raises(fewest.BadFileError, match=f"{beside}:4:1: 'wide' is not a number"):
        fewest.read(tmp_path / name)


@pytest.mark.parametrize(
    "declared, held",
    [
        ("-3.4e+38", "-3.3999999521443642e+38"),
        ("-3.40282e38", "-3.4028234663852886e38"),
        ("0.1", "0.10000000149"),
        ("*", "*"),
        ("-1.#IND", "1.#QNAN"),
        ("nan", "NaN"),
    ],
)
def test_spellings_of_nodata(cli, declared, held):
    grid = f"ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value {declared}\n{held} 1 1"
    assert cli("field - --from 0,1", stdin=grid) == "inf,0,1\n"


def test_nodata_among_long_integers_is_exact(tmp_path):
    path = save(tmp_path / "in.tif", np.array([[[2**62, 2**62 + 1]]], "int64"))
    band = f'<PAMRasterBand band="1"><NoDataValue>{2**62 + 1}</NoDataValue></PAMRasterBand>'
    (tmp_path / "in.tif.aux.xml").write_text(f"<PAMDataset>{band}</PAMDataset>")
    assert fewest.read(path).costs.tolist() == [[2**62, np.inf]]


def test_heights_and_cells_are_turned_into_metres(cli, tmp_path):
    feet = {"crs": "EPSG:2263", "transform": rasterio.Affine(100, 0, 1e6, 0, -100, 2e5)}
    save(tmp_path / "dem.tif", np.array([[[0, 10]]], "int16"), **feet)
    run = 100 * 1200 / 3937

    def check(rise, *options, says):
        hours = float(cli("path dem.tif --elevation dem.tif --from 0,0 --to 0,1", *options, says=says))
        assert hours == pytest.approx(run * LEVEL_HOURS_A_METRE * np.exp(3.5 * rise / run))

    cli("info dem.tif --elevation dem.tif", status=2, says="its cells are in feet")
    check(3.048, "--height-unit", "ft", says=None)
    with rasterio.open(tmp_path / "dem.tif", "r+") as file:
        file.units = ["ft"]
    check(3.048, says=None)
    check(10, "--height-unit", "m", says="though it says foot")
    save(tmp_path / "dem.tif", np.array([[[0, 10]]], "int16"), **{**feet, "crs": "EPSG:2263+6360"})
    check(run / 10, says=None)
    assert json.loads(cli("info --json dem.tif"))["units"] == "US survey foot"


def test_an_elevation_has_bands_may_be_flipped_or_larger_and_gives_its_cell_size(cli, tmp_path):
    path = save(tmp_path / "in.tif", np.ones((1, 2, 2), "uint8"))
    heights = np.arange(32, dtype="int16").reshape(2, 4, 4)
    south_up = NORTH_UP * rasterio.Affine.translation(-1, 3) * rasterio.Affine.scale(1, -1)
    dem = save(tmp_path / "dem.tif", heights, transform=south_up)
    assert fewest.read(path, elevation=dem, elevation_band=2).elevation.tolist() == [[25, 26], [21, 22]]
    cli("info in.tif --elevation dem.tif", status=2, says="choose one with --elevation-band")
    save(dem, heights[:1, :2, :2], crs="EPSG:32632")
    cli("info in.tif --elevation dem.tif", status=2, says="it lies elsewhere than the map")
    (tmp_path / "gaps.csv").write_text("1,\n1,1\n")
    cli("info in.tif --elevation gaps.csv", says="gaps.csv: empty cells")
    assert fewest.Map(np.ones((2, 2)), elevation=path).spacing == (20, 30)


def test_a_picture_as_elevation_gives_its_greys(tmp_path):
    Image.fromarray(np.array([[0, 40_000]], "uint16")).save(tmp_path / "deep.png")
    (tmp_path / "dem.pgm").write_text("P2 2 1 1000 3 999\n")
    assert fewest.Map([[1, 1]], elevation=tmp_path / "deep.png").elevation.tolist() == [[0, 40_000]]
    own = fewest.read(tmp_path / "dem.pgm", elevation=tmp_path / "dem.pgm")
    assert (own.elevation.tolist(), own.costs.tolist()) == ([[3, 999]], [[1, 1]])


def test_info_and_a_projection_that_is_far_from_true(cli):
    facts = json.loads(cli("info --json", CASES / "nodata255.tif", says=None))
    assert (facts["crs"], facts["units"], facts["nodata"]) == ("EPSG:32633", "metre", 255)
    assert "metres on the ground" in cli("info", CASES / "mercator.tif", says=None)
    assert "on the ground" not in cli("info --spacing 50", CASES / "mercator.tif", says=None)


SYSTEMS = [
    "+proj=lcc +lat_1=33 +lat_2=45 +lat_0=39 +lon_0=-96 +datum=NAD83 +units=us-ft",
    "+proj=sinu +R=6371007.181",
    "+proj=moll +datum=WGS84",
    "+proj=tmerc +lon_0=9 +k=1 +x_0=3500000 +ellps=bessel +towgs84=598.1,73.7,418.2,0.202,0.045,-2.455,6.7",
    "+proj=stere +lat_0=90 +lat_ts=70 +lon_0=-40 +datum=WGS84",
    "EPSG:3035",
    "EPSG:4269",
]


def on_the_globe(crs, point):
    return pyproj.Transformer.from_crs(crs.to_wkt(), 4326, always_xy=True).transform(*point)


@pytest.mark.filterwarnings("ignore:.*ground distances")
@pytest.mark.parametrize("source", ["albers.tif", "oldprj.asc", "latin1.tif", "unit_override.tif", *SYSTEMS])
def test_what_is_written_keeps_its_place(tmp_path, source):
    path = CASES / source
    if source in SYSTEMS:
        path = save(
            tmp_path / "in.tif", np.ones((1, 1, 3), "uint8"), crs=source, transform=rasterio.Affine(1, 0, 20, 0, -1, 40)
        )
    with rasterio.open(path) as file:
        expected = on_the_globe(file.crs, file.xy(0, 0))
    field = fewest.read(path).field((0, 0))
    for name in ["out.tif", "out.asc"]:
        field.save(tmp_path / name)
        with rasterio.open(tmp_path / name) as file:
            np.testing.assert_allclose(on_the_globe(file.crs, file.xy(0, 0)), expected, atol=1e-7, rtol=0)
    field.path_to((0, 0)).save(tmp_path / "out.geojson")
    written = json.loads((tmp_path / "out.geojson").read_text())
    crs = rasterio.CRS.from_user_input(written["crs"]["properties"]["name"])
    start = written["features"][0]["geometry"]["coordinates"][0]
    np.testing.assert_allclose(on_the_globe(crs, start), expected, atol=1e-7, rtol=0)


def test_a_south_up_map_as_esri_ascii(cli, tmp_path):
    save(tmp_path / "in.tif", np.ones((1, 3, 1), "uint8"), transform=rasterio.Affine(10, 0, 0, 0, 10, 500))
    cli("field in.tif --from 0,0 --out out.asc --flow flow.asc", says="north at the top")
    with rasterio.open(tmp_path / "out.asc") as file, rasterio.open(tmp_path / "flow.asc") as flow:
        assert [value.item() for value in file.sample([(5, 505), (5, 525)])] == [0, 20]
        assert flow.read(1).ravel().tolist() == [1, 2, 2]


def test_a_file_left_beside_an_output_is_removed(cli, tmp_path):
    shutil.copy(CASES / "baseline.tif.aux.xml", tmp_path / "out.tif.aux.xml")
    cli("field --from 0,0 --out out.tif", CASES / "flat.tif", says="removed out.tif.aux.xml")
    assert not (tmp_path / "out.tif.aux.xml").exists()
