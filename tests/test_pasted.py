"""Maps, legends and tables as people type, paste and save them."""

import subprocess

import fewest
import numpy as np
import pytest
from conftest import COMMAND

FIELD = "0,inf,4\n1,2,3\n"


@pytest.mark.parametrize(
    "text",
    [
        "[[1, null, 1], [1, 1, 1]]",
        "[\n  [1, Infinity, 1.0], // a wall\n  [1, 1, 1],\n];\n",
        "[[true, false, true], [true, true, true]]",
        "['.#.', '...']",
        '```json\n[[".", "#", "."], [".", ".", "."]]\n```',
    ],
)
def test_lists_of_rows(cli, text):
    assert cli("field - --from 0,0", stdin=text, says=None) == FIELD


@pytest.mark.parametrize(
    "text, cause",
    [
        ("[[1, 1],\n [1]]", "<stdin>:2:"),
        ('[[1, "#"]]', "same depth"),
        ("[[1], 1]", "same depth"),
        ("[[[[1]]]]", "same depth"),
        ("[[]]", "the map is empty"),
        ("[[1]] 2", "bad JSON"),
        ('["S?"]', "unknown letter '?' in cell 0,1"),
    ],
)
def test_bad_lists(cli, text, cause):
    cli("info -", stdin=text, status=2, says=cause)


def test_volumes_and_long_integers(cli):
    assert cli("path -", stdin='[["S.", "#."], ["##", "#E"]]') == "3\n"
    assert cli("path -", stdin="2 1 2\nS.\n\n#E\n\n0 0 0\n") == "2\n"
    cli("path -", stdin="2 1 2\nS.\n\n#E.\n", status=2, says="<stdin>:4:3:")
    assert cli("path - --from 0,0 --to 0,1", stdin="[[1, 9007199254740993, null]]") == "9007199254740993\n"


@pytest.mark.parametrize(
    "rows", [["S~E", "..."], "S~E\n...", [list("S~E"), list("...")], np.array([list("S~E"), list("...")])]
)
def test_rows_of_text_in_python(rows):
    assert [fewest.path(rows, legend={"~": cost}).cost for cost in (2, "wall")] == [3, 4]


def test_legends_with_ranges_and_from_a_table(tmp_path):
    classes = np.array([[11, 21, 24, 41, -3]])
    expected = [[np.inf, 2.5, 2.5, 7, 1]]
    assert fewest.Map(classes, legend="11=wall,20-29=2.5,41=7,-5--1=1").costs.tolist() == expected
    assert fewest.Map(classes, legend={range(-9, 30): 2.5, 11: "wall", 41: 7, -3: 1}).costs.tolist() == expected
    for table in [
        "11,wall\n20-29,2.5\n41,7\n-3,1\n",
        "Name;Code;Cost\nwater;11;wall\ntown;21;2,5\ncity;24;2,5\nwood;41;7\npit;-3;1\n",
        "from,to,cost\n-9,0,1\n10,19,inf\n20,29,2.5\n40,49,7\n",
    ]:
        (tmp_path / "costs.csv").write_text(table)
        assert fewest.Map(classes, legend=tmp_path / "costs.csv").costs.tolist() == expected
    with pytest.warns(fewest.Note, match="the legend names what no cell holds: '90'"):
        fewest.Map(classes, legend="11=2,90=3,other=1")
    with pytest.raises(fewest.InvalidError, match="the legend leaves out 21, 24, 41;"):
        fewest.Map(classes, legend="11=2,-3=1")
    with pytest.raises(fewest.InvalidError, match="is no file"):
        fewest.Map(classes, legend="gone.csv")


@pytest.mark.parametrize(
    "text, size, taken",
    [
        ("V1 V2\n1 5 5\n2 5 5\n", "2 rows × 2", "row names"),
        ("my map\n,1,2,\n1,5,5,\n2,5,5,\n", "2 rows × 2", "row names"),
        ("my map\n5 5 5\n5 5 5\n", "2 rows × 3", "title line"),
        ("2 4\n11 1\n1 11\n", "2 rows × 4", "--format 'csv'"),
    ],
)
def test_a_table_that_could_be_read_two_ways(cli, text, size, taken):
    assert size in cli("info - --wall none", stdin=text, says=taken)


@pytest.mark.parametrize(
    "text, edge",
    [("0,5,5\n1,5,5\n2,5,5\n", "column"), ("2 2\n5 5\n5 5\n", "row"), (",2,3\n1,5,5\n4,5,5\n9,5,5\n", "both")],
)
def test_an_edge_that_could_be_titles_or_costs_is_refused(cli, text, edge):
    cli("info - --wall none", stdin=text, status=2, says=f"--titles '{edge}' or --titles 'none'")


@pytest.mark.parametrize(
    "encoding, name",
    [
        ("gbk", "北京市朝阳区第一医院"),
        ("cp1251", "Городская больница"),
        ("cp1252", "Hôpital Général"),
        ("shift_jis", "東京の中央病院"),
        ("utf-16", "Ærø"),
    ],
)
def test_ids_survive_in_any_encoding(tmp_path, encoding, name):
    (tmp_path / "m.txt").write_text("..\n")
    rows = f"id,from_row,from_col,to_row,to_col\n{name},0,0,0,1\n".encode(encoding)
    done = subprocess.run([COMMAND, "batch", "m.txt", "-"], input=rows, cwd=tmp_path, capture_output=True)
    assert done.stdout.decode().endswith(f"\n{name},0,0,0,1,1\n")


def test_other_judges(cli):
    assert cli("rescue --legend M=start,Y=goal,0-9=3,x=wall", stdin="2 3\nM7Y\n.x.\n1 3\nMxY\n0 0\n").startswith(
        "4\nPoor"
    )
    assert cli("lift", stdin="```text\n2 1 2\n1 1\n```\n") == "1\n"
    cli("rescue --legend @=0.5", stdin="", status=2, says="whole time")
    cli("rescue", stdin="1 3\nr@a\n", status=2, says="--legend '@=1'")


def test_a_legend_with_titles_alone(cli, tmp_path):
    (tmp_path / "costs.csv").write_text("value,cost\n")
    cli("path - --legend costs.csv", stdin="SE\n", status=2, says="titles, but no rows")
