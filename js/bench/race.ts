// Times one job of bench/javascript.py, which comes as a file of JSON, and prints each contender's best seconds.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import EasyStar from "easystarjs";
import { GridMap, type Cell, type MapOptions } from "fewest";
import PathFinding from "pathfinding";

interface Job {
  rows: number;
  cols: number;
  /** The name of a file of float32. */
  costs: string;
  options: MapOptions;
  pairs: [Cell, Cell][];
  contenders: (keyof typeof CONTENDERS)[];
  rounds: number;
}

/** A contender searches between a pair once for each call of what it returns. Only that call is timed. */
type Contender = (start: Cell, goal: Cell) => () => number | null;

const job = JSON.parse(readFileSync(process.argv[2], "utf8")) as Job;
const costs = new Float32Array(new Uint8Array(readFileSync(job.costs)).buffer);
const map = new GridMap({ ...job, costs }, job.options);

function matrix(cell: (cost: number) => number): number[][] {
  return Array.from({ length: job.rows }, (_, row) =>
    Array.from(costs.subarray(row * job.cols, (row + 1) * job.cols), cell),
  );
}

/** PathFinding.js leaves this out of its types. */
const { pathLength: lengthOf } = PathFinding.Util as unknown as { pathLength: (path: number[][]) => number };

/** A search of PathFinding.js spoils the grid. The copy that it therefore needs is left out of the time. */
function pathFinding(finder: PathFinding.Finder): Contender {
  const grid = new PathFinding.Grid(matrix((cost) => Number(cost === Infinity)));
  return ([row, col], [goalRow, goalCol]) => {
    const copy = grid.clone();
    return () => lengthOf(finder.findPath(col, row, goalCol, goalRow, copy));
  };
}

/** EasyStar's diagonals cost 1.4, and its estimate can be too high, so its costs are not compared. */
function easyStar(): Contender {
  const finder = new EasyStar.js();
  const tiles = [...new Set(costs)].filter(Number.isFinite);
  finder.setGrid(matrix((cost) => (cost === Infinity ? 0 : cost)));
  finder.setAcceptableTiles(tiles);
  tiles.forEach((cost) => finder.setTileCost(cost, cost));
  finder.enableDiagonals();
  finder.disableCornerCutting();
  finder.enableSync();
  return ([row, col], [goalRow, goalCol]) =>
    () => {
      let isFound = false;
      finder.findPath(col, row, goalCol, goalRow, (path) => (isFound = path !== null));
      finder.calculate();
      assert.ok(isFound);
      return null;
    };
}

const diagonals = {
  diagonalMovement: PathFinding.DiagonalMovement.OnlyWhenNoObstacles,
  heuristic: PathFinding.Heuristic.octile,
};

const CONTENDERS = {
  path: (): Contender => (start, goal) => () => map.path(start, goal)!.cost,
  field:
    (): Contender =>
    (start, [row, col]) =>
    () => {
      using field = map.field(start);
      return field.distance[row * job.cols + col];
    },
  aStar: (): Contender => pathFinding(new PathFinding.AStarFinder(diagonals)),
  jumpPoints: (): Contender => pathFinding(PathFinding.JumpPointFinder(diagonals)),
  easyStar,
};

function secondsOf(contender: Contender, expected: number[]): number {
  let total = 0;
  job.pairs.forEach(([start, goal], pair) => {
    const search = contender(start, goal);
    const began = performance.now();
    const cost = search();
    total += performance.now() - began;
    assert.ok(cost === null || Math.abs(cost - expected[pair]) <= 1e-6 * cost, `${cost} is not ${expected[pair]}`);
  });
  return total / 1000 / job.pairs.length;
}

const expected = job.pairs.map(([start, goal]) => map.distance(start, goal)!);
const contenders = job.contenders.map((name) => CONTENDERS[name]());
// A program's first second is spent in code that is not yet optimized, which a peer's long searches hide.
for (const until = performance.now() + 1000; performance.now() < until;) {
  secondsOf(contenders[0], expected);
}
const rounds = Array.from({ length: job.rounds }, () => contenders.map((contender) => secondsOf(contender, expected)));
console.log(JSON.stringify(contenders.map((_, index) => Math.min(...rounds.map((round) => round[index])))));
