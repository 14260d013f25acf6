import { read, type Cell, type GridMap, type ReadOptions } from "fewest";
import { MOVES, emptyScene, fenceOf, type Scene } from "../scene";

export interface Opening {
  files: File[];
  options: ReadOptions;
}

export interface Opened {
  scene: Scene;
  remarks: string[];
}

/** Files that refer to others, and so are the map among several files. */
const MAIN_FILE = /\.(tmx|tmj|ldtk|ya?ml|asc|tiff?)$/i;

function sceneOf(map: GridMap, remarks: string[]): Scene {
  if (map.layers !== null) {
    throw new Error("this is a volume, and the playground shows flat maps");
  }
  const scene = emptyScene(map.rows, map.cols);
  const index = ([row, col]: Cell): number => row * scene.cols + col;
  scene.costs = map.costs;
  for (const [a, b] of map.fences) {
    const [row, col] = index(a) < index(b) ? a : b;
    scene.fences.add(fenceOf(scene, row, col, a[0] === b[0] ? "east" : "south")!);
  }
  const firstFree = scene.costs.findIndex(Number.isFinite);
  const lastFree = scene.costs.findLastIndex(Number.isFinite);
  const orElse = (marked: Cell[], free: number): number[] =>
    marked.length > 0 || free < 0 ? marked.map(index) : [free];
  scene.starts = orElse(map.starts, firstFree);
  scene.goals = orElse(map.goals, lastFree);

  const moves = MOVES.find((name) => name === String(map.moves));
  if (moves === undefined) {
    remarks.push(`Its moves are ${map.moves}, but the playground has square cells, and takes 4.`);
  }
  if (map.spacing.some((size) => size !== 1)) {
    remarks.push(`Its cells measure ${map.spacing.join(" × ")}, but here costs are in cells of 1.`);
  }
  Object.assign(scene.settings, { moves: moves ?? "4", corners: map.corners, model: map.model });
  return scene;
}

export async function open({ files, options }: Opening): Promise<Opened> {
  const remarks: string[] = [];
  const main = files.find((file) => MAIN_FILE.test(file.name)) ?? files[0];
  const map = await read(main, {
    ...options,
    files: Object.fromEntries(files.map((file) => [file.name, file])),
    onNotice: ({ message }) => remarks.push(message),
  });
  try {
    return { scene: sceneOf(map, remarks), remarks };
  } finally {
    map.free();
  }
}
