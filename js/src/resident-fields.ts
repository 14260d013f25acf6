// Keeps fields from filling WebAssembly's memory.
//
// The collector frees a field only between tasks, and a loop may make thousands in one. So only those that were used
// last keep their distances there. The others have them in JavaScript's memory alone, until they are next asked.

import type { Field as RawField } from "../wasm/engine.js";

const MOST_CELLS = 2 ** 24;
/** What any field is counted as at least, so that tiny ones are not all kept from the collector. */
const LEAST_CELLS = 2 ** 14;

/** The fields that hold memory, in the order of their last use. */
const resident = new Set<Distances>();
let residentCells = 0;

export class Distances {
  private copy: Float64Array | null = null;
  private readonly weight: number;

  constructor(
    private readonly raw: RawField,
    private readonly cells: number,
  ) {
    this.weight = Math.max(cells, LEAST_CELLS);
    this.moveIn();
  }

  /** Made once, and then the user's. */
  get array(): Float64Array {
    if (this.copy === null) {
      this.copy = new Float64Array(this.cells);
      this.raw.copyDistances(this.copy);
    }
    return this.copy;
  }

  /** The field, with its distances. */
  get field(): RawField {
    if (!this.moveOut()) {
      this.raw.refill(this.array);
    }
    this.moveIn();
    return this.raw;
  }

  forgetArray(): void {
    this.copy = null;
  }

  free(): void {
    this.moveOut();
    this.raw.free();
  }

  private moveOut(): boolean {
    const wasResident = resident.delete(this);
    residentCells -= wasResident ? this.weight : 0;
    return wasResident;
  }

  private moveIn(): void {
    for (const oldest of resident) {
      if (residentCells + this.weight <= MOST_CELLS) {
        break;
      }
      void oldest.array;
      oldest.raw.evict();
      oldest.moveOut();
    }
    resident.add(this);
    residentCells += this.weight;
  }
}
