import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import rasterio

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT / "tests" / "cases" / "files"
COMMAND = os.environ.get("FEWEST_COMMAND", Path(sys.executable).with_name("fewest"))
NORTH_UP = rasterio.Affine(30, 0, 500_000, 0, -20, 4_000_000)


def save(path, bands, **options):
    """Writes a raster with GDAL."""
    options = {"driver": "GTiff", "crs": "EPSG:32633", "transform": NORTH_UP, **options}
    count, height, width = bands.shape
    with rasterio.open(path, "w", count=count, height=height, width=width, dtype=bands.dtype, **options) as file:
        file.write(bands)
    return path


def skip(reason):
    """CI skips nothing that can be installed."""
    (pytest.fail if os.environ.get("FEWEST_SKIP_NOTHING") else pytest.skip)(reason)


def need_javascript():
    if not (ROOT / "js" / "dist").is_dir():
        skip("the JavaScript package is not built")


def need(*programs):
    for program in programs:
        if shutil.which(program) is None:
            skip(f"{program} is not installed")


@pytest.fixture
def data():
    """The published maps, which are not part of the project."""
    folder = Path(os.environ.get("FEWEST_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip(f"conformance skipped: there is no {folder}")
    return folder


@pytest.fixture
def cli(tmp_path):
    """Runs the command in the test's folder, and checks its status. With `says=None`, it must say nothing."""

    def run(line, *more, status=0, says="", stdin=None):
        words = [COMMAND, *line.split(), *map(str, more)]
        done = subprocess.run(words, input=stdin, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == status and (not done.stderr if says is None else says in done.stderr), done.stderr
        return done.stdout

    return run
