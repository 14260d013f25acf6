import { Dispatcher, fleetOf, type Fleet } from "./agents.js";
import { type Edit, partsOfEdit } from "./edits.js";
import type { Map as RawMap, Tape } from "../wasm/engine.js";
import { mapOf, type Costs } from "./costs.js";
import { checkNumber, invalid } from "./errors.js";
import { Field } from "./field.js";
import { Handle } from "./handle.js";
import { startedEngine } from "./modules.js";
import type { DispatcherOptions, FleetOptions, MapOptions, QueryOptions } from "./options.js";
import { isList, plainCell, type Cell, type Places } from "./places.js";
import { checkOptions } from "./tape.js";
import { chunks, type Path } from "./unpacking.js";

/** Starts or goals; if they are left out, those that the map's file marks. */
type Ends = Places | null;

/**
 * Costs, and the rules for moving over them. It is checked and packed once, and asked often.
 *
 * ```js
 * const map = new GridMap([[1, 1, 1], [1, Infinity, 5]], { moves: 8 });
 * map.path([0, 0], [1, 2]).cost; // 7
 * ```
 */
export class GridMap implements Disposable {
  readonly #handle: Handle;

  constructor(costs: Costs, options?: MapOptions);
  /** @internal */
  constructor(handle: Handle);
  constructor(costs: Costs | Handle, options: MapOptions = {}) {
    this.#handle = costs instanceof Handle ? costs : new Handle(startedEngine(), options, (tape) => mapOf(costs, tape));
  }

  get rows(): number {
    return this.#handle.layout.sides.at(-2)!;
  }

  get cols(): number {
    return this.#handle.layout.sides.at(-1)!;
  }

  /** The number of layers of a volume; `null` for a flat map. */
  get layers(): number | null {
    return this.#handle.layout.sides.at(-3) ?? null;
  }

  /** The map's moves, as they were given or as the file's format has them. The same goes for the next two. */
  get moves(): number | string {
    const [name] = this.#handle.map.settings();
    return /^\d+$/.test(name) ? Number(name) : name;
  }

  get corners(): "never" | "one" | "both" {
    return this.#handle.map.settings()[1] as "never" | "one" | "both";
  }

  get model(): "enter" | "mean" {
    return this.#handle.map.settings()[2] as "enter" | "mean";
  }

