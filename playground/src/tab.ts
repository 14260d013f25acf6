import { byId } from "./dom";
import type { Snippets } from "./snippets";

export interface TextFile {
  name: string;
  text: string;
}

/** What the page asks of each problem. Any of these may throw an error for the user to read. */
export interface Tab {
  /** Whether its answer is still being worked out. */
  readonly isBusy: boolean;
  /** `false` if the files are not for this tab, and it has changed nothing. */
  open(files: File[]): Promise<boolean>;
  /** The tab's work as JSON, for a link. */
  store(): unknown;
  /** Changes nothing unless all of what was stored is sound. */
  restore(stored: unknown): void;
  /** Takes back the last `open` or `restore`, if nothing has changed since. */
  undo(): void;
  snippets(): Snippets;
  picture(): Promise<Blob>;
  /** The path as CSV; `null` if there is none. */
  path(): string | null;
  input(): TextFile;
}

/** Marks a tab's answer as out of date, or as current again. */
export function showBusy(name: string, isBusy: boolean): void {
  byId(name).ariaBusy = String(isBusy);
  dispatchEvent(new Event("busychange"));
}

export function cellsAsCsv(cells: number[][], costs: number[]): string {
  return ["row,col,cost", ...cells.map((cell, step) => [...cell, costs[step]].join(",")), ""].join("\n");
}
