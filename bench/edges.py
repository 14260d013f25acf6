"""Edges, live costmaps, crowds and stops, from Python: the whole call, with 8 moves, on one thread."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import fewest
import maps
import numpy as np
from common import DATA, duration, race, table, versus
from peers import each

WAREHOUSE = DATA / "ros" / "warehouse.yaml"
ROBOT: dict[str, Any] = {"radius": 10, "clearance": (3, 17)}
"""In cells of 3 cm."""
PAIRS = 100


def share(plain: float, ours: float) -> list[str]:
    return [duration(ours), f"{duration(plain)} ({plain / ours:.2f}×)"]


def fences(shape: tuple[int, ...]) -> Any:
    """One in a hundred of all sides, at random."""
    chosen = np.argwhere(np.random.default_rng(1).random((shape[0] - 1, shape[1] - 1, 2)) < 0.01)
    return np.hstack([chosen[:, :2], chosen[:, :2] + np.eye(2, dtype=int)[chosen[:, 2]]])


def edges() -> Iterator[list[str]]:
    costs = maps.level("TheFrozenSea")
    pairs = maps.joined_pairs(costs, PAIRS + 10)
    plain = fewest.Map(costs, moves=8)
    kinds: dict[str, Any] = {
        "10 portals": {"portal": pairs[PAIRS:]},
        "1% of its sides fenced": {"fence": fences(costs.shape)},
    }
    for name, options in kinds.items():
        calls = [partial(each, level.path, pairs[:PAIRS]) for level in [plain, fewest.Map(costs, moves=8, **options)]]
        yield [f"a path on a weighted level with {name}", "without", *share(*(time / PAIRS for time in race(calls, 5)))]
    for name, ground in {"that level": costs, "smooth ground, 2048²": maps.smooth(2048)}.items():
        source = maps.joined_pairs(ground, 1)[0][0]
        levels = [fewest.Map(ground, moves=8, fence=fence) for fence in [np.empty((0, 4)), fences(ground.shape)]]
        times = race([partial(level.field, source, threads=1) for level in levels], 9)
        yield [f"a field on {name}, 1% fenced", "without", *share(*times)]


def roomy_cells(robot: fewest.Map, count: int) -> Any:
    """At random among those that the robot can reach from the middle."""
    rows, cols = robot.shape
    reached = np.argwhere(np.isfinite(robot.field((rows // 2, cols // 2), snap=True).distance))
    return reached[np.random.default_rng(0).integers(len(reached), size=count)]


class Scans:
    """A robot's map, on which 360 points within 3 m appear and vanish in turn."""

    def __init__(self) -> None:
        self.robot = fewest.read(WAREHOUSE, **ROBOT)
        angles = np.radians(np.arange(360))
        ranges = 70 + 30 * np.sin(5 * angles) + np.random.default_rng(0).random(360) * 4
        offsets = np.column_stack([np.sin(angles), np.cos(angles)]) * ranges[:, np.newaxis]
        self.cells = (np.array(self.robot.shape) // 2 + offsets).astype(int)
        self.cost = 1.0

    def edit(self) -> None:
        self.cost = np.inf if self.cost == 1 else 1.0
        self.robot.set(self.cells, self.cost)

    def twice(self) -> None:
        self.edit()
        self.edit()


def costmaps() -> Iterator[list[str]]:
    scans = Scans()
    rebuild = partial(fewest.Map, scans.robot.costs.astype("f4"), moves=8, **ROBOT)
    edit, anew = race([scans.twice, rebuild], 9)
    yield [
        "`set` of a 360-point scan on the warehouse",
        "building the map anew",
        duration(edit / 2),
        versus(anew, edit / 2),
    ]


def crowds_and_stops() -> Iterator[list[str]]:
    robot = fewest.read(WAREHOUSE, **ROBOT)
    cells = roomy_cells(robot, 500)
    field = robot.field(cells[0], inward=True)
    units = list(map(tuple, cells.tolist()))
    together, apart = race([partial(field.next_steps, cells), lambda: list(map(field.next_step, units))], 200)
    yield ["`next_steps` of 500 units", "500 calls of `next_step`", duration(together), versus(apart, together)]
    tour = partial(robot.path, cells[0], cells[1], via=cells[2:22], any_order=True)
    times = race([partial(robot.matrix, cells[2:22], cells[2:22], threads=1), tour], 5)
    yield ["20 stops in the best order, on the warehouse", "their matrix alone", *share(*times)]


def run() -> str:
    return table(["work", "against", "time", "that takes"], [*edges(), *costmaps(), *crowds_and_stops()])
