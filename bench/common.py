"""What the benchmarks share: where things are, and how they are timed and shown."""

import os
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target" / "bench"
DATA = Path(os.environ.get("FEWEST_DATA", ROOT.parent / "shared" / "data"))
FEWEST = ROOT / "target" / "release" / "fewest"
TEXTBOOK = WORK / "textbook"

Command = Sequence[str | Path]


def output(command: Command, stdin: Path | None = None) -> str:
    with open(stdin or os.devnull) as source:
        return subprocess.run(command, stdin=source, stdout=subprocess.PIPE, text=True, check=True).stdout


def measure(command: Command) -> tuple[float, int]:
    """Seconds and peak bytes of one process, by GNU time, so that this one's memory is not counted."""
    report = WORK / "peak.txt"
    start = time.perf_counter()
    output(["/usr/bin/time", "--format=%M", f"--output={report}", *command])
    return time.perf_counter() - start, int(report.read_text()) * 1024


def race(contenders: Sequence[Callable[[], object]], rounds: int) -> list[float]:
    """The best seconds of each contender. They take turns, so that noise falls on all alike."""
    best = [float("inf")] * len(contenders)
    for _ in range(rounds):
        for index, contender in enumerate(contenders):
            start = time.perf_counter()
            contender()
            best[index] = min(best[index], time.perf_counter() - start)
    return best


def terrain(top: int, left: int, rows: int, cols: int) -> Any:
    """A piece of an endless float32 cost raster: rolling hills from 1 to 9, with noise."""
    import numpy as np

    row, col = np.arange(top, top + rows, dtype="f4")[:, np.newaxis], np.arange(left, left + cols, dtype="f4")
    noise = np.random.default_rng([top, left]).random((rows, cols), "f4")
    return 4 + 2 * np.sin(row / 170) * np.cos(col / 230) + np.sin(row / 31) * np.sin(col / 43) + 2 * noise


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{seconds * 1e6:.1f} µs"
    return f"{seconds * 1e3:.1f} ms" if seconds < 1 else f"{seconds:.2f} s"


def versus(theirs: float, ours: float, decimals: int = 1) -> str:
    return f"{duration(theirs)} ({theirs / ours:.{decimals}f}×)"


def table(titles: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [titles, ["---"] * len(titles), *rows]) + "\n"
