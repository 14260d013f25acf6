/** A row and a column, from 0. In a volume, the layer comes first. */
export type Cell = [row: number, col: number];

export type NumberArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | Float32Array
  | Float64Array;

/**
 * One cell, a list of cells, or a typed array with one after another; the letters that cells hold, or the name of an
 * object in a level; or one of the `files` that `read` was given.
 */
export type Places =
  readonly number[] | readonly Places[] | NumberArray | string | { file: string } | { cells: Places } | { xy: Places };

/** Says that these are rows and columns, on a map whose places are otherwise points. */
export function cells(places: Places): Places {
  return { cells: places };
}

/** Says that these are points in the map's own units. */
export function xy(points: Places): Places {
  return { xy: points };
}

export function isNumberArray(value: unknown): value is NumberArray {
  return ArrayBuffer.isView(value) && "length" in value && !value.constructor.name.startsWith("Big");
}

/** A row and a column that WebAssembly takes as they are. */
export function plainCell(value: unknown): Cell | undefined {
  if (!Array.isArray(value) || value.length !== 2) {
    return undefined;
  }
  const [row, col] = value as unknown[];
  return isIndex(row) && isIndex(col) ? [row, col] : undefined;
}

export function isIndex(value: unknown): value is number {
  return typeof value === "number" && value >>> 0 === value;
}

/** Whether places are given as a list of cells, however short. */
export function isList(places: Places): boolean {
  if (typeof places === "object" && places !== null && ("cells" in places || "xy" in places)) {
    return isList("cells" in places ? places.cells : places.xy);
  }
  return Array.isArray(places) && typeof places[0] !== "number";
}

/** The cells that we returned from a map whose places are points. They stay cells when they are passed back. */
const returned = new WeakSet<object>();
let hasReturnedAny = false;

export function asReturned(cell: Cell): Cell {
  hasReturnedAny = true;
  returned.add(cell);
  return cell;
}

export function isReturnedCell(value: object): boolean {
  return hasReturnedAny && returned.has(value);
}
