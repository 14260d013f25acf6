"""The globe, smooth travel and networks, from Python: the whole call, on one thread."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import eikonalfm
import fewest
import maps
import numpy as np
import skfmm
from common import duration, race, table, versus
from peers import each

GIS: dict[str, Any] = {"moves": 8, "model": "mean", "corners": "both"}
SIDE = 2048
NEAR = 50
"""Cells from the source, beyond which errors are taken."""


def distances(costs: Any, **options: Any) -> Any:
    return fewest.field(costs, tuple(side // 2 for side in costs.shape), threads=1, **options).distance


def globe() -> Iterator[list[str]]:
    for ground, make in {"smooth": maps.smooth, "land cover": maps.land_cover}.items():
        for name, (costs, transform) in {
            "a continent, 2048²": (make(SIDE), (0, 0.02, 0, 60, 0, -0.02)),
            "the world, 2048×4096": (make(2 * SIDE)[:SIDE], (-180, 180 / SIDE, 0, 90, 0, -180 / SIDE)),
        }.items():
            placed = partial(distances, costs, transform=transform, crs=4326, **GIS)
            plane, round_ = race([partial(placed, planar=True), placed], 7)
            yield [f"{name}, {ground}", duration(round_), f"{duration(plane)} ({plane / round_:.2f}×)"]


def by_eikonalfm(costs: Any) -> Any:
    return eikonalfm.fast_marching(1 / costs, (SIDE // 2,) * 2, (1, 1), 2)


def by_skfmm(costs: Any) -> Any:
    outside = np.ones(costs.shape)
    outside[SIDE // 2, SIDE // 2] = 0
    return skfmm.travel_time(outside, 1 / costs, order=2)


def closed_forms() -> list[tuple[Any, Any]]:
    """Costs and true distances: even ground, and a speed that grows linearly from 1 to 3."""
    down, right = np.indices((SIDE, SIDE)) - SIDE // 2
    gap = np.hypot(down, right)
    gain = 2 / SIDE
    speed = 2 + gain * down
    return [(np.ones(gap.shape), gap), (1 / speed, np.arccosh(1 + (gain * gap) ** 2 / (4 * speed)) / gain)]


def errors(solve: Callable[[Any], Any]) -> Iterator[str]:
    forms = closed_forms()
    gap = forms[0][1]
    (even, rising) = (abs(solve(costs) - truth) / np.maximum(truth, 1e-9) for costs, truth in forms)
    for error in (even, rising):
        yield f"{error[gap > NEAR].mean():.3%}; {error[gap > NEAR].max():.2%}"
    yield f"{even[gap <= NEAR].max():.2%}"


def smooth_fields() -> Iterator[list[str]]:
    solvers: dict[str, Callable[[Any], Any]] = {
        "fewest": partial(distances, moves="smooth"),
        "eikonalfm": by_eikonalfm,
        "scikit-fmm": by_skfmm,
    }
    times = race([partial(solve, maps.smooth(SIDE).astype(float)) for solve in solvers.values()], 5)
    for (name, solve), time in zip(solvers.items(), times, strict=True):
        yield [name, duration(time) if name == "fewest" else versus(time, times[0]), *errors(solve)]


def smooth_paths() -> Iterator[list[str]]:
    for name, costs in {
        "costmap": maps.costmap(SIDE),
        "smooth": maps.smooth(SIDE),
        "land cover": maps.land_cover(SIDE),
    }.items():
        pairs = maps.joined_pairs(costs, 20)
        lines, steps = fewest.Map(costs, moves="smooth"), fewest.Map(costs, moves=8, model="mean")
        times = race([partial(each, level.path, pairs) for level in (lines, steps)], 3)
        starts, goals = zip(*pairs, strict=True)
        gain = 1 - (lines.distances(list(starts), list(goals)) / steps.distances(list(starts), list(goals))).mean()
        yield [name, *(duration(time / len(pairs)) for time in times), f"{gain:.1%}"]


def networks() -> Iterator[list[str]]:
    corners = np.random.default_rng(0).integers(2 * SIDE - 40, size=(50, 1, 2)) + [[0, 0], [40, 0], [40, 40], [0, 40]]
    squares = [{"type": "Polygon", "coordinates": [ring.tolist()]} for ring in corners * [1, -1]]
    for name, make in {"smooth": maps.smooth, "land cover": maps.land_cover}.items():
        level = fewest.Map(make(2 * SIDE), transform=(0, 1, 0, 0, 0, -1), **GIS)
        tree, field = race(
            [partial(level.network, squares, threads=1), partial(level.field, (SIDE, SIDE), threads=1)], 5
        )
        yield [name, duration(field), f"{duration(tree)} ({tree / field:.1f} times as long)"]


def run() -> str:
    titles = [
        "a smooth field, 2048²",
        "time",
        "even ground: mean error; worst",
        "rising speed",
        "worst within 50 cells",
    ]
    return (
        table(["a field", "on the globe", "planar"], globe())
        + table(titles, smooth_fields())
        + table(["a path, 2048²", "smooth", "8 moves", "smooth is cheaper by"], smooth_paths())
        + table(["4096²", "one field", "a network of 50 zones"], networks())
    )
