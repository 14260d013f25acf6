// From a mouse, fingers and keys to strokes, pans and zooms.

import { clamp } from "../dom";
import type { Camera, Spot } from "../drawing/camera";
import type { Surface } from "../drawing/surface";
import { centreOf, indexAt, type Point, type Scene } from "../scene";
import type { Stroke } from "./tools";

export interface Controlled {
  readonly scene: Scene;
  readonly camera: Camera;
  readonly surface: Surface;
  beginStroke(at: Point): Stroke | null;
  /** Takes back what the present stroke has done. */
  abandonStroke(): void;
  pointAt(cell: number | null): void;
  fit(): void;
}

const ARROWS: Record<string, Point> = {
  ArrowUp: { row: -1, col: 0 },
  ArrowDown: { row: 1, col: 0 },
  ArrowLeft: { row: 0, col: -1 },
  ArrowRight: { row: 0, col: 1 },
};
export const ZOOM_STEP = 1.5;
/** A finger that has gone farther, in pixels, was painting, and not the first of two. */
const SLIP = 24;

export class Controls {
  private readonly pointers = new Map<number, Spot>();
  private stroke: Stroke | null = null;
  private travelled = 0;
  private cursor: Point | null = null;

  constructor(private readonly board: Controlled) {
    const { canvas } = board.surface;
    canvas.addEventListener("pointerdown", (event) => this.press(event));
    canvas.addEventListener("pointermove", (event) => this.move(event));
    canvas.addEventListener("pointerup", (event) => this.release(event));
    canvas.addEventListener("pointercancel", (event) => this.release(event));
    canvas.addEventListener("pointerleave", () => board.pointAt(null));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    canvas.addEventListener("wheel", (event) => this.roll(event), { passive: false });
    canvas.addEventListener("keydown", (event) => this.pressKey(event) && event.preventDefault());
    canvas.addEventListener("keyup", (event) => event.key === "Shift" && this.finishStroke());
    canvas.addEventListener("blur", () => this.finishStroke());
  }

  zoom(factor: number, fixed?: Spot): void {
    const { camera, surface } = this.board;
    camera.zoom(factor, fixed ?? { x: surface.width / 2, y: surface.height / 2 });
    surface.redraw();
  }

  /** Drops the stroke, for when the scene that it was made on is gone. */
  dropStroke(): void {
    this.stroke = null;
  }

  private finishStroke(): void {
    this.stroke?.finish?.();
    this.stroke = null;
    this.board.surface.redraw();
  }

  private press(event: PointerEvent): void {
    const spot = spotOf(event);
    // A number that was being typed is then an act of its own, before the stroke.
    this.board.surface.canvas.focus({ preventScroll: true });
    this.board.surface.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, spot);
    if (this.pointers.size === 1) {
      this.travelled = 0;
      this.stroke = event.button === 0 ? this.board.beginStroke(this.board.camera.pointAt(spot)) : null;
    } else if (this.stroke !== null) {
      this.stroke = null;
      if (this.travelled < SLIP) {
        this.board.abandonStroke();
      }
    }
  }

  private move(event: PointerEvent): void {
    const { camera, scene, surface } = this.board;
    const spot = spotOf(event);
    const before = this.pointers.get(event.pointerId);
    this.board.pointAt(indexAt(scene, camera.pointAt(spot)));
    if (before === undefined) {
      return;
    }
    const other = [...this.pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.pointers.set(event.pointerId, spot);
    this.travelled += apart(before, spot);
    if (this.stroke !== null) {
      this.stroke.extend(camera.pointAt(spot));
    } else if (other === undefined) {
      camera.pan(before, spot);
    } else {
      camera.pan(midway(before, other), midway(spot, other));
      camera.zoom(Math.max(apart(spot, other), 1) / Math.max(apart(before, other), 1), midway(spot, other));
    }
    surface.redraw();
  }

  private release(event: PointerEvent): void {
    this.pointers.delete(event.pointerId);
    this.finishStroke();
  }

  private roll(event: WheelEvent): void {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
    this.zoom(ZOOM_STEP ** (-pixels / 200), spotOf(event));
  }

  /** Whether it was one of ours. */
  private pressKey({ key, shiftKey, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
    if (ctrlKey || metaKey || altKey) {
      return false;
    } else if (key in ARROWS) {
      this.walk(ARROWS[key], shiftKey);
    } else if (key === " " || key === "Enter") {
      this.stroke = this.board.beginStroke(this.moveCursor({ row: 0, col: 0 }));
      this.finishStroke();
    } else if (key === "+" || key === "=" || key === "-") {
      this.zoom(
        key === "-" ? 1 / ZOOM_STEP : ZOOM_STEP,
        this.cursor ? this.board.camera.spotOf(this.cursor) : undefined,
      );
    } else if (key === "0") {
      this.board.fit();
    } else {
      return false;
    }
    return true;
  }

  private walk(step: Point, drags: boolean): void {
    if (drags) {
      this.stroke ??= this.board.beginStroke(this.moveCursor({ row: 0, col: 0 }));
    }
    const cursor = this.moveCursor(step);
    this.stroke?.extend(cursor);
  }

  /** The cursor begins on the first start. */
  private moveCursor(step: Point): Point {
    const { scene, camera, surface } = this.board;
    const { row, col } = this.cursor ?? centreOf(scene, scene.starts[0] ?? 0);
    this.cursor = {
      row: clamp(row + step.row, 0.5, scene.rows - 0.5),
      col: clamp(col + step.col, 0.5, scene.cols - 0.5),
    };
    camera.reveal(this.cursor, surface);
    this.board.pointAt(indexAt(scene, this.cursor));
    return this.cursor;
  }
}

function spotOf({ offsetX, offsetY }: MouseEvent): Spot {
  return { x: offsetX, y: offsetY };
}

function apart(a: Spot, b: Spot): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

function midway(a: Spot, b: Spot): Spot {
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
}
