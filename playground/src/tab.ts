import type { Snippets } from "./snippets";

export interface TextFile {
  name: string;
  text: string;
}

/** What the page asks of each problem. Any of these may throw an error for the user to read. */
export interface Tab {
  open(files: File[]): Promise<void>;
  /** As JSON, for a link. */
  store(): unknown;
  /** Changes nothing unless all of what was stored is sound. */
  restore(stored: unknown): void;
  snippets(): Snippets;
  picture(): Promise<Blob>;
  /** As CSV; `null` if there is none. */
  path(): string | null;
  input(): TextFile;
}

export function cellsAsCsv(cells: number[][], costs: number[]): string {
  return ["row,col,cost", ...cells.map((cell, step) => [...cell, costs[step]].join(",")), ""].join("\n");
}
