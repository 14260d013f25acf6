"""One table of cases, through every front end. Each must say what the command does, and what the table says."""

import json
import re
import subprocess
import warnings
from functools import partial
from pathlib import Path

import fewest
import numpy as np
import pytest
import through_c
from conftest import COMMAND, ROOT, need_javascript
from fewest._declared import MapOptions

HEADER = "ncols 3\nnrows 2\nxllcorner {}\nyllcorner 50\ncellsize {}\nNODATA_value -1\n"
FILES = {
    "maze.txt": "S.#E\n.x..\n",
    "keys.txt": "b.SB<E\n..###.\n",
    "zeros.csv": "1,0,1\n1,1,1\n",
    "long.csv": "1,9007199254740993,#\n",
    "gaps.csv": "1,,1\n1,1,1\n",
    "uneven.csv": "1,1,1\n1,1\n",
    "land.asc": HEADER.format(100, 10) + "1 3 5\n1 -1 1\n",
    "zones.asc": HEADER.format(100, 10) + "7 0 0\n0 0 42\n",
    "degrees.asc": HEADER.format(10, 0.001) + "1 1 1\n1 1 1\n",
    "wells.csv": "x,y\n125,55\n",
    "river.geojson": '{"type": "LineString", "coordinates": [[115, 50], [115, 70]]}',
    "fences.csv": "0,0,0,1\n",
    "tolls.csv": "from_row,from_col,to_row,to_col,cost\n0,1,1,1,0.5\n",
    "slopes.csv": "slope,factor\n-20,1\n20,3\n",
    "speeds.csv": "class,speed,mode\n1,6,motorized\n3,3,motorized\n5,1,motorized\n",
    "coarse.asc": HEADER.format(100, 20) + "0 0 0\n0 0 0\n",
    "far.csv": "x,y\n999,55\n",
}
READ_OPTIONS = set(MapOptions.__annotations__)
HILL = {"from": (0, 0), "to": (0, 2), "elevation": Path("land.asc"), "moves": 4}
PLACED = {"wall": 0, "transform": (100, 10, 0, 70, 0, -10)}
KEYS = {"legend": "b=1,B=1,<=1"}
INF = np.inf

