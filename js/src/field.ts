import type { Field as RawField } from "../wasm/engine.js";
import { checkNumber, invalid } from "./errors.js";
import type { Handle } from "./handle.js";
import { asReturned, isNumberArray, isReturnedCell, type Cell, type NumberArray, type Places } from "./places.js";
import { Distances } from "./resident-fields.js";
import { checkOptions } from "./tape.js";
import { chunks, type Path } from "./unpacking.js";

export interface CrowdOptions {
  apart?: boolean;
}

/** The distance of every cell from its nearest source. Its arrays go row by row, and are yours to keep. */
export class Field implements Disposable {
  readonly #map: Handle;
  #distances: Distances | null;
  #label: Int32Array | null = null;
  #flow: Int32Array | null = null;

  /** @internal */
  constructor(raw: RawField, map: Handle) {
    const cells = map.layout.sides.reduce((count, side) => count * side);
    this.#map = map;
    this.#distances = new Distances(raw, cells);
  }

  /** `Infinity` for walls, and for cells that were not reached. */
  get distance(): Float64Array {
    return this.#held.array;
  }

  /** Which source is nearest to each cell; -1 if none was reached. */
  get label(): Int32Array {
    return (this.#label ??= this.#call((field) => field.labels()));
  }

  /** Each cell's next step toward its nearest source, as `row * cols + col`: its own at a source, or -1. */
  get flow(): Int32Array {
    return (this.#flow ??= this.#call((field) => field.flow()));
  }

  /** A best path between a cell and its nearest source, or `null`. */
  pathTo(place: Places): Path | null {
    const cell = this.#locate(place);
    return this.#map.unpack(() => this.#held.field.pathTo(cell)).path();
  }

  /** The next cell on a best way to the nearest source; `null` at a source, or if there is no way. */
  nextStep(place: Places): Cell | null {
    const cell = this.#locate(place);
    const [next] = this.#cellsOf(this.#call((field) => field.nextSteps(cell, cell.length, false)));
    return next.every((number, axis) => number === cell[axis]) ? null : next;
  }

  /**
   * The next cell for each of a crowd, as a list of cells or as one typed array. A cell with no next step stays where
   * it is. With `apart`, no two units share a cell or swap, and the crowd comes to rest around the sources.
   */
  nextSteps(cells: NumberArray, options?: CrowdOptions): Int32Array;
  nextSteps(cells: readonly (readonly number[])[], options?: CrowdOptions): Cell[];
  nextSteps(cells: NumberArray | readonly (readonly number[])[], options: CrowdOptions = {}): Int32Array | Cell[] {
    const { apart = false, ...others } = checkOptions(options);
    if (typeof apart !== "boolean" || Object.keys(others).length > 0) {
      throw invalid("the one option of a crowd is `apart`, which is true or false");
    }
    const axes = this.#map.layout.sides.length;
    const step = (numbers: Float64Array): Int32Array => this.#call((field) => field.nextSteps(numbers, axes, apart));
    if (isNumberArray(cells)) {
      return step(new Float64Array(cells));
    } else if (!Array.isArray(cells) || !cells.every((cell) => Array.isArray(cell) && cell.length === axes)) {
      throw invalid(`a crowd is a typed array, or a list of cells with ${axes} numbers each`);
    }
    return this.#cellsOf(step(coordinates(cells.flat())));
  }

  /** A field whose flow leads away from these sources. With a `fear` a little over 1, it leaves dead ends. */
  flee(fear: number = 1.2): Field {
    const fled = this.#call((field) => field.flee(checkNumber(fear, "the fear")));
    return new Field(fled, this.#map);
  }

  /** Brings it up to date with its map's edits, in time for what they change. It then has new arrays. */
  repair(): this {
    this.#call((field) => field.repair(this.#map.map));
    this.#held.forgetArray();
    this.#label = null;
    this.#flow = null;
    return this;
  }

  /** Frees it now, and not when it is collected. The arrays that you took from it stay as they are. */
  free(): void {
    this.#distances?.free();
    this.#distances = null;
  }

  [Symbol.dispose](): void {
    this.free();
  }

  get #held(): Distances {
    if (this.#distances === null) {
      throw invalid("this field has been freed");
    }
    return this.#distances;
  }

  #call<T>(call: (field: RawField) => T): T {
    return this.#map.guard(() => call(this.#held.field));
  }

  /** A plain cell needs no map, which may have been freed. */
  #locate(place: Places): Float64Array {
    const isPlain = Array.isArray(place) && typeof place[0] === "number";
    if (isPlain && (!this.#map.layout.isWorld || isReturnedCell(place))) {
      return coordinates(place);
    }
    return this.#map.guard(() => this.#map.map.locate(this.#map.tape(place)));
  }

  #cellsOf(numbers: Int32Array): Cell[] {
    const { sides, isWorld } = this.#map.layout;
    const cells = chunks([...numbers], sides.length) as Cell[];
    return isWorld ? cells.map(asReturned) : cells;
  }
}

function coordinates(numbers: readonly unknown[]): Float64Array {
  return Float64Array.from(numbers, (number) => checkNumber(number, "a row or a column"));
}
