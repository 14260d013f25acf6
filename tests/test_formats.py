"""The command on robot maps, game levels, pictures and arrays."""

import base64
import gzip
import json
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

MAZE = np.array([[1, 0, 1], [1, 1, 1]], bool)
FIELD = "0,inf,4\n1,2,3\n"


@pytest.mark.parametrize(
    "name", ["1.png", "L.png", "LA.png", "P.png", "RGB.png", "RGBA.png", "1.pbm", "L.pgm", "1.bmp", "RGB.bmp"]
)
def test_pictures(cli, tmp_path, name):
    Image.fromarray(MAZE).convert("L").convert(name.split(".")[0]).save(tmp_path / name)
    (tmp_path / name).rename(tmp_path / "maze")
    assert cli("field maze --from 0,0") == FIELD


def test_deep_plain_and_coloured_pictures(cli, tmp_path):
    Image.fromarray(np.where(MAZE, 40_000, 30_000).astype("uint16")).save(tmp_path / "deep.png")
    (tmp_path / "plain.pgm").write_text("P2\n# grey\n3 2\n15\n15 2 9\n15 15 15\n")
    (tmp_path / "plain.pbm").write_text("P1\n3 2\n010\n000\n")
    for name in ["deep.png", "plain.pgm", "plain.pbm"]:
        assert cli(f"field {name} --from 0,0") == FIELD
    Image.fromarray(np.array([[[0, 255, 0], [0, 0, 90], [255, 0, 0]]], "uint8")).save(tmp_path / "colours.png")
    assert cli("path colours.png --legend green=start,#00005a=7,red=goal") == "8\n"
    cli("info colours.png --legend mauve=2", status=2, says="names colours")


def test_written_pictures(cli, tmp_path):
    np.save(tmp_path / "maze.npy", MAZE)
    cli("field maze.npy --from 0,0 --out field.png")
    cli("path maze.npy --from 0,0 --to 0,2 --out path.png")
    field, path = (np.array(Image.open(tmp_path / name))[67::134, 67::134] for name in ["field.png", "path.png"])
    assert (field[0].tolist(), path[1, 1].tolist()) == ([[230, 40, 40], [20, 20, 24], [68, 1, 84]], [230, 40, 40])


@pytest.mark.parametrize("dtype", ["u1", "i1", "<u2", ">i2", "u4", ">i4", "u8", "i8", "f2", ">f4", "f8"])
@pytest.mark.parametrize("order", "CF")
def test_arrays(cli, tmp_path, dtype, order):
    np.save(tmp_path / "flat.npy", MAZE.astype(dtype, order=order))
    assert cli("field flat.npy --from 0,0 --wall 0") == FIELD
    np.save(tmp_path / "volume.npy", np.arange(1, 13).reshape(2, 3, 2).astype(dtype, order=order))
    assert cli("path volume.npy --from 0,0,0 --to 1,2,0") == "19\n"


def ros(tmp_path, greys, **keys):
    (tmp_path / "m.pgm").write_bytes(b"P5 %d 1 255\n" % len(greys) + bytes(greys))
    keys = {
        "image": "m.pgm",
        "resolution": 0.5,
        "origin": [1, 2, 0],
        "occupied_thresh": 0.8,
        "free_thresh": 0.2,
        **keys,
    }
    (tmp_path / "m.yaml").write_text("".join(f"{key}: {value}\n" for key, value in keys.items()))


def test_ros_modes(cli, tmp_path):
    ros(tmp_path, [254, 254, 153, 0])
    assert cli("field m.yaml --from 0,0") == "0,0.5,inf,inf\n"
    assert cli("field m.yaml --from 0,0 --unknown free") == "0,0.5,1,inf\n"
    ros(tmp_path, [0, 0, 102, 255], mode="scale", negate=1)
    assert cli("field m.yaml --from 0,0") == "0,0.5,1.165,inf\n"
    ros(tmp_path, [0, 50, 255, 100], mode="raw")
    assert cli("field m.yaml --from 0,0 --unknown free") == "0,0.75,1.25,inf\n"
    ros(tmp_path, [254, 254], origin=[1, 2, np.pi / 2])
    path = json.loads(cli("path m.yaml --world --from 0.9,2.1 --to 0.6,2.9 --json"))["path"]
    np.testing.assert_allclose(path, [[0.75, 2.25], [0.75, 2.75]])
    ros(tmp_path, [254], mode="binary")
    cli("info m.yaml", status=2, says="m.yaml:6:1: mode must be trinary, scale or raw")
    ros(tmp_path, [254], image="gone.pgm")
    cli("info m.yaml", status=2, says="gone.pgm")


