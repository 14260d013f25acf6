"""Signatures, exceptions, typed places, and what a pickle or a lack of memory leaves of a map."""

import inspect
import pickle
import subprocess
import sys
import threading

import fewest
import numpy as np
import pytest
import rasterio

ONES = np.ones((3, 3))
SAMPLES = {
    **{"moves": 8, "corners": "one", "model": "mean", "wall": 0, "spacing": 2, "elevation": ONES, "size": 1},
    **{"radius": 1, "clearance": (1, 1), "world": False, "limit": 9, "snap": True, "explain": True, "threads": 1},
    **{"start_costs": [1], "turn": 1, "facing": "east", "run": (1, 2), "door": [], "collect": (1, 1), "jump": True},
    **{"break_walls": 1, "one_way": {}, "portal": [], "fewest_turns": True, "closest": True, "inward": True},
    **{"snap_within": 1, "skip_walls": True, "legend": "1=2", "transform": (0, 1, 0, 0, 0, -1)},
    **{"fence": [((0, 0), (0, 1))], "edge": [((0, 0), (0, 1), 2)], "wrap": "both", "avoid": (1, 1), "via": (1, 1)},
    **{"any_order": True, "planar": True, "slope": "none", "max_climb": 1, "max_drop": 1, "max_slope": 1},
}
NEEDS = {
    **{"facing": {"turn": 1}, "transform": {"moves": 4}, "any_order": {"via": (1, 1)}},
    **{name: {"elevation": ONES} for name in ["slope", "max_climb", "max_drop", "max_slope"]},
}
LEVEL = fewest.Map(ONES)
PAIR = ((0, 0), (2, 2))
CALLS = [
    (fewest.Map, (ONES,)),
    (fewest.path, (ONES, *PAIR)),
    (fewest.field, (ONES, (0, 0))),
    *((getattr(LEVEL, name), PAIR) for name in ["path", "distance", "distances", "paths", "matrix"]),
    (LEVEL.network, (PAIR,)),
    *((call, PAIR) for call in [LEVEL.corridor, LEVEL.best_paths]),
    *((call, PAIR[:1]) for call in [LEVEL.field, LEVEL.in_range]),
]


@pytest.fixture
def placed(tmp_path):
    """A map whose cells have other numbers than their points, a reference system and NoData."""
    transform = rasterio.Affine(10, 0, 500_000, 0, -10, 4_000_000)
    profile = {"driver": "GTiff", "width": 4, "height": 2, "count": 1, "dtype": "int16", "transform": transform}
    with rasterio.open(tmp_path / "in.tif", "w", crs="EPSG:32633", nodata=-7, **profile) as file:
        file.write(np.array([[[1, 1, 1, 1], [-7, 1, 1, 1]]], "int16"))
    return tmp_path / "in.tif"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("call, ends", CALLS, ids=lambda value: getattr(value, "__qualname__", ""))
def test_a_signature_shows_just_the_options_that_its_call_heeds(call, ends):
    parameters = inspect.signature(call).parameters
    assert all(parameter.kind != parameter.VAR_KEYWORD for parameter in parameters.values())
    call(*ends, **{name: each.default for name, each in parameters.items() if each.kind == each.KEYWORD_ONLY})
    for name, value in SAMPLES.items():
        options = {name: value, **NEEDS.get(name, {})}
        if name in parameters:
            call(*ends, **options)
        elif name not in ("door", "one_way", "portal"):
            with pytest.raises((TypeError, fewest.InvalidError, UserWarning)):
                call(*ends, **options)


def test_an_option_of_another_call_is_refused():
    with pytest.raises(fewest.InvalidError, match="inward= cannot apply to a path"):
        fewest.path(ONES, *PAIR, inward=True)
    with pytest.raises(fewest.InvalidError, match="closest= cannot apply to a field"):
        LEVEL.field((0, 0), closest=True)


def test_a_note_is_a_warning_at_the_callers_line():
    with pytest.warns(fewest.Note, match="snapped") as caught:
        fewest.path(ONES, (-1, 0), (1, 1), snap=True)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "call, error, base",
    [
        (lambda: fewest.Map([[-1]]), fewest.InvalidError, ValueError),
        (lambda: LEVEL.path(), fewest.InvalidError, ValueError),
        (lambda: LEVEL.path((0, 0), (3, 0)), fewest.OffMapError, IndexError),
        (lambda: fewest.lift([1], 1, 2), fewest.OffMapError, IndexError),
        (lambda: fewest.path([[1, np.inf]], (0, 0), (0, 1)), fewest.OnWallError, ValueError),
        (lambda: fewest.Map(np.broadcast_to(1, (10**5, 10**5))), fewest.TooLargeError, ValueError),
        (lambda: LEVEL.load_index(__file__), fewest.BadIndexError, ValueError),
        (lambda: fewest.read(__file__), fewest.BadFileError, ValueError),
    ],
)
def test_each_kind_of_error_is_a_built_in_kind_too(call, error, base):
    with pytest.raises(base) as caught:
        call()
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), error) and isinstance(caught.value, fewest.Error)


