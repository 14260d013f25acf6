"""The manual's table of the errors of smooth travel, against the exact answers."""

import re

import fewest
import numpy as np
import pytest
from conftest import ROOT
from pyproj import Geod

SIDE = 201
MIDDLE = (100, 100)
ROWS = re.findall(
    r"^\| (.*?) \| ([\d.]+)%; ([\d.]+)% \| ([\d.]+)% \|$", (ROOT / "docs" / "commands.md").read_text(), re.M
)


def scattered(share):
    is_free = np.random.default_rng(1).random((SIDE, SIDE)) >= share
    is_free[98:103, 98:103] = True
    return is_free


KINDS = {
    "open ground": (scattered(0), {}, MIDDLE),
    "open ground, with cells of 1×5": (scattered(0), {"spacing": (1, 5)}, MIDDLE),
    "open ground, past a side that wraps": (scattered(0), {"wrap": "cols"}, (100, 30)),
    "the globe, from 80° north to 60°": (
        scattered(0),
        {"crs": 4326, "transform": (-0.05, 0.1, 0, 80.05, 0, -0.1)},
        MIDDLE,
    ),
    "2% scattered walls": (scattered(0.02), {}, MIDDLE),
    "10% scattered walls": (scattered(0.1), {}, MIDDLE),
    "30% scattered walls": (scattered(0.3), {}, MIDDLE),
}


def errors(kind):
    """In percent: the mean and the worst of a field, and the worst of some paths."""
    is_free, options, source = KINDS[kind]
    smooth = fewest.Map(is_free, moves="smooth", **options)
    field = smooth.field(source).distance
    gaps = np.abs(np.indices(field.shape).T - source).T
    gaps[1] = np.minimum(gaps[1], SIDE - gaps[1]) if "wrap" in options else gaps[1]
    cells = np.argwhere(np.isfinite(field) & (np.hypot(*gaps) > 30))
    cells = np.random.default_rng(0).permutation(cells)[:400]
    sources = [source] * len(cells)
    exact = np.hypot(gaps[0], gaps[1] * options.get("spacing", (1, 1))[1])[tuple(cells.T)]
    if "crs" in options:
        here = np.ones(len(cells))
        exact = Geod(ellps="WGS84").inv(10 * here, 70 * here, 0.1 * cells[:, 1], 80 - 0.1 * cells[:, 0])[2]
    elif not is_free.all():
        exact = fewest.Map(is_free, moves="any").distances(sources, cells)
    in_field = 100 * np.abs(field[tuple(cells.T)] / exact - 1)
    in_paths = 100 * np.abs(smooth.distances(sources[:100], cells[:100]) / exact[:100] - 1)
    return in_field.mean(), in_field.max(), in_paths.max()


@pytest.mark.parametrize("kind", KINDS)
def test_the_errors_are_those_in_the_manual(kind):
    [stated] = [list(map(float, figures)) for name, *figures in ROWS if name == kind]
    for measured, most in zip(errors(kind), stated, strict=True):
        assert most / 2 - 0.01 <= measured <= most