# The call, the map, the options, and the answer: a cost, an array, or the kind of error; and a word of any warning.
CASES = [
    ("path", "maze.txt", {}, 6, ""),
    ("path", "maze.txt", {"moves": "king", "corners": "both"}, 3, ""),
    ("path", "maze.txt", {"limit": 5}, None, ""),
    ("path", "maze.txt", {"legend": "x=wall"}, None, ""),
    ("path", "maze.txt", {"legend": "x=wall", "closest": True}, 1, "no goal can be reached"),
    ("path", "maze.txt", {"from": (0, 2)}, "on_wall", ""),
    ("path", "maze.txt", {"from": (0, 2), "snap": True}, 5, "0,2 was snapped to 0,1, 1 cell away"),
    ("path", "maze.txt", {"from": (-2, 0), "snap_within": 2}, 6, "-2,0 was snapped to 0,0, 2 cells away"),
    ("path", "maze.txt", {"from": (-2, 0), "snap_within": 1.9}, "off_map", ""),
    ("path", "maze.txt", {"from": (0, 2), "skip_walls": True}, "on_wall", "skipped 1 of 1 start"),
    ("path", "maze.txt", {"from": (0, 1), "radius": 1}, "on_wall", ""),
    ("path", "maze.txt", {"format": "csv"}, "bad_file", ""),
    ("path", "maze.txt", {"level": "a"}, "invalid", ""),
    ("path", "maze.txt", {"height_unit": "ft"}, "invalid", ""),
    ("path", "maze.txt", {"elevation_band": 1}, "invalid", ""),
    ("path", "maze.txt", {"places_band": 1}, "invalid", ""),
    ("path", "maze.txt", {"legend": "u-z=1,q=2"}, 5, "no cell holds: 'q'"),
    ("path", "maze.txt", {"from": (7, 0)}, "off_map", ""),
    ("path", "maze.txt", {"from": (0.5, 0)}, "invalid", ""),
    ("path", "maze.txt", {"turn": 10, "facing": "south"}, 26, ""),
    ("path", "maze.txt", {"facing": "south"}, "invalid", ""),
    ("path", "maze.txt", {"break_walls": 1}, 3, ""),
    ("path", "maze.txt", {"radius": 0.5}, "invalid", ""),
    ("path", "maze.txt", {"clearance": (4, 2), "spacing": 2}, pytest.approx(2 * (18 - 4 * 2**0.5)), ""),
    ("path", "maze.txt", {"world": True}, "invalid", ""),
    ("path", "maze.txt", {"band": 2}, "invalid", ""),
    ("path", "maze.txt", {"unknown": "free"}, "invalid", ""),
    ("path", "maze.txt", {"collect": "q"}, "invalid", ""),
    ("path", "maze.txt", {"fence": "fences.csv", "to": (0, 1)}, 4, ""),
    ("path", "maze.txt", {"edge": "tolls.csv"}, 4.5, ""),
    ("path", "maze.txt", {"fence": "tolls.csv"}, "invalid", ""),
    ("path", "maze.txt", {"portal": "tolls.csv", "turn": 1}, 5.5, ""),
    ("path", "maze.txt", {"wrap": "cols"}, 1, ""),
    ("path", "maze.txt", {"wrap": "cols", "moves": "any"}, "invalid", ""),
    ("path", "maze.txt", {"avoid": (1, 1)}, None, ""),
    ("path", "maze.txt", {"no_exit": (1, 1)}, None, ""),
    ("path", "maze.txt", {"no_exit": (0, 0)}, 6, ""),
    ("path", "maze.txt", {"penalty": [((1, 2), 2.5), ((1, 2), 1)]}, 9.5, ""),
    ("path", "maze.txt", {"penalty": [((1, 2), -1)]}, "invalid", ""),
    ("path", "maze.txt", {"within": 2}, 1, ""),
    ("path", "maze.txt", {"within": 2, "in_sight": True}, 4, ""),
    ("path", "maze.txt", {"within": 1, "to": (0, 2)}, 1, ""),
    ("path", "maze.txt", {"in_sight": True}, "invalid", ""),
    ("path", "maze.txt", {"max_turn": 45}, None, ""),
    ("path", "maze.txt", {"max_turn": 45, "moves": "king", "corners": "both", "facing": 135}, 4, ""),
    ("path", "maze.txt", {"arrive": "north", "to": (0, 1)}, 4, ""),
    ("path", "maze.txt", {"arrive": 45}, "invalid", ""),
    ("path", "maze.txt", {"floors": True}, "invalid", ""),
    ("path", "volume.npy", {"legend": "2=start,3=goal", "floors": True}, None, ""),
    ("path", "maze.txt", {"via": (0, 2)}, "on_wall", ""),
    ("path", "maze.txt", {"via": (0, 2), "snap": True}, 6, "the stop 0,2 was snapped"),
    ("path", "maze.txt", {"any_order": True}, "invalid", ""),
    ("path", "maze.txt", {"max_climb": 1}, "invalid", ""),
    ("path", "maze.txt", {"speed_scale": (0, 1)}, "invalid", ""),
    ("path", "maze.txt", {"keepout": "maze.txt"}, "invalid", ""),
    ("path", "keys.txt", {**KEYS, "one_way": True}, None, ""),
    ("path", "land.asc", {**HILL, "slope": "slopes.csv"}, 60, ""),
    ("path", "land.asc", {**HILL, "slope": "none", "max_slope": 20, "max_drop": 0}, 20, ""),
    ("path", "land.asc", {**HILL, "max_slope": 19}, None, "there would be a path without"),
    ("path", "volume.npy", {"legend": "2=start,3=goal", "moves": 4}, "invalid", ""),
    ("path", "keys.txt", {}, "bad_file", ""),
    ("path", "keys.txt", {**KEYS, "door": {"B": "b"}}, 7, ""),
    ("path", "keys.txt", {**KEYS, "door": {"B": "q"}}, None, "no cell holds"),
    ("path", "keys.txt", {**KEYS, "collect": "b"}, 7, ""),
    ("path", "zeros.csv", {"from": (0, 0), "to": (0, 2)}, "invalid", ""),
    ("path", "zeros.csv", {"from": (0, 0), "to": (0, 2), "wall": 0}, 4, ""),
    ("path", "zeros.csv", {"from": (0, 0), "to": (0, 2), "wall": None}, 1, ""),
    ("path", "zeros.csv", {"wall": 0}, "invalid", ""),
    ("path", "long.csv", {"from": (0, 0), "to": (0, 1), "wall": 0}, 9007199254740993, ""),
    ("path", "gaps.csv", {"from": (0, 0), "to": (0, 2)}, 4, "empty cells"),
    ("path", "uneven.csv", {"from": (0, 0), "to": (0, 2)}, "bad_file", ""),
    ("path", "gone.txt", {}, "io", ""),
    ("path", "land.asc", {"from": (101, 69), "to": (129, 69), "world": True, "moves": 4}, 60, ""),
    ("path", "land.asc", {"from": (0, 2), "to": Path("wells.csv")}, 30, ""),
    ("path", "land.asc", {"from": (0, 2), "to": Path("far.csv")}, "off_map", ""),
    ("path", "degrees.asc", {"from": (0, 0), "to": (0, 2)}, "invalid", ""),
    ("path", "degrees.asc", {"from": (0, 0), "to": (0, 2), "crs": 4326}, pytest.approx(143.39, rel=1e-4), ""),
    ("path", "zeros.csv", {"from": (0, 0), "to": (0, 2), "titles": "row"}, 2, ""),
    ("path", "degrees.asc", {"from": (0, 0), "to": (0, 2), "planar": True}, 0.002, ""),
    ("path", "maze.txt", {"moves": "smooth", "model": "enter", "to": (0, 1)}, "invalid", ""),
    ("path", "maze.txt", {"id": "name"}, "invalid", ""),
    ("path", "land.asc", {"from": (0, 0), "to": (0, 2), "barrier": "river.geojson"}, None, ""),
    ("path", "land.asc", {"from": (0, 2), "to": Path("wells.csv"), "id": "name"}, "invalid", ""),
    (
        "path",
        "degrees.asc",
        {"from": (0, 0), "to": (0, 2), "elevation": Path("degrees.asc"), "planar": True, "crs": 4326},
        "invalid",
        "",
    ),
    ("path", "volume.npy", {"legend": "2=start,3=goal"}, 3, ""),
    (
        "path",
        "land.asc",
        {**HILL, "elevation": Path("coarse.asc"), "speeds": "speeds.csv"},
        pytest.approx(0.55),
        "resampled",
    ),
    ("path", "land.asc", {**HILL, "speeds": "speeds.csv"}, "invalid", ""),
    (
        "corridor",
        "land.asc",
        {"from": (0, 0), "to": (0, 1), "slack": 20, "moves": 4},
        [[20, 20, INF], [40, INF, INF]],
        "",
    ),
    ("path", "zeros.csv", {**PLACED, "from": (105, 65), "to": (125, 65), "world": True}, 40, ""),
    ("path", "zeros.csv", {**PLACED, "crs": "EPSG:32633", "from": (0, 0), "to": Path("wells.csv")}, 30, ""),
    ("path", "maze.txt", {"turn": -1}, "invalid", ""),
    ("path", "maze.txt", {"corners": "some"}, "invalid", ""),
    ("path", "maze.txt", {"size": 1.5}, "invalid", ""),
    ("field", "maze.txt", {"limit": 3}, [[0, 1, INF, INF], [1, 3, INF, INF]], ""),
    ("field", "maze.txt", {"no_exit": (1, 1), "penalty": [((0, 1), 5)]}, [[0, 6, INF, INF], [1, 3, INF, INF]], ""),
    ("field", "maze.txt", {"inward": True}, [[0, 1, INF, 6], [1, 2, 4, 5]], ""),
    ("field", "maze.txt", {"inward": True, "turn": 1}, "invalid", ""),
    ("field", "long.csv", {"from": (0, 9), "snap": True, "start_costs": [2]}, [[3, 2, INF]], "snapped"),
    ("field", "land.asc", {"from": (0, 0), "elevation": Path("land.asc"), "limit": 0}, [[0, INF, INF], [INF] * 3], ""),
    ("labels", "land.asc", {"from": Path("zones.asc")}, [[7, 7, 42], [7, -1, 42]], ""),
    ("corridor", "maze.txt", {"from": (0, 1), "to": (0, 9), "snap": True}, [[7, 5, INF, 5], [7, 5, 5, 5]], "snapped"),
]


