"""WebAssembly sweeps in vectors of its own. On a plane, each form of sweep must give the bytes that native code does."""

import itertools
import json
import subprocess

import fewest
import numpy as np
from conftest import ROOT, need_javascript

SHAPE = (67, 95)
SOURCES = [[40, 31], [2, 90]]


def cases():
    rng = np.random.default_rng(0)
    fences = [[[row, col], [row, col + 1]] for row, col in rng.integers(0, 60, (150, 2)).tolist()]
    heights = rng.random(SHAPE).tolist()
    extras = [{}, {"fence": fences}, {"wrap": "both"}, {"elevation": heights, "slope": "naismith"}]
    rules = itertools.product([4, 8, 16], ["never", "one", "both"], ["enter", "mean"], extras)
    stepwise = [{"moves": moves, "corners": corners, "model": model} | more for moves, corners, model, more in rules]
    for options in stepwise + [{"moves": "smooth", "corners": corners} for corners in ("never", "one", "both")]:
        for is_inward in (False, True):
            costs = rng.integers(1, 100, SHAPE) / rng.choice([1, 7])
            costs[rng.random(SHAPE) < 0.04] = np.inf
            costs[tuple(zip(*SOURCES, strict=True))] = 1
            yield costs, options, {"inward": is_inward} | ({"limit": 500} if rng.random() < 0.2 else {})


def test_fields_have_the_same_bytes():
    need_javascript()
    asked = [
        {
            "costs": np.where(np.isinf(costs), None, costs).tolist(),
            "options": options,
            "source": SOURCES,
            "question": question,
        }
        for costs, options, question in cases()
    ]
    printed = subprocess.check_output(["node", ROOT / "js" / "test" / "fields.js"], input=json.dumps(asked), text=True)
    replies = map(json.loads, printed.splitlines())
    for number, (costs, options, question) in enumerate(cases()):
        field = fewest.Map(costs, **options).field(SOURCES, **question)
        for reply in (next(replies), next(replies)):
            assert np.array_equal(np.array(reply["distance"], float), field.distance.ravel()), number
            assert np.array_equal(reply["label"], field.label.ravel()), number
