"""Fleets, dispatchers and crowds, through Python and the command. The engine's own tests hold them to an oracle."""

import pickle
import signal
import subprocess
import time

import fewest
import numpy as np
import pytest
from conftest import COMMAND, ROOT
from PIL import Image

DEPOT, ROBOTS = ROOT / "examples" / "depot.txt", ROOT / "examples" / "robots.csv"
HEADER = "from_row,from_col,to_row,to_col\n"


def robots():
    ends = np.loadtxt(ROBOTS, delimiter=",", skiprows=1, dtype=int)
    return ends[:, :2], ends[:, 2:]


def fleet_command(*words):
    return subprocess.run([COMMAND, "fleet", *words], capture_output=True, text=True)


def assert_apart(cells):
    """At each time, and on each edge between two times."""
    for before, after in zip(cells[:-1], cells[1:], strict=True):
        assert len(np.unique(after, axis=0)) == len(after) and np.abs(after - before).sum(axis=1).max() <= 1
        assert len(np.unique(before + after, axis=0)) == len(after)


def test_python_and_the_command_give_one_plan(tmp_path):
    depot, (starts, goals) = fewest.read(DEPOT), robots()
    fleet = depot.fleet(starts, goals)
    assert_apart(fleet.cells)
    assert np.isfinite(depot.costs[tuple(fleet.cells.T)]).all()
    assert (fleet.cells[0] == starts).all() and (fleet.cells[fleet.makespan] == goals).all()
    assert fleet.lower_bound == depot.distances(starts, goals).sum() <= fleet.cost

    done = fleet_command(DEPOT, ROBOTS, "--threads", "1", "--out", tmp_path / "command.csv")
    assert done.stdout == f"{fleet.cost}\n" and str(fleet.lower_bound) in done.stderr
    fleet.save(tmp_path / "python.csv")
    assert (tmp_path / "python.csv").read_text() == (tmp_path / "command.csv").read_text()
    agent, tick, row, col = np.loadtxt(tmp_path / "command.csv", delimiter=",", skiprows=1, dtype=int).T
    assert (fleet.cells[tick, agent] == np.c_[row, col]).all()


def test_a_plan_in_motion_and_for_the_visualiser(tmp_path):
    fleet = fewest.read(DEPOT).fleet(*robots())
    fleet.save(tmp_path / "plan.gif")
    assert Image.open(tmp_path / "plan.gif").n_frames > fleet.makespan
    fleet.save(tmp_path / "plan.txt")
    assert "0:" + "".join(f"({col},{row})," for row, col in robots()[0]) in (tmp_path / "plan.txt").read_text().split()
    assert fleet.plot().figure is not None


def test_no_plan_a_budget_and_a_mistake_end_differently(tmp_path):
    (tmp_path / "corridor.txt").write_text("........\n")
    (tmp_path / "swap.csv").write_text(HEADER + "0,0,0,7\n0,7,0,0\n")
    (tmp_path / "twice.csv").write_text(HEADER + "0,0,0,7\n0,1,0,3\n0,2,0,7\n")
    stuck = fleet_command(tmp_path / "corridor.txt", tmp_path / "swap.csv")
    assert stuck.returncode == 1 and "cannot get past each other" in stuck.stderr
    given_up = fleet_command(tmp_path / "corridor.txt", tmp_path / "swap.csv", "--budget", "3")
    assert given_up.returncode == 2 and "--budget" in given_up.stderr
    twice = fleet_command(tmp_path / "corridor.txt", tmp_path / "twice.csv")
    assert twice.returncode == 2 and "twice.csv:4" in twice.stderr and "line 2" in twice.stderr

    corridor, ends = fewest.Map(["........"]), [(0, 0), (0, 7)]
    with pytest.warns(fewest.Note, match="cannot get past"):
        assert corridor.fleet(ends, ends[::-1]) is None
    with pytest.raises(fewest.Error) as raised:
        corridor.fleet(ends, ends[::-1], budget=3)
    assert raised.value.kind == "too_large"
    with pytest.raises(fewest.Error, match="ignore_costs"):
        fewest.Map(["..x"]).fleet([(0, 0)], [(0, 2)])
    assert fewest.Map(["..x"]).fleet([(0, 0)], [(0, 2)], ignore_costs=True).cost == 2


def test_a_scenario_and_its_first_agents(tmp_path):
    (tmp_path / "a.map").write_text("type octile\nheight 2\nwidth 3\nmap\n...\n...\n")
    (tmp_path / "a.scen").write_text("version 1\n0\ta.map\t3\t2\t0\t0\t2\t0\t2\n0\ta.map\t3\t2\t2\t0\t0\t0\t2\n")
    files = [tmp_path / "a.map", tmp_path / "a.scen"]
    assert [fleet_command(*files, *more).stdout for more in ([], ["--agents", "1"])] == ["6\n", "2\n"]
    assert "2 agents" in fleet_command(*files, "--agents", "3").stderr


def test_ctrl_c_and_a_deadline_give_the_best_plan_so_far():
    first = int(fleet_command(DEPOT, ROBOTS, "--effort", "0").stdout)
    assert int(fleet_command(DEPOT, ROBOTS, "--seconds", "0.5").stdout) <= first
    line = [COMMAND, "fleet", DEPOT, ROBOTS, "--effort", "1000000000"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as running:
        time.sleep(2)
        running.send_signal(signal.SIGINT)
        printed, told = running.communicate(timeout=60)
    assert int(printed) <= first and "best plan so far" in told


def test_a_dispatcher_follows_new_goals_and_edits():
    depot, (starts, goals) = fewest.read(DEPOT), robots()
    dispatcher = depot.dispatcher(starts, goals)
    assert_apart(np.array([starts, *(dispatcher.step() for _ in range(200))]))
    assert (dispatcher.cells == goals).all()

    corridor = fewest.Map(["...."])
    dispatcher = corridor.dispatcher([(0, 0)], [(0, 0)])
    dispatcher.set_goal(0, (0, 3))
    assert dispatcher.step().tolist() == [[0, 1]]
    corridor.set((0, 2), np.inf)
    assert dispatcher.step().tolist() == [[0, 1]]


def test_a_crowd_keeps_apart():
    field, cells = fewest.read(DEPOT).field((0, 0), inward=True), [robots()[0]]
    for _ in range(60):
        cells.append(field.next_steps(cells[-1], apart=True))
    assert_apart(np.array(cells))
    assert [0, 0] in cells[-1].tolist()


def test_floors_are_joined_by_portals_alone():
    house = fewest.Map(np.ones((2, 2, 4)), floors=True, moves=8, portal=[((0, 0, 3), (1, 0, 3), 5)])
    for each in (house, pickle.loads(pickle.dumps(house))):
        assert each.distance((0, 0, 0), (1, 0, 0)) == 11 and each.distance((1, 0, 0), (0, 0, 0)) is None
    assert house.fleet([(0, 0, 0)], [(1, 0, 0)], ignore_costs=True).cost == 7


def test_one_place_goes_with_many():
    level, others = fewest.Map([".#.", "..."]), [(0, 2), (1, 0), (1, 2)]
    assert level.distances((0, 0), others).tolist() == level.distances(others, (0, 0)).tolist() == [4, 1, 3]
    assert [path.cost for path in level.paths((0, 0), others)] == [4, 1, 3]
    assert level.sees((0, 0), others).tolist() == [False, True, False] and level.sees((0, 0), (1, 0)) is True
    assert level.distance((0, 0), (0, 2), penalty=np.full((2, 3), 0.5)) == 6
