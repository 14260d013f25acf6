"""The JavaScript package in Node, with 8 moves: against its peers, and against the same work in native code."""

import gzip
import json
import subprocess
from collections.abc import Iterator
from functools import partial
from statistics import geometric_mean
from typing import Any

import fewest
import maps
import numpy as np
from common import DATA, ROOT, WORK, duration, output, race, table, versus

PACKAGE = ROOT / "js"
OPTIONS: dict[str, Any] = {"moves": 8}

Pairs = list[tuple[tuple[int, ...], tuple[int, ...]]]


def in_node(costs: Any, pairs: Pairs, contenders: list[str], rounds: int) -> list[float]:
    """The best seconds for a pair, of each contender."""
    costs.astype("<f4").tofile(WORK / "costs.f32")
    rows, cols = costs.shape
    job = {"rows": rows, "cols": cols, "costs": str(WORK / "costs.f32"), "options": OPTIONS, "pairs": pairs}
    (WORK / "job.json").write_text(json.dumps(job | {"contenders": contenders, "rounds": rounds}))
    return list(json.loads(output(["node", PACKAGE / "bench" / "dist" / "race.js", WORK / "job.json"])))


def native_path(costs: Any, pairs: Pairs) -> float:
    starts, goals = np.array(pairs).swapaxes(0, 1)
    return race([partial(fewest.Map(costs, **OPTIONS).paths, starts, goals, threads=1)], 5)[0] / len(pairs)


def path_from_c(name: str, pairs: Pairs) -> float:
    """Times paths through C, since these searches are so short that building Python's results would take longer."""
    np.savetxt(WORK / "pairs.txt", np.reshape(pairs, (-1, 4)), "%d")
    printed = output([WORK / "calls", DATA / "movingai" / f"{name}.map", WORK / "pairs.txt", "paths"])
    return float(printed.split()[0]) / len(pairs)


def native_field(costs: Any, pairs: Pairs) -> float:
    level = fewest.Map(costs, **OPTIONS)
    return race([lambda: [level.field(start, threads=1).distance[0, 0] for start, _ in pairs]], 5)[0] / len(pairs)


def scenarios(count: int) -> Iterator[tuple[str, Any, Pairs]]:
    for file in sorted((DATA / "movingai").glob("*.scen")):
        numbers = [[int(word) for word in line.split()[4:8]] for line in file.read_text().splitlines()[1:] if line]
        spread = numbers[len(numbers) // count // 2 :: len(numbers) // count]
        pairs: Pairs = [((row, col), (goal_row, goal_col)) for col, row, goal_col, goal_row in spread]
        yield file.name.removesuffix(".map.scen"), fewest.read(file.with_suffix("")).costs, pairs


def against_pathfinding() -> Iterator[list[str]]:
    gains, shares = [], []
    for name, costs, pairs in scenarios(20):
        ours, *theirs = in_node(costs, pairs, ["path", "aStar", "jumpPoints"], 2)
        native = path_from_c(name, pairs)
        gains.append(min(theirs) / ours)
        shares.append(native / ours)
        yield [name, duration(ours), versus(min(theirs), ours), versus(native, ours, 2)]
    yield ["geometric mean", "", f"{geometric_mean(gains):.1f}×", f"{geometric_mean(shares):.2f}×"]


def against_easystar() -> Iterator[list[str]]:
    cases = {"level": maps.level("TheFrozenSea"), "land cover": maps.land_cover(1024), "costmap": maps.costmap(1024)}
    for name, costs in cases.items():
        pairs = maps.joined_pairs(costs, 12)
        ours, theirs = in_node(costs, pairs, ["path", "easyStar"], 2)
        yield [name, duration(ours), versus(theirs, ours), versus(native_path(costs, pairs), ours, 2)]


def fields() -> Iterator[list[str]]:
    cases = {"smooth": maps.smooth(1024), "land cover": maps.land_cover(1024), "level": maps.level("TheFrozenSea")}
    for name, costs in cases.items():
        pairs = maps.joined_pairs(costs, 4)
        [ours] = in_node(costs, pairs, ["field"], 5)
        yield [name, duration(ours), versus(native_field(costs, pairs), ours, 2)]


def downloads() -> Iterator[list[str]]:
    parts = {
        "the engine, on import": ["wasm/engine-packed.js"],
        "its JavaScript, before any minifier": ["wasm/engine.js", "dist/*.js"],
        "the readers, at the first `read`": ["wasm/readers-packed.js", "wasm/readers.js"],
    }
    for name, patterns in parts.items():
        content = b"".join(file.read_bytes() for pattern in patterns for file in sorted(PACKAGE.glob(pattern)))
        yield [name, f"{len(gzip.compress(content)) / 1000:,.0f} KB"]


def run() -> str:
    subprocess.run([ROOT / "scripts" / "build-js"], check=True)
    subprocess.run(["npx", "tsc", "-p", "bench"], cwd=PACKAGE, check=True)
    return (
        table(["whole paths, no index", "fewest", "PathFinding.js", "native code"], against_pathfinding())
        + table(["weighted paths, 1024²", "fewest", "EasyStar", "native code"], against_easystar())
        + table(["a field, 1024²", "fewest", "native code"], fields())
        + table(["download", "gzipped"], downloads())
    )
