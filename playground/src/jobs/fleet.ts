// Some agents to watch, with starts and goals drawn from the region of the first start.

import { GridMap, type Fleet } from "fewest";
import { cellOf, questionOf, type Scene } from "../scene";
import { regionOf } from "./ends";

const MOST_AGENTS = 60;
const CELLS_AN_AGENT = 8;
/** The agents keep to the cells nearest the start, so that they meet, and the plan is short. */
const MOST_CELLS = 4000;
/** Less than the usual, since the plan is made again after each stroke. */
const EFFORT = 10;

/** Draws cells at random: the same ones for the same region, so that the fleet does not jump about. */
function drawn(cells: number[], count: number, seed: number): number[] {
  const key = (cell: number): number => (Math.sin(cell * 12.9898 + seed) * 43758.5453) % 1;
  return cells.toSorted((a, b) => key(a) - key(b)).slice(0, count);
}

/** A step takes one tick, so costs are left out. Agents move along the sides, or with any other moves, as kings. */
export function planFleet(scene: Scene): Fleet | null {
  const { fence, portal } = questionOf(scene).map;
  const moves = scene.settings.moves === "4" ? 4 : "king";
  const map = new GridMap(scene, { moves, corners: scene.settings.corners, fence, portal, onNotice: () => {} });
  const walking = new GridMap(scene, { moves: 4, fence, onNotice: () => {} });
  try {
    const region = regionOf(walking, scene, scene.starts[0]).slice(0, MOST_CELLS);
    const count = Math.min(MOST_AGENTS, Math.ceil(region.length / CELLS_AN_AGENT));
    const [starts, goals] = [1, 2].map((seed) => drawn(region, count, seed).map((cell) => cellOf(scene, cell)));
    return map.fleet(starts, goals, { moves, ignoreCosts: true, effort: EFFORT });
  } finally {
    [map, walking].forEach((each) => each.free());
  }
}
