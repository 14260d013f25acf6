"""Weighted fields and paths from Python: the whole call, with 8 moves, on one thread unless said."""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import dijkstra3d
import fewest
import maps
import numpy as np
import pyastar2d
from common import WORK, duration, measure, race, table, versus
from peers import each

KINDS = {"smooth": maps.smooth, "land cover": maps.land_cover, "noise": maps.noise}
PAIRS = 100


def field(costs: Any, sources: Any = None, **options: Any) -> fewest.Field:
    usual: dict[str, Any] = {"moves": 8, "corners": "both", "model": "mean", "threads": 1}
    return fewest.field(costs, (len(costs) // 2,) * 2 if sources is None else sources, **(usual | options))


def distances(costs: Any, **options: Any) -> Any:
    return field(costs, **options).distance


def against_dijkstra3d() -> Iterator[list[str]]:
    """Races dijkstra3d, which answers the easier question in which a diagonal has length 1."""
    inward = {"inward": True, "model": "enter", "corners": "never"}
    cases: list[tuple[str, Any, dict[str, Any]]] = [(name, make(2048), {}) for name, make in KINDS.items()]
    for name, costs, options in [*cases, ("smooth; inward, `enter`, `never`", maps.smooth(2048), inward)]:
        theirs = partial(dijkstra3d.distance_field, np.asfortranarray(costs), (1024, 1024), connectivity=8)
        ours = partial(distances, costs, **options)
        our_time, their_time = race([ours, theirs], 9)
        yield [name, duration(our_time), versus(their_time, our_time)]


def against_pyastar2d() -> Iterator[list[str]]:
    """Races pyastar2d, which answers the easier question in which a diagonal has length 1, and may cut corners."""
    cases = {"costmap": maps.costmap(2048), "level": maps.level("TheFrozenSea"), "land cover": maps.land_cover(2048)}
    for name, costs in cases.items():
        pairs = maps.joined_pairs(costs, PAIRS)
        plain, prepared = (fewest.Map(costs, moves=8) for _ in range(2))
        [preparing] = race([prepared.prepare], 1)
        theirs = partial(pyastar2d.astar_path, costs, allow_diagonal=True)
        calls: list[Callable[[Any, Any], Any]] = [plain.path, prepared.path, theirs]
        ours, indexed, peer = (seconds / PAIRS for seconds in race([partial(each, call, pairs) for call in calls], 3))
        gain = f"{duration(indexed)} ({ours / indexed:.1f}×)"
        yield [f"{name}, {len(costs)}²", duration(ours), versus(peer, ours), gain, duration(preparing)]


def afterwards(make: Callable[[], fewest.Field], part: str) -> list[float]:
    """The best seconds of a field's distances, and of another part that is then asked for."""
    times = []
    for _ in range(7):
        start = time.perf_counter()
        found = make()
        assert found.distance is not None
        middle = time.perf_counter()
        getattr(found, part)
        times.append([middle - start, time.perf_counter() - middle])
    return [min(column) for column in zip(*times, strict=True)]


def flow_and_labels() -> Iterator[list[str]]:
    for name, make in KINDS.items():
        costs = make(2048)
        sources = [start for start, _ in maps.joined_pairs(costs, 20)]
        parts = [afterwards(partial(field, costs, sources, inward=True), part) for part in ["flow", "label"]]
        yield [name, *(f"{duration(part)} ({part / whole:.2f})" for whole, part in parts)]


def peak_bytes(costs: Any) -> float:
    """A cell, over those of a process that only loads the array."""
    file = WORK / "costs.npy"
    np.save(file, costs)
    load = f"import fewest, numpy; costs = numpy.load('{file}')"
    solve = f"{load}; fewest.field(costs, (9, 9), moves=8, model='mean').distance"
    before, after = (measure([sys.executable, "-c", program])[1] for program in [load, solve])
    file.unlink()
    return float((after - before) / costs.size)


def sizes() -> Iterator[list[str]]:
    for side in [3_000, 6_000, 10_000]:
        costs = maps.smooth(side)
        one, two = race([partial(distances, costs, threads=threads) for threads in [1, 2]], 5)
        gain = f"{duration(two)} ({one / two:.2f}×)"
        yield [f"{side:,}²", duration(one), f"{one / costs.size * 1e9:.1f} ns", gain, f"{peak_bytes(costs):.1f} bytes"]


def run() -> str:
    return (
        table(["field, 2048²", "fewest", "dijkstra3d"], against_dijkstra3d())
        + table(["a path on one `Map`", "fewest", "pyastar2d", "after `prepare()`", "preparing"], against_pyastar2d())
        + table(["2048², 20 sources; times as long as the field", "flow", "labels"], flow_and_labels())
        + table(["field, smooth", "one thread", "a cell", "two threads", "peak memory a cell"], sizes())
    )
