// A scene as JSON for a link, and back. What comes back may be anything, so all of it is checked.

import { CORNERS, MODELS, MOVES, VIEWS, cellOf, emptyScene, fenceOf, type Scene } from "./scene";

const VERSION = 1;
const WALL = -1;

export function storeScene({ costs, fences, ...rest }: Scene): unknown {
  const runs: number[] = [];
  for (const cost of costs) {
    const stored = cost === Infinity ? WALL : cost;
    if (runs.at(-2) === stored) {
      runs[runs.length - 1]++;
    } else {
      runs.push(stored, 1);
    }
  }
  return { version: VERSION, runs, fences: [...fences], ...rest };
}

function check(holds: boolean, what: string): asserts holds {
  if (!holds) {
    throw new Error(`it has a bad ${what}`);
  }
}

function number(value: unknown, least: number, most: number, what: string): number {
  check(typeof value === "number" && value >= least && value <= most, what);
  return value;
}

function whole(value: unknown, least: number, most: number, what: string): number {
  check(Number.isInteger(value), what);
  return number(value, least, most, what);
}

function list(value: unknown, what: string): unknown[] {
  check(Array.isArray(value), what);
  return value;
}

function oneOf<T>(value: unknown, choices: readonly T[], what: string): T {
  check(choices.includes(value as T), what);
  return value as T;
}

function fields(value: unknown): Record<string, unknown> {
  check(typeof value === "object" && value !== null, "scene");
  return value as Record<string, unknown>;
}

function fillCosts({ costs }: Scene, runs: unknown[]): void {
  let filled = 0;
  for (let place = 0; place < runs.length; place += 2) {
    const cost = runs[place] === WALL ? Infinity : number(runs[place], 0, Number.MAX_VALUE, "cost");
    const count = whole(runs[place + 1], 1, costs.length - filled, "number of cells");
    costs.fill(cost, filled, filled + count);
    filled += count;
  }
  check(filled === costs.length, "number of cells");
}

export function restoreScene(stored: unknown): Scene {
  const { version, rows, cols, runs, fences, portals, starts, goals, settings } = fields(stored);
  check(version === VERSION, "version");
  const scene = emptyScene(whole(rows, 1, Infinity, "size"), whole(cols, 1, Infinity, "size"));
  const cell = (value: unknown): number => whole(value, 0, scene.costs.length - 1, "cell");
  fillCosts(scene, list(runs, "cost"));
  for (const value of list(fences, "fence")) {
    const fence = whole(value, 0, 2 * scene.costs.length, "fence");
    check(fenceOf(scene, ...cellOf(scene, fence >> 1), fence % 2 === 1 ? "south" : "east") === fence, "fence");
    scene.fences.add(fence);
  }
  scene.portals = list(portals, "portal").map((ends) => [cell(list(ends, "portal")[0]), cell(list(ends, "portal")[1])]);
  scene.starts = list(starts, "start").map(cell);
  scene.goals = list(goals, "goal").map(cell);
  const { moves, corners, model, size, turn, view } = fields(settings);
  scene.settings = {
    moves: oneOf(moves, MOVES, "kind of move"),
    corners: oneOf(corners, CORNERS, "rule of corners"),
    model: oneOf(model, MODELS, "model"),
    size: whole(size, 1, 16, "agent size"),
    turn: number(turn, 0, 1000, "turn cost"),
    view: oneOf(view, VIEWS, "view"),
  };
  return scene;
}
