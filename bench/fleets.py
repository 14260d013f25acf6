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


def lacam3(name: str, count: int, flags: list[str]) -> tuple[float, int | None]:
    """Its own time in seconds, without reading the files, and its sum of costs if it has a plan."""
    level, scenario = files_of(name)
    result = WORK / "lacam3.txt"
    subprocess.run(
        [LACAM3, "-m", level, "-i", scenario, "-N", str(count), "-l", "-o", result, *flags], capture_output=True
    )
    figures = dict(re.findall(r"^(\w+)=([\d.]+)$", result.read_text(), re.MULTILINE))
    return float(figures["comp_time"]) / 1000, int(figures["soc"]) if figures["solved"] == "1" else None


def against_lacam3() -> Iterator[list[str]]:
    gains, shares = [], []
    for name, (count, _) in MAPS.items():
        level, starts, goals = instance(name, count)
        ours, theirs = np.inf, np.inf
        for _ in range(3):
            ours = min(ours, *race([partial(level.fleet, starts, goals, effort=0, threads=1)], 1))
            seconds, first_cost = lacam3(name, count, SOONEST)
            theirs = min(theirs, seconds)
        plan = level.fleet(starts, goals, seconds=SECONDS, threads=1)
        their_cost = lacam3(name, count, ["-t", str(SECONDS)])[1]
        their_best = their_cost or first_cost or np.inf
        gains.append(theirs / ours)
        shares.append(plan.cost / their_best)
        shown = f"{their_best:,}" + ("" if their_cost else " (its soonest plan)")
        costs = [f"{plan.lower_bound:,}", f"{plan.cost:,}", shown, f"{shares[-1]:.2f}"]
        yield [f"{name}, {count:,} agents", duration(ours), versus(theirs, ours), *costs]
    gain, share = map(statistics.geometric_mean, (gains, shares))
    yield ["geometric mean", "", f"{gain:.1f}×", "", "", "", f"{share:.2f}"]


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


def steps(name: str, ticks: int = 500) -> list[str]:
    """The medians of a run in which each agent gets a new goal when it arrives. The crowd makes for one cell."""
    level, starts, goals = instance(name, 1000)
    rng, cells = np.random.default_rng(0), largest_region(level)
    dispatcher, field, crowd = level.dispatcher(starts, goals), level.field(goals[0], inward=True), starts
    times, arrivals = [], 0
    for _ in range(ticks):
        began = time.perf_counter()
        places = dispatcher.step()
        stepped = time.perf_counter()
        crowd = field.next_steps(crowd, apart=True)
        times.append([stepped - began, time.perf_counter() - stepped, *race([partial(field.next_steps, crowd)], 1)])
        for agent in np.flatnonzero((places == dispatcher.goals).all(axis=1)):
            dispatcher.set_goal(int(agent), rng.choice(cells))
            arrivals += 1
    *ours, plain = np.median(times, axis=0)
    return [
        name,
        duration(plain),
        *(f"{duration(each)} ({each / plain:.1f})" for each in ours),
        f"{arrivals / ticks:.1f}",
    ]


def run() -> str:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        titles = [
            "first plan",
            "lacam3's soonest",
            "lower bound",
            f"cost after {SECONDS} s",
            "lacam3's",
            "ours ÷ theirs",
        ]
        stepping = ["`next_steps`", "`dispatcher`", "`apart`", "goals that the dispatcher reaches a step"]
        return (
            table(["map", *titles], against_lacam3())
            + table(["above the optimum, at the default effort", *(f"{count} agents" for count in FEW)], few_agents())
            + table(["a first plan, by the command", "time", "peak memory"], [ten_thousand()])
            + table(
                ["a step of 1,000 agents; times as long as `next_steps`", *stepping],
                map(steps, ["warehouse-10-20-10-2-1", "den520d"]),
            )
        )
    finally:
        os.sched_setaffinity(0, cores)
