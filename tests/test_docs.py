"""The manual's examples print what it says."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

RELEASED = os.environ.get("FEWEST_MANUAL")
"""The folder of an earlier release's manual, if that is tried in place of today's."""
ROOT = Path(RELEASED or Path(__file__).parent.parent)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    text = page.read_text()
    for block in re.findall(r"```console\n(.*?)```", text, re.DOTALL):
        for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
            if RELEASED and (refusal := re.search("^error: ", expected, re.MULTILINE)):
                # A refusal may be lifted or reworded, but what came before it stays.
                assert done.stdout.startswith(expected[: refusal.start()]) and done.returncode in (0, 1, 2), command
            elif RELEASED and command.startswith("fewest info"):
                # It may tell more, after what it told.
                assert done.stdout.startswith(expected), command
            else:
                assert done.stdout == expected, command
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", text, re.DOTALL))
    assert not doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(examples, {}, page.name, None, 0)).failed
    for link in re.findall(r"\]\((?!https:)([^)#]+)", text):
        assert (page.parent / link).exists(), link


@pytest.mark.skipif(bool(RELEASED), reason="the help is today's")
@pytest.mark.parametrize(
    "command", ["", *"lift rescue path field corridor batch matrix network fleet prepare info".split()]
)
def test_examples_in_help(command, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    shown = subprocess.check_output(f"fewest {command} --help", shell=True, text=True)
    for line in re.search(r"^Examples:\n((?:  .*\n)+)", shown, re.MULTILINE)[1].splitlines():
        done = subprocess.run(line, shell=True, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
