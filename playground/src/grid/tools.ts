// What each tool does to a scene. A mouse, a finger and the keys all come to the same strokes.

import { between } from "../drawing/painter";
import { centreOf, fenceOf, indexAt, type Point, type Scene } from "../scene";

export type Tool = "move" | "wall" | "cost" | "fence" | "portal" | "start" | "goal" | "erase";

export interface Stroke {
  extend(to: Point): void;
  finish?(): void;
}

export interface Workbench {
  readonly scene: Scene;
  readonly tool: Tool;
  readonly brush: { width: number; cost: number };
  /** Pixels a cell. */
  readonly scale: number;
  /** The first end of a portal that has no second yet. */
  entrance: number | null;
  /** Makes a change that can be undone with the rest of its stroke. */
  edit(change: () => void, cell?: number): void;
}

/** How near to a marker, in pixels, the tool Move takes hold of it. Other tools must press on the marker itself. */
const GRIP = { move: 12, other: 5 };

/** `null` if the press does nothing to the scene, and so may pan. */
export function beginStroke(bench: Workbench, at: Point): Stroke | null {
  const held = bench.tool === "erase" || bench.tool === "fence" ? null : markerNear(bench, at);
  if (held !== null && bench.tool !== "portal") {
    return dragMarker(bench, held.markers, held.place);
  } else if (indexAt(bench.scene, at) === null) {
    return null;
  }
  switch (bench.tool) {
    case "move":
      return null;
    case "wall":
      return brush(bench, at, (index) => paint(bench, index, Infinity));
    case "cost":
      return brush(bench, at, (index) => bench.scene.costs[index] < Infinity && paint(bench, index, bench.brush.cost));
    case "erase":
      return brush(bench, at, (index) => erase(bench, index));
    case "fence":
      return drawFence(bench, at);
    case "portal":
      return linkPortal(bench, at);
    case "start":
      return addMarker(bench, bench.scene.starts, at);
    case "goal":
      return addMarker(bench, bench.scene.goals, at);
  }
}

function freeCellAt(scene: Scene, point: Point): number | null {
  const index = indexAt(scene, point);
  return index !== null && scene.costs[index] < Infinity ? index : null;
}

function markerNear({ scene, scale, tool }: Workbench, at: Point): { markers: number[]; place: number } | null {
  let nearest = null;
  let reach = (tool === "move" ? GRIP.move : GRIP.other) / scale;
  for (const markers of [scene.starts, scene.goals]) {
    for (const [place, index] of markers.entries()) {
      const { row, col } = centreOf(scene, index);
      const away = index === indexAt(scene, at) ? 0 : Math.hypot(row - at.row, col - at.col);
      if (away < reach) {
        [nearest, reach] = [{ markers, place }, away];
      }
    }
  }
  return nearest;
}

function dragMarker(bench: Workbench, markers: number[], place: number): Stroke {
  return {
    extend(to) {
      const index = freeCellAt(bench.scene, to);
      if (index !== null && !markers.includes(index)) {
        bench.edit(() => (markers[place] = index));
      }
    },
  };
}

function addMarker(bench: Workbench, markers: number[], at: Point): Stroke | null {
  const index = freeCellAt(bench.scene, at);
  if (index === null) {
    return null;
  }
  bench.edit(() => markers.push(index));
  return dragMarker(bench, markers, markers.length - 1);
}

function brush(bench: Workbench, at: Point, apply: (index: number) => unknown): Stroke {
  const { width } = bench.brush;
  const dab = ({ row, col }: Point): void => {
    for (let down = 0; down < width; down++) {
      for (let across = 0; across < width; across++) {
        const index = indexAt(bench.scene, { row: row + down - (width - 1) / 2, col: col + across - (width - 1) / 2 });
        if (index !== null) {
          apply(index);
        }
      }
    }
  };
  let from = at;
  dab(at);
  return {
    extend(to) {
      const dabs = Math.ceil((2 * Math.hypot(to.row - from.row, to.col - from.col)) / width);
      for (let step = 1; step <= dabs; step++) {
        dab(between(from, to, step / dabs));
      }
      from = to;
    },
  };
}

function paint(bench: Workbench, index: number, cost: number): void {
  const { costs, starts, goals, portals } = bench.scene;
  const isTaken = (): boolean => [starts, goals, ...portals].some((cells) => cells.includes(index));
  if (costs[index] !== cost && !(cost === Infinity && isTaken())) {
    bench.edit(() => (costs[index] = cost), index);
  }
}

function erase(bench: Workbench, index: number): void {
  const { scene } = bench;
  paint(bench, index, 1);
  for (const fence of [2 * index, 2 * index + 1, 2 * (index - 1), 2 * (index - scene.cols) + 1]) {
    if (scene.fences.has(fence)) {
      bench.edit(() => scene.fences.delete(fence));
    }
  }
  if (scene.portals.some((ends) => ends.includes(index))) {
    bench.edit(() => (scene.portals = scene.portals.filter((ends) => !ends.includes(index))));
  }
  for (const markers of [scene.starts, scene.goals]) {
    if (markers.length > 1 && markers.includes(index)) {
      bench.edit(() => markers.splice(markers.indexOf(index), 1));
    }
  }
}

/** A drag follows the lines of the grid. A tap puts up the nearest fence, or takes it down. */
function drawFence(bench: Workbench, at: Point): Stroke {
  const { scene } = bench;
  const post = { row: Math.round(at.row), col: Math.round(at.col) };
  let hasMoved = false;
  return {
    extend(to) {
      const aim = { row: Math.round(to.row), col: Math.round(to.col) };
      while (post.row !== aim.row || post.col !== aim.col) {
        const goesDown = Math.abs(aim.row - post.row) > Math.abs(aim.col - post.col);
        const axis = goesDown ? "row" : "col";
        const before = post[axis];
        post[axis] += Math.sign(aim[axis] - before);
        const along = Math.min(before, post[axis]);
        const fence = goesDown
          ? fenceOf(scene, along, post.col - 1, "east")
          : fenceOf(scene, post.row - 1, along, "south");
        hasMoved = true;
        if (fence !== null && !scene.fences.has(fence)) {
          bench.edit(() => scene.fences.add(fence));
        }
      }
    },
    finish() {
      const fence = hasMoved ? null : nearestFence(scene, at);
      if (fence !== null) {
        bench.edit(() => scene.fences.delete(fence) || scene.fences.add(fence));
      }
    },
  };
}

function nearestFence(scene: Scene, { row, col }: Point): number | null {
  return Math.abs(row - Math.round(row)) < Math.abs(col - Math.round(col))
    ? fenceOf(scene, Math.round(row) - 1, Math.floor(col), "south")
    : fenceOf(scene, Math.floor(row), Math.round(col) - 1, "east");
}

/** Makes a portal by a drag from one end to the other, or a tap on each. */
function linkPortal(bench: Workbench, at: Point): Stroke {
  const { scene } = bench;
  let last = at;
  const isDrag = (): boolean => indexAt(scene, last) !== indexAt(scene, at);
  bench.entrance ??= freeCellAt(scene, at);
  return {
    extend(to) {
      last = to;
      bench.entrance = isDrag() ? freeCellAt(scene, at) : bench.entrance;
    },
    finish() {
      const [from, to] = [bench.entrance, freeCellAt(scene, last)];
      // After a first tap, the entrance waits for the second.
      bench.entrance = from === to ? from : null;
      if (from !== null && to !== null && from !== to) {
        bench.edit(() => scene.portals.push([from, to]));
      }
    },
  };
}
