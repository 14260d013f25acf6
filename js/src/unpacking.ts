// Results as `crates/fewest-wasm/src/packing.rs` packs them.

import { asReturned, type Cell } from "./places.js";

/** A best path. It is plain data, which needs no freeing and can be sent to a worker. */
export interface Path {
  cost: number;
  /** The cells, from the start to the goal. */
  cells: Cell[];
  /** The cost so far at each cell. */
  costs: number[];
  /** The ends, and the cells where it turns. */
  waypoints: Cell[];
  /** The heading at each waypoint, in degrees clockwise from up. */
  headings: number[];
  /** The line of a path at any angle, in rows and columns with fractions. */
  points: [row: number, col: number][] | null;
  /** The steps that are portals, break a wall, or go round a side, each by the place in `cells` that it leaves. */
  portals: number[];
  breaks: number[];
  wraps: number[];
  /** The stops of `via`, in the order that it makes them. */
  order: number[];
  /** Which of the starts and goals it joins. */
  startIndex: number;
  goalIndex: number | null;
  snapped: boolean;
  /** False if it ends at the `closest` cell, and at no goal. */
  reached: boolean;
  /** The exact sum, where it is an integer too large for `cost` to hold. */
  wholeCost?: bigint;
}

export interface Layout {
  /** Rows and columns, with the layers first in a volume. */
  sides: number[];
  /** Whether the places that it is given are points. */
  isWorld: boolean;
}

export class Unpacker {
  private at = 0;

  constructor(
    private readonly numbers: Float64Array,
    private readonly layout: Layout,
  ) {}

  get isAtEnd(): boolean {
    return this.at === this.numbers.length;
  }

  array(): Float64Array {
    const count = this.numbers[this.at++];
    return this.numbers.slice(this.at, (this.at += count));
  }

  list(): number[] {
    const list = new Array<number>(this.numbers[this.at++]);
    for (let index = 0; index < list.length; index++) {
      list[index] = this.numbers[this.at++];
    }
    return list;
  }

  cells(): Cell[] {
    const { sides, isWorld } = this.layout;
    const rows = sides[sides.length - 2];
    const cols = sides[sides.length - 1];
    const cells = new Array<Cell>(this.numbers[this.at++]);
    for (let place = 0; place < cells.length; place++) {
      // As 32-bit integers, which an array holds in less room than doubles.
      const index = this.numbers[this.at++] | 0;
      const row = (index / cols) | 0;
      const col = index - row * cols;
      cells[place] = (sides.length === 2 ? [row, col] : [(row / rows) | 0, row % rows, col]) as Cell;
    }
    return isWorld ? cells.map(asReturned) : cells;
  }

  path(): Path | null {
    const head = this.list();
    if (head.length === 0) {
      return null;
    }
    const [cost, startIndex, goalIndex, snapped, reached] = head;
    const path: Path = {
      cost,
      cells: this.cells(),
      costs: this.list(),
      waypoints: this.cells(),
      headings: this.list(),
      points: this.points(),
      portals: this.list(),
      breaks: this.list(),
      wraps: this.list(),
      order: this.list(),
      startIndex,
      goalIndex: goalIndex < 0 ? null : goalIndex,
      snapped: snapped === 1,
      reached: reached === 1,
    };
    const bytes = this.list();
    if (bytes.length > 0) {
      path.wholeCost = bytes.reduce((sum, byte) => (sum << 8n) + BigInt(byte), 0n);
    }
    return path;
  }

  private points(): Path["points"] {
    const numbers = this.list();
    return numbers.length === 0 ? null : chunks(numbers, 2).map(([row, col]) => [row, col]);
  }
}

export function chunks<T>(items: readonly T[], each: number): T[][] {
  return Array.from({ length: items.length / each }, (_, index) => items.slice(index * each, (index + 1) * each));
}
