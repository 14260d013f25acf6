import { read, type Cell, type GridMap } from "fewest";
import { readMapFile } from "../map-file";
import { MOVES, emptyScene, fenceOf, type Measure, type Scene, type Source } from "../scene";
import { placeEnds, placeEndsOfMaze } from "./ends";

export interface Opened {
  scene: Scene;
  /** The name of the file which is the map. */
  name: string;
  remarks: string[];
}

/** Among several files, the map is the one that refers to the others, or that they lie beside. */
async function rankOf(file: File): Promise<number> {
  const isLevel = /\.json$/i.test(file.name) && /"(layers|levels)"\s*:/.test(await file.text());
  if (isLevel || /\.(tmx|tmj|ldtk|ya?ml)$/i.test(file.name)) {
    return 3;
  }
  return /\.(asc|tiff?)$/i.test(file.name) ? 2 : /\.(prj|xml|tsx|tsj|json|\w\ww)$/i.test(file.name) ? 0 : 1;
}

function measureOf({ spacing, transform, crs }: GridMap): Measure {
  if (transform !== null && crs !== null) {
    return { transform, crs };
  }
  return spacing.some((size) => size !== 1) ? { spacing } : {};
}

function sceneOf(map: GridMap, remarks: string[]): Scene {
  if (map.layers !== null) {
    throw new Error("this is a volume, and the playground shows flat maps");
  }
  const scene = emptyScene(map.rows, map.cols);
  const index = ([row, col]: Cell): number => row * scene.cols + col;
  Object.assign(scene, { costs: map.costs, starts: map.starts.map(index), goals: map.goals.map(index) });
  for (const [a, b] of map.fences) {
    const [row, col] = index(a) < index(b) ? a : b;
    scene.fences.add(fenceOf(scene, row, col, a[0] === b[0] ? "east" : "south")!);
  }
  if (/picture|png/i.test(map.format) && scene.starts.length + scene.goals.length === 0 && placeEndsOfMaze(scene)) {
    remarks.push("The margin round the maze is now wall.");
  }
  placeEnds(scene);

  const moves = MOVES.find((name) => name === String(map.moves));
  if (moves === undefined) {
    remarks.push(`Its moves are ${map.moves}, but the playground has square cells, and takes 4.`);
  }
  scene.measure = measureOf(map);
  scene.unit = Object.keys(scene.measure).length > 0 ? (map.unit ?? (map.format.includes("ROS") ? "metre" : "")) : "";
  Object.assign(scene.settings, { moves: moves ?? "4", corners: map.corners, model: map.model });
  return scene;
}

export async function open({ files, options }: Source): Promise<Opened> {
  const remarks: string[] = [];
  const ranks = await Promise.all(files.map(rankOf));
  const main = files[ranks.indexOf(Math.max(...ranks))];
  const saved = await readMapFile(main);
  if (saved !== null) {
    return { scene: saved, name: main.name, remarks };
  }
  const map = await read(main, {
    ...options,
    files: Object.fromEntries(files.map((file) => [file.name, file])),
    onNotice: ({ message }) => remarks.push(message),
  });
  try {
    return { scene: { ...sceneOf(map, remarks), source: { files, options } }, name: main.name, remarks };
  } finally {
    map.free();
  }
}
