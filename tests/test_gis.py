"""The command against GDAL (through rasterio) and scikit-image."""

import json

import fewest
import numpy as np
import pytest
import rasterio
from affine import Affine
from conftest import NORTH_UP, save
from skimage.graph import MCP_Geometric

TILED = {"tiled": True, "blockxsize": 16, "blockysize": 16}


def reference(costs, start, spacing):
    costs = np.ma.filled(costs.astype(float), np.inf)
    return MCP_Geometric(costs, sampling=spacing).find_costs([start])[0]


def check_field(cli, tmp_path, source, *options, band=1, outputs=("tif", "asc")):
    with rasterio.open(source) as file:
        costs, transform, crs = file.read(band, masked=True), file.transform, file.crs
        spacing = np.hypot(transform.b, transform.e), np.hypot(transform.a, transform.d)
    free = np.argwhere(~np.ma.getmaskarray(costs))
    row, col = free[len(free) // 2]
    x, y = transform * (col + 0.3, row + 0.8)
    expected = reference(costs, (row, col), spacing)
    for extension in outputs:
        cli(f"field --world --from {x},{y} --out out.{extension}", source, *options)
        with rasterio.Env(AAIGRID_DATATYPE="Float64"), rasterio.open(tmp_path / f"out.{extension}") as file:
            np.testing.assert_allclose(file.transform[:6], transform[:6], rtol=1e-12)
            assert file.crs == crs or not (crs or file.crs) or file.crs.to_epsg() == crs.to_epsg() is not None
            np.testing.assert_allclose(file.read(1, masked=True).filled(np.inf), expected, rtol=1e-9)


@pytest.mark.parametrize(
    "dtype", ["uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64", "float32", "float64"]
)
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"compress": "lzw", "predictor": 2, "blockysize": 8},
        {"compress": "deflate", **TILED},
        {"compress": "packbits", "endianness": "big"},
        {"bigtiff": "yes", "compress": "lzw", **TILED},
        {"sparse_ok": True, **TILED},
        {"compress": "zstd", "predictor": 2, **TILED},
        {"compress": "lzma", "blockysize": 8},
    ],
)
def test_every_sample_type_and_layout(cli, tmp_path, dtype, options):
    costs = np.random.default_rng(1).uniform(0, 90, (1, 37, 45)).astype(dtype)
    costs[0, 16:32, :16] = costs[0, 5, 3:30] = 99
    save(tmp_path / "in.tif", costs, nodata=99, **options)
    check_field(cli, tmp_path, tmp_path / "in.tif", outputs=["tif"])


@pytest.mark.parametrize("interleave", ["band", "pixel"])
@pytest.mark.parametrize("options", [{"blockysize": 8}, TILED])
@pytest.mark.parametrize("dtype, predictor", [("float32", 3), ("float64", 3), ("uint8", 2)])
def test_bands(cli, tmp_path, interleave, options, dtype, predictor):
    costs = np.random.default_rng(2).uniform(1, 9, (3, 37, 45)).astype(dtype)
    save(tmp_path / "in.tif", costs, interleave=interleave, compress="deflate", predictor=predictor, **options)
    check_field(cli, tmp_path, tmp_path / "in.tif", "--band", 3, band=3, outputs=["tif"])
    cli("info in.tif", status=2, says="choose one with --band")


@pytest.mark.parametrize(
    "name, options, outputs",
    [
        ("in.tif", {"nbits": 2, "photometric": "miniswhite"}, ["tif", "asc"]),
        ("in.tif", {"transform": NORTH_UP * Affine.scale(1, 1.5) * Affine.rotation(30)}, ["tif"]),
        ("in.tif", {"crs": "+proj=laea +lat_0=12 +lon_0=34 +datum=WGS84"}, ["tif"]),
        ("in.asc", {"driver": "AAIGrid", "nodata": 3}, ["tif", "asc"]),
    ],
)
def test_georeferencing_survives(cli, tmp_path, name, options, outputs):
    save(tmp_path / name, np.random.default_rng(3).integers(0, 4, (1, 9, 11), "uint8"), **options)
    check_field(cli, tmp_path, tmp_path / name, "--planar", outputs=outputs)


def test_a_tie_point_in_the_middle_of_a_cell(cli, tmp_path):
    save(tmp_path / "in.tif", np.ones((1, 3, 4), "uint8"))
    with rasterio.open(tmp_path / "in.tif", "r+") as file:
        file.update_tags(AREA_OR_POINT="Point")
    check_field(cli, tmp_path, tmp_path / "in.tif")


@pytest.mark.parametrize(
    "dtype, options, cause",
    [("uint8", {"compress": "jpeg"}, "JPEG"), ("complex64", {}, "supported")],
)
def test_unsupported_features_are_named(cli, tmp_path, dtype, options, cause):
    save(tmp_path / "in.tif", np.ones((1, 16, 16), dtype), **options)
    cli("info in.tif", status=2, says=cause)


