// Undo and redo, by whole scenes.

import type { Scene } from "../scene";

const MOST_STEPS = 200;
/** 256 MB of costs. */
const MOST_CELLS = 2 ** 25;

export class History {
  private past: Scene[] = [];
  private future: Scene[] = [];
  /** The future that the last `remember` cut off. */
  private cutOff: Scene[] = [];

  get canUndo(): boolean {
    return this.past.length > 0;
  }

  get canRedo(): boolean {
    return this.future.length > 0;
  }

  /** Before a scene is changed. */
  remember(scene: Scene): void {
    this.past.push(structuredClone(scene));
    [this.cutOff, this.future] = [this.future, []];
    while (
      this.past.length > MOST_STEPS ||
      this.past.reduce((cells, { costs }) => cells + costs.length, 0) > MOST_CELLS
    ) {
      this.past.shift();
    }
  }

  /** Gives the scene as if the last `remember`, and the change after it, had never been. */
  retract(now: Scene): Scene {
    this.future = this.cutOff;
    return this.past.pop() ?? now;
  }

  undo(now: Scene): Scene {
    return this.canUndo ? swap(now, this.past, this.future) : now;
  }

  redo(now: Scene): Scene {
    return this.canRedo ? swap(now, this.future, this.past) : now;
  }
}

function swap(now: Scene, from: Scene[], to: Scene[]): Scene {
  to.push(now);
  return from.pop()!;
}
