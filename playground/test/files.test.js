// Opening files, and losing nothing to them or to a reload.

import assert from "node:assert/strict";
import { example, visiting } from "./visit.js";

const CASES = "1 3\nr.a\n";
const picture = (name, rows) => {
  const pixels = [...rows.join("")].map((letter) => (letter === "#" ? 0 : 255));
  return [name, Buffer.concat([Buffer.from(`P5 ${rows[0].length} ${rows.length} 255\n`), Buffer.from(pixels)])];
};

visiting("a reload loses nothing, even after a link", async (visit, page) => {
  await page.goto((await visit.share()).link);
  await visit.reload();
  await visit.drag([0, 14], [20, 14]);
  const scene = await visit.scene();
  await page.locator("#rescue-tab").click();
  await page.locator("#rescue-input").fill(CASES);
  await visit.reload();
  assert.ok(await page.locator("#rescue").isVisible());
  assert.equal(await page.locator("#rescue-input").inputValue(), CASES);
  await page.locator("#grid-tab").click();
  assert.deepEqual(await visit.scene(), scene);
});

visiting("a map that is dropped on a judge opens on Grid, and dropped cases can be undone", async (visit, page) => {
  const input = page.locator("#rescue-input");
  await page.locator("#rescue-tab").click();
  await input.fill(CASES);
  assert.match(await visit.open(example("level.tmx")), /^Opened level.tmx/);
  assert.ok(await page.locator("#grid").isVisible());
  await page.locator("#rescue-tab").click();
  assert.equal(await input.inputValue(), CASES);
  await visit.open(example("rescue.txt"));
  assert.notEqual(await input.inputValue(), CASES);
  await page.keyboard.press("Control+z");
  assert.equal(await input.inputValue(), CASES);
});

visiting("a file says that it has replaced the painting, and offers Undo", async (visit, page) => {
  const scene = await visit.scene();
  await visit.drop(["number.txt", "12345"]);
  await page.getByText("Opened number.txt as a map of 1 row and 5 columns.").waitFor();
  const [message, board] = await Promise.all(["#message", "#board"].map((part) => page.locator(part).boundingBox()));
  assert.ok(message.y + message.height <= board.y);
  await visit.press("Undo that");
  assert.deepEqual(await visit.scene(), scene);
});

visiting("missing ends lie far apart in the largest region, or at a maze's openings", async (visit) => {
  await visit.open(["rooms.txt", ".#.....#.\n###.#####\n.#......#\n"]);
  assert.equal(await visit.cost(), 9);
  const maze = ["#.#########", "#...#.....#", "###.#.###.#", "#.....#...#", "#######.###"];
  await visit.open(picture("maze.pgm", maze));
  assert.deepEqual([(await visit.scene()).starts, (await visit.scene()).goals], [[1], [51]]);
  const [cost, margin] = [await visit.cost(), ".".repeat(13)];
  assert.match(await visit.open(picture("margin.pgm", [margin, ...maze.map((row) => `.${row}.`), margin])), /margin/);
  assert.equal(await visit.cost(), cost);
});

visiting("among files the level is the map, and a missing picture is asked for", async (visit) => {
  const layers = [{ type: "tilelayer", name: "ground", width: 3, height: 2, data: [1, 1, 1, 1, 1, 1] }];
  const tilesets = [{ firstgid: 1, name: "tiles", image: "tiles.pgm", tilecount: 1, tilewidth: 8, tileheight: 8 }];
  const level = {
    type: "map",
    orientation: "orthogonal",
    width: 3,
    height: 2,
    tilewidth: 8,
    tileheight: 8,
    layers,
    tilesets,
  };
  const opened = await visit.open(picture("tiles.pgm", ["..", ".."]), ["town.json", JSON.stringify(level)]);
  assert.match(opened, /^Opened town.json as a map of 2 rows/);
  assert.match(await visit.open(example("office.yaml")), /^This map needs the file office.pgm/);
  assert.match(await visit.open(example("office.pgm")), /^Opened office.yaml/);
});

visiting("how a file is read applies to it at once, and to no other", async (visit) => {
  const text = ["mud.txt", "SxxE\n"];
  await visit.open(text);
  assert.equal(await visit.cost(), 5);
  await visit.type("Legend", "x=10");
  assert.equal(await visit.cost(), 21);
  await visit.open(text);
  assert.equal(await visit.cost(), 5);

  const refusal = await visit.open(["zeros.csv", "1,0,1\n1,1,1\n"]);
  assert.match(refusal, /“Wall number” as 0/);
  assert.doesNotMatch(refusal, /`/);
  await visit.type("Wall number", "0");
  assert.equal(await visit.cost(), 4);
});