  /** The size of a cell along each axis. */
  get spacing(): number[] {
    return [...this.#handle.map.spacing()];
  }

  /** The unit of its lengths, such as `"metre"`, if its file names one. */
  get unit(): string | null {
    return this.#handle.map.unit() ?? null;
  }

  /** Where its file places it in the world, as GDAL's six numbers. */
  get transform(): number[] | null {
    const numbers = this.#handle.map.transform();
    return numbers ? [...numbers] : null;
  }

  /** The map's reference system, as an EPSG code or as WKT. */
  get crs(): string | null {
    return this.#handle.map.crs() ?? null;
  }

  /** The kind of file that it came from, as `fewest info` names it. */
  get format(): string {
    return this.#handle.map.format();
  }

  /** One cell's cost, as an agent of the map's size sees it; `Infinity` for a wall. */
  cost(cell: Places): number {
    return this.#call((map) => map.cost(this.#handle.tape(cell)));
  }

  /** Counts the groups of free cells that moves connect. */
  regions(): number {
    return this.#call((map) => map.regions());
  }

  /** A copy of the costs as they are now, row by row, with `Infinity` for walls. */
  get costs(): Float64Array {
    return this.#call((map) => map.costs());
  }

  /** The cells that its file marks as starts. */
  get starts(): Cell[] {
    return this.#cells((map) => map.starts());
  }

  /** And as goals. */
  get goals(): Cell[] {
    return this.#cells((map) => map.goals());
  }

  /** The objects of a level. */
  get named(): [name: string, cell: Cell][] {
    const names = this.#handle.map.names();
    return this.#cells((map) => map.named()).map((cell, index) => [names[index], cell]);
  }

  get fences(): [Cell, Cell][] {
    const ends = this.#cells((map) => map.fences());
    return chunks(ends, 2).map(([a, b]) => [a, b]);
  }

  get isPrepared(): boolean {
    return this.#handle.map.isPrepared();
  }

  /** A best path from any start to any goal, or `null`. */
  path(starts?: Ends, goals?: Ends, options?: QueryOptions): Path | null {
    const plain = this.#plain(starts, goals, options);
    if (plain) {
      return this.#handle.unpack(() => this.#handle.map.pathBetween(...plain)).path();
    }
    const question = this.#question(starts, goals, options);
    return this.#handle.unpack(() => this.#handle.map.path(question)).path();
  }

  /** The cost of that path alone, which is quicker. */
  distance(starts?: Ends, goals?: Ends, options?: QueryOptions): number | null {
    const plain = this.#plain(starts, goals, options);
    if (plain) {
      const found = this.#call((map) => map.distanceBetween(...plain));
      return found === Infinity ? null : found;
    }
    return this.#call((map) => map.distance(this.#question(starts, goals, options))) ?? null;
  }

  /** The distance of every cell from its nearest source, or with `inward`, to it. */
  field(sources?: Ends, options: QueryOptions = {}): Field {
    const raw = this.#call((map) => map.field(this.#question(sources, null, options)));
    return new Field(raw, this.#handle);
  }

  /** The cells within `limit` of a source, nearest first, in time for those cells alone. */
  inRange(sources: Ends, options: QueryOptions): { cells: Cell[]; distances: Float64Array } {
    const found = this.#handle.unpack(() => this.#handle.map.inRange(this.#question(sources, null, options)));
    return { cells: found.cells(), distances: found.array() };
  }

  /** For every cell, the cost of the best path from a start to a goal by way of it. */
  corridor(starts?: Ends, goals?: Ends, options: QueryOptions = {}): Float64Array {
    return this.#call((map) => map.corridor(this.#question(starts, goals, options)));
  }

  /**
   * The cost from each start to the goal at the same place in its list; `Infinity` for no path. One start goes with
   * every goal, and one goal with every start.
   */
  distances(starts: Places, goals: Places, options: QueryOptions = {}): Float64Array {
    return this.#call((map) => map.distances(this.#question(starts, goals, options)));
  }

  /** A best path for each of those pairs. */
  paths(starts: Places, goals: Places, options: QueryOptions = {}): (Path | null)[] {
    const found = this.#handle.unpack(() => this.#handle.map.paths(this.#question(starts, goals, options)));
    const paths = [];
    while (!found.isAtEnd) {
      paths.push(found.path());
    }
    return paths;
  }

  /** For each start, its cost to every goal; `Infinity` for no path. With no goals, it is between the starts. */
  matrix(starts: Places, goals?: Ends, options: QueryOptions = {}): Float64Array[] {
    const found = this.#handle.unpack(() => this.#handle.map.matrix(this.#question(starts, goals, options)));
    const [rows, cols] = found.list();
    const costs = found.array();
    return Array.from({ length: rows }, (_, row) => costs.subarray(row * cols, (row + 1) * cols));
  }

  /** A plan that brings each agent to its goal with no collision; `null` if it is proved that there is none. */
  fleet(starts?: Ends, goals?: Ends, options: FleetOptions = {}): Fleet | null {
    const tape = this.#handle.tape(starts, goals, checkOptions(options));
    return fleetOf(this.#handle.unpack(() => this.#handle.map.fleet(tape)));
  }

  /** Moves many agents one step at a time, for work that never ends. */
  dispatcher(starts: Places, goals: Places, options: DispatcherOptions = {}): Dispatcher {
    const raw = this.#call((map) => map.dispatcher(this.#handle.tape(starts, goals, checkOptions(options))));
    return new Dispatcher(raw, this.#handle);
  }

  /**
   * Whether the straight line between two cells' centres enters no wall and crosses no fence. With a list of cells on
   * either side, or on both, it gives a list.
   */
  sees(a: readonly number[] | string, b: readonly number[] | string): boolean;
  sees(a: readonly (readonly number[])[], b: Places): boolean[];
  sees(a: Places, b: readonly (readonly number[])[]): boolean[];
  sees(a: Places, b: Places): boolean | boolean[];
  sees(a: Places, b: Places): boolean | boolean[] {
    const answers = Array.from(
      this.#call((map) => map.sees(this.#handle.tape(a, b))),
      Boolean,
    );
    return answers.length === 1 && !isList(a) && !isList(b) ? answers[0] : answers;
  }

  /**
   * Gives cells one cost, or each its own. All change or none does. `Infinity`, `false` and the map's `wall` number
   * make walls. `{ value }` is as in the map's data, through its legend, and `{ cost }` is a plain cost.
   */
  set(cells: Places, edit: Edit): void {
    const parts = partsOfEdit(edit);
    this.#call((map) => map.set(this.#handle.tape(cells), ...parts));
  }

  /** Edits every cell in the rectangle with these opposite corners, both included, as `set` does. */
  fill(corner: Places, opposite: Places, edit: Edit): void {
    const parts = partsOfEdit(edit);
    this.#call((map) => map.fill(this.#handle.tape(corner, opposite), ...parts));
  }

  /** Gives the one step from `a` to `b` a cost; `Infinity` closes it, and `null` restores it. */
  setEdge(a: Places, b: Places, cost: number | null): void {
    const checked = cost === null ? null : checkNumber(cost, "a cost");
    this.#call((map) => map.setEdge(this.#handle.tape(a, b), checked));
  }

  /** Adds a portal from `a` to `b`, or changes its cost; `null` removes it. */
  setPortal(a: Places, b: Places, cost: number | null): void {
    const checked = cost === null ? null : checkNumber(cost, "a cost");
    this.#call((map) => map.setPortal(this.#handle.tape(a, b), checked));
  }

  /** Puts up a fence between two cells that share a side, or takes it down. */
  setFence(a: Places, b: Places, stands: boolean = true): void {
    this.#call((map) => map.setFence(this.#handle.tape(a, b), Boolean(stands)));
  }

  /** Builds an index that makes paths and distances faster. An edit may drop it. */
  prepare(): this {
    this.#call((map) => map.prepare());
    return this;
  }

  /** The index as `fewest prepare` writes it, or `null` if there is none. */
  indexBytes(): Uint8Array | null {
    return this.#call((map) => map.indexBytes()) ?? null;
  }

  /** Takes an index that was made for an equal map. */
  loadIndex(bytes: Uint8Array | ArrayBuffer): this {
    if (!(bytes instanceof Uint8Array || bytes instanceof ArrayBuffer)) {
      throw invalid("an index is a Uint8Array or an ArrayBuffer");
    }
    this.#call((map) => map.loadIndex(bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes));
    return this;
  }

  /** Frees its memory now, and not when it is collected. Its paths and fields stay as they are. */
  free(): void {
    this.#handle.free();
  }

  [Symbol.dispose](): void {
    this.free();
  }

  /** The numbers of two cells, if the question says no more. Writing a tape takes longer than a short search. */
  #plain(start: unknown, goal: unknown, options: unknown): [...Cell, ...Cell] | undefined {
    if (options !== undefined || this.#handle.layout.isWorld) {
      return undefined;
    }
    const from = plainCell(start);
    const to = plainCell(goal);
    return from && to && [from[0], from[1], to[0], to[1]];
  }

  #question(from: Ends | undefined, to: Ends | undefined, options: QueryOptions = {}): Tape {
    return this.#handle.tape({ from, to, ...checkOptions(options) });
  }

  #call<T>(call: (map: RawMap) => T): T {
    return this.#handle.guard(() => call(this.#handle.map));
  }

  #cells(call: (map: RawMap) => Float64Array): Cell[] {
    return this.#handle.unpack(() => call(this.#handle.map)).cells();
  }
}
