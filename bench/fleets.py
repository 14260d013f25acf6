"""Many agents, on the Moving AI benchmark and beside lacam3. Both programs are held to one core."""

import os
import re
import statistics
import subprocess
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import fewest
import numpy as np
from common import DATA, FEWEST, WORK, duration, measure, race, table, versus

FOLDER = DATA / "fleets"
LACAM3 = os.environ.get("FEWEST_LACAM3", "lacam3")
SOONEST = ["-t", "10", "--no-star", "--no-scatter", "--pibt-num", "1", "--no-multi-thread"]
ALL_CORES = os.sched_getaffinity(0)
ONE_CORE = {min(ALL_CORES)}
SECONDS = 3
FEW = [10, 20, 30, 40]
MAPS = {
    "random-32-32-20": (400, [200, 413, 637, 837]),
    "room-64-64-8": (1000, [472, 1055, 1664, 2278]),
    "maze-128-128-2": (1000, []),
    "warehouse-10-20-10-2-1": (1000, [611, 1505, 2311, 3196]),
    "den520d": (1000, [1968, 3685, 5173, 6793]),
    "Berlin_1_256": (1000, [1188, 3027, 4902, 6678]),
}
"""The number of agents, and the least sums of costs for few of them, as CBSH2-RTC finds them."""


def files_of(name: str) -> tuple[Path, Path]:
    return FOLDER / f"{name}.map", FOLDER / f"{name}-random-1.scen"


def instance(name: str, count: int) -> tuple[Any, Any, Any]:
    level, scenario = files_of(name)
    ends = np.loadtxt(scenario, skiprows=1, usecols=(5, 4, 7, 6), dtype=int, max_rows=count)
    return fewest.read(level, moves=4), ends[:, :2], ends[:, 2:]


def lacam3(name: str, count: int, flags: list[str], cores: set[int] = ONE_CORE) -> tuple[float, int | None]:
    """Its own time in seconds, without reading the files, and its sum of costs if it has a plan."""
    level, scenario = files_of(name)
    result = WORK / "lacam3.txt"
    line = ["taskset", "-c", ",".join(map(str, cores)), LACAM3, "-m", str(level), "-i", str(scenario), "-N", str(count)]
    subprocess.run([*line, "-l", "-o", str(result), *flags], capture_output=True)
    figures = dict(re.findall(r"^(\w+)=([\d.]+)$", result.read_text(), re.MULTILINE))
    return float(figures["comp_time"]) / 1000, int(figures["soc"]) if figures["solved"] == "1" else None


def first_plans() -> Iterator[list[str]]:
    gains = []
    for name, (count, _) in MAPS.items():
        first_plan = partial(fewest.Map.fleet, *instance(name, count), effort=0, threads=1)
        ours, theirs = np.min([[*race([first_plan], 1), lacam3(name, count, SOONEST)[0]] for _ in range(3)], axis=0)
        gains.append(theirs / ours)
        yield [f"{name}, {count:,} agents", duration(ours), versus(theirs, ours)]
    yield ["geometric mean", "", f"{statistics.geometric_mean(gains):.1f}×"]


def costs_in_time() -> Iterator[list[str]]:
    shares = []
    for name, (count, _) in MAPS.items():
        level, starts, goals = instance(name, count)
        plan = level.fleet(starts, goals, seconds=SECONDS, threads=1)
        theirs = [lacam3(name, count, ["-t", str(SECONDS)], cores)[1] for cores in (ONE_CORE, ALL_CORES)]
        theirs.append(lacam3(name, count, SOONEST)[1])
        shares.append(plan.cost / min(filter(None, theirs)))
        costs = [f"{cost:,}" if cost else "no plan" for cost in [plan.lower_bound, plan.cost, *theirs]]
        yield [name, *costs, f"{shares[-1]:.2f}"]
    yield ["geometric mean", *[""] * 5, f"{statistics.geometric_mean(shares):.2f}"]


def few_agents() -> Iterator[list[str]]:
    for name, (_, optima) in MAPS.items():
        plans = [fewest.Map.fleet(*instance(name, count), threads=1) for count in FEW[: len(optima)]]
        excesses = [f"{plan.cost / least - 1:.1%}" for plan, least in zip(plans, optima, strict=True) if plan]
        if excesses:
            yield [name, *excesses]


def largest_region(level: Any) -> Any:
    free = np.argwhere(np.isfinite(level.costs))
    regions = (np.argwhere(np.isfinite(level.field(cell).distance)) for cell in free[:: len(free) // 9])
    return max(regions, key=len)


def ten_thousand() -> list[str]:
    rng, cells = np.random.default_rng(0), largest_region(instance("Berlin_1_256", 2)[0])
    agents = WORK / "agents.csv"
    ends = np.hstack([rng.permutation(cells)[:10_000] for _ in range(2)])
    np.savetxt(agents, ends, "%d", ",", header="from_row,from_col,to_row,to_col", comments="")
    seconds, peak = measure([FEWEST, "fleet", files_of("Berlin_1_256")[0], agents, "--effort", "0", "--threads", "1"])
    return ["10,000 agents on Berlin_1_256", duration(seconds), f"{peak / 1e6:.0f} MB"]


def steps(name: str) -> list[str]:
    """Medians, while the agents are on their way and their distances are known. The crowd makes for one cell."""
    level, starts, goals = instance(name, 1000)
    dispatcher, field, crowd = level.dispatcher(starts, goals), level.field(goals[0], inward=True), starts
    times = []
    for _ in range(100):
        apart = partial(field.next_steps, crowd, apart=True)
        times.append(race([dispatcher.step, apart, partial(field.next_steps, crowd)], 1))
        crowd = apart()
    *ours, plain = np.median(times, axis=0)
    return [name, duration(plain), *(f"{duration(each)} ({each / plain:.1f})" for each in ours)]


def endless_work(name: str, ticks: int = 1000) -> list[str]:
    level, starts, goals = instance(name, 1000)
    rng, cells, dispatcher = np.random.default_rng(0), largest_region(level), level.dispatcher(starts, goals)
    arrivals, began = 0, time.perf_counter()
    for _ in range(ticks):
        for agent in np.flatnonzero((dispatcher.step() == dispatcher.goals).all(axis=1)):
            dispatcher.set_goal(int(agent), rng.choice(cells))
            arrivals += 1
    return [name, duration((time.perf_counter() - began) / ticks), f"{arrivals / ticks:.1f}"]


def run() -> str:
    os.sched_setaffinity(0, ONE_CORE)
    try:
        peers = ["lacam3's defaults", "the same on all cores", "its soonest plan", "ours ÷ its best"]
        busy = ["warehouse-10-20-10-2-1", "den520d"]
        return (
            table(["the first plan", "fewest", "lacam3's soonest"], first_plans())
            + table([f"the sum of costs after {SECONDS} s", "lower bound", "fewest", *peers], costs_in_time())
            + table(["above the optimum, at the default effort", *(f"{count} agents" for count in FEW)], few_agents())
            + table(["a first plan, by the command", "time", "peak memory"], [ten_thousand()])
            + table(
                ["a step of 1,000 agents; times as long", "`next_steps`", "`dispatcher`", "`apart`"], map(steps, busy)
            )
            + table(
                ["1,000 agents, each with a new goal on arriving", "a step, in all", "goals reached a step"],
                map(endless_work, busy),
            )
        )
    finally:
        os.sched_setaffinity(0, ALL_CORES)
