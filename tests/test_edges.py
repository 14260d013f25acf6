"""Edges, other units, live costmaps and stops, as the command and Python offer them."""

import itertools
import json
import pickle
import shutil
import signal
from pathlib import Path

import dask.array as da
import fewest
import numpy as np
import pytest
from conftest import ROOT
from matplotlib import pyplot
from PIL import Image

INF = np.inf
ROOMS = (ROOT / "examples" / "rooms.txt").read_text()
FENCES = [((0, 0), (0, 1)), ((1, 0), (1, 1))]


@pytest.fixture(autouse=True)
def in_its_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_every_form_of_pairs_means_the_same():
    Path("fences.csv").write_text("name;to_row;to_col;from_row;from_col\na;0;1;0;0\nb;1;1;1;0\n")
    array = np.array(FENCES)
    for fence in [FENCES, array, array.reshape(2, 4), [(array[:, 0], array[:, 1])], "fences.csv", [Path("fences.csv")]]:
        assert fewest.path(np.ones((3, 2)), (0, 0), (0, 1), fence=fence).cost == 5
    Path("edges.csv").write_text("0,0,0,1,wall\n1,0,1,1,0.5\n")
    listed = [(*FENCES[0], "wall"), (*FENCES[1], 0.5)]
    for edge in [listed, np.c_[array.reshape(2, 4), [INF, 0.5]], [(array[:, 0], array[:, 1], [INF, 0.5])], "edges.csv"]:
        level = fewest.Map(np.ones((3, 2)), edge=edge)
        assert (level.distance((0, 0), (0, 1)), level.distance((0, 1), (0, 0))) == (2.5, 1)


@pytest.mark.parametrize(
    "flag, rows, says",
    [
        ("fence", "0,0,0,1\n0,0,1,1\n", "rows.csv:2:1: a fence stands between two cells that share a side"),
        ("fence", "0,0,0,1\n0,2,0,3\n", "rows.csv:2:1: cell 0,3 is off the map"),
        ("edge", "0,0,0,1\n", "rows.csv: there is no column cost"),
        ("edge", "0,0,0,1,2\n0,0,0,2,1\n", "rows.csv:2:1: no step of moves 4"),
        ("edge", "0,0,0,1,2\n0,1,0,0,-1\n", "rows.csv:2:9: a cost is a number from 0, or wall"),
        ("edge", "0,0,0,1,2\n0,1,0,0,2,5\n", "rows.csv:2:11: this row has 6 fields"),
        ("portal", "0,0,0,2\n0,0,1,2\n", "rows.csv:2:1: cell 1,2 is a wall"),
        ("portal", "0,0,0,2,wall\n", "rows.csv:1:1: the cost of a portal must be"),
    ],
)
def test_a_bad_row_is_named(cli, flag, rows, says):
    Path("rows.csv").write_text(rows)
    cli(f"path - --{flag} rows.csv", stdin="S.E\n..#\n", status=2, says=says)


def test_a_file_of_edges_is_never_written_over(cli):
    Path("rows.csv").write_text("0,0,0,1\n")
    cli("path - --fence rows.csv --out rows.csv", stdin="SE\n..\n", status=2, says="named twice")


def test_edges_in_world_coordinates():
    options = {"transform": (100, 10, 0, 50, 0, -10), "world": True, "moves": 4}
    level = fewest.Map(np.ones((2, 2)), fence=[((105, 45), (115, 45))], **options)
    assert level.distance((105, 45), (115, 45)) == 30 and not level.sees((105, 45), (115, 45))
    level.set_edge((105, 45), (115, 45), 7)
    assert level.distance((105, 45), (115, 45)) == 7
    level.set_edge((105, 45), (115, 45), None)
    level.set_fence((105, 45), (115, 45), False)
    assert level.distance((105, 45), (115, 45)) == 10