def test_ros_thresholds_are_inclusive_and_colours_weighed(cli, tmp_path):
    ros(tmp_path, [255, 255, 0], free_thresh=0, occupied_thresh=1)
    assert cli("field m.yaml --from 0,0 --unknown free") == "0,0.5,inf\n"
    Image.fromarray(np.array([[[255, 255, 255], [255, 255, 0], [0, 255, 255]]], "uint8")).save(tmp_path / "m.png")
    ros(tmp_path, [0], image="m.png")
    (tmp_path / "m.yaml").write_text("map:\n  " + (tmp_path / "m.yaml").read_text().replace("\n", "\n  "))
    assert cli("field m.yaml --from 0,0") == "0,0.5,inf\n"


TILES = [1, 2 | 1 << 31, 1, 0, 3 | 1 << 29, 1]
PACKED = struct.pack("<6I", *TILES)
TILESET = """<tileset><tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
<tile id="2" type="water"/></tileset>"""


def encoded(packed):
    return base64.b64encode(packed).decode()


def tmx(tmp_path, attributes, body, infinite=0):
    (tmp_path / "set.tsx").write_text(TILESET)
    (tmp_path / "level").write_text(
        f'<map orientation="orthogonal" tilewidth="8" tileheight="8" infinite="{infinite}">'
        '<tileset firstgid="1" source="set.tsx"/>'
        f'<group name="g"><layer name="a" width="3" height="2"><data {attributes}>{body}</data></layer></group></map>'
    )


@pytest.mark.parametrize(
    "attributes, body",
    [
        ('encoding="csv"', ",\n".join(map(str, TILES))),
        ('encoding="base64"', encoded(PACKED)),
        ('encoding="base64" compression="zlib"', encoded(zlib.compress(PACKED))),
        ('encoding="base64" compression="gzip"', encoded(gzip.compress(PACKED, mtime=0))),
        ("", "".join(f'<tile gid="{tile}"/>' for tile in TILES)),
    ],
)
def test_tiled_encodings(cli, tmp_path, attributes, body):
    tmx(tmp_path, attributes, body)
    assert cli("field level --from 0,0") == FIELD
    assert cli("field level --from 0,0 --layer a --legend water=5,0=2,collides=20") == "0,20,9\n2,7,8\n"
    cli("info level --layer b", status=2, says="the layers are: g, a")
    tmx(tmp_path, attributes, f'<chunk x="-3" y="2" width="3" height="2">{body}</chunk>', infinite=1)
    assert cli("field level --world --from -20,17", says="the tile at x=-3, y=2") == FIELD


def test_tiled_json_layers_stack(cli, tmp_path):
    ground = {
        "type": "tilelayer",
        "name": "ground",
        "chunks": [{"x": 0, "y": 0, "width": 3, "height": 2, "data": TILES}],
    }
    bridge = {"type": "tilelayer", "name": "bridge", "encoding": "base64"}
    bridge["chunks"] = [{"x": 1, "y": 0, "width": 1, "height": 1, "data": encoded(struct.pack("<I", 4))}]
    tileset = {"firstgid": 1, "tiles": [{"id": 3, "properties": [{"name": "cost", "value": 1.5}]}]}
    level = {"orientation": "isometric", "infinite": True, "layers": [ground, bridge], "tilesets": [tileset]}
    (tmp_path / "level").write_text(json.dumps(level))
    assert cli("field level --from 0,0 --legend 2=wall --layer ground") == FIELD
    assert cli("field level --from 0,0 --legend 2=wall") == "0,1.5,2.5\n1,2,3\n"


