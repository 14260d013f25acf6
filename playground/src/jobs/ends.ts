// A start and a goal for a map whose file marks none.

import { GridMap } from "fewest";
import { cellOf, questionOf, type Scene } from "../scene";

/** A maze's outer wall is broken in few places. */
const MOST_OPEN_SHARE = 0.2;

/** The cells of a region, nearest first. */
export function regionOf(map: GridMap, scene: Scene, cell: number): number[] {
  const { cells } = map.inRange(cellOf(scene, cell), { limit: Number.MAX_VALUE });
  return cells.map(([row, col]) => row * scene.cols + col);
}

function largestRegion(map: GridMap, scene: Scene): number[] {
  const isSeen = new Uint8Array(scene.costs.length);
  let unseen = scene.costs.filter(Number.isFinite).length;
  let largest: number[] = [];
  for (let cell = 0; unseen > largest.length && cell < isSeen.length; cell++) {
    if (scene.costs[cell] < Infinity && !isSeen[cell]) {
      const region = regionOf(map, scene, cell);
      region.forEach((index) => (isSeen[index] = 1));
      unseen -= region.length;
      largest = region.length > largest.length ? region : largest;
    }
  }
  return largest;
}

/** Gives each end that is missing the cell farthest from the other, in the largest region if both are missing. */
export function placeEnds(scene: Scene): void {
  if (scene.starts.length > 0 && scene.goals.length > 0) {
    return;
  }
  // Without diagonals, a region holds together under any of the usual moves.
  const map = new GridMap(scene, { moves: 4, fence: questionOf(scene).map.fence, onNotice: () => {} });
  const farthestFrom = ([cell]: number[]): number[] =>
    (scene.costs[cell] < Infinity ? regionOf(map, scene, cell) : largestRegion(map, scene)).slice(-1);
  scene.starts = scene.starts.length > 0 ? scene.starts : farthestFrom(scene.goals);
  scene.goals = scene.goals.length > 0 ? scene.goals : farthestFrom(scene.starts);
  map.free();
}

/** The rectangle round all walls. */
function boxOfWalls({ rows, cols, costs }: Scene): { top: number; bottom: number; left: number; right: number } {
  const box = { top: rows, bottom: -1, left: cols, right: -1 };
  costs.forEach((cost, index) => {
    if (cost === Infinity) {
      box.top = Math.min(box.top, Math.floor(index / cols));
      box.bottom = Math.floor(index / cols);
      box.left = Math.min(box.left, index % cols);
      box.right = Math.max(box.right, index % cols);
    }
  });
  return box;
}

/**
 * If the picture is a maze, with two openings in its outer wall, they become its ends. Any margin round it becomes wall,
 * since the best path would go round the outside. Returns whether there was such a margin.
 */
export function placeEndsOfMaze(scene: Scene): boolean {
  const { cols, costs } = scene;
  const { top, bottom, left, right } = boxOfWalls(scene);
  const side = (row: number, col: number, step: number, length: number): number[] =>
    Array.from({ length }, (_, along) => row * cols + col + along * step);
  const [height, width] = [bottom - top, right - left];
  const outline = [
    side(top, left, 1, width),
    side(top, right, cols, height),
    side(bottom, right, -1, width),
    side(bottom, left, -cols, height),
  ].flat();
  const openings: number[][] = [];
  outline.forEach((cell, place) => {
    if (costs[cell] < Infinity && costs[outline[place - 1]] < Infinity) {
      openings.at(-1)!.push(cell);
    } else if (costs[cell] < Infinity) {
      openings.push([cell]);
    }
  });
  if (openings.length !== 2 || openings.flat().length > MOST_OPEN_SHARE * outline.length) {
    return false;
  }
  [scene.starts, scene.goals] = openings.map((cells) => [cells[cells.length >> 1]]);
  const isOutside = ([row, col]: number[]): boolean => row < top || row > bottom || col < left || col > right;
  scene.costs = costs.map((cost, index) => (isOutside(cellOf(scene, index)) ? Infinity : cost));
  return (height + 1) * (width + 1) < costs.length;
}
