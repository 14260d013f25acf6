import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { FewestError, GridMap, cells, lift, liftCases, liftPath, read, rescue, rescueCases, xy } from "fewest";

const WALL = Infinity;
const file = (path) => readFileSync(new URL(`../../${path}`, import.meta.url));
const open = (rows, cols, options) => new GridMap({ rows, cols, costs: new Uint8Array(rows * cols).fill(1) }, options);

function refuses(call, kind, words) {
  assert.throws(call, (error) => {
    assert.ok(error instanceof FewestError, error);
    assert.equal(error.kind, kind, error.message);
    assert.match(error.message, words);
    return true;
  });
}

test("every form of costs gives the same map", () => {
  const flat = [1, 0, 1, 1, 1, 1];
  const typed = [Uint8Array, Uint8ClampedArray, Int16Array, Uint32Array, Float32Array, Float64Array];
  const maps = [
    new GridMap([
      [1, WALL, 1],
      [1, 1, 1],
    ]),
    new GridMap([[1, NaN, 1], Float32Array.of(1, 1, 1)]),
    new GridMap([
      [true, false, true],
      [true, true, true],
    ]),
    new GridMap([".#.", "..."]),
    new GridMap(
      [
        [0, 1, 0],
        [0, 0, 0],
      ],
      { legend: { 0: 1, 1: "wall" } },
    ),
    ...typed.map((type) => new GridMap({ rows: 2, cols: 3, costs: type.from(flat) }, { wall: 0 })),
  ];
  for (const map of maps) {
    assert.deepEqual([...map.costs], [1, WALL, 1, 1, 1, 1]);
    assert.deepEqual(map.path([0, 0], [0, 2]).cells, [
      [0, 0],
      [1, 0],
      [1, 1],
      [1, 2],
      [0, 2],
    ]);
  }
});

test("a path tells all of itself, and is plain data", () => {
  const path = new GridMap(["S.#.", "#.#E"], { portal: [[[1, 1], [0, 3], 5]] }).path();
  assert.deepEqual(
    [path.cost, path.costs, path.portals, path.startIndex, path.reached],
    [8, [0, 1, 2, 7, 8], [2], 0, true],
  );
  assert.deepEqual(structuredClone(path), path);
  assert.equal(new GridMap(["S#E"]).path(), null);
  assert.equal(new GridMap([[1, 2 ** 53, 1]]).path([0, 0], [0, 2]).wholeCost, 2n ** 53n + 1n);
  assert.deepEqual(
    new GridMap([
      [[1], [1]],
      [[WALL], [1]],
    ]).path([0, 0, 0], [1, 1, 0]).cells,
    [
      [0, 0, 0],
      [0, 1, 0],
      [1, 1, 0],
    ],
  );
});

test("a field has labels and a flow", () => {
  const field = new GridMap([[1, 1, 1, 1, WALL]]).field([
    [0, 0],
    [0, 3],
  ]);
  assert.deepEqual(field.distance, Float64Array.of(0, 1, 1, 0, WALL));
  assert.deepEqual(field.label, Int32Array.of(0, 0, 1, 1, -1));
  assert.deepEqual(field.flow, Int32Array.of(0, 0, 3, 3, -1));
  assert.deepEqual([field.nextStep([0, 2]), field.nextStep([0, 3])], [[0, 3], null]);
  assert.deepEqual(field.nextSteps(Int32Array.of(0, 1, 0, 0)), Int32Array.of(0, 0, 0, 0));
  assert.deepEqual(
    open(1, 5)
      .field([0, 0])
      .flee()
      .nextSteps([[0, 1]]),
    [[0, 2]],
  );
});

