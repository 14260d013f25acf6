"""Levels from Tiled and LDtk."""

import json

import fewest
import numpy as np
import pytest

WALL = np.inf
COLLIDES = '<properties><property name="collides" type="bool" value="true"/></properties>'


@pytest.fixture
def tiled(tmp_path):
    def read(body, tiles="", head='orientation="orthogonal"', **options):
        tileset = f'<tileset firstgid="1" tilewidth="16" tileheight="16">{tiles}</tileset>'
        (tmp_path / "a.tmx").write_text(
            f'<map {head} width="3" height="3" tilewidth="16" tileheight="16">{tileset}{body}</map>'
        )
        return fewest.read(tmp_path / "a.tmx", **options)

    return read


def layer(ids="1,1,1,1,1,1,1,1,1", attributes="", inner=""):
    return f'<layer name="ground" width="3" height="3" {attributes}>{inner}<data encoding="csv">{ids}</data></layer>'


def walls(level):
    return np.argwhere(np.isinf(level.costs)).tolist()


@pytest.mark.parametrize(
    "shape, is_wall",
    [
        ('<object x="0" y="8" width="16" height="8"/>', True),
        ('<object x="0" y="12" width="16" height="4"/>', False),
        ('<object x="7" y="7" width="9" height="9"><ellipse/></object>', False),
        ('<object x="2" y="2" width="9" height="9"><ellipse/></object>', True),
        ('<object x="0" y="16"><polygon points="0,0 16,0 16,-16"/></object>', True),
        ('<object x="0" y="0"><polygon points="0,0 16,0 16,4 4,4 4,16 0,16"/></object>', False),
        ('<object x="9" y="0" width="16" height="2" rotation="90"/>', True),
    ],
)
def test_a_collision_shape_counts_if_it_covers_the_centre(tiled, shape, is_wall):
    tiles = f'<tile id="1"><objectgroup>{shape}</objectgroup></tile>'
    assert walls(tiled(layer("1,2,1,1,1,1,1,1,1"), tiles)) == [[0, 1]] * is_wall
    if is_wall:
        assert tiled(layer("1,2,1,1,1,1,1,1,1"), tiles, legend="shape=3").costs[0, 1] == 3


@pytest.mark.parametrize(
    "flips, beyond", [(0, (2, 1)), (1 << 30, (0, 1)), (1 << 29, (1, 2)), (1 << 29 | 1 << 31, (1, 0))]
)
def test_a_thin_shape_is_a_fence_on_the_side_that_its_tile_is_flipped_to(tiled, flips, beyond):
    tiles = '<tile id="1"><objectgroup><object x="0" y="12" width="16" height="4"/></objectgroup></tile>'
    distance = tiled(layer(f"1,1,1,1,{2 | flips},1,1,1,1"), tiles).field((1, 1)).distance
    assert np.argwhere(distance == 3).tolist() == [list(beyond)]


@pytest.mark.parametrize("orientation, axis", [("hexagonal", "x"), ("hexagonal", "y"), ("staggered", "y")])
def test_a_closed_polyline_around_a_cell_is_no_way_out_on_any_lattice(tiled, orientation, axis):
    head = f'orientation="{orientation}" staggeraxis="{axis}" staggerindex="odd" hexsidelength="8"'
    tiles = (
        '<tile id="1"><objectgroup><object><polyline points="5,5 11,5 11,11 5,11 5,4"/></object></objectgroup></tile>'
    )
    distance = tiled(layer("1,1,1,1,2,1,1,1,1"), tiles, head).field((1, 1)).distance
    assert np.isfinite(distance).sum() == 1


def test_a_class_that_names_walls_is_one_and_an_empty_property_is_refused(tiled):
    assert walls(tiled(layer("1,2,1,1,1,1,1,1,1"), '<tile id="1" type="Wall"/>')) == [[0, 1]]
    tagged = layer("0,2,0,0,0,0,0,0,0", inner='<properties><property name="Solid" value=""/></properties>')
    with pytest.raises(fewest.InvalidError, match="Solid=wall"):
        tiled(tagged)
    assert walls(tiled(tagged, legend="Solid=wall")) == [[0, 1]]


def test_groups_hand_down_properties_and_offsets(tiled):
    inner = layer("0,0,0,2,0,2,0,0,0", 'offsetx="20"')
    assert walls(tiled(f'{layer()}<group offsety="-16">{COLLIDES}{inner}</group>')) == [[0, 1]]


