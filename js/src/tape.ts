// Arguments as `crates/fewest-wasm/src/tape.rs` reads them: a tag and its numbers, with all text in a list apart.

import type { Tape } from "../wasm/engine.js";
import { describe, invalid } from "./errors.js";
import type { Module } from "./modules.js";
import { isNumberArray, isReturnedCell } from "./places.js";

const NOTHING = 0;
const SWITCH = 1;
const NUMBER = 2;
const TEXT = 3;
const NUMBERS = 4;
const LIST = 5;
const RECORD = 6;

/** No option is nested as deeply, so a value that is must hold itself. */
const DEEPEST = 12;

class Writer {
  readonly numbers: number[] = [];
  readonly texts: string[] = [];

  write(value: unknown, depth: number): void {
    if (depth > DEEPEST) {
      throw invalid("an argument holds itself, or is nested too deeply");
    } else if (typeof value === "number") {
      this.numbers.push(NUMBER, value);
    } else if (typeof value === "boolean") {
      this.numbers.push(SWITCH, Number(value));
    } else if (typeof value === "string") {
      this.numbers.push(TEXT);
      this.texts.push(value);
    } else if (value === null || value === undefined) {
      this.numbers.push(NOTHING);
    } else if (Array.isArray(value)) {
      this.list(value, depth);
    } else if (isNumberArray(value)) {
      this.numbers.push(NUMBERS, value.length);
      value.forEach((number: number) => this.numbers.push(number));
    } else if (typeof value === "object" && Symbol.iterator in value) {
      this.list([...(value as Iterable<unknown>)], depth);
    } else if (typeof value === "object") {
      this.record(value, depth);
    } else {
      throw invalid(`no argument takes ${typeof value === "bigint" ? "a BigInt" : describe(value)}`);
    }
  }

  private list(items: unknown[], depth: number): void {
    if (isReturnedCell(items)) {
      return this.record({ cells: [...items] }, depth);
    }
    this.numbers.push(LIST, items.length);
    for (const item of items) {
      this.write(item, depth + 1);
    }
  }

  private record(record: object, depth: number): void {
    const fields = Object.entries(record).filter(([, value]) => value !== undefined);
    this.numbers.push(RECORD, fields.length);
    for (const [name, value] of fields) {
      this.texts.push(name);
      this.write(value, depth + 1);
    }
  }
}

export function tapeOf(module: Module, ...values: unknown[]): Tape {
  const writer = new Writer();
  for (const value of values) {
    writer.write(value, 0);
  }
  return new module.Tape(writer.numbers, writer.texts);
}

/** A call's options, which unlike its other arguments could be anything with no harm done, and so go unnoticed. */
export function checkOptions<T extends object>(options: T): T {
  if (typeof options !== "object" || options === null || Symbol.iterator in options) {
    throw invalid(`options must be an object, not ${describe(options)}`);
  }
  return options;
}