def flags(options):
    for name, value in options.items():
        if name == "penalty":
            yield from (f"--penalty={row},{col}:{cost}" for (row, col), cost in value)
            continue
        yield f"--{name.replace('_', '-')}"
        if isinstance(value, dict):
            yield ",".join(f"{door}={key}" for door, key in value.items())
        elif value is not True:
            yield ",".join(map(str, value)) if isinstance(value, tuple | list) else str(value)


def by_command(call, file, options):
    outputs = {"path": ["--json"], "labels": ["--labels", "out.npy"]}.get(call, ["--out", "out.npy"])
    line = [COMMAND, "field" if call == "labels" else call, file, *flags(options), *outputs]
    done = subprocess.run(line, capture_output=True, text=True)
    told = [text.split(": ", 1) for text in done.stderr.splitlines()]
    warned = [text for level, text in told if level in ("warning", "note")]
    if done.returncode == 2:
        return told[-1][1], warned
    return json.loads(done.stdout)["cost"] if call == "path" else np.load("out.npy").tolist(), warned


def split(options):
    """The options of the map, and those of the question."""
    return [{name: options[name] for name in options if (name in READ_OPTIONS) == is_maps} for is_maps in [True, False]]


def in_python(call, file, options):
    map_options, question = split(options)
    ends = [question.pop("from", None), question.pop("to", None)]
    level = fewest.read(file, **map_options)
    if call == "path":
        path = level.path(*ends, **question)
        return path and path.cost
    if call == "corridor":
        return level.corridor(*ends, **question).tolist()
    field = level.field(ends[0], **question)
    return (field.label if call == "labels" else field.distance).tolist()


