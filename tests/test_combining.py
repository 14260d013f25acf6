"""The manual's table of which options combine, against the command."""

import itertools
import re
import subprocess

import pytest
from conftest import COMMAND, ROOT

MAP = "Sk....\n..>#..\n..#.K.\n......\n...c..\n.....E\n"
HEIGHTS = "0,0,0,0,0,0\n" * 3 + "0,0,1,1,2,2\n" * 3
SAMPLES = {
    "--moves 8": "--moves 8",
    "--moves 16": "--moves 16",
    "--moves hex": "--moves hex-even-cols",
    "--moves knight": "--moves knight",
    "--moves any": "--moves any",
    "--moves smooth": "--moves smooth",
    "--model mean": "--model mean",
    "--spacing": "--spacing 2,3",
    "--elevation": "--elevation heights.csv --max-climb 1.5",
    "--size": "--size 2 --snap",
    "--radius": "--radius 1 --snap",
    "--clearance": "--clearance 1,2",
    "--fence": "--fence 0,0:0,1",
    "--edge": "--edge edges.csv",
    "--portal": "--portal 0,0:4,0:1",
    "--one-way": "--one-way",
    "--wrap": "--wrap both",
    "--limit": "--limit 99",
    "--avoid": "--avoid 0,5",
    "--via": "--via 3,0",
    "--any-order": "--via 4,0 --via 3,0 --any-order",
    "--turn": "--turn 1",
    "--fewest-turns": "--fewest-turns",
    "--run": "--run 1..3",
    "--door": "--door K=k",
    "--collect": "--collect c",
    "--break-walls": "--break-walls 1",
    "--jump": "--jump",
    "--closest": "--closest",
    "--count": "--count",
    "batch": "batch",
    "matrix": "matrix --from 0,0 --from 4,4",
    "network": "network --from 0,0 --from 4,4",
    "field": "field",
    "--inward": "field --inward",
    "--flow": "field --flow flow.csv",
    "--labels": "field --labels labels.csv",
    "--flee": "field --flee 1.2",
    "corridor": "corridor",
}
COMMANDS = ("batch", "matrix", "network", "field", "corridor")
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
    commands = [SAMPLES[name].split()[0] if name not in ("--closest", "--count") else "path" for name in (a, b)]
    return len({"path", *COMMANDS} & set(commands)) == 2 or commands == ["--moves"] * 2


def is_refused(a, b, folder):
    words = f"{SAMPLES[a]} {SAMPLES[b]}".split()
    command = next((word for word in words if word in COMMANDS), "path")
    flags = [
        word for index, word in enumerate(words) if word not in COMMANDS + ("--snap",) * ("--snap" in words[:index])
    ]
    step = "0,0,1,2" if "knight" in flags else "0,0,0,1"
    (folder / "edges.csv").write_text(f"{step},3\n")
    line = [COMMAND, command, "map.txt", *["pairs.csv"] * (command == "batch"), "--legend", "k=1,K=1,c=1,>=1", *flags]
    done = subprocess.run(line, cwd=folder, capture_output=True, text=True)
    assert done.returncode in (0, 1, 2) and "no effect" not in done.stderr, (a, b, done.stderr)
    assert done.returncode != 2 or done.stderr.splitlines()[-1].startswith(
        ("error: map.txt: ", "error: edges.csv:", "For more")
    ), (a, b, done.stderr)
    return done.returncode == 2


def test_the_page_names_every_option():
    assert set(SAMPLES) <= set(re.findall("`(.*?)`", PAGE))


@pytest.mark.parametrize("a", list(SAMPLES)[:-1])
def test_a_pair_is_refused_just_if_the_manual_says_so(a, tmp_path):
    for name, text in {"map.txt": MAP, "heights.csv": HEIGHTS, "pairs.csv": "0,0,5,5\n"}.items():
        (tmp_path / name).write_text(text)
    others = [b for first, b in itertools.combinations(SAMPLES, 2) if first == a and not are_alternatives(a, b)]
    listed = refusals_in_the_manual()
    assert [b for b in others if is_refused(a, b, tmp_path)] == [b for b in others if frozenset([a, b]) in listed]
