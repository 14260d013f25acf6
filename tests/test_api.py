"""The Python calls: arrays as they come, errors, and threads."""

import doctest
import importlib
import json
import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import fewest
import numpy as np
import pytest
import xarray as xr

ROOT = Path(__file__).parent.parent
COSTS = np.array([[1, 0, 3], [2, 4, 1]])
FIELD = [[0, np.inf, 10], [2, 6, 7]]


@pytest.mark.parametrize("module", ["", "._calls", "._judge", "._map", "._places", "._results"])
def test_docstrings(module, monkeypatch):
    monkeypatch.chdir(ROOT)
    failed, tried = doctest.testmod(importlib.import_module(f"fewest{module}"))
    assert tried and not failed


@pytest.mark.parametrize("dtype", [*np.typecodes["AllInteger"], *np.typecodes["Float"], ">i4", ">f8"])
def test_arrays_as_they_come(dtype):
    costs = COSTS.astype(dtype)
    costs.flags.writeable = False
    unaligned = np.frombuffer(b"\0" + costs.tobytes(), dtype, offset=1).reshape(2, 3)
    for array in [costs, np.asfortranarray(costs), costs.repeat(2, axis=1)[:, ::2], unaligned, COSTS.tolist()]:
        assert fewest.field(array, (0, 0), wall=0).distance.tolist() == FIELD
    assert fewest.field(np.ma.masked_equal(costs, 0), (0, 0)).distance.tolist() == FIELD
    assert fewest.path(np.ma.masked_equal(costs, 0), (0, 0), (0, 2), wall=4) is None
    assert fewest.path(costs, (0, 0), (0, 2), wall=None).cost == 3
    assert (costs == COSTS).all()


def test_arrays_that_trip_other_libraries():
    assert fewest.path([[1, np.nan, 1], [1, np.nan, 1]], (0, 0), (0, 2)) is None
    for cost, dtype in [(2**32 + 1, "i8"), (2**30, "i4"), (2**24 + 1, "i4"), (2**63 + 1, "u8")]:
        level = fewest.Map(np.full((1, 9), cost, dtype))
        assert (
            level.path((0, 0), (0, 8)).cost == pickle.loads(pickle.dumps(level)).path((0, 0), (0, 8)).cost == 8 * cost
        )
    assert (fewest.path(np.ones((101, 101)), (50, 0), (50, 100), moves="king").cells[:, 0] == 50).all()


def test_ends_in_every_form():
    level, mask = fewest.Map(COSTS > 0), np.array([[1, 0, 0], [0, 0, 1]], bool)
    for ends in [[(0, 0), (1, 2)], ((0, 0), (1, 2)), np.argwhere(mask), np.argwhere(mask).astype("f4"), mask]:
        assert level.field(ends).label.tolist() == [[0, -1, 1], [0, 1, 1]]
        assert level.matrix(ends, np.array([0, 2])).tolist() == [[4], [1]]
    assert level.path([], (0, 0)) is None and level.matrix([], mask).shape == (0, 2)
    assert [path.cost for path in level.paths(mask, [(0, 2)] * 2, threads=1)] == [4, 1]


@pytest.mark.parametrize(
    "costs, start, options, error, cause",
    [
        ([[1, -2]], (0, 0), {}, ValueError, "cell 0,1 has cost -2"),
        ([[1, 0]], (0, 0), {}, ValueError, "cell 0,1 holds 0.*wall=0 or wall=None"),
        (np.ones((0, 3)), (0, 0), {}, ValueError, "empty"),
        ([1, 2], (0, 0), {}, ValueError, "2 or 3 axes"),
        ([[1j]], (0, 0), {}, TypeError, "bools, integers or floats"),
        (np.broadcast_to(1.0, (10**5, 10**5)), (0, 0), {}, ValueError, "past the limit"),
        ([[1, 1]], (0, -1), {}, IndexError, "0,-1"),
        ([[1, 1]], (0, 2), {}, IndexError, "cell 0,2 is off the map"),
        ([[1, 1]], (0, 0.5), {}, ValueError, "0,0.5"),
        ([[1, 1]], np.ones((2, 2), bool), {}, ValueError, "shape"),
        ([[1, np.inf]], (0, 1), {}, ValueError, "cell 0,1 is a wall"),
        ([[1]], (0, 0), {"moves": 5}, ValueError, "moves must be one of"),
        ([[1]], (0, 0), {"limit": -1}, ValueError, "limit"),
        ([[1]], (0, 0), {"size": -1}, ValueError, "size"),
        ([[1]], (0, 0), {"turn": "a"}, TypeError, "turn"),
        ([[1]], (0, 0), {"diagonal": True}, TypeError, "no option 'diagonal'"),
    ],
)
def test_bad_input_names_its_cause(costs, start, options, error, cause):
    with pytest.raises(error, match=cause):
        fewest.path(costs, start, (0, 0), **options)


