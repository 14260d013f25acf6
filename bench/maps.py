"""Weighted maps of the kinds that users have, as float32 with `inf` for walls. Each is the same on every run."""

from typing import Any

import numpy as np
import rasterio
from common import DATA
from scipy import ndimage

RESISTANCES = [1, 1.5, 2, 3, 5, 8, 20, 50]
# A robot's, in metres.
CELL, ROBOT_RADIUS, INFLATION_RADIUS = 0.05, 0.22, 0.55


def white_noise(side: int, axes: int = 2) -> Any:
    return np.random.default_rng(0).random((side,) * axes, np.float32)


def noise(side: int, axes: int = 2) -> Any:
    """Costs from 1 to 10, with no likeness between neighbours."""
    return 1 + 9 * white_noise(side, axes)


def smooth(side: int, axes: int = 2) -> Any:
    """Blurred noise, stretched to costs from 1 to 10."""
    blurred = ndimage.gaussian_filter(white_noise(side, axes), sigma=12)
    above_least = blurred - blurred.min()
    return 1 + 9 * above_least / above_least.max()


def land_cover(side: int) -> Any:
    """The classes of a real raster, repeated by mirroring, each with a resistance."""
    with rasterio.open(DATA / "raster" / "nlcd.tif") as file:
        mirrored = np.pad(file.read(1), (0, side), "symmetric")
    shuffled = np.random.default_rng(0).permutation(RESISTANCES).astype("f4")
    return shuffled[mirrored[:side, :side] % len(RESISTANCES)]


def costmap(side: int) -> Any:
    """Boxes on a fifth of a floor, inflated as a robot's navigation stack would."""
    rng = np.random.default_rng(0)
    is_floor = np.ones((side, side), bool)
    while is_floor.mean() > 0.8:
        for top, left, size in rng.integers([0, 0, 10], [side, side, 40], (50, 3)):
            is_floor[top : top + size, left : left + size] = False
    clearance = CELL * ndimage.distance_transform_edt(is_floor)
    costs = 1 + 2 * np.exp(3 * (ROBOT_RADIUS - clearance))
    costs[clearance >= INFLATION_RADIUS] = 1
    costs[clearance <= ROBOT_RADIUS] = np.inf
    return costs.astype("f4")


def level(name: str) -> Any:
    """A Moving AI map, part of whose floor is mud of cost 3."""
    letters = np.array([list(line) for line in (DATA / "movingai" / f"{name}.map").read_text().splitlines()[4:]])
    costs = np.ones(letters.shape, "f4")
    costs[ndimage.gaussian_filter(np.random.default_rng(0).random(letters.shape), sigma=6) > 0.51] = 3
    costs[letters != "."] = np.inf
    return costs


def joined_pairs(costs: Any, count: int) -> list[tuple[tuple[int, ...], tuple[int, ...]]]:
    """Starts and goals, at random in the region with the most cells."""
    regions = ndimage.label(np.isfinite(costs))[0]
    sizes = np.bincount(regions.ravel())[1:]
    cells = np.argwhere(regions == 1 + sizes.argmax())
    chosen = cells[np.random.default_rng(0).integers(len(cells), size=(count, 2))]
    return [(tuple(start), tuple(goal)) for start, goal in chosen.tolist()]
