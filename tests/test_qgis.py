"""The Processing provider, installed from its archive into a real QGIS, gives what the command does."""

import csv
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import pyogrio
import pytest
import rasterio
import rasterio.shutil
from conftest import COMMAND, ROOT, need

PROCESS = shutil.which(f"{shutil.which('qgis_process')}.bin") or "qgis_process"
"""Debian wraps the program in a script that gives it a flag which it does not take."""


@pytest.fixture(scope="module")
def profile(tmp_path_factory):
    need("qgis_process")
    home = tmp_path_factory.mktemp("qgis")
    plugins = home / "profiles" / "default" / "python" / "plugins"
    subprocess.run([sys.executable, ROOT / "scripts" / "build-qgis", home / "plugin.zip"], check=True)
    zipfile.ZipFile(home / "plugin.zip").extractall(plugins)
    # QGIS finds its own Python by the path.
    programs = Path(shutil.which(PROCESS)).resolve().parent
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "QGIS_CUSTOM_CONFIG_PATH": str(home)}
    environment |= {"PATH": f"{programs}{os.pathsep}{os.defpath}", "FEWEST_COMMAND": str(COMMAND)}
    subprocess.run([PROCESS, "plugins", "enable", "fewest_processing"], env=environment, check=True)
    return environment, plugins


