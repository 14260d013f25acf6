// The lift in its shaft, beside a chart of its floor after each press.

import { byId, clamp, counted } from "../dom";
import { Surface, pictureOf } from "../drawing/surface";
import { searcher } from "../helper";
import type { Judging, Ride, Verdict } from "../jobs/judge";
import { Player } from "../player";
import { liftSnippets, type Snippets } from "../snippets";
import { palette } from "../theme";
import type { Watcher } from "./judge-tab";

export const LIFT_EXAMPLE = `14 1 12
4 6 7 5 8 5 4 6 3 4 4 3 2 2
5 1 5
3 3 1 2 5
3 1 2
2 1 2
0
`;

/** Where the columns are, in pixels from the left. */
const COLUMNS = { floor: 22, jump: 72, shaft: 132, chart: 190 };
const HEADING = 26;
const LEAST_LABELLED = 14;
const MOST_LISTED = 30;
const MOST_DOTTED = 200;

export class LiftWatcher implements Watcher<Ride> {
  readonly headerLength = 3;
  private ride: Ride | undefined;
  private readonly surface: Surface = new Surface(byId("shaft"), (context) => {
    if (this.ride !== undefined) {
      new Building(context, this.surface, this.ride).draw(this.player.position);
    }
  });
  private readonly player = new Player(
    byId("lift-player"),
    (presses) => Math.max(1.2, presses / 12),
    () => this.showPress(),
  );

  judge(job: () => Judging, signal: AbortSignal): Promise<Verdict<Ride>> {
    return searcher.order("lifts", job, signal);
  }

  watch(ride: Ride | undefined): void {
    this.ride = ride;
    byId("ride").textContent = ride === undefined ? "" : summary(ride);
    const presses = (ride?.floors?.length ?? 1) - 1;
    this.player.pause();
    this.player.setTotal(presses, presses);
    this.showPress();
  }

  snippets({ jumps, start, goal }: Ride): Snippets {
    return liftSnippets(jumps, start, goal);
  }

  picture(): Promise<Blob> {
    return pictureOf(this.surface.canvas);
  }

  path({ floors }: Ride): string | null {
    return floors && ["floor", ...floors, ""].join("\n");
  }

  private showPress(): void {
    const press = Math.ceil(this.player.position);
    const floors = this.ride?.floors ?? [];
    const rise = floors[press] - floors[press - 1];
    this.player.say(
      press === 0 ? "" : `Press ${press}: ${rise > 0 ? "up" : "down"} ${Math.abs(rise)} to floor ${floors[press]}`,
    );
    this.surface.redraw();
  }
}

function summary({ start, goal, floors }: Ride): string {
  if (floors === null) {
    return `No presses lead from floor ${start} to floor ${goal}.`;
  }
  const way = floors.length <= MOST_LISTED ? floors.join(" → ") : `from floor ${start} to floor ${goal}`;
  return `${counted(floors.length - 1, "press", "presses")}: ${way}`;
}

/** One frame. */
class Building {
  private readonly colours = palette();
  private readonly floors: number[];
  private readonly storey: number;

  constructor(
    private readonly context: CanvasRenderingContext2D,
    private readonly surface: Surface,
    private readonly ride: Ride,
  ) {
    this.floors = ride.floors ?? [ride.start];
    this.storey = (surface.height - HEADING - 8) / ride.jumps.length;
  }

  draw(presses: number): void {
    const { context, colours, floors } = this;
    context.font = "13px system-ui, sans-serif";
    this.drawFloors();
    this.mark(this.ride.start, colours.start);
    this.mark(this.ride.goal, colours.goal);

    const done = Math.floor(presses);
    const floor = floors[done] + (presses - done) * ((floors[done + 1] ?? 0) - floors[done]);
    Object.assign(context, { strokeStyle: colours.path, fillStyle: colours.path, lineWidth: 3 });
    context.beginPath();
    floors.slice(0, done + 1).forEach((floor, press) => context.lineTo(this.x(press), this.y(floor)));
    context.lineTo(this.x(presses), this.y(floor));
    context.stroke();
    if (floors.length <= MOST_DOTTED) {
      floors.slice(0, done + 1).forEach((floor, press) => this.box(this.x(press), this.y(floor), 12, 12, 6));
    }
    this.box(COLUMNS.shaft, this.y(floor), 30, clamp(0.8 * this.storey, 10, 44), 4);
  }

  private x(press: number): number {
    return COLUMNS.chart + ((this.surface.width - COLUMNS.chart - 20) * press) / Math.max(1, this.floors.length - 1);
  }

  private y(floor: number): number {
    return HEADING + (this.ride.jumps.length - floor + 0.5) * this.storey;
  }

  private drawFloors(): void {
    const { context, colours, storey } = this;
    const { jumps } = this.ride;
    context.fillStyle = colours.grid;
    context.fillRect(COLUMNS.shaft - 20, HEADING, 40, storey * jumps.length);
    const stride = Math.ceil(LEAST_LABELLED / storey);
    for (let floor = 1; floor <= jumps.length; floor += stride) {
      context.fillStyle = colours.grid;
      context.fillRect(0, this.y(floor) + storey / 2, this.surface.width, 1);
      context.fillStyle = colours.ink;
      context.fillText(String(floor), COLUMNS.floor, this.y(floor), 44);
      context.fillText(`±${jumps[floor - 1]}`, COLUMNS.jump, this.y(floor), 50);
    }
    context.fillText("Floor", COLUMNS.floor, HEADING / 2);
    context.fillText("Jump", COLUMNS.jump, HEADING / 2);
    context.fillText("After each press", (COLUMNS.chart + this.surface.width) / 2, HEADING / 2);
  }

  private mark(floor: number, colour: string): void {
    this.context.fillStyle = `${colour}30`;
    this.box(this.surface.width / 2, this.y(floor), this.surface.width, Math.max(this.storey, 3), 4);
  }

  private box(x: number, y: number, width: number, height: number, radius: number): void {
    this.context.beginPath();
    this.context.roundRect(x - width / 2, y - height / 2, width, height, radius);
    this.context.fill();
  }
}
