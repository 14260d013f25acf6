// The settings and the answer beside the map.

import type { Fleet } from "fewest";
import { Choice, byId, counted, numberIn, rounded } from "../dom";
import type { Answer } from "../jobs/solve";
import type { Scene, Settings } from "../scene";
import { inPageWords } from "./words";

const MENUS = ["moves", "corners", "model"] as const;
const NUMBERS = ["size", "turn"] as const;

const LEGENDS: Record<Settings["view"], string> = {
  path: "The cheapest way from any start to any goal.",
  distances: "Each cell's cost from the nearest start. Zoom in for the numbers.",
  nearest: "A colour for each start, on the cells that it reaches first. Add starts to divide the map.",
  flow: "Each cell's next step toward the nearest goal. Zoom in for arrows.",
  crowd: "Every walker follows the same flow, so one search serves them all.",
  fleet: "Each agent goes to the ring of its own colour, and no two collide. A step takes one tick, whatever it costs.",
};

export class Sidebar {
  private readonly view: Choice<Settings["view"]>;

  constructor(onChange: (change: Partial<Settings>) => void) {
    this.view = new Choice("view", (view) => onChange({ view }));
    for (const name of MENUS) {
      byId(name).addEventListener("change", () => onChange({ [name]: byId<HTMLSelectElement>(name).value }));
    }
    for (const name of NUMBERS) {
      byId(name).addEventListener("change", () => onChange({ [name]: numberIn(name) }));
    }
  }

  showSettings(settings: Settings): void {
    this.view.value = settings.view;
    byId("legend").textContent = LEGENDS[settings.view];
    for (const name of [...MENUS, ...NUMBERS]) {
      byId<HTMLInputElement>(name).value = String(settings[name]);
    }
  }

  showAnswer({ path, fleet, milliseconds, method, remarks }: Answer, scene: Scene): void {
    byId("unit").textContent = path ? unitOf(scene) : "";
    byId("fleet").textContent = fleet === undefined ? "" : summaryOf(fleet);
    byId("cost").textContent = path === undefined ? "–" : path === null ? "No path" : rounded(path.cost);
    byId("time").textContent = milliseconds === undefined ? "–" : duration(milliseconds);
    byId("method").textContent = method === undefined ? "" : `Method: ${method}.`;
    byId("remark").textContent = remarks.slice(0, 3).map(inPageWords).join(" ");
  }

  /** The colour of each of some costs. */
  showKey(swatches: [cost: number, colour: string][]): void {
    const swatch = ([cost, colour]: [number, string]): HTMLElement => {
      const item = Object.assign(document.createElement("li"), {
        textContent: cost === Infinity ? "wall" : rounded(cost),
      });
      item.style.setProperty("--swatch", colour);
      return item;
    };
    byId("key").replaceChildren(...swatches.map(swatch));
  }
}

/** A step costs its length times the cost of its cells. */
function unitOf({ unit, costs }: Scene): string {
  const lengths = { metre: "metres", foot: "feet" }[unit] ?? unit;
  return unit === "" || costs.every((cost) => cost === 1 || cost === Infinity) ? lengths : `cost × ${lengths}`;
}

function summaryOf(fleet: Fleet | null): string {
  if (fleet === null) {
    return "These agents cannot get past each other.";
  }
  const { cells, cost, lowerBound, makespan } = fleet;
  return `A plan for ${counted(cells[0].length, "agent")}: ${counted(makespan, "tick")}, and a sum of costs of ${cost}. No plan costs less than ${fleet.optimal ? "that" : lowerBound}.`;
}

/** A browser's clock ticks in tenths of a millisecond. */
function duration(milliseconds: number): string {
  return milliseconds < 0.05 ? "<0.1 ms" : `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
}
