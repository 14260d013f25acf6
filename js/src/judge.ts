// The strange lift and the rescue.

import type { Judge } from "../wasm/engine.js";
import { FewestError, checkNumber, describe, guarded, invalid, toConsole, type Listener } from "./errors.js";
import { startedEngine } from "./modules.js";
import type { Legend } from "./options.js";
import { isNumberArray, type Cell, type NumberArray } from "./places.js";
import { checkOptions, tapeOf } from "./tape.js";
import { Unpacker } from "./unpacking.js";

const LONGEST_JUMP = 2 ** 32 - 1;

export interface LiftOptions {
  /** The cost of a press; 1 unless it is given. */
  pressCost?: number;
  /** What each floor travelled adds to it. */
  floorCost?: number;
}

export interface JudgeOptions {
  /** The letters of another judge's rescue. */
  legend?: Legend;
  onNotice?: Listener;
}

export interface LiftCase {
  jumps: Uint32Array;
  start: number;
  goal: number;
}

/** `new GridMap(it)` is its prison. */
export interface RescueCase {
  rows: number;
  cols: number;
  costs: Float64Array;
  friends: Cell[];
  prisoners: Cell[];
}

type Jumps = readonly number[] | NumberArray;
type Ride = [jumps: Uint32Array, start: number, goal: number, press: number, floor: number];

function refuseOthers(others: object): void {
  const [name] = Object.keys(others);
  if (name !== undefined) {
    throw invalid(`there is no option '${name}' for this call`);
  }
}

function rideOf(jumps: Jumps, start: number, goal: number, options: LiftOptions): Ride {
  const { pressCost = 1, floorCost = 0, ...others } = checkOptions(options);
  refuseOthers(others);
  if (!Array.isArray(jumps) && !isNumberArray(jumps)) {
    throw invalid(`the jumps must be a list with one number a floor, not ${describe(jumps)}`);
  }
  const packed = Uint32Array.from(jumps, (jump: number, index) => {
    if (!Number.isInteger(jump) || jump < 0) {
      throw invalid(`floor ${index + 1} has the jump ${describe(jump)}, but a jump is a whole number from 0`);
    }
    return Math.min(jump, LONGEST_JUMP);
  });
  for (const floor of [start, goal]) {
    if (!Number.isInteger(floor)) {
      throw invalid(`a floor is a whole number, not ${describe(floor)}`);
    } else if (packed.length > 0 && (floor < 1 || floor > packed.length)) {
      throw new FewestError("off_map", `floor ${floor} is outside 1..${packed.length}`);
    }
  }
  return [packed, start, goal, checkNumber(pressCost, "`pressCost`"), checkNumber(floorCost, "`floorCost`")];
}

/** The fewest presses from one floor to another, or `null`. A press goes up or down by its floor's jump. */
export function lift(jumps: Jumps, start: number, goal: number, options: LiftOptions = {}): number | null {
  const engine = startedEngine();
  return guarded(engine, toConsole, () => engine.liftDistance(...rideOf(jumps, start, goal, options))) ?? null;
}

/** The floors of that ride, from the start to the goal. They count from 1. */
export function liftPath(jumps: Jumps, start: number, goal: number, options: LiftOptions = {}): number[] | null {
  const engine = startedEngine();
  const floors = guarded(engine, toConsole, () => engine.liftPath(...rideOf(jumps, start, goal, options)));
  return floors === undefined ? null : [...floors];
}

function* casesOf<T>(text: string, options: JudgeOptions, next: (judge: Judge) => T | undefined): Generator<T> {
  const { legend, onNotice = toConsole, ...others } = checkOptions(options);
  refuseOthers(others);
  if (typeof text !== "string") {
    throw invalid(`a judge's input is text, not ${describe(text)}`);
  }
  const engine = startedEngine();
  const guard = <R>(call: () => R): R => guarded(engine, onNotice, call);
  const judge = guard(() => new engine.Judge(text.replace(/^\uFEFF/, ""), tapeOf(engine, { legend })));
  try {
    for (let found; (found = guard(() => next(judge))) !== undefined;) {
      yield found;
    }
    const message = judge.warning();
    if (message !== undefined) {
      onNotice({ level: "warning", message });
    }
  } finally {
    judge.free();
  }
}

/** Reads a judge's input for the lift, a case at a time. An error has its `line`. */
export function* liftCases(text: string, options: Omit<JudgeOptions, "legend"> = {}): Generator<LiftCase> {
  const { onNotice, ...others } = checkOptions(options);
  refuseOthers(others);
  for (const numbers of casesOf(text, { onNotice }, (judge) => judge.nextLift())) {
    const [start, goal] = numbers.subarray(-2);
    yield { jumps: numbers.slice(0, -2), start, goal };
  }
}

/** Reads a judge's input for the rescue, a case at a time. */
export function* rescueCases(text: string, options: JudgeOptions = {}): Generator<RescueCase> {
  for (const numbers of casesOf(text, options, (judge) => judge.nextRescue())) {
    const layout = { sides: [0, 0], isWorld: false };
    const unpacker = new Unpacker(numbers, layout);
    const [rows, cols] = (layout.sides = unpacker.list());
    yield { rows, cols, costs: unpacker.array(), friends: unpacker.cells(), prisoners: unpacker.cells() };
  }
}

/** The least time for any friend `r` to reach the prisoner `a`, or `null`. A road `.` takes 1, and a guard `x` 2. */
export function rescue(rows: string | readonly string[], options: JudgeOptions = {}): number | null {
  const given: unknown = typeof rows === "string" ? rows.split(/[\r\n]/) : rows;
  if (!Array.isArray(given) || !given.every((row) => typeof row === "string")) {
    throw invalid(`a prison is rows of text, not ${describe(rows)}`);
  }
  const lines = given.map((row) => row.replace(/\s/g, "")).filter((row) => row !== "");
  if (lines.length === 0) {
    throw invalid("the prison has no rows");
  }
  // The sizes share the first row's line, so that an error's line is its row.
  const text = `${lines.length} ${[...lines[0]].length} ${lines.join("\n")}`;
  const [time] = casesOf(text, options, (judge) => judge.solveRescue() ?? null);
  return time;
}
