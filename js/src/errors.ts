import type { Module } from "./modules.js";

/** The kinds of failure that a program can tell apart. They are the same in every language. */
export type ErrorKind =
  "invalid" | "off_map" | "on_wall" | "too_large" | "out_of_memory" | "bad_index" | "bad_file" | "io";

/** Bad input, or too little memory. The map, and all else, stays usable. */
export class FewestError extends Error {
  override readonly name = "FewestError";

  constructor(
    readonly kind: ErrorKind,
    message: string,
    /** The line of the text that it is about, from 1. */
    readonly line?: number,
  ) {
    super(message);
  }
}

/** Something to tell the user that is no part of a result. */
export interface Notice {
  /**
   * A warning says that the question may not be what was meant, a note tells what an option did, and `explain` asks for
   * the third.
   */
  level: "warning" | "note" | "explanation";
  message: string;
}

export type Listener = (notice: Notice) => void;

export function toConsole({ level, message }: Notice): void {
  console.warn(`fewest: ${level}: ${message}`);
}

export function invalid(message: string): FewestError {
  return new FewestError("invalid", message);
}

/** Makes a call into a module, whose failures are arrays, and passes on what it had to tell. */
export function guarded<T>(module: Module, listener: Listener, call: () => T): T {
  try {
    return call();
  } catch (failure) {
    throw Array.isArray(failure) ? new FewestError(...(failure as [ErrorKind, string, number?])) : failure;
  } finally {
    const words = module.takeNotices() ?? [];
    for (let index = 0; index < words.length; index += 2) {
      listener({ level: words[index] as Notice["level"], message: words[index + 1] });
    }
  }
}

/** WebAssembly would take `undefined` or text for NaN, which as a cost is a wall. */
export function checkNumber(value: unknown, name: string): number {
  if (typeof value !== "number") {
    throw invalid(`${name} must be a number, not ${describe(value)}`);
  }
  return value;
}

export function describe(value: unknown): string {
  switch (typeof value) {
    case "string":
      return JSON.stringify(value.slice(0, 40));
    case "object":
      return value === null ? "null" : Array.isArray(value) ? "a list" : "an object";
    case "function":
      return "a function";
    default:
      return String(value);
  }
}
