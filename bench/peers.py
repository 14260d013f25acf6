"""The Python package against five peers: one thread, and the whole call from array to array.

Each peer gets the array in the type that it likes best, made outside the clock.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import dijkstra3d
import fewest
import numpy as np
import pyastar2d
import tcod.path
from common import DATA, duration, race, table, versus
from scipy.sparse import csgraph, csr_array
from skimage.graph import MCP, MCP_Geometric

Cell = tuple[int, ...]
Peers = dict[str, Callable[[], Any]]


def board(kind: str, shape: Cell = (1024, 1024)) -> Any:
    rng = np.random.default_rng(1)
    if kind == "costs 1–9":
        return rng.integers(1, 10, shape).astype("f4")
    if kind == "float costs":
        return rng.uniform(1, 9, shape).astype("f4")
    chance = rng.random(shape)
    costs = np.where(chance < 0.25, np.inf, 1 + ((chance < 0.4) & (kind != "walls"))).astype("f4")
    middle = slice(shape[0] // 2 - 2, shape[0] // 2 + 3)
    costs[middle, middle] = costs[:5, :5] = 1
    return costs


def scipy_field(costs: Any, start: Cell) -> Any:
    nodes = np.arange(costs.size, dtype="i4").reshape(costs.shape)
    a, b = np.r_[nodes[1:].ravel(), nodes[:, 1:].ravel()], np.r_[nodes[:-1].ravel(), nodes[:, :-1].ravel()]
    return csgraph.dijkstra(csr_array((costs.ravel()[np.r_[b, a]], (np.r_[a, b], np.r_[b, a]))), indices=nodes[start])


def tcod_field(integers: Any, start: Cell) -> Any:
    distances = tcod.path.maxarray(integers.shape, np.int32)
    distances[start] = 0
    return tcod.path.dijkstra2d(distances, integers, 1, 0, out=distances)


def tcod_path(integers: Any, start: Cell, goal: Cell) -> Any:
    finder = tcod.path.Pathfinder(tcod.path.SimpleGraph(cost=integers, cardinal=1, diagonal=0))
    finder.add_root(start)
    return finder.path_to(goal)


def path_peers(costs: Any, pairs: list[tuple[Cell, Cell]]) -> Peers:
    integers, fortran = np.nan_to_num(costs, posinf=0).astype("i4"), np.asfortranarray(costs)
    calls: dict[str, Callable[[Any, Any], Any]] = {
        "pyastar2d": partial(pyastar2d.astar_path, costs),
        "dijkstra3d": partial(dijkstra3d.dijkstra, fortran, connectivity=4),
        "dijkstra3d, compass": partial(dijkstra3d.dijkstra, fortran, connectivity=4, compass=True),
        "tcod": partial(tcod_path, integers),
        "tcod, AStar": lambda start, goal: tcod.path.AStar(integers, diagonal=0).get_path(*start, *goal),
        "scikit-image": lambda start, goal: MCP(costs, fully_connected=False).find_costs([start], [goal]),
        "SciPy": lambda start, _: scipy_field(costs, start),
    }
    return {name: partial(each, call, pairs) for name, call in calls.items()}


def each(call: Callable[[Any, Any], Any], pairs: list[tuple[Cell, Cell]]) -> None:
    for start, goal in pairs:
        call(start, goal)


def fastest(peers: Peers) -> str:
    return min(zip(race(list(peers.values()), 2), peers, strict=True))[1]


def row(work: str, ours: Callable[[], Any], peers: Peers, rounds: int = 7, calls: int = 1) -> list[str]:
    name = fastest(peers) if len(peers) > 1 else next(iter(peers))
    our_time, their_time = (seconds / calls for seconds in race([ours, peers[name]], rounds))
    return [work, duration(our_time), name, versus(their_time, our_time)]


def field_row(kind: str, moves: int, shape: Cell = (1024, 1024)) -> list[str]:
    costs, start = board(kind, shape), tuple(side // 2 for side in shape)
    integers, fortran = np.nan_to_num(costs, posinf=0).astype("i4"), np.asfortranarray(costs)
    # With diagonals, dijkstra3d answers the easier question in which they have length 1. It counts all the same.
    peers: Peers = {
        "dijkstra3d": lambda: dijkstra3d.distance_field(fortran, start, connectivity=moves),
        "scikit-image": lambda: (MCP if moves == 4 else MCP_Geometric)(costs, fully_connected=moves > 4).find_costs(
            [start]
        ),
    }
    if moves == 4:
        peers |= {"tcod": partial(tcod_field, integers, start), "SciPy": partial(scipy_field, costs, start)}
        assert (fewest.field(costs, start).distance == peers["dijkstra3d"]()).all()
    work = f"field, {'128³, ' * (len(shape) == 3)}{moves} moves, {kind}"
    return row(work, lambda: fewest.field(costs, start, moves=moves, corners="both", threads=1).distance, peers)


def rows() -> Iterator[list[str]]:
    for kind in ["walls", "walls and guards", "costs 1–9"]:
        yield field_row(kind, 4)
    yield field_row("float costs", 8)
    yield field_row("float costs", 26, (128, 128, 128))
    for kind in ["walls", "walls and guards", "costs 1–9"]:
        costs, ends = board(kind), ((512, 512), (0, 0))
        assert fewest.path(costs, *ends) is not None
        yield row(f"path, centre to corner, {kind}", partial(fewest.path, costs, *ends), path_peers(costs, [ends]))

    for name in ["TheFrozenSea", "brc202d"]:
        costs = fewest.read(DATA / "movingai" / f"{name}.map").costs.astype("f4")
        queries = np.loadtxt(DATA / "movingai" / f"{name}.map.scen", int, skiprows=1, usecols=(5, 4, 7, 6))
        chosen = queries[np.linspace(0, len(queries) - 1, 1000).astype(int)].tolist()
        pairs: list[tuple[Cell, Cell]] = [((a, b), (c, d)) for a, b, c, d in chosen]
        best = fastest(path_peers(costs, pairs[::100]))
        peers = {best: path_peers(costs, pairs)[best]}
        yield row(f"1,000 paths on one `Map`, {name}", partial(on_one_map, costs, pairs, False), peers, rounds=2)
        yield row(
            "the same with `prepare()` first, counted in", partial(on_one_map, costs, pairs, True), peers, rounds=1
        )

    for kind in ["walls", "costs 1–9"]:
        costs, pairs = board(kind, (20, 20)), [((10, 10), (0, 0))] * 200
        ours = partial(each, partial(fewest.path, costs), pairs)
        yield row(f"path on 20×20, {kind}", ours, path_peers(costs, pairs), rounds=25, calls=len(pairs))


def on_one_map(costs: Any, pairs: list[tuple[Cell, Cell]], prepared: bool) -> None:
    level = fewest.Map(costs)
    each((level.prepare() if prepared else level).path, pairs)


def run() -> str:
    return table(["work, 1024² unless said", "fewest", "fastest peer", "its time"], rows())
