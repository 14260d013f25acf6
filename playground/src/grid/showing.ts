// An answer as it is drawn over its scene.

import type { Fleet } from "fewest";
import { agentColour } from "../colours";
import { Layer } from "../drawing/layer";
import { between, type Painter } from "../drawing/painter";
import type { Answer } from "../jobs/solve";
import type { Point, Scene, Settings } from "../scene";
import type { Crowd } from "./crowd";
import { Front } from "./front";

const TICKS_A_SECOND = 5;
/** A plan rests at its end for so many ticks, and then plays again. */
const TICKS_OF_REST = 8;

export class Showing {
  private readonly began = performance.now();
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

  get isInMotion(): boolean {
    return Boolean(this.answer.fleet ?? (this.view === "crowd" && this.answer.flow));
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
    const { path, flow, fleet } = this.answer;
    const [row, col] = path?.cells.at(-1) ?? [0, 0];
    if (fleet) {
      this.drawFleet(painter, fleet);
    } else if (flow && this.view === "crowd") {
      crowd.advance(this.scene, flow).forEach((walker) => painter.dot(walker, painter.colours.path, 0.17, 2));
    } else if (path && (this.front?.has(row * this.scene.cols + col) ?? true)) {
      painter.path(path);
    }
    if (this.front?.latest !== undefined) {
      painter.outline(this.front.latest, painter.colours.path);
    }
  }

  private drawFleet(painter: Painter, { cells, makespan }: Fleet): void {
    const ticks = ((performance.now() - this.began) / 1000) * TICKS_A_SECOND;
    const time = Math.min(ticks % (makespan + TICKS_OF_REST), makespan);
    const centres = (tick: number): Point[] => cells[tick].map(([row, col]) => ({ row: row + 0.5, col: col + 0.5 }));
    const next = centres(Math.ceil(time));
    centres(makespan).forEach((goal, agent) => painter.ring(goal, agentColour(agent)));
    centres(Math.floor(time)).forEach((from, agent) => {
      const isPortal = Math.hypot(next[agent].row - from.row, next[agent].col - from.col) > 2;
      painter.dot(between(from, next[agent], isPortal ? 0 : time % 1), agentColour(agent), 0.3);
    });
  }
}
