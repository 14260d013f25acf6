"""Volumes, small integers and turns from Python: the whole call, on one thread."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import dijkstra3d
import fewest
import maps
import numpy as np
from common import duration, race, table, versus
from peers import each

PAIRS = 12


def distances(costs: Any, source: tuple[int, ...], **options: Any) -> Any:
    return fewest.field(costs, source, corners="both", threads=1, **options).distance


def against_dijkstra3d() -> Iterator[list[str]]:
    """Races dijkstra3d, which answers the easier question in which a diagonal has length 1, and knows no `mean`."""
    smooth, noise = maps.smooth(128, 3), maps.noise(128, 3)
    integers = np.random.default_rng(0).integers(1, 10, (2048, 2048)).astype("f4")
    fields = [
        ("128³, 26 moves, smooth", smooth, 26, "enter"),
        ("128³, 26 moves, noise", noise, 26, "enter"),
        ("128³, 26 moves, `mean`, smooth", smooth, 26, "mean"),
        ("128³, 26 moves, `mean`, noise", noise, 26, "mean"),
        ("128³, 6 moves, smooth", smooth, 6, "enter"),
        ("2048², 4 moves, costs 1–9", integers, 4, "enter"),
    ]
    for name, costs, moves, model in fields:
        middle = (len(costs) // 2,) * costs.ndim
        theirs = partial(dijkstra3d.distance_field, np.asfortranarray(costs), middle, connectivity=moves)
        ours, peer = race([partial(distances, costs, middle, moves=moves, model=model), theirs], 5)
        yield [f"a field, {name}", duration(ours), versus(peer, ours)]
    ends = (64, 64, 64), (0, 0, 0)
    for name, costs in {"smooth": smooth, "noise": noise}.items():
        theirs = partial(dijkstra3d.dijkstra, np.asfortranarray(costs), *ends)
        ours, peer = race([partial(fewest.path, costs, *ends, moves=26, corners="both"), theirs], 5)
        yield [f"a path, 128³, centre to corner, {name}", duration(ours), versus(peer, ours)]


def turns() -> Iterator[list[str]]:
    cases = {"costmap": maps.costmap(1024), "level": maps.level("TheFrozenSea"), "land cover": maps.land_cover(1024)}
    for name, costs in cases.items():
        pairs, level = maps.joined_pairs(costs, PAIRS), fewest.Map(costs, moves=8)
        paths = [partial(each, partial(level.path, turn=turn), pairs) for turn in [1, 5, 20]]
        field, *turning = race([partial(level.field, pairs[0][0], threads=1), *paths], 2)
        yield [name, duration(field), *(f"{duration(time / PAIRS)} ({time / PAIRS / field:.1f})" for time in turning)]


def run() -> str:
    titles = ["a path, 1024²; times as long as a field", "a field", "`turn=1`", "`turn=5`", "`turn=20`"]
    return table(["work", "fewest", "dijkstra3d"], against_dijkstra3d()) + table(titles, turns())