test("batches, ranges and corridors", () => {
  const map = new GridMap([[1, 1, 1, WALL, 1]]);
  const starts = [
    [0, 0],
    [0, 1],
  ];
  const goals = [
    [0, 2],
    [0, 4],
  ];
  assert.deepEqual(map.distances(starts, goals), Float64Array.of(2, WALL));
  assert.deepEqual(
    map.paths(starts, goals).map((path) => path?.cost),
    [2, undefined],
  );
  assert.deepEqual(map.matrix(starts, goals), [Float64Array.of(2, WALL), Float64Array.of(1, WALL)]);
  assert.deepEqual(map.inRange([0, 0], { limit: 1 }), { cells: starts, distances: Float64Array.of(0, 1) });
  assert.deepEqual(map.corridor([0, 0], [0, 1]), Float64Array.of(1, 1, 3, WALL, WALL));
});

test("edits, edges and rules", () => {
  const map = open(2, 3);
  const cost = (options) => map.distance([0, 0], [0, 2], options);
  map.setFence([0, 0], [0, 1]);
  assert.deepEqual(
    [cost(), map.fences, map.sees([0, 0], [0, 2])],
    [
      4,
      [
        [
          [0, 0],
          [0, 1],
        ],
      ],
      false,
    ],
  );
  assert.equal(cost({ turn: 10 }), 24);
  map.setFence([0, 0], [0, 1], false);
  map.setEdge([0, 0], [0, 1], 0.5);
  assert.equal(cost(), 1.5);
  map.setPortal([0, 0], [0, 2], 0.25);
  assert.equal(cost(), 0.25);
  map.setPortal([0, 0], [0, 2], null);
  assert.equal(cost({ avoid: [0, 1] }), 4);
  assert.deepEqual(
    map.path([0, 0], [0, 2], {
      via: [
        [1, 2],
        [1, 0],
      ],
      anyOrder: true,
    }).order,
    [1, 0],
  );
  map.fill([0, 1], [1, 1], WALL);
  assert.equal(cost(), null);
  map.set(
    [
      [1, 1],
      [1, 2],
    ],
    [2, 3],
  );
  assert.equal(cost(), 7);
  assert.equal(new GridMap(["b.SBE"], { legend: "b=1,B=1" }).distance(null, null, { door: { B: "b" } }), 6);
});

test("a smooth path is a line", () => {
  const path = open(40, 50, { moves: "smooth" }).path([0, 0], [30, 40]);
  assert.ok(Math.abs(path.cost - 50) < 1e-9);
  assert.deepEqual(
    [path.points[0], path.points.at(-1)],
    [
      [0, 0],
      [30, 40],
    ],
  );
});

test("an index can be stored, and fits its own map alone", () => {
  const bytes = open(20, 20).prepare().indexBytes();
  assert.ok(open(20, 20).loadIndex(bytes).isPrepared);
  refuses(() => open(20, 21).loadIndex(bytes), "bad_index", /another map/);
  refuses(() => open(20, 20).loadIndex(bytes.slice(0, 30)), "bad_index", /./);
});

