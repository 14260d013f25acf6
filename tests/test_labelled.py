"""An array keeps its geography, with the real xarray and rioxarray, in memory and on Dask."""

import io
import json
import pickle

import fewest
import numpy as np
import pytest
import rasterio
import rioxarray
import xarray as xr
from conftest import CASES, NORTH_UP, save
from matplotlib.figure import Figure

GIS = {"moves": 8, "corners": "both", "model": "mean"}
TURNED = NORTH_UP * rasterio.Affine.scale(1, 1.5) * rasterio.Affine.rotation(30)


@pytest.fixture(params=[NORTH_UP, TURNED], ids=["straight", "turned"])
def raster(tmp_path, request):
    stored = np.random.default_rng(1).integers(0, 9, (2, 6, 8)).astype("int16")
    stored[:, 2, 1:6] = -99
    path = save(tmp_path / "in.tif", stored, nodata=-99, transform=request.param)
    with rasterio.open(path, "r+") as file:
        file.scales, file.offsets = [2, 0.5], [0, 1]
    return path


@pytest.mark.filterwarnings("ignore:.*differ across bands", "error:this array")
@pytest.mark.parametrize("opening", [{}, {"masked": True}, {"chunks": 4}])
def test_an_array_gives_what_its_file_does(tmp_path, raster, opening):
    level = fewest.read(raster, band=2)
    expected = level.field((0, 0))
    array = rioxarray.open_rasterio(raster, **opening)
    field = fewest.field(array, fewest.xy(expected.path_to((0, 0)).xy), band=2, **GIS)
    np.testing.assert_allclose(field.distance, expected.distance, rtol=1e-12)
    np.testing.assert_allclose(
        fewest.read(array.compute(), band=2).field((0, 0)).distance, expected.distance, rtol=1e-12
    )
    assert field.distance.rio.crs == "EPSG:32633" and field.label.rio.nodata == -1
    np.testing.assert_allclose(field.distance.rio.transform().to_gdal(), level.transform)

    path = field.path_to((5, 7))
    np.testing.assert_allclose(path.xy[-1], expected.path_to((5, 7)).xy[-1])
    np.testing.assert_allclose(path.plot(Figure().gca()).lines[0].get_xydata(), path.xy)
    left, right = field.plot(Figure().gca()).get_xlim()
    assert left < path.xy[:, 0].min() and path.xy[:, 0].max() < right < left + 500
    path.save(tmp_path / "out.geojson")
    assert json.loads((tmp_path / "out.geojson").read_text())["crs"]["properties"]["name"].endswith("32633")
    field.save(tmp_path / "out.tif")
    with rasterio.open(tmp_path / "out.tif") as file:
        assert file.crs == "EPSG:32633" and file.transform.to_gdal() == pytest.approx(level.transform)
        np.testing.assert_array_equal(file.read(1, masked=True).filled(np.inf), field.distance)


def test_a_slice_or_a_transposed_array_keeps_its_place(raster):
    array = rioxarray.open_rasterio(raster, masked=True).sel(band=1)
    expected = fewest.read(array).path((4, 6), (4, 6)).xy
    for part, cell in [(array[2::2, ::-1], (1, 1)), (array.T, (6, 4)), (array[4:5, 6:7], (0, 0))]:
        np.testing.assert_allclose(fewest.read(part).path(cell, cell).xy, expected, rtol=1e-12)


@pytest.mark.parametrize("name", ["_FillValue", "missing_value", "nodata", "nodatavals", "fill_value"])
@pytest.mark.parametrize("chunks", [None, 2])
def test_nodata_stands_beside_a_wall(name, chunks):
    costs = xr.DataArray([[1, 255, 1], [1, 7, 1], [1, 1, 1]], attrs={name: (255,) if name == "nodatavals" else 255})
    assert fewest.field(costs.chunk(chunks) if chunks else costs, (0, 0), wall=7).distance[0, 2] == 6


def test_bands_are_no_volume():
    with pytest.raises(fewest.InvalidError, match="3 bands; choose one with band="):
        fewest.Map(rioxarray.open_rasterio(CASES / "rgb.tif"))


