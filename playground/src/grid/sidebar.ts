// The settings and the answer beside the map.

import type { ReadOptions } from "fewest";
import { Choice, byId, numberIn, rounded } from "../dom";
import type { Answer } from "../jobs/solve";
import type { Settings } from "../scene";

const MENUS = ["moves", "corners", "model"] as const;
const NUMBERS = ["size", "turn"] as const;

const LEGENDS: Record<Settings["view"], string> = {
  path: "The cheapest way from any start to any goal. Browner cells cost more.",
  distances: "Each cell's cost from the nearest start. Zoom in for the numbers.",
  nearest: "A colour for each start, on the cells that it reaches first. Add starts to divide the map.",
  flow: "Each cell's next step toward the nearest goal. Zoom in for arrows.",
  crowd: "Every walker follows the same flow, so one search serves them all.",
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

  showAnswer({ path, milliseconds, method, remarks }: Answer): void {
    byId("cost").textContent = path === undefined ? "–" : path === null ? "No path" : rounded(path.cost);
    byId("time").textContent = milliseconds === undefined ? "–" : duration(milliseconds);
    byId("method").textContent = method === undefined ? "" : `Method: ${method}.`;
    byId("remark").textContent = remarks.slice(0, 3).join(" ");
  }

  get readOptions(): ReadOptions {
    const given = ["legend", "wall", "level"].map((name) => [
      name,
      byId<HTMLInputElement>(`file-${name}`).value.trim(),
    ]);
    return Object.fromEntries(given.filter(([, value]) => value !== "")) as ReadOptions;
  }
}

/** A browser's clock ticks in tenths of a millisecond. */
function duration(milliseconds: number): string {
  return milliseconds < 0.05 ? "<0.1 ms" : `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
}