def test_sources_labels_corridors_and_paths(cli, tmp_path):
    save(tmp_path / "in.tif", np.ones((1, 1, 5), "float32"), nodata=-5)
    save(tmp_path / "towns.tif", np.array([[[7, 0, 0, 0, 9]]], "uint8"))
    save(tmp_path / "shifted.tif", np.ones((1, 1, 5), "uint8"), transform=NORTH_UP * Affine.translation(1, 0))
    (tmp_path / "towns.csv").write_text("name;X;Y\na;500001,5;3999990\nb;500140;3999990\n")
    (tmp_path / "cells.csv").write_text("0,0\n0,4\n")
    points = {"type": "MultiPoint", "coordinates": [[500001, 3999990], [500140, 3999990]]}
    (tmp_path / "towns.json").write_text(json.dumps({"type": "Feature", "geometry": points}))
    for sources, (a, b) in {
        "towns.tif": (7, 9),
        "towns.csv": (0, 1),
        "cells.csv": (0, 1),
        "towns.json": (0, 1),
    }.items():
        assert cli(f"field in.tif --from {sources} --labels near.tif --limit 30") == "0,30,inf,30,0\n"
        with rasterio.open(tmp_path / "near.tif") as file:
            assert (file.read(1).tolist(), file.nodata) == ([[a, a, -1, b, b]], -1)
    cli("field in.tif --from shifted.tif", says="left out 1 marked cell beyond the map")
    cli("field in.tif --world --from 1,2", status=2, says="the point 1,2 is off the map")
    assert cli("corridor in.tif --from 0,1 --to 0,2 --limit 100") == "90,30,30,90,inf\n"
    cli("field in.tif --from 0,0 --out out.tif")
    with rasterio.open(tmp_path / "out.tif") as file:
        assert file.nodata == -5
    answer = cli("path in.tif --world --from 500001,3999990 --to 500031,3999990 --json --out way.geojson")
    written = json.loads((tmp_path / "way.geojson").read_text())
    line = [[500015, 3999990], [500045, 3999990]]
    assert json.loads(answer)["path"] == written["features"][0]["geometry"]["coordinates"] == line
    assert written["crs"]["properties"]["name"].endswith("32633")
    (tmp_path / "trips.csv").write_text("from_x,from_y,to_x,to_y\n500001,3999990,500140,3999990\n")
    assert cli("batch in.tif trips.csv --world").endswith(",120\n")


@pytest.mark.parametrize("flags", ["--compress", "--float32", "--compress --float32"])
def test_compressed_and_float32_fields_are_read_by_gdal(cli, tmp_path, flags):
    """The raster is large enough to be decoded, and packed, on several threads."""
    costs = np.random.default_rng(1).uniform(1, 9, (1, 700, 801)).astype("f4")
    costs[0, 100:300, 200:500] = -1
    save(tmp_path / "in.tif", costs, nodata=-1, compress="deflate", tiled=True)
    field = "field in.tif --from 0,0 --from 600,700"
    cli(f"{field} --threads 1 --out plain.npy --labels labels.npy")
    cli(f"{field} --threads 3 --out out.tif --labels labels.tif {flags}")
    dtype = "f4" if "float32" in flags else "f8"
    with rasterio.open(tmp_path / "out.tif") as file:
        assert (file.dtypes[0], bool(file.compression)) == (np.dtype(dtype), "compress" in flags)
        assert (file.read(1, masked=True).filled(np.inf) == np.load(tmp_path / "plain.npy").astype(dtype)).all()
    with rasterio.open(tmp_path / "labels.tif") as file:
        assert (file.read(1, masked=True).filled(-1) == np.load(tmp_path / "labels.npy")).all()


def test_an_encoding_is_applied_or_refused(cli, tmp_path):
    field = fewest.field([[1, 0.1, 0.7]], (0, 0))
    field.save(tmp_path / "out.npy", float32=True)
    found = np.load(tmp_path / "out.npy")
    assert found.dtype == "f4" and (found == field.distance.astype("f4")).all()
    for name, options, cause in [
        ("out.npy", {"compress": True}, ".tif"),
        ("out.csv", {"float32": True}, ".npy"),
        ("out.tif", {"float32": True, "labels": True}, "labels"),
    ]:
        with pytest.raises(fewest.Error, match=cause):
            field.save(tmp_path / name, **options)
    with pytest.raises(fewest.Error, match="too large"):
        fewest.field([[1, 1e200]], (0, 0)).save(tmp_path / "vast.tif", float32=True)
    (tmp_path / "in.csv").write_text("1,2\n3,4\n")
    cli("field in.csv --from 0,0 --out out.npy --compress", status=2, says="--compress is for .tif files")


def test_uphill_takes_longer_than_downhill(cli, tmp_path):
    save(tmp_path / "dem.tif", np.array([[[-3, 3]]], "int16"))
    save(tmp_path / "mud.tif", np.array([[[2, 2]]], "uint8"))
    hours = [0.03 / (6 * np.exp(-3.5 * abs(slope + 0.05))) for slope in (0.2, -0.2)]
    assert float(cli("path dem.tif --elevation dem.tif --from 0,0 --to 0,1")) == pytest.approx(hours[0])
    assert float(cli("path mud.tif --elevation dem.tif --slope tobler --from 0,1 --to 0,0")) == pytest.approx(
        2 * hours[1]
    )


@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
def test_conformance_on_real_rasters(cli, tmp_path, data, monkeypatch):
    monkeypatch.setenv("AAIGRID_DATATYPE", "Float64")
    rasters = sorted((data / "raster").iterdir())
    assert len(rasters) >= 12
    for path in rasters:
        (tmp_path / "out.prj").unlink(missing_ok=True)
        with rasterio.open(path) as file:
            costs, placed = file.read(1, masked=True), not file.transform.is_identity
        if costs.min() < 0:
            cli("info", path, status=2, says="a cost must be from 0")
            assert json.loads(cli("info --json --elevation", path, path))["free"] == costs.count()
        elif placed:
            check_field(cli, tmp_path, path, "--planar")
        else:
            cli("field --from 0,0 --out out.npy", path)
            np.testing.assert_allclose(np.load(tmp_path / "out.npy"), reference(costs, (0, 0), (1, 1)), rtol=1e-9)
    assert "on the globe" in cli("info", data / "raster/srtm.tif", says=None)
    cli("info --moves any --legend 0-9999=1", data / "raster/srtm.tif", status=2, says="--planar")
