"""What a file takes to read follows its map, and a vast map is an error where there is no room for it."""

import json
import subprocess
import sys

import pytest
from conftest import CASES, COMMAND

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="memory is measured in Linux's way")

MEASURE = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024)
"""


def bytes_taken(*words):
    """Beyond what the command takes to start."""

    def peak(*words):
        return int(subprocess.check_output([sys.executable, "-c", MEASURE, COMMAND, *map(str, words)]))

    return peak(*words) - peak("--version")


def esri(path, side):
    head = f"ncols {side}\nnrows {side}\nxllcorner 500000\nyllcorner 4000000\ncellsize 30\n"
    path.write_text(head + ("1 " * side + "\n") * side)
    return path


def test_geojson_takes_a_small_multiple_of_its_size(tmp_path):
    def point(number):
        place = [500_000 + number % 2999 + 0.25, 4_000_000 + number % 2903 + 0.25]
        geometry = {"type": "Point", "coordinates": place}
        return {"type": "Feature", "properties": {"name": f"well {number}", "depth": number}, "geometry": geometry}

    wells = tmp_path / "wells.geojson"
    wells.write_text(json.dumps({"type": "FeatureCollection", "features": [*map(point, range(200_000))]}))
    taken = bytes_taken("field", esri(tmp_path / "land.asc", 100), "--from", wells)
    assert taken < 3 * wells.stat().st_size


def test_tiled_json_takes_about_what_esri_ascii_does(tmp_path):
    side = 2000
    layer = {"type": "tilelayer", "name": "ground", "width": side, "height": side, "data": [1] * side**2}
    level = {"orientation": "orthogonal", "width": side, "height": side, "tilesets": [], "layers": [layer]}
    (tmp_path / "level.tmj").write_text(json.dumps(level, separators=",:"))
    files = [tmp_path / "level.tmj", esri(tmp_path / "land.asc", side)]
    of_tiled, of_esri = (bytes_taken("path", file, "--from", "0,0", "--to", "0,1") for file in files)
    assert of_tiled < 1.5 * of_esri


@pytest.mark.parametrize("name, cause", [("sparse30000.tif", "out of memory"), ("far30000.tmx", "past the limit")])
def test_a_vast_map_in_a_few_bytes(name, cause):
    line = 'ulimit -v 2097152; exec "$0" info "$1"'
    done = subprocess.run(["sh", "-c", line, COMMAND, CASES / name], capture_output=True, text=True)
    assert done.returncode == 2 and cause in done.stderr and name in done.stderr, done.stderr


@pytest.mark.parametrize("command", ["field", "matrix", "network"])
def test_overlapping_zones_take_the_memory_of_a_few_fields(command, cli, tmp_path):
    side, count = 200, 60

    def zone(number):
        x, y, far = 500_000 + 30 * number, 4_000_000, 30 * (side - count)
        ring = [[x, y], [x + far, y], [x + far, y + 30 * side], [x, y + 30 * side], [x, y]]
        return {"type": "Feature", "properties": {}, "geometry": {"type": "Polygon", "coordinates": [ring]}}

    zones = tmp_path / "zones.geojson"
    zones.write_text(json.dumps({"type": "FeatureCollection", "features": [*map(zone, range(count))]}))
    land = esri(tmp_path / "land.asc", side)
    beyond_one_point = bytes_taken(command, land, "--from", zones) - bytes_taken("field", land, "--from", "0,0")
    assert beyond_one_point < 12 * side * (side - count) * count / 2
    if command == "matrix":
        costs = [row.split(",")[2] for row in cli("matrix", land, "--from", zones, "--to", f"0,{side - 1}").split()[1:]]
        assert costs == [str(30 * (count - number)) for number in range(count)]
