// An answer as it is drawn over its scene.

import { Layer } from "../drawing/layer";
import type { Painter } from "../drawing/painter";
import type { Answer } from "../jobs/solve";
import type { Scene, Settings } from "../scene";
import type { Crowd } from "./crowd";
import { Front } from "./front";

export class Showing {
  readonly front?: Front;
  private readonly veil?: Layer;

  constructor(
    private readonly scene: Scene,
    private readonly view: Settings["view"],
    readonly answer: Answer,
  ) {
    const { order, pixels } = answer;
    this.front = order && pixels && new Front(scene, order, pixels);
    this.veil = this.front?.layer ?? (pixels && new Layer(scene.rows, scene.cols, pixels));
  }

  get hasCrowd(): boolean {
    return this.view === "crowd" && this.answer.flow !== undefined;
  }

  drawCells(painter: Painter): void {
    const { distances, flow } = this.answer;
    if (this.veil) {
      painter.layer(this.veil);
    }
    if (flow && this.view === "flow") {
      painter.arrows(flow);
    } else if (distances && !flow) {
      painter.distances(distances, (cell) => this.front?.has(cell) ?? true);
    }
  }

  drawRoutes(painter: Painter, crowd: Crowd): void {
    const { path, flow } = this.answer;
    const [row, col] = path?.cells.at(-1) ?? [0, 0];
    if (flow && this.hasCrowd) {
      crowd.advance(this.scene, flow).forEach((walker) => painter.dot(walker, painter.colours.path, 0.17, 2));
    } else if (path && (this.front?.has(row * this.scene.cols + col) ?? true)) {
      painter.path(path);
    }
    if (this.front?.latest !== undefined) {
      painter.outline(this.front.latest, painter.colours.path);
    }
  }
}
