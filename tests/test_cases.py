"""Small files that once were misread, most of them written by GDAL. Each case is one run of the command."""

import json
import re
import subprocess

import pytest
from conftest import CASES, COMMAND

ALL = [
    {**case, "folder": CASES.with_name("defaults") if file.stem == "defaults" else CASES}
    for file in sorted(CASES.parent.glob("*.json"))
    for case in json.loads(file.read_text())
]


def numbers_in(text):
    return [float(word) for word in re.findall(r"inf|-?\d[\d.e+-]*", text)]


@pytest.mark.parametrize("case", ALL, ids=lambda case: case["about"])
def test_case(case):
    line = [COMMAND, *case["run"].split()]
    done = subprocess.run(line, input=case.get("input", ""), cwd=case["folder"], capture_output=True, text=True)
    assert done.returncode in (case["exit"] if isinstance(case["exit"], list) else [case["exit"]]), done.stderr
    assert case.get("error", "") in done.stderr and case.get("says", "") in done.stdout
    assert done.stdout == case.get("output", done.stdout)
    if "cost" in case:
        assert float(done.stdout.splitlines()[0]) == pytest.approx(case["cost"], rel=case.get("within", 1e-9))
    if "numbers" in case:
        assert numbers_in(done.stdout) == pytest.approx(list(map(float, case["numbers"])), rel=case.get("within", 1e-6))
    assert "warning" not in done.stderr or case["folder"] == CASES