def test_a_pickle_keeps_every_kind_of_edge():
    rng = np.random.default_rng(0)
    options = {
        **{"fence": FENCES, "edge": [((2, 2), (2, 3), INF), ((3, 3), (3, 2), 0.25)], "portal": [((0, 0), (4, 4), 1)]},
        **{"one_way": {"south": (2, 1)}, "wrap": "rows", "elevation": rng.random((6, 6)), "max_climb": 0.7},
        **{"max_drop": 0.8, "max_slope": 75, "slope": [(-100, 1), (100, 3)]},
    }
    level = fewest.Map(np.ones((6, 6)), moves=8, **options).prepare()
    copy = pickle.loads(pickle.dumps(level))
    assert copy.is_prepared and copy.wrap == "rows"
    level.set((4, 4), INF)
    copy = pickle.loads(pickle.dumps(level))
    for each in (level, copy):
        each.set((4, 4), 1)
    cells = np.argwhere(np.ones((6, 6)))
    assert (copy.matrix(cells, cells) == level.matrix(cells, cells)).all()


def test_an_index_from_before_the_portals_is_refused(cli):
    Path("map.txt").write_text("S.#.E\n.....\n")
    cli("prepare map.txt --out plain")
    cli("path map.txt --index plain --portal 0,1:0,3", status=2, says="prepare it again")
    cli("path map.txt --index plain --fence 0,0:0,1", status=2, says="another map")
    cli("prepare map.txt --out own --portal 0,1:0,3")
    assert cli("path map.txt --index own --portal 0,1:0,3", says=None) == "2\n"


@pytest.mark.parametrize(
    "text",
    [
        ROOMS,
        "".join("    " + line for line in ROOMS.splitlines(True)).lstrip(),
        ROOMS.replace("\n", "  \r\n\r\n"),
        "+-+-+-+-+\n|S  |   |\n+-+ + + +\n|   | | |\n+ +-+ + +\n|     |E|\n+-+-+-+-+\n",
        "+ +-----+\n|   |   |\n+-+ | + |\n|   | | |\n| +-+ | |\n|     |\n+-----+-+\n",
        "+-+-+-+-+\nS   |   |\n+-+ + + +\n|   | | |\n+ +-+ + +\n|     | |\n+-+-+-+E+\n",
    ],
)
def test_a_maze_is_read_however_it_is_drawn(cli, text):
    assert cli("path - --waypoints", stdin=text, says=None) == "11\n0,0 0,1 1,1 1,0 2,0 2,2 0,2 0,3 2,3\n"


def test_a_maze_that_may_be_letters(cli):
    framed = "+-----+\n|S . E|\n+-----+\n"
    cli("path -", stdin=framed, status=2, says=":2:6: a room of a maze holds one letter")
    assert cli("path - --legend +=wall,-=wall,|=wall", stdin=framed) == "4\n"
    cli("path -", stdin=ROOMS.replace("|           |", "|          | "), status=2, says=":6:12: this | is not in line")
    cli("path -", stdin=ROOMS[:-18], status=2, says="at its top and at its bottom")


def test_a_maze_wraps_through_its_gaps_alone(cli):
    maze = "+-+-+-+\n|S| |E|\n+ + + +\n  | |\n+-+-+-+\n"
    assert cli("path - --wrap cols", stdin=maze) == "3\n"


def test_a_drawn_maze_reads_back(cli):
    drawn = cli("path - --draw --fence 0,0:0,1 --to 0,1", stdin="S.\n..\n")
    assert drawn == "3\n+---+---+\n| S | G |\n+   +   +\n| *   * |\n+---+---+\n"
    assert cli("path - --legend *=1", stdin=drawn[2:]) == "3\n"


def test_text_shows_long_steps_portals_and_inflation(cli):
    assert cli("path - --moves 16 --draw", stdin="S..\n..E\n").endswith("\nS*.\n.*E\n")
    assert cli("path - --portal 1,0:1,2:9 --draw", stdin="S.E\n...\n") == "2\nS*E\nO.O\n"
    assert cli("path - --radius 1 --draw", stdin="S.E\n...\n.#.\n") == "2\nS*E\n.:.\n:#:\n"


