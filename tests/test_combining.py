"""Each pair of options in the manual's table: the command refuses it as the table says, or answers as a plain search."""

import itertools
import json
import math
import re
import subprocess

import numpy as np
import pytest
from conftest import COMMAND, ROOT
from plain_search import INF, Plain

MAP = """\
S.x..k....
..x.......
.>...#....
.x...#....
...x......
.......K..
..c..xxK..
......KE..
..........
..........
"""
LETTERS = {(row, col): letter for row, line in enumerate(MAP.split()) for col, letter in enumerate(line)}
SIDE = 10
START, GOAL, OTHER = (0, 0), (7, 7), (6, 0)
HEIGHTS = {(row, col): (row > 3) * (col // 3) * 0.4 for row, col in LETTERS}
KNIGHTS_HEADING = math.degrees(math.atan2(2, 1))
LIMIT, FEAR = 13.5, 1.2
DOORS = {cell: (0, 5) for cell, letter in LETTERS.items() if letter == "K"}

# The flags of each option, and what it means to the plain search.
SAMPLES = {
    "--moves 8": ("--moves 8", {"moves": "8"}),
    "--moves 16": ("--moves 16", {"moves": "16"}),
    "--moves hex": ("--moves hex-even-cols", {"moves": "hex-even-cols"}),
    "--moves knight": ("--moves knight", {"moves": "knight"}),
    "--moves any": ("--moves any", {"moves": "8"}),
    "--moves smooth": ("--moves smooth", {"moves": "8", "mean": True}),
    "--model mean": ("--model mean", {"mean": True}),
    "--spacing": ("--spacing 2,3", {"spacing": (2, 3)}),
    "--elevation": ("--elevation heights.csv --slope tobler --max-climb 0.5", {"heights": HEIGHTS, "max_climb": 0.5}),
    "--size": ("--size 2", {"size": 2}),
    "--radius": ("--radius 1", {"radius": 1}),
    "--clearance": ("--clearance 1,3", {"clearance": (1, 3)}),
    "--fence": ("--fence 4,1:5,1", {"fences": [{(4, 1), (5, 1)}]}),
    "--edge": ("--edge edges.csv", {}),
    "--portal": ("--portal 1,0:5,4:1.25", {"portals": {((1, 0), (5, 4)): 1.25}}),
    "--one-way": ("--one-way", {"eastward": [(2, 1)]}),
    "--wrap": ("--wrap both", {"wrap": True}),
    "--limit": (f"--limit {LIMIT}", {}),
    "--avoid": ("--avoid 3,0", {"avoid": [(3, 0)]}),
    "--penalty": ("--penalty 5,0:2.5 --penalty 0,1:4", {}),
    "--no-exit": ("--no-exit 2,0", {"no_exit": [(2, 0)]}),
    "--within": ("--within 3", {}),
    "--max-turn": ("--max-turn 90", {"max_turn": 90}),
    "--arrive": ("--arrive south", {"last_heading": 90}),
    "--via": ("--via 0,7", {"via": [(0, 7)]}),
    "--any-order": ("--via 7,3 --via 0,3 --any-order", {"collect": [(7, 3), (0, 3)]}),
    "--turn": ("--turn 1", {"turn": 1}),
    "--fewest-turns": ("--fewest-turns", {}),
    "--run": ("--run 1..2", {"longest_run": 2}),
    "--door": ("--door K=k", {"doors": DOORS}),
    "--collect": ("--collect c", {"collect": [(6, 2)]}),
    "--break-walls": ("--break-walls 1", {"breaks": 1}),
    "--jump": ("--jump", {"jump": True}),
    "--closest": ("--closest", {}),
    "--count": ("--count", {}),
    "batch": ("batch", {}),
    "matrix": ("matrix", {}),
    "network": ("network", {}),
    "field": ("field", {}),
    "--inward": ("field --inward", {}),
    "--flow": ("field --flow flow.csv", {}),
    "--labels": ("field --labels labels.csv", {}),
    "--flee": (f"field --flee {FEAR}", {}),
    "corridor": ("corridor", {}),
}
COMMANDS = {
    "path": "--json",
    "batch": "pairs.csv",
    "matrix": "--from 0,0 --from 6,0 --to 7,7",
    "network": "--from 0,0 --from 7,7",
    "field": "--from 0,0 --from 6,0 --out out.csv",
    "corridor": "--out out.csv",
}
PAGE = (ROOT / "docs" / "combining.md").read_text()


def named(text):
    """The options in a cell of a table, with those of each group that it names."""
    groups = dict(re.findall(r"^- \*\*(.*?):\*\* (.*)$", PAGE, re.MULTILINE))
    return set(re.findall("`(.*?)`", " ".join([text, *(groups[name] for name in groups if name.lower() in text)])))


def refusals_in_the_manual():
    rows = re.findall(r"^\| (.*?) \| (.*?) \| .* \|$", PAGE, re.MULTILINE)[2:]
    return {frozenset([a, b]) for left, right in rows for a in named(left) for b in named(right) if a != b}


def are_alternatives(a, b):
    """Two kinds of moves, two commands, or a flag of `path` alone and another command."""
    commands = [SAMPLES[name][0].split()[0] if name not in ("--closest", "--count") else "path" for name in (a, b)]
    return len(set(COMMANDS) & set(commands)) == 2 or commands == ["--moves"] * 2


class Pair:
    def __init__(self, names, folder):
        self.names, self.folder = names, folder
        words = " ".join(SAMPLES[name][0] for name in names).split()
        if "--moves knight" in names:
            words = [str(90 + KNIGHTS_HEADING) if word == "south" else word for word in words]
        self.command = next((word for word in words if word in COMMANDS), "path")
        self.limit = LIMIT if "--limit" in names else INF
        mud = 1 if "--moves any" in names else 3
        toll = (START, (1, 2) if "--moves knight" in names else (0, 1))
        (folder / "edges.csv").write_text("{},{},{},{},0.25\n".format(*toll[0], *toll[1]))
        line = [COMMAND, self.command, "map.txt", "--legend", f"k=1,K=1,c=1,>=1,x={mud}"]
        line += COMMANDS[self.command].split() + [word for word in words if word not in COMMANDS]
        self.done = subprocess.run(line, cwd=folder, capture_output=True, text=True)

        first, second = (SAMPLES[name][1] for name in names)
        meaning = {**first, **second, "tolls": {toll: 0.25} if "--edge" in names else {}}
        meaning["collect"] = first.get("collect", []) + second.get("collect", [])
        if {"--arrive", "--moves knight"} == set(names):
            meaning["last_heading"] = KNIGHTS_HEADING
        if "--any-order" in names:
            meaning["collect"] += meaning.pop("via", [])
        costs = {cell: {"#": INF, "x": mud}.get(letter, 1) for cell, letter in LETTERS.items()}
        if "--penalty" in names:
            costs[5, 0] += 2.5
            costs[0, 1] += 4
        self.plain = Plain(costs, SIDE, **meaning)
        lengths = {name: meaning[name] for name in ("moves", "spacing", "wrap") if name in meaning}
        self.open_ground = Plain(dict.fromkeys(costs, 1), SIDE, **lengths)

    def ends_for(self, goal):
        lengths = self.open_ground.distances(goal) if "--within" in self.names else {goal: 0}
        return [cell for cell, length in lengths.items() if length <= 3 + 1e-9]

    def between(self, start, goal):
        return min(self.plain.distances(start)[end] for end in self.ends_for(goal))

    def table(self, name):
        return dict(zip(LETTERS, np.loadtxt(self.folder / name, delimiter=",").flat, strict=True))

    def check(self, found, best):
        if {"--moves any", "--moves smooth"} & set(self.names):
            # A line is no longer than the best of 8 moves. The engine's own tests hold it to more.
            assert 0.6 * best <= found <= best + 1e-9 or (found == INF and best > self.limit)
            assert found <= self.limit or found == INF
        else:
            assert found == pytest.approx(best if best <= self.limit else INF, rel=1e-9)

    def check_path(self):
        answer = json.loads(self.done.stdout)
        if "--closest" in self.names and not answer["reached"]:
            reached = {cell: cost for cell, cost in self.plain.distances(START).items() if cost < min(INF, self.limit)}
            end = tuple(answer["path"][-1])
            assert GOAL not in reached and self.plain.gap(end, GOAL) == min(self.plain.gap(c, GOAL) for c in reached)
            return self.check(answer["cost"], reached[end])
        self.check(INF if answer["cost"] is None else answer["cost"], self.between(START, GOAL))
        if "--count" in self.names and answer["cost"] is not None:
            assert answer["count"] == self.plain.count(START, self.ends_for(GOAL))

    def check_batch(self):
        costs = [float(row.split(",")[-1]) for row in self.done.stdout.split()[1:]]
        for cost, start in zip(costs, [START, OTHER], strict=True):
            self.check(cost, self.between(start, GOAL))

    check_matrix = check_batch

    def check_network(self):
        best = min(self.between(START, GOAL), self.between(GOAL, START))
        self.check(float(self.done.stdout) or INF, best)

    def check_corridor(self):
        for cell, cost in self.table("out.csv").items():
            self.check(cost, self.plain.distances(START)[cell] + self.between(cell, GOAL))

    def check_field(self):
        def by_source(cell):
            is_inward = "--inward" in self.names
            return [self.between(cell, end) if is_inward else self.between(end, cell) for end in (START, OTHER)]

        found = self.table("out.csv")
        best = {cell: min(by_source(cell)) if self.plain.cost(cell) < INF else INF for cell in LETTERS}
        if "--flee" in self.names:
            reached = {cell: cost for cell, cost in best.items() if cost <= self.limit and cost < INF}
            if "--moves smooth" in self.names or "--limit" in self.names:
                # The refuges are the cells that were reached, and the farthest is the best of them.
                assert min(found.values()) == 0 and all(found[cell] < INF for cell in reached)
                return
            refuges = {cell: FEAR * (max(reached.values()) - cost) for cell, cost in reached.items()}
            best = {cell: min(self.between(cell, end) + cost for end, cost in refuges.items()) for cell in LETTERS}
        for cell in LETTERS:
            self.check(found[cell], best[cell])
        if "--moves smooth" in self.names:
            return
        if "--labels" in self.names:
            for cell, label in self.table("labels.csv").items():
                self.check(by_source(cell)[int(label)] if label >= 0 else INF, best[cell])
        if "--flow" in self.names:
            to_sources = {cell: min(self.between(cell, end) for end in (START, OTHER)) for cell in LETTERS}
            remaining = found if "--flee" in self.names else to_sources
            for cell, index in self.table("flow.csv").items():
                onward = divmod(int(index), SIDE)
                if index >= 0 and onward != cell:
                    assert math.isclose(self.between(cell, onward) + remaining[onward], remaining[cell])


def test_the_page_names_every_option():
    assert set(SAMPLES) <= set(re.findall("`(.*?)`", PAGE))


@pytest.mark.parametrize("a", list(SAMPLES)[:-1])
def test_a_pair_is_refused_as_the_manual_says_or_else_is_answered_right(a, tmp_path):
    (tmp_path / "map.txt").write_text(MAP)
    (tmp_path / "pairs.csv").write_text("from_row,from_col,to_row,to_col\n0,0,7,7\n6,0,7,7\n")
    np.savetxt(tmp_path / "heights.csv", np.reshape(list(HEIGHTS.values()), (SIDE, SIDE)), delimiter=",")
    for names in itertools.combinations(SAMPLES, 2):
        if names[0] != a or are_alternatives(*names):
            continue
        pair = Pair(names, tmp_path)
        print(names, pair.done.stderr)
        assert pair.done.returncode in ((2,) if frozenset(names) in refusals_in_the_manual() else (0, 1))
        if pair.done.returncode != 2:
            getattr(pair, f"check_{pair.command}")()
