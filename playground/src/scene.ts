// What the grid's tab shows and edits. A cell is its index, row by row.

import type { Cell } from "fewest";

export const MOVES = ["4", "8", "king", "16", "knight", "any", "smooth"] as const;
export const CORNERS = ["never", "one", "both"] as const;
export const MODELS = ["enter", "mean"] as const;
export const VIEWS = ["path", "distances", "nearest", "flow", "crowd", "fleet"] as const;
export const LONGEST_SIDE = 4096;
export const MOST_CELLS = 2048 * 2048;
/** What a cell with a guard costs in a prison. */
export const GUARD = 2;

export interface Settings {
  moves: (typeof MOVES)[number];
  corners: (typeof CORNERS)[number];
  model: (typeof MODELS)[number];
  size: number;
  turn: number;
  view: (typeof VIEWS)[number];
}

/** How lengths are measured, on a map whose file gives its cells a size. */
export interface Measure {
  spacing?: number[];
  /** These two stand for the spacing where the file has a reference system, since its cells may differ in size. */
  transform?: number[];
  crs?: string;
}

/** The files that a scene was read from, and the options that they were read with. */
export interface Source {
  files: File[];
  options: Record<string, string>;
}

export interface Scene {
  rows: number;
  cols: number;
  /** `Infinity` for walls. */
  costs: Float64Array;
  /** The fences, as `fenceOf` numbers them. */
  fences: Set<number>;
  portals: [from: number, to: number][];
  starts: number[];
  goals: number[];
  settings: Settings;
  measure: Measure;
  /** The unit of its lengths, or nothing for cells. */
  unit: string;
  source?: Source;
}

/** A point in rows and columns from the map's top left corner, so that a cell's centre has halves. */
export interface Point {
  row: number;
  col: number;
}

export function emptyScene(rows: number, cols: number): Scene {
  if (rows * cols > MOST_CELLS || Math.max(rows, cols) > LONGEST_SIDE) {
    throw new Error(`the playground holds 2048 × 2048 cells, and ${LONGEST_SIDE} along a side, not ${rows} × ${cols}`);
  }
  return {
    rows,
    cols,
    costs: new Float64Array(rows * cols).fill(1),
    fences: new Set(),
    portals: [],
    starts: [],
    goals: [],
    settings: { moves: "8", corners: "never", model: "enter", size: 1, turn: 0, view: "distances" },
    measure: {},
    unit: "",
  };
}

export function cellOf({ cols }: Scene, index: number): Cell {
  return [Math.floor(index / cols), index % cols];
}

export function centreOf(scene: Scene, index: number): Point {
  const [row, col] = cellOf(scene, index);
  return { row: row + 0.5, col: col + 0.5 };
}

/** `null` off the map. */
export function indexAt({ rows, cols }: Scene, { row, col }: Point): number | null {
  return row >= 0 && row < rows && col >= 0 && col < cols ? Math.floor(row) * cols + Math.floor(col) : null;
}

/** The fence on one side of a cell; `null` unless that side lies between two cells of the map. */
export function fenceOf({ rows, cols }: Scene, row: number, col: number, side: "east" | "south"): number | null {
  const isSouth = Number(side === "south");
  const isInside = row >= 0 && col >= 0 && row + isSouth < rows && col + 1 - isSouth < cols;
  return isInside ? 2 * (row * cols + col) + isSouth : null;
}

export function cellsBeside(scene: Scene, fence: number): [Cell, Cell] {
  const [row, col] = cellOf(scene, fence >> 1);
  return [[row, col], fence % 2 === 1 ? [row + 1, col] : [row, col + 1]];
}

/** The options of the package that a scene comes to. The search and the snippets both take them from here. */
export interface Question {
  map: Measure & {
    moves: number | string;
    corners: string;
    model?: string;
    size?: number;
    fence?: [Cell, Cell][];
    portal?: [Cell, Cell][];
  };
  starts: Cell[];
  goals: Cell[];
  options: { turn?: number; snap?: true };
}

/** The portals that have room for the agent at both ends. */
export function usablePortals(scene: Scene): Scene["portals"] {
  const { size } = scene.settings;
  const hasRoom = (corner: number): boolean => {
    const [row, col] = cellOf(scene, corner);
    const under = (step: number): number | null =>
      indexAt(scene, { row: row + Math.floor(step / size), col: col + (step % size) });
    return Array.from({ length: size * size }, (_, step) => under(step)).every(
      (index) => index !== null && scene.costs[index] < Infinity,
    );
  };
  return scene.portals.filter((ends) => ends.every(hasRoom));
}

export function questionOf(scene: Scene): Question {
  const { moves, corners, model, size, turn } = scene.settings;
  const cell = (index: number): Cell => cellOf(scene, index);
  const portals = usablePortals(scene);
  return {
    map: {
      ...scene.measure,
      moves: Number(moves) || moves,
      corners,
      ...(model !== "enter" && { model }),
      ...(size > 1 && { size }),
      ...(scene.fences.size > 0 && { fence: [...scene.fences].map((fence) => cellsBeside(scene, fence)) }),
      ...(portals.length > 0 && { portal: portals.map(([from, to]) => [cell(from), cell(to)]) }),
    },
    starts: scene.starts.map(cell),
    goals: scene.goals.map(cell),
    // A large agent may not fit where its marker stands.
    options: { ...(turn > 0 && { turn }), ...(size > 1 && { snap: true }) },
  };
}