def test_pictures_show_fences_hexagons_and_no_line_through_a_portal():
    def colour(path, row, col):
        path.save("out.png")
        picture = np.asarray(Image.open("out.png"))
        return tuple(picture[int(row * picture.shape[0]), int(col * picture.shape[1])])

    assert colour(fewest.path(np.ones((3, 2)), (0, 0), (0, 1), fence=FENCES), 0.5, 0.5) == (20, 20, 24)
    through = fewest.path(np.ones((1, 5)), (0, 0), (0, 4), portal=[((0, 1), (0, 3))])
    assert (colour(through, 0.5, 0.5), colour(through, 0.5, 0.2)) == ((250, 250, 250), (230, 40, 40))
    assert np.isnan(through.plot(pyplot.figure().gca()).lines[0].get_xdata()).sum() == 1
    hexagons = fewest.path(np.ones((2, 2)), (0, 0), (0, 1), moves="hex")
    assert (colour(hexagons, 0.8, 0.05), colour(hexagons, 0.8, 0.4)) == ((255, 255, 255), (250, 250, 250))
    assert len(hexagons.plot(pyplot.figure().gca()).collections[0].get_paths()[0].vertices) == 7
    pyplot.close("all")


def test_a_line_round_a_side_is_cut_there():
    fewest.path(np.ones((1, 5)), (0, 0), (0, 4), wrap="cols").save("out.geojson")
    geometry = json.loads(Path("out.geojson").read_text())["features"][0]["geometry"]
    assert geometry == {"type": "MultiLineString", "coordinates": [[[0, 0], [-0.5, 0]], [[4.5, 0], [4, 0]]]}


def test_a_crowd_steps_as_each_unit_would():
    costs = np.ones((3, 400))
    costs[1, 7] = INF
    field = fewest.field(costs, (0, 0), inward=True, portal=[((2, 399), (0, 1))])
    cells = np.argwhere(np.isfinite(costs))
    steps = field.next_steps(cells)
    assert steps.tolist() == [list(field.next_step(tuple(cell)) or cell) for cell in cells.tolist()]
    assert (steps == cells + field.flow[tuple(cells.T)]).all() and field.flow[2, 399].tolist() == [-2, -398]
    assert field.next_steps([(1, 7), (0, 2)]).tolist() == [[1, 7], [0, 1]]
    assert field.next_steps(cells[:0]).shape == (0, 2)
    with pytest.raises(fewest.OffMapError, match="-1,0"):
        field.next_steps(np.array([[-1, 0]]))


@pytest.mark.filterwarnings("ignore::fewest.Note")
def test_a_path_counts_its_places_as_they_were_given(cli):
    level = fewest.Map([[1, INF, 1, 1, 1, 1]])
    path = level.path(
        [(0, 1), (0, 0), (0, 2)], [(0, 1), (0, 5)], via=[(0, 1), (0, 4), (0, 3)], any_order=True, skip_walls=True
    )
    for each in (path, pickle.loads(pickle.dumps(path))):
        assert (each.start_index, each.goal_index, each.order, each.costs.tolist()) == (2, 1, [2, 1], [0, 1, 2, 3])
    sources = [(0, 1), (0, 0), (0, 5)]
    assert level.field(sources, skip_walls=True).path_to((0, 4)).start_index == 2
    assert level.field(sources, skip_walls=True, inward=True).path_to((0, 4)).goal_index == 2
    told = json.loads(cli("path - --json --details --break-walls 1 --portal 0,3:0,5:0.5", stdin="S#....E\n"))
    assert (told["costs"], told["breaks"], told["portals"]) == ([0, 1, 2, 3, 3.5, 4.5], [0], [3])
    assert (told["headings"], told["start_index"], told["goal_index"]) == ([90] * 4, 0, 0)


@pytest.mark.parametrize("inward", [False, True])
def test_a_chunked_path_tells_the_same(inward):
    costs = np.random.default_rng(0).random((12, 12)) + 1
    options = {"moves": "hex-even-cols", "inward": inward, "start_costs": [50, 2]}
    whole, chunked = (
        fewest.field(each, [(0, 11), (0, 0)], **options).path_to((11, 9)) for each in (costs, da.from_array(costs, 5))
    )
    for name in ["cost", "costs", "waypoints", "headings", "start_index", "goal_index"]:
        assert getattr(chunked, name) == pytest.approx(getattr(whole, name)), name