test("bad input throws its kind, and leaves the map usable", () => {
  const map = new GridMap([
    [1, WALL, 1],
    [1, 1, 1],
  ]);
  const loop = [];
  loop.push(loop);
  const refusals = [
    [() => new GridMap([[1, 1], [1]]), "invalid", /row 1 has 1 items/],
    [() => new GridMap([[1, "2"]]), "invalid", /cell 0,1 holds "2"/],
    [() => new GridMap([[1, -1]]), "invalid", /0,1/],
    [() => new GridMap([[1, 0]]), "invalid", /`wall: 0`/],
    [() => new GridMap([]), "invalid", /./],
    [() => new GridMap("S.E"), "invalid", /use `read`/],
    [() => new GridMap({ rows: 2, cols: 2, costs: [1] }), "invalid", /4 costs, not 1/],
    [() => new GridMap({ rows: 1e5, cols: 1e5, costs: [1] }), "too_large", /./],
    [() => new GridMap([[1]], { move: 8 }), "invalid", /no option 'move'/],
    [() => new GridMap([[1]], { turn: 8 }), "invalid", /option of a question/],
    [() => new GridMap([[1]], { moves: 7 }), "invalid", /7/],
    [() => new GridMap([[1]], { barrier: "river.geojson" }), "invalid", /read/],
    [() => map.path([0, 1], [0, 0]), "on_wall", /0,1/],
    [() => map.path([0, 0], [5, 0]), "off_map", /5,0/],
    [() => map.path([0, 0], [0.5, 0]), "invalid", /0.5/],
    [() => map.path([0, 0], [0, 2 ** 32]), "off_map", /./],
    [() => map.distance([-1, 0], [0, 0]), "off_map", /-1,0/],
    [() => map.distance([0, 0], [0, 1]), "on_wall", /0,1/],
    [() => map.distance([0, 0], [0, 2], null), "invalid", /options/],
    [() => map.path([0, 0], [0, NaN]), "invalid", /./],
    [() => map.path([0, 0], { x: 1, y: 1 }), "invalid", /a row and a column/],
    [() => map.path([0, 0]), "invalid", /goal/],
    [() => map.path([0, 0], loop), "invalid", /holds itself/],
    [() => map.path([0, 0], [0, 2], { limit: "far" }), "invalid", /far/],
    [() => map.path([0, 0], [0, 2], 8), "invalid", /options/],
    [() => map.field([0, 0], { snap: "no" }), "invalid", /true or false/],
    [() => map.set([0, 0], undefined), "invalid", /a cost must be a number/],
    [
      () =>
        map.set(
          [
            [0, 0],
            [9, 9],
          ],
          WALL,
        ),
      "off_map",
      /9,9/,
    ],
    [() => map.field([0, 0]).nextSteps([[0, 7]]), "off_map", /0,7/],
    [() => lift([1, 2], 1, 3), "off_map", /floor 3/],
    [() => lift([1, -2], 1, 2), "invalid", /floor 2/],
  ];
  for (const refusal of refusals) {
    refuses(...refusal);
    assert.equal(map.distance([0, 0], [0, 2]), 4);
  }
});

test("notices go to whoever asked for them", () => {
  const told = [];
  const map = new GridMap([[1, WALL, 1, 1]], { onNotice: (notice) => told.push(notice) });
  map.path([0, 4], [0, 2], { snap: true, explain: true });
  assert.deepEqual(
    told.map(({ level }) => level),
    ["note", "explanation", "explanation"],
  );
  assert.match(told[0].message, /0,4 was snapped to 0,3/);
});

test("results outlive their map, and memory that grows", () => {
  const map = open(2, 2);
  const field = map.field([0, 0]);
  const { distance } = field;
  map[Symbol.dispose]();
  open(3000, 3000).field([0, 0]).free();
  assert.equal(field.pathTo([1, 1]).cost, 2);
  field.free();
  field.free();
  assert.deepEqual([...distance], [0, 1, 1, 2]);
  refuses(() => map.path([0, 0], [1, 1]), "invalid", /freed/);
  refuses(() => field.distance, "invalid", /freed/);
});

test("fields that are never freed do not fill the module", () => {
  const map = open(1024, 1024);
  const first = map.field([0, 0]);
  // 4.8 GB in all, which is more than a module can have.
  for (let round = 0; round < 600; round++) {
    map.field([round, 0], { limit: 1 });
  }
  assert.equal(first.pathTo([1023, 1023]).cost, 2046);
});

test("the collector frees maps", async () => {
  const { startedEngine } = await import("../dist/modules.js");
  const { memory } = await startedEngine().default();
  const before = memory.buffer.byteLength;
  for (let round = 0; round < 150; round++) {
    open(2000, 2000);
    globalThis.gc();
    await new Promise((resolve) => setTimeout(resolve));
  }
  assert.ok(memory.buffer.byteLength - before < 100e6);
});

