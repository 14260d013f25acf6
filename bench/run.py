#!/usr/bin/env python3
"""Runs benchmarks and prints their tables. With --write they replace those in docs/performance.md."""

import argparse
import importlib
import subprocess

import page
from common import DATA, ROOT, TEXTBOOK, WORK, output

IN_PYTHON = ["judge", "weighted", "sweeps", "gis", "jobs", "peers", "chunked", "edges", "ground", "javascript"]
IN_PYTHON += ["fleets"]
IN_RUST = ["fields", "awkward", "points", "crates", "scaling", "states", "edits", "methods", "forms", "c"]


def build() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    packages = ["-p", "fewest-cli", "-p", "fewest-bench", "-p", "fewest-c"]
    subprocess.run(["cargo", "build", "--release", *packages], cwd=ROOT, check=True)
    yardstick, crate, built = ROOT / "bench" / "yardstick", ROOT / "crates" / "fewest-c", ROOT / "target" / "release"
    subprocess.run(["g++", "-O2", "-o", TEXTBOOK, yardstick / "textbook.cpp"], check=True)
    library = [f"-I{crate}/include", f"-I{crate}/examples", f"-L{built}", f"-Wl,-rpath,{built}", "-lfewest_c", "-lm"]
    subprocess.run(["gcc", "-O2", "-o", WORK / "calls", yardstick / "calls.c", *library], check=True)


def tables(suite: str) -> str:
    if suite in IN_PYTHON:
        return str(importlib.import_module(suite).run()).strip()
    return output([ROOT / "target" / "release" / "fewest-bench", suite, DATA / "movingai", TEXTBOOK]).strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suites", nargs="+", choices=IN_PYTHON + IN_RUST)
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    build()
    for suite in arguments.suites:
        text = tables(suite)
        print(text, end="\n\n", flush=True)
        if arguments.write:
            page.record(suite, text)
    print(page.machine())
    if arguments.write:
        page.write_headlines()


if __name__ == "__main__":
    main()