@pytest.fixture
def qgis(profile, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")

    def run(algorithm, values, fails_with=None, **environment):
        line = [
            PROCESS,
            "run",
            f"fewest:{algorithm}",
            "--",
            *(f"{key}={value}" for key, value in values.items()),
        ]
        done = subprocess.run(line, env=profile[0] | environment, cwd=tmp_path, capture_output=True, text=True)
        said = done.stdout + done.stderr
        assert (done.returncode != 0 and fails_with in said) if fails_with else done.returncode == 0, said
        return said

    return run


def cells(file):
    with rasterio.open(file) as raster:
        return raster.read(1, masked=True).filled(np.inf)


def columns(file):
    about, _, shapes, values = pyogrio.raw.read(file)
    return {
        "shapes": list(shapes),
        **{name: list(column) for name, column in zip(about["fields"], values, strict=True)},
    }


def rows(file):
    return list(csv.reader(file.read_text().splitlines()))


def test_access_to_clinics(qgis, cli, tmp_path):
    odd = tmp_path / "-land $(touch hacked); 'x'.tif"
    shutil.copy(ROOT / "examples" / "landcover.tif", odd)
    layers = {"SPEEDS": "speeds.csv", "BURN": "tracks.geojson", "BARRIER": "river.geojson", "ELEVATION": "dem.tif"}
    layers |= {"FROM": "clinics.geojson", "POPULATION": "people.tif"}
    values = {key: f"examples/{file}" for key, file in layers.items()} | {
        "MAP": odd,
        "BURN_COLUMN": "class",
        "ID": "name",
    }
    values |= {"INWARD": "true", "COSTS": "30,60", "BY_SOURCE": "true", "OUTPUT": "q.tif", "CATCHMENTS": "q.gpkg"}
    said = qgis("traveltime", values | {"ISOCHRONES": "rings.gpkg", "TABLE": "q.csv"})
    assert "dem: resampled from EPSG:4326" in said and not list(tmp_path.rglob("hacked"))
    cli(
        "field examples/landcover.tif --speeds examples/speeds.csv --burn examples/tracks.geojson:class --inward"
        " --barrier examples/river.geojson --elevation examples/dem.tif --from examples/clinics.geojson --id name"
        " --isochrones 30,60 --by-source --population examples/people.tif --table t.csv"
        " --out t.tif --out within.gpkg --labels t.gpkg"
    )
    np.testing.assert_array_equal(cells(tmp_path / "q.tif"), cells(tmp_path / "t.tif"))
    assert columns(tmp_path / "q.gpkg") == columns(tmp_path / "t.gpkg")
    assert columns(tmp_path / "rings.gpkg") == columns(tmp_path / "within.gpkg")
    for ours, theirs in zip(rows(tmp_path / "q.csv")[1:], rows(tmp_path / "t.csv")[1:], strict=True):
        assert ours[0] == theirs[0] and list(map(float, ours[1:])) == pytest.approx(list(map(float, theirs[1:])))


def test_a_network_and_a_corridor_over_a_layer_that_the_command_cannot_read(qgis, cli, tmp_path):
    rasterio.shutil.copy(ROOT / "examples" / "cover.tif", tmp_path / "cover.vrt", driver="VRT")
    land = {"MAP": "cover.vrt", "LEGEND": "examples/resistance.csv", "SLACK": 900}
    qgis(
        "network",
        land
        | {
            "FROM": "examples/reserves.geojson",
            "ID": "name",
            "NEIGHBOURS": "true",
            "LINES": "q.shp",
            "CORRIDORS": "q.img",
        },
    )
    qgis("corridor", land | {"FROM_POINT": "500900,5005100", "TO": "examples/reserves.geojson", "OUTPUT": "one.tif"})
    same = "examples/cover.tif --legend examples/resistance.csv --slack 900"
    cli(f"network {same} --from examples/reserves.geojson --id name --neighbours --out t.gpkg --corridors t.tif")
    cli(f"corridor {same} --world --from 500900,5005100 --to examples/reserves.geojson --out two.tif")
    np.testing.assert_array_equal(cells(tmp_path / "q.img"), cells(tmp_path / "t.tif"))
    np.testing.assert_array_equal(cells(tmp_path / "one.tif"), cells(tmp_path / "two.tif"))
    assert columns(tmp_path / "q.shp")["cost"] == pytest.approx(columns(tmp_path / "t.gpkg")["cost"])


def test_a_road_and_errors_in_the_dialogs_terms(qgis, cli, tmp_path):
    road = {"MAP": "examples/valley.tif", "ELEVATION": "examples/valley.tif", "LINES": "q.gpkg", "PROFILE": "q.csv"}
    road |= {"FROM_POINT": "500200,5000300", "TO_POINT": "503000,5001700"}
    said = qgis("path", road | {"MAX_SLOPE": 10, "MOVES": 16, "CORNERS": 0})
    same = "--elevation examples/valley.tif --max-slope 10 --moves 16 --corners never --world"
    cost = cli(f"path examples/valley.tif {same} --from 500200,5000300 --to 503000,5001700")
    assert cost[:6] in said and columns(tmp_path / "q.gpkg")["cost"] == [float(cost)]
    assert rows(tmp_path / "q.csv")[0][-4:] == ["distance", "height", "grade", "cost"]
    qgis(
        "path",
        road | {"MAX_SLOPE": 0.1},
        "There is no path. There would be a path without “Greatest slope, in percent”",
    )
    qgis("path", road, "The fewest command was not found", FEWEST_COMMAND="nowhere")


def test_selections_scratch_layers_styles_and_cancelling(profile, qgis, tmp_path):
    environment, plugins = profile
    script = ROOT / "tests" / "in_qgis.py"
    done = subprocess.run(["python3", script, plugins], env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert (tmp_path / "found.json").exists(), done.stderr
    found = json.loads((tmp_path / "found.json").read_text())
    assert sorted(row[:2] for row in found["matrix"]) == [[a, b] for a in ("North", "West") for b in ("North", "West")]
    assert found["error"].startswith("$(touch hacked); --out x: ") and "wall" in found["error"]
    assert not list(tmp_path.rglob("hacked"))
    styles = {"Travel time": "singlebandpseudocolor", "Catchments": "singleSymbol", "Isochrones": "categorizedSymbol"}
    assert found["styles"] == styles and found["cancelled"] == ["Cancelled", True, False]
    assert found["parameters"]["MAX_SLOPE"] == [False, "Close each step that slopes by more, up or down."]
    assert found["parameters"]["MAX_CLIMB"][0]


def test_geopackages_are_valid_by_gdals_validator(profile, qgis, cli, tmp_path):
    island = "examples/island.tif --from examples/clinics.geojson --id name"
    cli(f"field {island} --isochrones 0,30 --by-source --out rings.gpkg --labels areas.gpkg")
    cli("field examples/maze.txt --isochrones 3 --out plain.gpkg")
    cli("field examples/maze.txt --isochrones 0 --start-costs 5 --out empty.gpkg")
    cli("path examples/maze.txt --wrap both --out", 'gpkg_a "line".gpkg')
    cli("network examples/cover.tif --legend examples/resistance.csv --from examples/reserves.geojson --out links.gpkg")
    cli("network examples/maze.txt --from 0,0 --out none.gpkg")
    check = "import sys; from osgeo_utils.samples.validate_gpkg import check\n"
    check += "for file in sys.argv[1:]: check(file, extra_checks=True, warning_as_error=True)"
    files = sorted(tmp_path.glob("*.gpkg"))
    assert len(files) == 7
    subprocess.run(["python3", "-c", check, *files], env=profile[0], check=True)
