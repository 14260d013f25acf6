// From costs as users have them to a map of the engine.

import type { Map as RawMap, Numbers, Tape } from "../wasm/engine.js";
import { FewestError, describe, invalid } from "./errors.js";
import { startedEngine } from "./modules.js";
import { isNumberArray, type NumberArray } from "./places.js";

type Row = readonly number[] | readonly boolean[] | NumberArray;

/** Costs in one array, row by row. */
export interface FlatCosts {
  layers?: number;
  rows: number;
  cols: number;
  costs: Row;
}

/** Rows of costs or of letters, layers of rows, or one flat array. Walls are `Infinity`, `NaN` and `false`. */
export type Costs = readonly Row[] | readonly (readonly Row[])[] | readonly string[] | FlatCosts;

function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || isNumberArray(value);
}

/** Gathers rows into one array, and notes what kind of numbers they hold. */
class Gatherer {
  readonly costs: Float64Array;
  private filled = 0;
  private hasNumbers = false;
  private hasBooleans = false;
  private areIntegers = true;

  constructor(
    private readonly sides: number[],
    count: number,
  ) {
    try {
      this.costs = new Float64Array(count);
    } catch {
      throw new FewestError("out_of_memory", `out of memory: a map of ${sides.join("×")} cells does not fit`);
    }
  }

  addNested(list: unknown, place: number[]): void {
    const axis = place.length;
    if (!isList(list) || list.length !== this.sides[axis]) {
      const part = `${axis === this.sides.length - 1 ? "row" : "layer"} ${place.join(",")}`;
      const found = isList(list) ? `has ${list.length} items` : `is ${describe(list)}`;
      throw invalid(`${part} ${found}, but the first has ${this.sides[axis]}`);
    } else if (axis === this.sides.length - 1) {
      return this.addRow(list);
    }
    for (let index = 0; index < list.length; index++) {
      this.addNested(list[index], [...place, index]);
    }
  }

  addRow(row: ArrayLike<unknown>): void {
    this.areIntegers &&= !(row instanceof Float32Array || row instanceof Float64Array);
    for (let index = 0; index < row.length; index++) {
      const cost = row[index];
      if (typeof cost === "number" && !this.hasBooleans) {
        this.hasNumbers = true;
        this.areIntegers &&= Number.isSafeInteger(cost);
      } else if (typeof cost === "boolean" && !this.hasNumbers) {
        this.hasBooleans = true;
      } else {
        throw invalid(`cell ${this.place()} holds ${describe(cost)}, but costs are all numbers, or all true and false`);
      }
      this.costs[this.filled++] = Number(cost);
    }
  }

  private place(): string {
    const strides = this.sides.map((_, axis) => product(this.sides.slice(axis + 1)));
    return strides.map((stride, axis) => Math.floor(this.filled / stride) % this.sides[axis]).join(",");
  }

  get kind(): Numbers {
    if (this.hasBooleans) {
      return startedEngine().Numbers.Booleans;
    }
    return this.areIntegers ? startedEngine().Numbers.Integers : startedEngine().Numbers.Doubles;
  }
}

function product(sides: number[]): number {
  return sides.reduce((count, side) => count * side, 1);
}

function checked(sides: number[]): Uint32Array {
  const packed = Uint32Array.from(sides, (side) => Math.min(side, 2 ** 32 - 1));
  startedEngine().checkSides(packed);
  return packed;
}

function ofFlat({ layers, rows, cols, costs }: FlatCosts, options: Tape): RawMap {
  const sides = layers === undefined ? [rows, cols] : [layers, rows, cols];
  if (!sides.every((side) => Number.isInteger(side) && side >= 0) || !isList(costs)) {
    throw invalid("costs are a list of rows, or { rows, cols, costs } with whole numbers and an array");
  }
  const packed = checked(sides);
  if (costs instanceof Uint8Array) {
    return startedEngine().Map.ofBytes(packed, costs, options);
  } else if (costs instanceof Float64Array) {
    return startedEngine().Map.ofNumbers(packed, costs, startedEngine().Numbers.Doubles, options);
  }
  const gatherer = new Gatherer(sides, costs.length);
  gatherer.addRow(costs);
  return startedEngine().Map.ofNumbers(packed, gatherer.costs, gatherer.kind, options);
}

function ofNested(rows: readonly unknown[], options: Tape): RawMap {
  const sides: number[] = [];
  for (let first: unknown = rows; isList(first) && sides.length <= 3; first = first[0]) {
    sides.push(first.length);
  }
  const packed = checked(sides);
  const gatherer = new Gatherer(sides, product(sides));
  gatherer.addNested(rows, []);
  return startedEngine().Map.ofNumbers(packed, gatherer.costs, gatherer.kind, options);
}

export function mapOf(costs: Costs, options: Tape): RawMap {
  if (typeof costs !== "object" || costs === null) {
    throw invalid(`costs are a list of rows, not ${describe(costs)}; for the content of a file, use \`read\``);
  } else if (!Array.isArray(costs)) {
    return ofFlat(costs as FlatCosts, options);
  } else if (costs.length > 0 && costs.every((row) => typeof row === "string")) {
    return startedEngine().Map.ofLetters(costs.join("\n"), options);
  }
  return ofNested(costs, options);
}