def test_a_distance_is_its_paths_cost():
    assert (LEVEL.distance(*PAIR), LEVEL.distance(*PAIR, limit=3), LEVEL.distance(*PAIR, turn=5)) == (4, None, 9)
    assert fewest.Map([[1, 2**53 + 1]]).distance((0, 0), (0, 1)) == 2**53 + 1


def test_an_explanation_goes_to_standard_error(capsys):
    LEVEL.path(*PAIR, explain=True)
    assert "cells touched" in capsys.readouterr().err


def test_places_can_say_what_they_are(placed):
    point = (500_035, 3_999_985)
    for level in [fewest.read(placed, moves=4), fewest.read(placed, moves=4, world=True)]:
        assert level.distance(fewest.cells(0, 0), fewest.xy(point)) == 40
        assert level.distance((0, 0), (1, 3), world=False) == level.distance(fewest.cells((0, 0)), point, world=True)
        assert level.matrix([fewest.cells(0, 0), fewest.xy(*point)], fewest.cells([(0, 0), (0, 1)])).tolist() == [
            [0, 10],
            [40, 30],
        ]
        assert level.field((0, 0), world=False).path_to((1, 3)).cost == 40
    with pytest.raises(fewest.InvalidError, match="no world coordinates"):
        LEVEL.field(fewest.xy(1, 1))


def test_next_steps_chain_on_a_map_in_world_coordinates(placed):
    level = fewest.read(placed, world=True, moves=4)
    field = level.field((500_005, 3_999_995))
    steps = [field.next_step((500_035, 3_999_995))]
    while steps[-1] is not None and len(steps) < 9:
        steps.append(field.next_step(steps[-1]))
    assert steps == [(0, 2), (0, 1), (0, 0), None] and repr(steps[0]) == "(0, 2)"
    assert level.distances(steps[:2], pickle.loads(pickle.dumps(steps[1:3]))).tolist() == [10, 10]
    level.set(steps[1], np.inf)
    assert level.costs[0, 1] == np.inf


def test_a_pickle_keeps_what_the_file_said(placed, tmp_path):
    level = fewest.read(placed, world=True, radius=1, clearance=(2, 15), elevation=[[0, 1, 2, np.nan]] * 2)
    copy = pickle.loads(pickle.dumps(level))
    for name in ["moves", "corners", "model", "spacing", "size", "radius", "clearance", "world", "transform"]:
        assert getattr(copy, name) == getattr(level, name)
    assert (copy.moves, copy.spacing, copy.clearance, repr(copy)) == (8, (10, 10), (2, 15), repr(level))
    np.testing.assert_array_equal(copy.elevation, [[0, 1, 2, np.nan]] * 2)
    for name, each in [("level.tif", level), ("copy.tif", copy)]:
        each.field((500_005, 3_999_995)).save(tmp_path / name)
    assert (tmp_path / "level.tif").read_bytes() == (tmp_path / "copy.tif").read_bytes()
    with rasterio.open(tmp_path / "copy.tif") as file:
        assert (file.crs.to_epsg(), file.nodata) == (32633, -7)

    (tmp_path / "keys.txt").write_text("é.S.E\n", encoding="utf-8")
    assert pickle.loads(pickle.dumps(fewest.read(tmp_path / "keys.txt", legend="é=1"))).path(collect="é").cost == 6


def test_a_pickle_is_of_one_moment():
    level = fewest.Map(np.ones((30, 30)), moves=8)
    stop = threading.Event()

    def edit():
        while not stop.is_set():
            for cost in (np.inf, 1):
                level.set((5, 5), cost)
                level.prepare()

    editor = threading.Thread(target=edit)
    editor.start()
    try:
        copies = [pickle.loads(pickle.dumps(level)) for _ in range(800)]
    finally:
        stop.set()
        editor.join()
    assert {copy.costs[5, 5] for copy in copies if copy.is_prepared} == {np.inf, 1}


@pytest.mark.skipif(sys.platform != "linux", reason="it caps memory as Linux does")
def test_running_out_of_memory_leaves_python_and_the_map_alive():
    program = """
import resource, fewest, numpy as np
level = fewest.Map(np.ones((12_000, 12_000), bool), moves=8)
taken = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (taken + 2**29, -1))
for call in [lambda: level.field((0, 0)), lambda: level.costs, level.regions, lambda: level.set((0, 0), 0.5)]:
    try:
        call()
    except MemoryError as error:
        print(error.kind)
print(level.path((0, 0), (0, 9)).cost, len(level.in_range((0, 0), limit=1)[0]))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.split() == ["out_of_memory"] * 4 + ["9.0", "3"], done.stderr
