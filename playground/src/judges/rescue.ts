// The quickest rescue, beside the one of fewest steps.

import { byId, counted } from "../dom";
import { Camera } from "../drawing/camera";
import { Ground } from "../drawing/ground";
import { Painter, between } from "../drawing/painter";
import { Surface, pictureOf } from "../drawing/surface";
import { searcher } from "../helper";
import type { Judging, Rescue, Verdict, Walk } from "../jobs/judge";
import { Player } from "../player";
import { GUARD, centreOf } from "../scene";
import { rescueSnippets, type Snippets } from "../snippets";
import { cellsAsCsv } from "../tab";
import { onThemeChange } from "../theme";
import type { Watcher } from "./judge-tab";

export const RESCUE_EXAMPLE = `9 11
###########
#....x....#
#.###.###.#
#rxxxxxxxa#
#.#######.#
#.#..x..#.#
#.#.###.#x#
#...r.....#
###########
2 5
r.#.a
..#..
`;

/** The least pixels a cell at which a guard is marked. */
const SCALE_FOR_GUARDS = 14;

type Route = "quickest" | "shortest";

export class RescueWatcher implements Watcher<Rescue> {
  readonly headerLength = 2;
  private rescue: Rescue | undefined;
  private ground: Ground | undefined;
  private readonly surfaces = (["quickest", "shortest"] as const).map((route) => {
    const surface: Surface = new Surface(byId(route), (context) => this.draw(context, surface, route));
    return surface;
  });
  private readonly player = new Player(
    byId("rescue-player"),
    (time) => Math.max(3, time / 10),
    () => this.showTime(),
  );

  constructor() {
    onThemeChange(() => (this.ground = undefined));
  }

  judge(job: () => Judging, signal: AbortSignal): Promise<Verdict<Rescue>> {
    return searcher.order("rescues", job, signal);
  }

  watch(rescue: Rescue | undefined): void {
    this.rescue = rescue;
    this.ground = undefined;
    byId("quickest-caption").textContent = `Least time${summary(rescue?.quickest)}`;
    byId("shortest-caption").textContent = `Fewest steps${summary(rescue?.shortest)}`;
    byId("verdict").textContent = rescue === undefined ? "" : lesson(rescue);
    const longest = timeOf(rescue?.shortest);
    this.player.pause();
    this.player.setTotal(longest, longest);
    this.showTime();
  }

  snippets({ prison }: Rescue): Snippets {
    return rescueSnippets(prison);
  }

  picture(): Promise<Blob> {
    return pictureOf(...this.surfaces.map(({ canvas }) => canvas));
  }

  path({ quickest }: Rescue): string | null {
    return quickest && cellsAsCsv(quickest.cells, quickest.times);
  }

  private showTime(): void {
    this.player.say(`Time ${Math.floor(this.player.position)}`);
    this.surfaces.forEach((surface) => surface.redraw());
  }

  private draw(context: CanvasRenderingContext2D, surface: Surface, route: Route): void {
    if (this.rescue === undefined) {
      return;
    }
    const { prison, [route]: walk } = this.rescue;
    const camera = new Camera();
    camera.fit(prison, surface);
    const painter = new Painter(context, prison, camera, surface);
    painter.layer((this.ground ??= new Ground(prison)).layer);
    painter.grid();
    const colour = route === "quickest" ? painter.colours.path : painter.colours.portal;
    const trail = walk === null ? [] : trailAt(walk, this.player.position);
    painter.line(trail, colour);
    if (camera.scale >= SCALE_FOR_GUARDS) {
      prison.costs.forEach(
        (cost, index) => cost === GUARD && painter.dot(centreOf(prison, index), painter.colours.halo, 0.24),
      );
    }
    painter.texts((index) => (prison.costs[index] === GUARD ? "x" : ""), 0.42, SCALE_FOR_GUARDS);
    painter.markers();
    trail.slice(-1).forEach((friend) => painter.dot(friend, colour, 0.22));
  }
}

function timeOf(walk: Walk | null | undefined): number {
  return walk?.times.at(-1) ?? 0;
}

function summary(walk: Walk | null | undefined): string {
  return walk ? `: ${counted(walk.cells.length - 1, "step")}, time ${timeOf(walk)}` : "";
}

function lesson({ quickest, shortest }: Rescue): string {
  if (quickest === null) {
    return "No friend can reach the prisoner.";
  } else if (timeOf(quickest) === timeOf(shortest)) {
    return "Here this route of fewest steps is also the quickest, so plain breadth-first search can be right by luck.";
  }
  const late = timeOf(shortest) - timeOf(quickest);
  return `Plain breadth-first search counts steps, but a guard takes twice as long. Its route arrives ${late} later.`;
}

/** The way that a friend has come by some time. */
function trailAt({ cells, times }: Walk, time: number): { row: number; col: number }[] {
  const points = cells.map(([row, col]) => ({ row: row + 0.5, col: col + 0.5 }));
  const next = times.findIndex((arrival) => arrival > time);
  if (next < 0) {
    return points;
  }
  const share = (time - times[next - 1]) / (times[next] - times[next - 1]);
  return [...points.slice(0, next), between(points[next - 1], points[next], share)];
}
