#!/usr/bin/env python3
"""Runs benchmarks and prints their tables. With --write they replace those in docs/performance.md."""

import argparse
import importlib
import re
import subprocess

from common import DATA, ROOT, TEXTBOOK, WORK, output

IN_PYTHON = ["judge", "weighted", "gis", "peers", "chunked", "edges", "ground"]
IN_RUST = ["fields", "awkward", "points", "crates", "scaling", "states", "edits", "methods", "forms"]


def build() -> None:
    WORK.mkdir(parents=True, exist_ok=True)
    subprocess.run(["cargo", "build", "--release", "-p", "fewest-cli", "-p", "fewest-bench"], cwd=ROOT, check=True)
    subprocess.run(["g++", "-O2", "-o", TEXTBOOK, ROOT / "bench" / "yardstick" / "textbook.cpp"], check=True)


def tables(suite: str) -> str:
    if suite in IN_PYTHON:
        return str(importlib.import_module(suite).run()).strip()
    return output([ROOT / "target" / "release" / "fewest-bench", suite, DATA / "movingai", TEXTBOOK]).strip()


def record(suite: str, text: str) -> None:
    page = ROOT / "docs" / "performance.md"
    opening, closing = f"<!-- {suite} -->", f"<!-- /{suite} -->"
    block = f"{opening}\n{text}\n{closing}"
    page.write_text(re.sub(f"{opening}.*{closing}", lambda _: block, page.read_text(), flags=re.DOTALL))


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
            record(suite, text)


if __name__ == "__main__":
    main()
