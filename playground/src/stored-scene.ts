// A scene as JSON, for a link or a file, and back. What comes back may be anything, so all of it is checked.

import { CORNERS, MODELS, MOVES, VIEWS, cellOf, emptyScene, fenceOf, type Measure, type Scene } from "./scene";

const VERSION = 1;
const WALL = -1;

/** All but the costs. */
export function storeLayout({ rows, cols, fences, portals, starts, goals, settings, measure, unit }: Scene): object {
  return { version: VERSION, rows, cols, fences: [...fences], portals, starts, goals, settings, measure, unit };
}

export function storeScene(scene: Scene): unknown {
  const runs: number[] = [];
  for (const cost of scene.costs) {
    const stored = cost === Infinity ? WALL : cost;
    if (runs.at(-2) === stored) {
      runs[runs.length - 1]++;
    } else {
      runs.push(stored, 1);
    }
  }
  return { ...storeLayout(scene), runs };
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

function text(value: unknown, what: string): string {
  check(typeof value === "string" && !value.includes("\0"), what);
  return value;
}

function restoreMeasure({ spacing, transform, crs }: Record<string, unknown>): Measure {
  const numbers = (value: unknown): number[] =>
    list(value, "size of cell").map((each) => number(each, -Number.MAX_VALUE, Number.MAX_VALUE, "size of cell"));
  if (crs !== undefined) {
    return { transform: numbers(transform), crs: text(crs, "reference system") };
  }
  return spacing === undefined ? {} : { spacing: numbers(spacing) };
}

export function restoreScene(stored: unknown): Scene {
  return restoreLayout(stored, (scene) => fillCosts(scene, list(fields(stored).runs, "cost")));
}

export function restoreLayout(stored: unknown, giveCosts: (scene: Scene) => void): Scene {
  const { version, rows, cols, fences, portals, starts, goals, settings, measure = {}, unit = "" } = fields(stored);
  check(version === VERSION, "version");
  const scene = emptyScene(whole(rows, 1, Infinity, "size"), whole(cols, 1, Infinity, "size"));
  const cell = (value: unknown): number => whole(value, 0, scene.costs.length - 1, "cell");
  giveCosts(scene);
  scene.measure = restoreMeasure(fields(measure));
  scene.unit = text(unit, "unit");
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