def test_the_two_problems():
    assert (fewest.lift([1, 0, 2**70], 1, 3), fewest.rescue("r#a"), fewest.rescue(" rx \n\n #a")) == (None, None, 3)
    with pytest.raises(ValueError, match="floor 2 has the jump -1"):
        fewest.lift([1, -1], 1, 2)
    with pytest.raises(IndexError, match="floor 0"):
        fewest.lift([1, 1], 0, 2)
    with pytest.raises(ValueError, match="cell 1,0 holds '?'"):
        fewest.rescue(["ra", "?."])


def test_results_own_their_memory():
    costs = np.ones((1, 3))
    level = fewest.Map(costs)
    field = level.field((0, 0))
    before, path = field.distance, field.path_to((0, 2))
    costs[:] = 7
    level.fill((0, 1), (0, 2), 2)
    level.field((0, 2)).distance[:] = -1
    assert (field.repair().distance.tolist(), before.tolist(), path.cost) == ([[0, 2, 4]], [[0, 1, 2]], 2)
    assert pickle.loads(pickle.dumps(path)).cells.tolist() == [[0, 0], [0, 1], [0, 2]]


def test_rules_and_agents_have_the_names_of_the_flags(tmp_path):
    (tmp_path / "map.txt").write_text("b.SB<E\n..###.\n")
    level = fewest.read(tmp_path / "map.txt", legend={"b": 1, "B": 1, "<": 1})
    assert level.path(door={"B": "b"}).cost == level.path(collect="b").cost == 7
    read = partial(fewest.read, tmp_path / "map.txt", legend={"b": 1, "B": 1, "<": 1})
    assert read(one_way={"west": "<"}).path(break_walls=2).cost == 5
    assert read(portal=[("S", "E", 0.5)]).path(turn=1, facing="north", run=(1, None), fewest_turns=True).cost == 0.5
    with pytest.raises(TypeError, match="portal= is an option of a map"):
        level.path(portal=[("S", "E", 0.5)])
    assert fewest.path([[2, 9, 1, 0]], (0, 0), (0, 3), jump=True, wall=None).cost == 2
    path = fewest.path([[0, 1, 1, 0, 1]], (0, -3), (0, 4), wall=0, snap=True, closest=True)
    assert repr(path) == "<Path of cost 1 over 2 cells, from (0, 1) to (0, 2), snapped, short of the goal>"
    hall = np.array([[0, 1, 1, 1, 1]] * 2, bool)
    assert fewest.field(hall, (0, 3), size=2, radius=1, clearance=(4, 2)).distance[0, 1:3].tolist() == [np.inf, 3]
    assert fewest.path(COSTS > 0, (0, 0), (0, 2), moves="any").points[1].tolist() == [0.5, 0.5]
    assert fewest.path(np.ones((2, 3)), (0, 0), (1, 2), moves=[(1, 2)]).cost == 5**0.5
    assert fewest.field(np.ones((1, 2)), [(0, 0), (0, 1)], start_costs=[5, 1]).distance.tolist() == [[2, 1]]
    assert fewest.path([[1, 1]], (0, 0), (0, 1), elevation=[[0, -50]], spacing=1000).cost == pytest.approx(1 / 6)


def test_files_indexes_and_pickles(tmp_path):
    (tmp_path / "a.asc").write_text("ncols 3\nnrows 1\nxllcorner 100\nyllcorner 0\ncellsize 10\n1 3 5\n")
    (tmp_path / "wells.csv").write_text("x,y\n125,5\n")
    level = fewest.read(tmp_path / "a.asc", world=True).prepare()
    level.save_index(tmp_path / "a.index")
    for copy in [pickle.loads(pickle.dumps(level)), fewest.read(tmp_path / "a.asc", index=tmp_path / "a.index")]:
        path = copy.path((101, 1), tmp_path / "wells.csv", world=True)
        assert copy.is_prepared and (path.cost, path.xy.tolist()) == (60, [[105, 5], [115, 5], [125, 5]])
    path.save(tmp_path / "way.geojson")
    assert json.loads((tmp_path / "way.geojson").read_text())["features"][0]["properties"]["cost"] == 60
    level.field((101, 1)).save(tmp_path / "out.tif")
    assert fewest.read(tmp_path / "out.tif").costs.tolist() == [[0, 20, 60]]
    level.set((101, 1), 2)
    with pytest.raises(ValueError, match="a.index: the index was prepared for another map"):
        level.load_index(tmp_path / "a.index")
    with pytest.raises(FileNotFoundError):
        fewest.read(tmp_path / "gone.map")