def png_header(width, height):
    def chunk(content):
        return struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))

    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + struct.pack(">IIB4x", width, height, 8)) + chunk(b"IDAT")


ASC = b"ncols %d\nnrows %d\nxllcorner 0\nyllcorner 0\ncellsize 1\n"
NPY = b"\x93NUMPY\x01\x00\x46\x00{'descr': '<f8', 'fortran_order': False, 'shape': (%5d, %5d)}     \n"


@pytest.mark.parametrize(
    "content, cause",
    [
        (ASC % (99_999, 99_999), "past the limit"),
        (ASC % (30_000, 30_000) + b"1", "bad:6:2: the header promises 30000×30000 numbers, but the file ends after 1"),
        (ASC % (2, 1) + b"1 x", "bad:6:3: 'x' is not a number"),
        (ASC % (1, 1) + b"1 2", "one more"),
        (png_header(99_999, 99_999), "past the limit"),
        (png_header(30_000, 30_000), "too short"),
        (b"P5 3 3 255\n12", "cut off"),
        (NPY % (99_999, 99_999) + b"  ", "past the limit"),
        (NPY % (30_000, 30_000) + b"  ", "too short"),
        (b"II*\0\x08\0\0\0\x09", "cut off"),
        (b"\xff\xd8\xff\xe0", "JPEG files are not supported"),
        (b'<map orientation="spiral"/>', "'spiral' is not supported"),
        (b"<map>" * 9999, "nested past the limit"),
    ],
)
def test_bad_files_are_refused(cli, tmp_path, content, cause):
    (tmp_path / "bad").write_bytes(content)
    cli("info bad", status=2, says=cause)


def test_a_packed_layer_is_not_unpacked_past_its_size(cli, tmp_path):
    tmx(tmp_path, 'encoding="base64" compression="zlib"', encoded(zlib.compress(bytes(1 << 24))))
    cli("info level", status=2, says="should hold 2×3 tiles, but holds more")


def test_a_failed_write_leaves_the_old_file(cli, tmp_path):
    ros(tmp_path, [254], origin=[0, 0, 1])
    (tmp_path / "out.asc").write_text("old")
    cli("field m.yaml --from 0,0 --out out.asc", status=2, says="cannot hold a map that is turned")
    assert (tmp_path / "out.asc").read_text() == "old" and len(list(tmp_path.iterdir())) == 3


def test_completions(cli):
    assert "--corners" in cli("completions bash")


def test_conformance_on_real_files(cli, data):
    def info(name, *options):
        return json.loads(cli("info --json", data / name, *options))

    for name, picture, is_free in [
        ("depot.yaml", "depot.pgm", lambda grey: grey > 205),
        ("warehouse.yaml", "warehouse.pgm", lambda grey: grey >= 254),
        ("turtlebot3/map.yaml", "turtlebot3/map.pgm", lambda grey: grey > 205),
        ("depot_speed.yaml", "depot_speed.pgm", lambda grey: grey > 1),
        ("testmap.yaml", "testmap.png", lambda grey: grey > 205),
        ("testmap2.yaml", "testmap2.png", lambda grey: grey < 51),
    ]:
        greys = np.array(Image.open(data / "ros" / picture).convert("RGB")).mean(axis=2)
        assert info(f"ros/{name}")["free"] == is_free(greys).sum(), name
    for name in ["normal", "braid200", "logo", "perfect2k"]:
        white = np.array(Image.open(data / f"images/{name}.png").convert("L")) > 127
        assert info(f"images/{name}.png")["free"] == white.sum()
    assert cli("path --from 0,3 --to 40,31", data / "images/normal.png") == "308\n"
    town = json.loads((data / "tiled/tuxemon-town.json").read_text())
    solid = [tile["id"] + 1 for tile in town["tilesets"][0]["tiles"] if tile.get("properties", [{}])[0].get("value")]
    assert (
        info("tiled/tuxemon-town.json", "--layer", "World")["walls"] == np.isin(town["layers"][1]["data"], solid).sum()
    )
    for name, size in [("desert", [40, 40]), ("island", [47, 58]), ("tiled_csv", [100, 100])]:
        assert info(f"tiled/{name}.tmx")["size"] == size
