// WebAssembly has vector code of its own and 32-bit addresses, so the kernels meet an oracle here too.

import assert from "node:assert/strict";
import { test } from "node:test";
import { GridMap } from "fewest";
import { distancesFrom, price, seeded } from "./oracle.js";

const GROUNDS = {
  "one cost": () => 1,
  guards: (random) => (random() < 0.2 ? 2 : 1),
  digits: (random) => 1 + Math.floor(9 * random()),
  singles: (random) => Math.fround(1 + random()),
  "doubles and zeros": (random) => (random() < 0.1 ? 0 : 10 ** (6 * random() - 3)),
};

function assertClose(found, expected) {
  assert.ok(
    found === expected || Math.abs(found - expected) <= 1e-10 * Math.min(found, expected),
    `${found} ≠ ${expected}`,
  );
}

function randomWorld(random, ground) {
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const side = () => pick([3, 31, 33, 70, 130]);
  const walls = pick([0, 0.05, 0.3]);
  const cols = side();
  const row = () => Array.from({ length: cols }, () => (random() < walls ? Infinity : ground(random)));
  const costs = Array.from({ length: side() }, row);
  costs[0][0] = 1;
  const free = costs.flatMap((line, row) => line.flatMap((cost, col) => (cost < Infinity ? [[row, col]] : [])));
  const options = {
    moves: pick([4, 8, "king"]),
    corners: pick(["never", "one", "both"]),
    model: pick(["enter", "mean"]),
  };
  return { world: { costs, ...options }, options, freeCell: () => pick(free) };
}

function checkPath(world, path, start, goal, expected) {
  assertClose(path?.cost ?? Infinity, expected);
  if (path !== null) {
    assert.deepEqual([path.cells[0], path.cells.at(-1)], [start, goal]);
    const steps = path.cells.slice(1).map((cell, step) => price(world, path.cells[step], cell));
    assertClose(
      steps.reduce((sum, step) => sum + step, 0),
      expected,
    );
  }
}

for (const [name, ground] of Object.entries(GROUNDS)) {
  test(`fields, paths, indexes and repairs are exact on ${name}`, () => {
    const random = seeded(name.length);
    for (let round = 0; round < 30; round++) {
      const { world, options, freeCell } = randomWorld(random, ground);
      const map = new GridMap(world.costs, options);
      const start = freeCell();
      const field = map.field(start);
      const expected = distancesFrom(world, start);
      expected.flat().forEach((distance, index) => assertClose(field.distance[index], distance));
      for (let query = 0; query < 8; query++) {
        const goal = freeCell();
        const cost = expected[goal[0]][goal[1]];
        checkPath(world, (query === 4 ? map.prepare() : map).path(start, goal), start, goal, cost);
        checkPath(world, field.pathTo(goal), start, goal, cost);
        assertClose(map.distance(start, goal) ?? Infinity, cost);
      }
      const [row, col] = freeCell();
      map.set([row, col], (world.costs[row][col] = 7));
      field.repair();
      distancesFrom(world, start)
        .flat()
        .forEach((distance, index) => assertClose(field.distance[index], distance));
    }
  });
}
