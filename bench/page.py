"""Puts figures into the manual: each suite's tables, and from those the chart and the README's headlines."""

import os
import platform
import re
from pathlib import Path
from typing import NamedTuple

from common import ROOT, table

PAGE = ROOT / "docs" / "performance.md"
GAIN = re.compile(r"(?<![\d.,])(\d+\.\d+)×(?!\d)")
"""How many times as fast fewest is."""


class Headline(NamedTuple):
    work: str
    peer: str
    suite: str
    row: str
    """A pattern for its start."""
    place: int = 0
    """Among the gains in that row."""


HEADLINES = [
    Headline("the rescue problem", "textbook C++", "judge", "`rescue`"),
    Headline("the lift problem", "textbook C++", "judge", "`lift`"),
    Headline("paths on 14 game and city maps", "textbook A*", "points", "geometric mean", 1),
    Headline("the same with an index", "textbook A*", "points", "geometric mean", 3),
    Headline("the same in JavaScript, with no index", "PathFinding.js", "javascript", "geometric mean"),
    Headline("paths on a weighted level, in JavaScript", "EasyStar", "javascript", "level"),
    Headline("paths on a robot's costmap", "pyastar2d", "weighted", "costmap"),
    Headline("a field over land cover", "dijkstra3d", "weighted", "land cover"),
    Headline("a field in a volume", "dijkstra3d", "sweeps", "a field, 128³, 26 moves, smooth"),
    Headline("a GIS cost surface, file to file", "GRASS r.cost", "gis", "4,096²"),
    Headline("a field over Dask chunks", "xarray-spatial", "chunked", "4,000².*xarray-spatial"),
    Headline("a first plan for up to 1,000 agents", "lacam3", "fleets", "geometric mean"),
    Headline("the worst case: a path along a weighted spiral", "a binary heap", "awkward", "spiral, float costs", 2),
]


def machine() -> str:
    cpuinfo = Path("/proc/cpuinfo").read_text() if Path("/proc/cpuinfo").exists() else ""
    named = re.search(r"model name\s*: (.*)", cpuinfo)
    numbered = re.search(r"cpu family\s*: (\d+)\nmodel\s*: (\d+)", cpuinfo)
    vectors = next((name for flag, name in [("avx512f", "AVX-512"), ("avx2", "AVX2")] if flag in cpuinfo), "")
    facts = [
        named[1] if named else platform.processor(),
        f"family {numbered[1]} model {numbered[2]}" if numbered else "",
    ]
    return ", ".join(filter(None, [*facts, vectors, f"{os.cpu_count()} cores"]))


def block_pattern(name: str) -> re.Pattern[str]:
    return re.compile(f"(?<=<!-- {name} -->\n).*(?=<!-- /{name} -->)", re.DOTALL)


def replace_block(file: Path, name: str, text: str) -> None:
    file.write_text(block_pattern(name).sub(lambda _: text, file.read_text()))


def record(suite: str, text: str) -> None:
    with_bold_wins = GAIN.sub(lambda gain: f"**{gain[0]}**" if float(gain[1]) > 1 else gain[0], text)
    replace_block(PAGE, suite, f"{with_bold_wins}\n\n<sub>{machine()}</sub>\n")


def gain_of(headline: Headline) -> float:
    [block] = block_pattern(headline.suite).findall(PAGE.read_text())
    row = re.findall(rf"^\| {headline.row}.*", block, re.MULTILINE)[0]
    return float(GAIN.findall(row)[headline.place])


def shown(gain: float) -> str:
    return f"{gain:.0f}" if gain >= 10 else f"{gain:.1f}"


def draw_chart(gains: list[float]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 4.4), layout="constrained")
    axes = figure.subplots()
    labels = [f"{headline.work}, against {headline.peer}" for headline in HEADLINES]
    colours = ["#e8590c" if gain > 1 else "#9aa5bb" for gain in gains]
    bars = axes.barh(labels, [gain - 1 for gain in gains], left=1, color=colours)
    axes.bar_label(bars, [f"{shown(gain)}×" for gain in gains], padding=3)
    axes.set(xscale="log", xlim=(min(gains) / 3, max(gains) * 3), xlabel="times as fast")
    axes.set_xticks([1, 10, 100], ["1", "10", "100"])
    axes.axvline(1, color="#1f2a44", linewidth=1)
    axes.invert_yaxis()
    axes.tick_params(left=False)
    axes.spines[["top", "right", "left"]].set_visible(False)
    figure.savefig(PAGE.with_name("speed.png"), dpi=100)


def write_headlines() -> None:
    gains = [gain_of(headline) for headline in HEADLINES]
    rows = [[headline.work, headline.peer, shown(gain)] for headline, gain in zip(HEADLINES, gains, strict=True)]
    replace_block(ROOT / "README.md", "headlines", table(["work", "against", "times as fast"], rows))
    draw_chart(gains)
