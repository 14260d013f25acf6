// Walkers that follow a flow. One that arrives begins again elsewhere.

import { between } from "../drawing/painter";
import { centreOf, type Point, type Scene } from "../scene";

const MOST_WALKERS = 300;
/** A portal is farther than any move, and takes no time. */
const LONGEST_STEP = 3;

interface Walker {
  cell: number;
  /** How far it is toward the next. */
  share: number;
  /** Each has its own pace, so that walkers who meet do not hide each other. */
  pace: number;
  offset: Point;
}

export class Crowd {
  private readonly walkers: Walker[];
  private before = performance.now();

  constructor(cells: number) {
    const offset = (): number => 0.4 * (Math.random() - 0.5);
    this.walkers = Array.from({ length: Math.min(MOST_WALKERS, Math.ceil(cells / 6)) }, () => ({
      cell: -1,
      share: 0,
      pace: 0.7 + 0.6 * Math.random(),
      offset: { row: offset(), col: offset() },
    }));
  }

  /** Where each is by now. */
  advance(scene: Scene, flow: Int32Array): Point[] {
    const seconds = Math.min(0.1, (performance.now() - this.before) / 1000);
    const speed = Math.max(4, Math.max(scene.rows, scene.cols) / 12);
    this.before = performance.now();
    const canGoOn = ({ cell }: Walker): boolean => flow[cell] >= 0 && flow[cell] !== cell;
    return this.walkers.flatMap((walker) => {
      if (!canGoOn(walker)) {
        Object.assign(walker, { cell: Math.floor(Math.random() * flow.length), share: 0 });
      }
      walker.share += (seconds * speed * walker.pace) / Math.sqrt(Math.max(1, scene.costs[walker.cell]));
      for (; walker.share >= 1 && canGoOn(walker); walker.share--) {
        walker.cell = flow[walker.cell];
      }
      return canGoOn(walker) ? [placeOf(walker, scene, flow[walker.cell])] : [];
    });
  }
}

function placeOf({ cell, share, offset }: Walker, scene: Scene, next: number): Point {
  const from = centreOf(scene, cell);
  const to = centreOf(scene, next);
  const { row, col } = between(from, to, Math.hypot(to.row - from.row, to.col - from.col) > LONGEST_STEP ? 0 : share);
  return { row: row + offset.row, col: col + offset.col };
}
