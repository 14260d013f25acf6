import assert from "node:assert/strict";
import { test } from "node:test";
import { GridMap } from "../dist/index.js";

const ENDS = [
  [0, 0],
  [0, 2],
];
const SWAPPED = ENDS.toReversed();
const quietly = { onNotice: () => {} };

test("a fleet has a plan, a proof that there is none, or too small a budget", () => {
  const { cells, ...figures } = new GridMap(["...", "..."]).fleet(ENDS, SWAPPED);
  assert.deepEqual(figures, { cost: 6, lowerBound: 4, makespan: 4, optimal: false });
  assert.deepEqual([cells[0], cells[4], cells.length], [ENDS, SWAPPED, 5]);
  assert.ok(cells.every(([a, b]) => String(a) !== String(b)));
  const corridor = new GridMap(["........"], quietly);
  assert.equal(corridor.fleet(ENDS, SWAPPED), null);
  assert.throws(() => corridor.fleet(ENDS, SWAPPED, { budget: 2 }), { kind: "too_large" });
  assert.throws(() => new GridMap([".x."]).fleet(ENDS, ENDS), /ignoreCosts/);
  assert.ok(new GridMap(["...", "..."]).fleet(ENDS, SWAPPED, { seconds: 0.05 }).cost === 6);
});

test("a dispatcher follows new goals and edits", () => {
  const map = new GridMap(["...."]);
  const dispatcher = map.dispatcher([[0, 0]], [[0, 0]]);
  dispatcher.setGoal(0, [0, 3]);
  assert.deepEqual([dispatcher.step(), dispatcher.goals], [[[0, 1]], [[0, 3]]]);
  map.set([0, 2], Infinity);
  assert.deepEqual(dispatcher.step(), [[0, 1]]);
  dispatcher.free();
  assert.throws(() => dispatcher.step(), /freed/);
});

test("a crowd keeps apart", () => {
  const field = new GridMap(["...."]).field([0, 0], { inward: true });
  const crowd = [
    [0, 0],
    [0, 1],
    [0, 3],
  ];
  assert.deepEqual(field.nextSteps(crowd, { apart: true }), [
    [0, 0],
    [0, 1],
    [0, 2],
  ]);
});

test("one place goes with many, and a map tells of its cells", () => {
  const map = new GridMap([".#.", "..x"]);
  assert.deepEqual(
    [
      ...map.distances(
        [0, 0],
        [
          [0, 2],
          [1, 0],
        ],
      ),
    ],
    [5, 1],
  );
  assert.deepEqual(
    map.sees(
      [0, 0],
      [
        [0, 2],
        [1, 0],
      ],
    ),
    [false, true],
  );
  assert.deepEqual([map.cost([1, 2]), map.cost([0, 1]), map.regions()], [2, Infinity, 1]);
  assert.throws(() => map.cost([5, 5]), { kind: "off_map" });
});
