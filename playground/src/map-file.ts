// The file that "Save the map" gives: a CSV of the costs, which any front end reads, under one line of comment that
// holds the rest of the scene.

import type { Scene } from "./scene";
import { restoreLayout, storeLayout } from "./stored-scene";

export const MAP_FILE = "map.csv";
const MARK = "#fewest-playground=";

export function byRows({ rows, cols, costs }: Scene, cell: (cost: number) => string, between: string): string[] {
  const row = (number: number): string =>
    Array.from(costs.subarray(number * cols, (number + 1) * cols), cell).join(between);
  return Array.from({ length: rows }, (_, number) => row(number));
}

export function writeMapFile(scene: Scene): string {
  const comment = MARK + encodeURIComponent(JSON.stringify(storeLayout(scene)));
  return [comment, ...byRows(scene, (cost) => (cost === Infinity ? "inf" : String(cost)), ","), ""].join("\n");
}

/** `null` for any other file. */
export async function readMapFile(file: File): Promise<Scene | null> {
  if (!(await file.slice(0, 2 * MARK.length).text()).startsWith(MARK)) {
    return null;
  }
  const [comment, ...lines] = (await file.text()).trim().split(/[\r\n]+/);
  // A spreadsheet pads the first row with commas.
  const layout: unknown = JSON.parse(decodeURIComponent(comment.slice(MARK.length).split(",")[0]));
  return restoreLayout(layout, ({ rows, cols, costs }) => {
    for (let row = 0; row < Math.max(rows, lines.length); row++) {
      const found = (lines[row] ?? "").split(",").map((word) => (word === "inf" ? Infinity : Number(word || NaN)));
      if (row >= rows || found.length !== cols || !found.every((cost) => cost >= 0)) {
        throw new Error(`${file.name}:${row + 2}: its first line promises ${rows} rows of ${cols} costs`);
      }
      costs.set(found, row * cols);
    }
  });
}