OBJECTS = """<objectgroup name="rocks"><object x="16" y="0" width="16" height="32"/></objectgroup>
<objectgroup name="people"><object name="hero" x="3" y="3"><point/></object><object type="exit" x="40" y="8"/></objectgroup>"""


def test_objects_are_walls_when_asked_and_places_by_name(tiled, cli):
    with pytest.warns(fewest.Note) as caught:
        assert tiled(layer() + OBJECTS).path("hero", "exit").cost == 2
    assert any("ignored 1 shape of the layer 'rocks'" in str(each.message) for each in caught)
    assert walls(tiled(layer() + OBJECTS, layer="rocks")) == [[0, 1], [1, 1]]
    assert cli("path a.tmx --layer rocks --from hero --to exit", says=None) == "6\n"
    cli("path a.tmx --from hero --to door", status=2, says="one of the names exit, hero")


def test_objects_take_their_template(tiled, tmp_path):
    (tmp_path / "rock.tx").write_text(f'<template><object width="16" height="16">{COLLIDES}</object></template>')
    assert walls(tiled(f'{layer()}<objectgroup><object template="rock.tx" x="32" y="16"/></objectgroup>')) == [[1, 2]]


@pytest.mark.filterwarnings("ignore:.*no tile is a wall")
def test_isometric_points_are_the_pixels_on_the_screen(tiled):
    level = tiled(layer() + OBJECTS.split("\n")[1], head='orientation="isometric"', world=True)
    assert level.path((24, 8), "exit").xy.tolist() == [[24, 8], [32, 16], [40, 24]]


@pytest.mark.filterwarnings("ignore:.*no tile is a wall")
@pytest.mark.parametrize(
    "axis, index, neighbours",
    [
        ("y", "odd", [[0, 1], [0, 2], [2, 1], [2, 2]]),
        ("y", "even", [[0, 0], [0, 1], [2, 0], [2, 1]]),
        ("x", "odd", [[1, 0], [1, 2], [2, 0], [2, 2]]),
        ("x", "even", [[0, 0], [0, 2], [1, 0], [1, 2]]),
    ],
)
def test_staggered_maps(tiled, axis, index, neighbours):
    level = tiled(layer(), head=f'orientation="staggered" staggeraxis="{axis}" staggerindex="{index}"')
    assert np.argwhere(level.field((1, 1)).distance == 1).tolist() == neighbours


def int_grid(name, values, size=8, **more):
    sides = {"__cWid": len(values), "__cHei": 1, "__gridSize": size}
    return {"__identifier": name, "__type": "IntGrid", "intGridCsv": values, "layerDefUid": 1, **sides, **more}


def test_ldtk(tmp_path):
    player = {"__identifier": "Player", "px": [28, 8], "__pivot": [0.5, 1], "width": 8, "height": 8}
    layers = [
        {"__identifier": "Things", "__type": "Entities", "entityInstances": [player]},
        int_grid("Top", [3], size=16, __pxTotalOffsetX=8),
        int_grid("Ground", [1, 2, 0, 0]),
    ]
    (tmp_path / "b.ldtkl").write_text(json.dumps({"identifier": "B", "layerInstances": layers}))
    values = [{"value": 1, "identifier": "walls"}, {"value": 2, "identifier": "mud"}]
    levels = [
        {"identifier": "A", "layerInstances": []},
        {"identifier": "B", "layerInstances": None, "externalRelPath": "b.ldtkl"},
    ]
    project = {
        "jsonVersion": "1.5.3",
        "defs": {"layers": [{"uid": 1, "intGridValues": values}]},
        "worlds": [{"levels": levels}],
    }
    path = tmp_path / "a.ldtk"
    path.write_text(json.dumps(project))

    with pytest.raises(fewest.Error, match="levels A, B; choose with level="):
        fewest.read(path)
    with pytest.raises(fewest.Error, match="layers Top, Ground; choose with layer="):
        fewest.read(path, level="B")
    with pytest.raises(fewest.InvalidError, match=r"2 \(mud\) could be walls or floor"):
        fewest.read(path, level="B", layer="Ground")
    assert fewest.read(path, level="B", layer="Ground", legend="other=1").costs.tolist() == [[WALL, 1, 1, 1]]
    assert fewest.read(path, level="B", layer="Ground", legend="mud=4").path("Player", (0, 1)).cost == 5
    assert fewest.read(path, level="B", layer=["Ground", "Top"], legend="Top:3=7").costs.tolist() == [[WALL, 7, 7, 1]]
