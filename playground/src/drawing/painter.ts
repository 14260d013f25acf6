// Draws the parts of a scene for one frame, and only those that are in sight.

import type { Path } from "fewest";
import { clamp, rounded } from "../dom";
import { centreOf, type Point, type Scene } from "../scene";
import { palette } from "../theme";
import type { Camera, Spot } from "./camera";
import type { Layer } from "./layer";
import type { Surface } from "./surface";

/** The least pixels a cell at which each can be made out. */
const SCALE_FOR = { fences: 2.5, grid: 9, arrows: 12, numbers: 28 };
/** Beyond this many, it is quicker to ask each cell in sight for its own. */
const MOST_FENCES_LISTED = 20_000;

export class Painter {
  readonly colours = palette();
  private readonly scale: number;
  private readonly first: Point;
  private readonly end: Point;

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly scene: Scene,
    private readonly camera: Camera,
    { width, height }: Surface,
  ) {
    const within = ({ row, col }: Point, round: (number: number) => number): Point => ({
      row: clamp(round(row), 0, scene.rows),
      col: clamp(round(col), 0, scene.cols),
    });
    this.scale = camera.scale;
    this.first = within(camera.pointAt({ x: 0, y: 0 }), Math.floor);
    this.end = within(camera.pointAt({ x: width, y: height }), Math.ceil);
  }

  layer(layer: Layer): void {
    const { x, y } = this.camera.spotOf(this.first);
    const rows = this.end.row - this.first.row;
    const cols = this.end.col - this.first.col;
    if (rows > 0 && cols > 0) {
      this.context.imageSmoothingEnabled = this.scale < 1;
      this.context.drawImage(
        layer.picture,
        this.first.col,
        this.first.row,
        cols,
        rows,
        x,
        y,
        cols * this.scale,
        rows * this.scale,
      );
    }
  }

  grid(): void {
    if (this.scale >= SCALE_FOR.grid) {
      this.stroke(this.colours.grid, 1, () => {
        for (let row = this.first.row; row <= this.end.row; row++) {
          this.trace([
            { row, col: this.first.col },
            { row, col: this.end.col },
          ]);
        }
        for (let col = this.first.col; col <= this.end.col; col++) {
          this.trace([
            { row: this.first.row, col },
            { row: this.end.row, col },
          ]);
        }
      });
    }
  }

  fences(): void {
    const { fences } = this.scene;
    const traceFence = (fence: number): void => {
      const { row, col } = centreOf(this.scene, fence >> 1);
      const reach = fence % 2 === 1 ? 0.5 : -0.5;
      this.trace([
        { row: row + reach, col: col - reach },
        { row: row + 0.5, col: col + 0.5 },
      ]);
    };
    this.stroke(this.colours.fence, clamp(this.scale / 7, 1, 6), () => {
      if (fences.size <= MOST_FENCES_LISTED) {
        fences.forEach(traceFence);
      } else if (this.scale >= SCALE_FOR.fences) {
        this.eachInSight((index) =>
          [2 * index, 2 * index + 1].filter((fence) => fences.has(fence)).forEach(traceFence),
        );
      }
    });
  }

  portals(): void {
    for (const [from, to] of this.scene.portals) {
      const ends = [from, to].map((index) => centreOf(this.scene, index));
      this.context.setLineDash([2, 7]);
      this.stroke(this.colours.portal, 2.5, () => this.arc(ends[0], ends[1]));
      this.context.setLineDash([]);
      this.ring(ends[0], this.colours.portal);
      this.dot(ends[1], this.colours.portal, 0.3);
    }
  }

  /** Each cell's own, where there is room. */
  texts(text: (index: number) => string, size: number = 0.34, leastScale: number = SCALE_FOR.numbers): void {
    if (this.scale >= leastScale) {
      this.context.font = `${Math.round(this.scale * size)}px system-ui, sans-serif`;
      this.context.fillStyle = this.colours.ink;
      this.eachInSight((index) => {
        const { x, y } = this.camera.spotOf(centreOf(this.scene, index));
        this.context.fillText(text(index), x, y, 0.9 * this.scale);
      });
    }
  }

  distances(distances: Float64Array, isShown: (index: number) => boolean): void {
    this.texts((index) => (distances[index] < Infinity && isShown(index) ? rounded(distances[index], 1) : ""));
  }

  arrows(flow: Int32Array): void {
    if (this.scale < SCALE_FOR.arrows) {
      return;
    }
    const arrow = (index: number): void => {
      const from = centreOf(this.scene, index);
      const to = centreOf(this.scene, flow[index]);
      const angle = Math.atan2(to.row - from.row, to.col - from.col);
      const toward = (turn: number, length: number): Point => ({
        row: from.row + length * Math.sin(angle + turn),
        col: from.col + length * Math.cos(angle + turn),
      });
      this.trace([toward(Math.PI, 0.25), toward(0, 0.27)]);
      this.trace([toward(1.1, 0.16), toward(0, 0.27), toward(-1.1, 0.16)]);
    };
    this.stroke(`${this.colours.ink}a0`, Math.max(1, this.scale / 20), () =>
      this.eachInSight((index) => flow[index] >= 0 && flow[index] !== index && arrow(index)),
    );
  }

  /** An agent of several cells is named by its top left one, and drawn by its middle. */
  path({ cells, points, portals }: Path): void {
    const middle = this.scene.settings.size / 2;
    const line = (points ?? cells).map(([row, col]) => ({ row: row + middle, col: col + middle }));
    const cuts = [-1, ...(points === null ? portals : []), line.length - 1];
    for (let piece = 1; piece < cuts.length; piece++) {
      this.line(line.slice(cuts[piece - 1] + 1, cuts[piece] + 1), this.colours.path);
    }
  }

  line(points: Point[], colour: string): void {
    const width = clamp(this.scale / 4.5, 2.5, 9);
    this.stroke(this.colours.halo, width + 3, () => this.trace(points));
    this.stroke(colour, width, () => this.trace(points));
  }

  markers(): void {
    for (const index of this.scene.starts) {
      this.dot(centreOf(this.scene, index), this.colours.start, 0.42, 7);
    }
    for (const index of this.scene.goals) {
      const { x, y } = this.camera.spotOf(centreOf(this.scene, index));
      const reach = Math.max(0.52 * this.scale, 9);
      const corners: Spot[] = [
        { x, y: y - reach },
        { x: x + reach, y },
        { x, y: y + reach },
        { x: x - reach, y },
      ];
      this.fillWithHalo(this.colours.goal, () => corners.forEach(({ x, y }) => this.context.lineTo(x, y)));
    }
  }

  dot(point: Point, colour: string, radius: number, leastPixels: number = 3): void {
    const { x, y } = this.camera.spotOf(point);
    this.fillWithHalo(colour, () => this.context.arc(x, y, Math.max(radius * this.scale, leastPixels), 0, 2 * Math.PI));
  }

  ring(point: Point, colour: string): void {
    const { x, y } = this.camera.spotOf(point);
    this.stroke(colour, clamp(this.scale / 7, 2, 6), () =>
      this.context.arc(x, y, Math.max(0.34 * this.scale, 5), 0, 2 * Math.PI),
    );
  }

  outline(index: number, colour: string): void {
    const { x, y } = this.camera.spotOf(centreOf(this.scene, index));
    const side = Math.max(this.scale, 6);
    this.stroke(colour, 2, () => this.context.rect(x - side / 2, y - side / 2, side, side));
  }

  private eachInSight(visit: (index: number) => unknown): void {
    for (let row = this.first.row; row < this.end.row; row++) {
      for (let col = this.first.col; col < this.end.col; col++) {
        visit(row * this.scene.cols + col);
      }
    }
  }

  private trace(points: Point[]): void {
    points.forEach((point, place) => {
      const { x, y } = this.camera.spotOf(point);
      this.context[place === 0 ? "moveTo" : "lineTo"](x, y);
    });
  }

  private arc(from: Point, to: Point): void {
    const [a, b] = [from, to].map((point) => this.camera.spotOf(point));
    const BEND = 0.12;
    this.context.moveTo(a.x, a.y);
    this.context.quadraticCurveTo((a.x + b.x) / 2 - BEND * (b.y - a.y), (a.y + b.y) / 2 + BEND * (b.x - a.x), b.x, b.y);
  }

  private stroke(colour: string, width: number, trace: () => void): void {
    Object.assign(this.context, { strokeStyle: colour, lineWidth: width });
    this.context.beginPath();
    trace();
    this.context.stroke();
  }

  private fillWithHalo(colour: string, trace: () => void): void {
    this.stroke(this.colours.halo, 3, () => {
      trace();
      this.context.closePath();
    });
    this.context.fillStyle = colour;
    this.context.fill();
  }
}

/** The point that lies some share of the way from one point to another. */
export function between(from: Point, to: Point, share: number): Point {
  return { row: from.row + share * (to.row - from.row), col: from.col + share * (to.col - from.col) };
}