def in_camel_case(options):
    def plain(name, value):
        return value if not isinstance(value, Path) else {"file": str(value)} if name in ("from", "to") else str(value)

    return {re.sub("_(.)", lambda found: found[1].upper(), name): plain(name, options[name]) for name in options}


@pytest.fixture(scope="module")
def node():
    """One process answers all cases, since loading the readers takes far longer than a case."""
    need_javascript()
    line = ["node", ROOT / "js" / "test" / "case.js"]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process:
        yield process


def in_javascript(node, call, file, options):
    map_options, question = map(in_camel_case, split(options))
    case = {"folder": str(Path.cwd()), "call": call, "file": file, "map": map_options, "question": question}
    print(json.dumps(case), file=node.stdin, flush=True)
    return json.loads(node.stdout.readline())


def without_hints(text):
    """Each front end spells an option in its own way, so only the words before the first are the same."""
    words = text.replace("a start", "--from").split()
    is_hint = [word.startswith(("--", "`")) or "=" in word for word in words]
    return words[: is_hint.index(True)] if any(is_hint) else words


@pytest.fixture(params=CASES, ids=lambda case: f"{case[0]} {case[1]} {' '.join(flags(case[2]))}")
def case(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text)
    np.save("volume.npy", [[[2, 1], [1, 1]], [[1, 1], [1, 3]]])
    return Case(*request.param)


class Case:
    slack = 0

    def __init__(self, call, file, options, expected, warning):
        self.call, self.file, self.options, self.expected = call, file, options, expected
        self.printed, self.printed_warnings = by_command(call, file, options)
        assert [warning in text for text in self.printed_warnings] == ([True] if warning else [])

    def check_answer(self, answer):
        assert self.printed == self.expected
        assert answer == (pytest.approx(self.printed, rel=self.slack, abs=0) if self.slack else self.printed)

    def check_numbers(self, numbers):
        """A path's cost alone, or an array's numbers row by row."""
        self.check_answer(numbers and np.reshape(np.array(numbers, object), np.shape(self.printed)).tolist())

    def check_refusal(self, kind, message):
        assert kind == self.expected and "--" not in message
        assert without_hints(message) == without_hints(self.printed)

    def check_notices(self, notices):
        assert list(map(without_hints, notices)) == list(map(without_hints, self.printed_warnings))


def test_python(case):
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always")
        try:
            case.check_answer(in_python(case.call, case.file, case.options))
        except (fewest.Error, OSError) as error:
            case.check_refusal(error.kind, str(error))
    case.check_notices([str(each.message) for each in raised])


def test_javascript(case, node):
    if not Path(case.file).exists():
        # It is given a file's content, and opens none.
        return
    if case.file == "degrees.asc" and isinstance(case.printed, float):
        # WebAssembly has sines of its own, which may differ in the last bit.
        case.slack = 1e-15
    reply = in_javascript(node, case.call, case.file, case.options)
    if "kind" in reply:
        case.check_refusal(reply["kind"], reply["message"])
    else:
        case.check_numbers(reply["numbers"] and [json.loads(number) for number in reply["numbers"]])
    case.check_notices(reply["notices"])


def test_c(case):
    notices = []
    answer = partial(through_c.answer, case.call, case.file, *split(case.options), notices)
    if case.call == "path" and isinstance(case.expected, int):
        # Its costs are doubles.
        case.expected, case.printed = float(case.expected), float(case.printed)
    try:
        case.check_numbers(answer())
    except through_c.Refusal as refusal:
        case.check_refusal(*refusal.args)
    case.check_notices(notices)


@pytest.mark.parametrize("options", [{"snap": "no"}, {"turn": "1"}, {"limit": True}, {"moves": True}, {"planar": 1}])
def test_a_value_of_the_wrong_type_is_refused_alike(options, tmp_path, monkeypatch, node):
    monkeypatch.chdir(tmp_path)
    Path("maze.txt").write_text(FILES["maze.txt"])
    with pytest.raises(TypeError) as in_a_call:
        in_python("path", "maze.txt", options)
    with pytest.raises(through_c.Refusal) as in_c:
        through_c.answer("path", "maze.txt", *split(options), [])
    messages = [str(in_a_call.value), in_c.value.args[1], in_javascript(node, "path", "maze.txt", options)["message"]]
    assert len({message.split(" must be ")[1].split(", not ")[0] for message in messages}) == 1