def test_avoiding_keeps_the_index_and_the_map():
    level = fewest.Map(np.ones((2, 3))).prepare()
    units = [(0, 0), (0, 1)]
    assert level.distances(units, [(0, 2), (1, 0)], avoid=units).tolist() == [4, 2]
    assert level.is_prepared and level.distance((0, 0), (0, 2)) == 2


def test_set_takes_a_cost_for_each_cell_or_changes_nothing():
    level = fewest.Map(np.ones((2, 2)))
    level.set(np.eye(2, dtype=bool), costs=np.array([2, 3], "u1"))
    level.set((0, 1), cost=4)
    for costs in ([1, 2, 3], [7, -1]):
        with pytest.raises(fewest.InvalidError):
            level.set([(0, 0), (1, 1)], costs)
    assert level.costs.tolist() == [[2, 4], [1, 3]]


def test_a_long_edit_can_be_interrupted():
    level = fewest.Map(np.ones((3000, 3000), bool), radius=2)
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.02)
    with pytest.raises(KeyboardInterrupt):
        level.fill((0, 0), (2999, 2999), 2.5)
    assert (level.costs == 1).all()


def write_mask(name, greys, mode, origin=0):
    Image.fromarray(np.array(greys, "u1")).save(f"{name}.pgm")
    keys = f"mode: {mode}\nresolution: 1\norigin: [{origin}, 0, 0]\nfree_thresh: 0.0\noccupied_thresh: 1.0\n"
    Path(f"{name}.yaml").write_text(f"image: {name}.pgm\n{keys}")


def test_masks_raise_costs_by_their_coordinates_and_erase_no_wall(cli):
    write_mask("map", [[255, 0, 255, 255, 255, 255]], "trinary")
    write_mask("keepout", [[255, 0, 205]], "trinary", origin=1)
    write_mask("speed", [[50, 50, 50, 75, 0, 100]], "raw")
    masked = fewest.read("map.yaml", keepout="keepout.yaml", speed_mask="speed.yaml")
    assert masked.costs.tolist() == [[2, INF, INF, 4, 1, 1]]
    assert fewest.read("map.yaml", speed_mask="speed.yaml", speed_scale=(0, 0.5)).costs[0, [0, 4, 5]].tolist() == [
        4,
        1,
        2,
    ]
    assert cli("path map.yaml --from 0,2 --to 0,3 --speed-mask speed.yaml") == "4\n"
    write_mask("far", [[0]], "trinary", origin=50)
    cli("info map.yaml --keepout far.yaml", says="far.yaml: this mask marks no cell")
    cli("info map.yaml --keepout far.pgm", status=2, says="far.pgm: a mask is the YAML")


def test_stops_in_the_best_order_beat_every_other():
    rng = np.random.default_rng(1)
    level = fewest.Map(rng.integers(1, 9, (15, 15)))
    stops = rng.integers(0, 15, (5, 2))
    best = level.path((0, 0), (14, 14), via=stops, any_order=True)
    assert best.cost == min(
        level.distance((0, 0), (14, 14), via=list(order)) for order in itertools.permutations(stops)
    )
    assert best.cost == level.distance((0, 0), (14, 14), via=stops[best.order])
    with pytest.raises(fewest.TooLargeError, match="20"):
        level.path((0, 0), via=np.argwhere(np.ones((3, 7))), any_order=True)


def test_collect_takes_places(cli):
    Path("things.csv").write_text("row,col\n0,0\n")
    assert cli("path - --collect things.csv --collect 0,4 --collect k", stdin="..S2.k\n") == "8\n"


def test_limits_on_climbing_are_in_the_unit_of_the_heights():
    options = {"elevation": [[0, 3]], "height_unit": "ft", "slope": "none"}
    assert fewest.path([[1, 1]], (0, 0), (0, 1), max_climb=3, **options).cost == 1
    assert fewest.path([[1, 1]], (0, 0), (0, 1), max_climb=2.9, **options) is None


def test_hexagons_from_tiled_keep_their_layout():
    shutil.copy(ROOT / "tests" / "cases" / "files" / "hex_x_odd.tmx", ".")
    assert fewest.read("hex_x_odd.tmx").moves == "hex-odd-cols"