def test_a_data_array_gives_its_spacing_and_gets_one_back():
    costs = xr.DataArray(np.ones((1, 2, 3)), {"band": [1], "y": [40, 10], "x": [0, 40, 80]})
    field = fewest.field(costs, (0, 0), moves=8)
    assert field.distance.sel(y=10, x=40) == 50 and field.label.dims == ("y", "x")
    with pytest.raises(ValueError, match="evenly spaced"):
        fewest.Map(costs.assign_coords(x=[0, 1, 5]))


def test_plots():
    from matplotlib.figure import Figure

    field = fewest.field(COSTS, (0, 0), wall=0)
    assert field.plot(Figure().gca()).images[0].get_array().filled(np.inf).tolist() == FIELD
    assert field.path_to((1, 1)).plot(Figure().gca()).lines[0].get_xydata().tolist() == [[0, 0], [0, 1], [1, 1]]


def test_one_map_serves_many_threads():
    level = fewest.Map(np.random.default_rng(1).uniform(1, 9, (200, 200)), moves=8)
    with ThreadPoolExecutor(8) as pool:
        costs = list(pool.map(lambda row: level.path((0, 0), (row, 199)).cost, range(200)))
    np.testing.assert_allclose(costs, level.field((0, 0)).distance[:, 199], rtol=1e-12)


def test_a_field_outlives_changes_to_the_distances_that_it_gave_away():
    costs = np.random.default_rng(1).uniform(1, 9, (40, 50))
    expected, field = (fewest.field(costs, [(3, 4), (30, 40)], moves=8) for _ in range(2))
    field.distance[:] = 0
    assert field.path_to((39, 0)).cost == expected.distance[39, 0] > 0
    assert (field.label == expected.label).all() and (field.flow == expected.flow).all()


@pytest.mark.parametrize("cols", [9, 256, 257, 1000])
@pytest.mark.parametrize("moves", [4, 8, 16, "knight"])
def test_flow_holds_the_next_step_of_each_cell(cols, moves):
    rng = np.random.default_rng(cols)
    costs = np.where(rng.random((33, cols)) < 0.1, np.inf, rng.uniform(1, 9, (33, cols)))
    costs[16, cols // 2] = 1
    field = fewest.field(costs, (16, cols // 2), moves=moves)
    for cell in map(tuple, np.argwhere(np.isfinite(costs))[::7]):
        assert tuple(cell + field.flow[cell].astype(int)) == (field.next_step(cell) or cell)
    assert field.flow.any() and not field.flow[np.isinf(field.distance)].any()


def test_any_number_of_threads_gives_the_same_bytes():
    level = fewest.Map(np.random.default_rng(1).uniform(1, 9, (800, 700)), moves=8)
    fields = {level.field((5, 5), threads=threads).distance.tobytes() for threads in [1, 2, 4]}
    corridors = {level.corridor((5, 5), (700, 600), threads=threads).tobytes() for threads in [1, 2, 4]}
    assert len(fields) == len(corridors) == 1


@pytest.fixture
def press_ctrl_c():
    # A job in the background starts with the signal ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield threading.Timer(0.05, os.kill, [os.getpid(), signal.SIGINT]).start
    signal.signal(signal.SIGINT, before)


@pytest.mark.parametrize("is_batch", [False, True])
def test_ctrl_c_stops_a_search_that_has_let_go_of_the_gil(is_batch, press_ctrl_c):
    """The timer is a Python thread, so it can send the signal only if the search lets go of the GIL."""
    level, finished = fewest.Map(np.random.default_rng(1).uniform(1, 9, (1500, 1500)), moves=16), []
    many = [(0, 0)] * 100, [(1499, 1499)] * 100
    press_ctrl_c()
    with pytest.raises(KeyboardInterrupt):
        if is_batch:
            level.distances(*many)
        # `extend` runs no Python code between the search and storing its result, so a late signal would show.
        finished.extend(map(level._core.field, [(0, 0)], [{"turn": 9}]))
    assert not finished


def test_ctrl_c_stops_the_later_searches_of_a_field(press_ctrl_c):
    field, finished = fewest.field(np.random.default_rng(1).uniform(1, 9, (2000, 2000)), (0, 0), moves=16), []
    press_ctrl_c()
    with pytest.raises(KeyboardInterrupt):
        finished.extend(map(field._core.flee, [1.2]))
    assert not finished


def test_numbers_may_be_a_strided_and_unaligned_view():
    table = np.array([(0, 5.0), (0, 1.0)], [("id", "u1"), ("cost", "f8")])
    assert fewest.field(np.ones((1, 2)), [(0, 0), (0, 1)], start_costs=table["cost"]).distance.tolist() == [[2, 1]]
