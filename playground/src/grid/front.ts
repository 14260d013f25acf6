// The cells that a search has settled so far, the cheapest first.

import { Layer } from "../drawing/layer";
import type { Scene } from "../scene";

export class Front {
  readonly layer: Layer;
  private count = 0;

  constructor(
    { rows, cols }: Scene,
    readonly order: Uint32Array,
    private readonly pixels: Uint32Array,
  ) {
    this.layer = new Layer(rows, cols);
  }

  /** The cell that was settled last. */
  get latest(): number | undefined {
    return this.order[this.count - 1];
  }

  has(cell: number): boolean {
    return this.layer.pixels[cell] !== 0;
  }

  settle(count: number): void {
    for (; this.count < Math.min(count, this.order.length); this.count++) {
      this.layer.set(this.order[this.count], this.pixels[this.order[this.count]]);
    }
    for (; this.count > count; this.count--) {
      this.layer.set(this.order[this.count - 1], 0);
    }
  }
}