def test_a_placed_array_has_the_defaults_of_a_geotiff():
    level = fewest.Map(rioxarray.open_rasterio(CASES / "flat.tif"))
    assert (level.moves, level.model, level.corners) == (8, "mean", "both")


def test_transposed_degrees_are_metres_or_refused():
    land = rioxarray.open_rasterio(CASES / "degrees2.tif")[0]
    expected = fewest.field(land, (0, 0)).distance
    np.testing.assert_allclose(fewest.field(land.T, (0, 0)).distance.T, expected, rtol=1e-4)
    with pytest.raises(fewest.InvalidError, match="planar"):
        fewest.field(land.T.chunk(1), (0, 0))


@pytest.mark.parametrize("chunks", [None, 2])
def test_masks_and_zones_align_by_their_coordinates(chunks):
    costs = xr.DataArray(np.ones((2, 3)), {"y": [10.0, 0.0], "x": [0.0, 10.0, 20.0]})
    zones = costs.copy(data=[[0, 0, 0], [7, 0, 42]])
    prepare = (lambda array: array.chunk(chunks)) if chunks else (lambda array: array)
    for sources in [zones.sortby("y"), zones.T, zones[1:], zones.values]:
        label = fewest.field(prepare(costs), prepare(sources) if hasattr(sources, "chunk") else sources).label
        assert label[:, ::2].values.tolist() == [[7, 42], [7, 42]]
    assert fewest.field(prepare(costs), prepare(zones.sortby("y") == 7)).distance[1, 0] == 0
    with pytest.warns(fewest.Note, match="by the nearest cell"):
        label = fewest.field(prepare(costs), zones.assign_coords(x=zones.x + 3)).label
    assert label[:, ::2].values.tolist() == [[7, 42], [7, 42]]
    with pytest.raises(fewest.Error, match="lies elsewhere"):
        fewest.field(prepare(costs), zones.assign_coords(x=zones.x + 300))


def test_heights_align_have_voids_and_may_be_the_map():
    dem = rioxarray.open_rasterio(CASES / "dem_void.tif")
    expected = fewest.read(CASES / "dem_void.tif", elevation=CASES / "dem_void.tif")
    assert np.isinf(expected.costs).any()
    for level in [fewest.read(dem, elevation=dem), fewest.read(dem[0], elevation=dem[0])]:
        np.testing.assert_array_equal(level.costs, expected.costs)
    flipped = fewest.read(xr.ones_like(dem), elevation=dem.isel(x=slice(None, None, -1)))
    np.testing.assert_array_equal(flipped.elevation, expected.elevation)
    bare = np.array([[-3, 0, 5]])
    assert fewest.Map(bare, elevation=bare, wall=5).costs.tolist() == [[1, 1, np.inf]]


@pytest.mark.parametrize("transform", [NORTH_UP, NORTH_UP.to_gdal()])
@pytest.mark.parametrize("crs", [32633, "epsg:32633", rasterio.CRS.from_epsg(32633)])
def test_transform_and_crs_place_a_plain_array(transform, crs):
    level = pickle.loads(pickle.dumps(fewest.Map(np.ones((2, 2)), transform=transform, crs=crs, moves=4, world=True)))
    assert (level.crs, level.spacing) == ("EPSG:32633", (20, 30))
    assert level.path((500_001, 3_999_999), (500_031, 3_999_999)).cells.tolist() == [[0, 0], [0, 1]]
    with pytest.raises(fewest.InvalidError, match="crs= needs transform="):
        fewest.Map(np.ones((2, 2)), crs=crs)


def test_numbers_are_points_on_a_data_array_with_world_units():
    level = fewest.Map(xr.DataArray(np.ones((1, 3)), {"y": [500.0], "x": [100.0, 110.0, 120.0]}), world=True)
    assert level.path(fewest.cells(0, 0), (121, 500)).cost == 20


def test_a_file_object():
    with open(CASES / "tfw.tif", "rb") as file:
        assert fewest.read(file).spacing == (30, 30)
    assert fewest.read(io.StringIO("S.E")).path().cost == 2
