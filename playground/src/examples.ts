import { emptyScene, fenceOf, type Scene } from "./scene";

const MARSH = `
..........................................
....##.............333....................
...####...........33333.....###########...
...####..........3366633....#.........#...
....##..........33666663....#.........#...
................36699963....#...###...#...
...............336999963........#E....#...
...............366999663........#.....#...
.......####....36699663.....#...#######...
.......#.......3366663......#.........#...
.......#........33663.......#.........#...
.......#.........3333.......#####..####...
.......#..........33......................
.......######.....33......................
............#....3333.....................
............#...336633....................
............#...3666633.........##........
...S........#..336996633.......####.......
............#..366999663.......####...33..
............#..366999963........##...3333.
...............3369999633...........336633
................366996663..........3366663
.....##.........336666633..........3666963
....####.........3366333...........3369963
.....##...........3333..............336663
.....................................33333`;

function fenceAlong(scene: Scene, cells: [row: number, col: number][], side: "east" | "south"): void {
  cells.forEach(([row, col]) => scene.fences.add(fenceOf(scene, row, col, side)!));
}

function range(from: number, to: number): number[] {
  return Array.from({ length: to - from }, (_, step) => from + step);
}

function marsh(): Scene {
  const rows = MARSH.trim().split("\n");
  const scene = emptyScene(rows.length, rows[0].length);
  [...rows.join("")].forEach((letter, index) => {
    scene.costs[index] = letter === "#" ? Infinity : Number(letter) || 1;
    if (letter === "E") {
      scene.goals.push(index);
    } else if (letter === "S") {
      scene.starts.push(index);
    }
  });
  fenceAlong(
    scene,
    range(22, 28).map((col) => [11, col]),
    "south",
  );
  fenceAlong(
    scene,
    range(12, 17).map((row) => [row, 27]),
    "east",
  );
  scene.portals.push([23 * scene.cols + 11, 22 * scene.cols + 29]);
  return scene;
}

/** A generator that gives the same numbers on every visit. */
function seeded(seed: number): () => number {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

function withEnds(scene: Scene, margin: number): Scene {
  scene.starts = [(scene.rows - 1 - margin) * scene.cols + margin];
  scene.goals = [margin * scene.cols + scene.cols - 1 - margin];
  return scene;
}

/** Every fence stands at first, and a wandering walk takes down those that it passes. */
function maze(): Scene {
  const scene = emptyScene(22, 36);
  const random = seeded(7);
  const exits = (index: number): { next: number; fence: number }[] => {
    const row = Math.floor(index / scene.cols);
    const col = index % scene.cols;
    return [
      { next: index + 1, fence: fenceOf(scene, row, col, "east") },
      { next: index - 1, fence: fenceOf(scene, row, col - 1, "east") },
      { next: index + scene.cols, fence: fenceOf(scene, row, col, "south") },
      { next: index - scene.cols, fence: fenceOf(scene, row - 1, col, "south") },
    ].filter((exit): exit is { next: number; fence: number } => exit.fence !== null);
  };
  scene.costs.forEach((_, index) => exits(index).forEach(({ fence }) => scene.fences.add(fence)));
  const seen = new Set([0]);
  for (const trail = [0]; trail.length > 0;) {
    const open = exits(trail.at(-1)!).filter(({ next }) => !seen.has(next));
    if (open.length === 0) {
      trail.pop();
      continue;
    }
    const { next, fence } = open[Math.floor(random() * open.length)];
    scene.fences.delete(fence);
    seen.add(next);
    trail.push(next);
  }
  scene.settings.moves = "4";
  return withEnds(scene, 0);
}

/** A sum of waves: its troughs are cheap, and its crests are walls. */
function hills(): Scene {
  const SIDE = 1024;
  const scene = emptyScene(SIDE, SIDE);
  const heights = new Float32Array(SIDE * SIDE);
  for (const length of [83, 47, 29, 17, 9]) {
    const across = Float32Array.from(range(0, 3 * SIDE), (step) => Math.sin(step / length + length));
    const down = Float32Array.from(range(0, 3 * SIDE), (step) => (Math.cos(step / (1.3 * length)) * length ** 0.5) / 9);
    for (let row = 0; row < SIDE; row++) {
      for (let col = 0; col < SIDE; col++) {
        const shear = length % 4 === 1 ? row >> 1 : (SIDE - row) >> 2;
        heights[row * SIDE + col] += across[col + shear] * down[row + (col >> 2)];
      }
    }
  }
  heights.forEach(
    (height, index) => (scene.costs[index] = height > 1 ? Infinity : 1 + Math.max(0, Math.floor(4 * height + 2))),
  );
  withEnds(scene, 60);
  [...scene.starts, ...scene.goals].forEach((index) => (scene.costs[index] = 1));
  return scene;
}

export const EXAMPLES: Record<string, () => Scene> = {
  marsh,
  maze,
  empty: () => withEnds(emptyScene(26, 42), 4),
  large: hills,
};