test("files of each kind are read", async () => {
  const ends = [
    [1, 1],
    [1, 10],
  ];
  assert.equal((await read(file("examples/maze.txt"))).distance(), 29);
  assert.equal((await read(new Response(file("examples/level.tmx")))).distance(...ends), 17);
  assert.equal((await read(new Blob([file("examples/level.tmx")]), { legend: { water: 1 } })).distance(...ends), 9);
  assert.equal((await read("type octile\nheight 2\nwidth 2\nmap\n..\n..\n")).distance([0, 0], [1, 1]), Math.SQRT2);
  assert.ok((await read(file("tests/cases/files/level.ldtk"), { legend: "1=wall,0=1" })).costs.includes(WALL));
  assert.ok((await read(file("examples/office.pgm"))).costs.includes(WALL));
  assert.deepEqual((await read(Buffer.from("\uFEFFS.\r\n#E", "utf16le"))).goals, [[1, 1]]);
  assert.deepEqual((await read("+-+-+\n|S|E|\n+ + +\n|   |\n+-+-+\n")).fences, [
    [
      [0, 0],
      [0, 1],
    ],
  ]);
});

test("a map's own units, and the files that it refers to", async () => {
  const files = { "office.pgm": file("examples/office.pgm") };
  const office = await read(file("examples/office.yaml"), { name: "office.yaml", files });
  assert.ok(office.spacing[0] < 1);
  await assert.rejects(read(file("examples/office.yaml"), { name: "office.yaml" }), {
    kind: "io",
    message: /office.pgm/,
  });
  const land = await read(file("examples/friction.asc"), { world: true });
  const path = land.path(cells([0, 0]), xy([500100, 4000100]));
  assert.equal(land.distance(path.cells[0], [500100, 4000100]), path.cost);
});

test("a damaged file names its place, and the next one is read", async () => {
  await assert.rejects(read("1,1\n1\n", { name: "level.csv" }), { kind: "bad_file", line: 2, message: /^level.csv:2/ });
  for (const name of ["examples/level.tmx", "examples/cover.tif", "docs/cost.png"]) {
    await assert.rejects(read(file(name).subarray(0, 300)), FewestError);
  }
  assert.equal((await read("S.E")).distance(), 2);
});

test("the lift and the rescue", () => {
  assert.deepEqual([lift([3, 3, 1, 2, 5], 1, 5), lift([2, 1, 2], 1, 2)], [3, null]);
  assert.deepEqual(liftPath([3, 3, 1, 2, 5], 1, 5), [1, 4, 2, 5]);
  assert.equal(lift([3, 3, 1, 2, 5], 1, 5, { pressCost: 2, floorCost: 1 }), 14);
  assert.deepEqual([rescue(["r.x", "#.a"]), rescue("rxa\n"), rescue(["r#a"])], [3, 3, null]);
  assert.deepEqual([...liftCases("2 1 2\n1 7\n0\n")], [{ jumps: Uint32Array.of(1, 7), start: 1, goal: 2 }]);
  const [found] = rescueCases("1 3\nrxa\n");
  assert.equal(new GridMap(found).distance(found.friends, found.prisoners), 3);
  assert.throws(() => [...rescueCases("1 2\nra\n2 2\nr.\n?a\n")], { kind: "bad_file", line: 5 });
  assert.throws(() => rescue(["r.", "?a"]), { line: 2 });
});

test("an edit is in the map's own terms", () => {
  const map = new GridMap([[0, 0, 0, 0]], { legend: { 0: 1, 7: "wall" } });
  refuses(() => map.set([0, 0], 7), "invalid", /value: 7/);
  map.set([0, 0], { value: 7 });
  map.set([0, 1], { cost: 7 });
  map.fill([0, 2], [0, 2], false);
  assert.deepEqual([...map.costs], [WALL, 7, WALL, 1]);
  const text = new GridMap([".."]);
  text.set([0, 1], { value: "x" });
  assert.equal(text.distance([0, 0], [0, 1]), 2);
});
