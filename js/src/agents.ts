// Many agents that keep clear of each other.

import type { Dispatcher as RawDispatcher, Map as RawMap } from "../wasm/engine.js";
import { describe, invalid } from "./errors.js";
import type { Handle } from "./handle.js";
import { isIndex, type Cell, type Places } from "./places.js";
import type { Unpacker } from "./unpacking.js";

/** A plan in which no two agents share a cell, swap cells, or cross on diagonals. It need not be the cheapest. */
export interface Fleet {
  /** For each time from 0, where each agent is. */
  cells: Cell[][];
  /** The sum of costs: the times of all agents' last arrivals, added up. */
  cost: number;
  /** The sum of the agents' distances, each as if it were alone. No plan costs less. */
  lowerBound: number;
  /** The time of the last arrival. */
  makespan: number;
  /** Whether it is proved that no plan costs less. */
  optimal: boolean;
}

/** @internal */
export function fleetOf(found: Unpacker): Fleet | null {
  const [cost, lowerBound, makespan, optimal] = found.list();
  if (found.isAtEnd) {
    return null;
  }
  const cells = Array.from({ length: makespan + 1 }, () => found.cells());
  return { cells, cost, lowerBound, makespan, optimal: optimal === 1 };
}

/** Moves many agents one step at a time, clear of each other. It follows its map's edits. */
export class Dispatcher implements Disposable {
  readonly #map: Handle;
  #raw: RawDispatcher | null;

  /** @internal */
  constructor(raw: RawDispatcher, map: Handle) {
    this.#raw = raw;
    this.#map = map;
  }

  /** Moves every agent one step, and returns their cells. */
  step(): Cell[] {
    return this.#cells((raw, map) => raw.step(map));
  }

  /** Gives an agent, by its number from 0, a new goal. Agents may share a goal. */
  setGoal(agent: number, goal: Places): void {
    if (!isIndex(agent)) {
      throw invalid(`an agent is a whole number from 0, not ${describe(agent)}`);
    }
    this.#map.guard(() => this.#held.setGoal(this.#map.map, agent, this.#map.tape(goal)));
  }

  /** Where each agent is. */
  get cells(): Cell[] {
    return this.#cells((raw, map) => raw.cells(map));
  }

  get goals(): Cell[] {
    return this.#cells((raw, map) => raw.goals(map));
  }

  /** Frees its memory now, and not when it is collected. */
  free(): void {
    this.#raw?.free();
    this.#raw = null;
  }

  [Symbol.dispose](): void {
    this.free();
  }

  get #held(): RawDispatcher {
    if (this.#raw === null) {
      throw invalid("this dispatcher has been freed");
    }
    return this.#raw;
  }

  #cells(call: (raw: RawDispatcher, map: RawMap) => Float64Array): Cell[] {
    return this.#map.unpack(() => call(this.#held, this.#map.map)).cells();
  }
}
