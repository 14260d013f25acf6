// The costs of a scene as pixels, and the key to their colours.

import { cssOf, groundColours } from "../colours";
import type { Scene } from "../scene";
import { palette } from "../theme";
import { Layer } from "./layer";

const MOST_IN_KEY = 6;

export class Ground {
  readonly layer: Layer;
  /** The costs that the key lists: all that there are, or else some from the least to the greatest. */
  private listed: number[] = [];
  private painted?: number;
  private colour = (cost: number): number => cost;

  constructor(private readonly scene: Scene) {
    this.layer = new Layer(scene.rows, scene.cols);
    this.recolour();
  }

  get key(): [cost: number, colour: string][] {
    return [...this.listed, Infinity].map((cost) => [cost, cssOf(this.colour(cost))]);
  }

  /** After a cell's cost has changed. Returns whether the key has, too. */
  renew(index: number): boolean {
    const cost = this.scene.costs[index];
    const isNew = cost < Infinity && cost !== this.painted && !this.listed.includes(cost);
    if (isNew) {
      this.painted = cost;
      this.recolour();
    }
    this.layer.set(index, this.colour(cost));
    return isNew;
  }

  private recolour(): void {
    const { costs } = this.scene;
    const distinct = new Set<number>();
    let [least, most] = [Infinity, 0];
    for (const cost of costs) {
      if (cost < Infinity && distinct.size <= MOST_IN_KEY) {
        distinct.add(cost);
      }
      if (cost > 0 && cost < Infinity) {
        least = Math.min(least, cost);
        most = Math.max(most, cost);
      }
    }
    [least, most] = most > 0 ? [least, most] : [1, 1];
    const spread = [0, 1, 2, 3, 4].map((step) => least * (most / least) ** (step / 4));
    this.listed = distinct.size <= MOST_IN_KEY ? [...distinct].sort((a, b) => a - b) : spread;
    this.colour = groundColours(palette(), least, most);
    costs.forEach((cost, index) => this.layer.set(index, this.colour(cost)));
  }
}
