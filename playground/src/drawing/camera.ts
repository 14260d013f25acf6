// Where a map lies on its canvas.

import { clamp } from "../dom";
import type { Point } from "../scene";

/** A place in CSS pixels from the canvas's top left corner. */
export interface Spot {
  x: number;
  y: number;
}

interface Size {
  width: number;
  height: number;
}

interface Sides {
  rows: number;
  cols: number;
}

const LARGEST_CELL = 96;
const MARGIN = 4;

export class Camera {
  /** The pixels of one cell. */
  scale = 1;
  /** Whether the user has left it as `fit` did. */
  isFitted = true;
  private corner: Spot = { x: 0, y: 0 };
  private smallestCell = 0;

  fit({ rows, cols }: Sides, { width, height }: Size): void {
    this.scale = clamp(Math.min((width - 2 * MARGIN) / cols, (height - 2 * MARGIN) / rows), 0.01, LARGEST_CELL);
    this.smallestCell = this.scale / 2;
    this.corner = { x: (width - cols * this.scale) / 2, y: (height - rows * this.scale) / 2 };
    this.isFitted = true;
  }

  spotOf({ row, col }: Point): Spot {
    return { x: this.corner.x + col * this.scale, y: this.corner.y + row * this.scale };
  }

  pointAt({ x, y }: Spot): Point {
    return { row: (y - this.corner.y) / this.scale, col: (x - this.corner.x) / this.scale };
  }

  pan(from: Spot, to: Spot): void {
    this.corner = { x: this.corner.x + to.x - from.x, y: this.corner.y + to.y - from.y };
    this.isFitted = false;
  }

  zoom(factor: number, fixed: Spot): void {
    const point = this.pointAt(fixed);
    this.scale = clamp(this.scale * factor, this.smallestCell, LARGEST_CELL);
    this.pan(this.spotOf(point), fixed);
  }

  reveal(point: Point, { width, height }: Size): void {
    const spot = this.spotOf(point);
    const margin = this.scale / 2;
    const shown = { x: clamp(spot.x, margin, width - margin), y: clamp(spot.y, margin, height - margin) };
    if (shown.x !== spot.x || shown.y !== spot.y) {
      this.pan(spot, shown);
    }
  }
}
