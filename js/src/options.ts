// The types of options' values. The options themselves are in `declared-options.ts`.

import type { DeclaredMapOptions } from "./declared-options.js";
import type { Listener } from "./errors.js";
import type { NumberArray, Places } from "./places.js";
import type { Content } from "./read.js";

export type Moves =
  | 4
  | 6
  | 8
  | 16
  | 18
  | 26
  | "king"
  | "knight"
  | "hex"
  | "hex-odd-rows"
  | "hex-even-rows"
  | "hex-odd-cols"
  | "hex-even-cols"
  | "any"
  | "smooth"
  | readonly (readonly number[])[];

export type Direction = "north" | "east" | "south" | "west";
export type Numbers = readonly number[] | NumberArray;
/** Two places and perhaps a cost for each, or the name of a CSV among the `files`. */
export type Pairs =
  readonly (readonly [Places, Places] | readonly [Places, Places, number | Numbers] | string)[] | string;
export type Arrows = Partial<Record<Direction, Places>>;
/** What letters or numbers mean, as in `{ x: 2, T: "wall" }` or `"x=2,T=wall"`. */
export type Legend = string | Record<string, number | "wall" | "start" | "goal">;

/** For each class its km/h, and perhaps its mode; or the name of a CSV among the `files`. */
export type Speeds = string | Record<string, number | readonly [number, "walking" | "motorized" | "bicycling"]>;

/** Doors, each with its keys, as in `"A=a,B=b"`. */
export type Doors = string | Record<string, Places> | readonly (readonly [doors: Places, keys: Places])[];

/** Places that each cost more, as in `[[cells, 5]]`; or a number for each cell of the map. */
export type Penalties =
  readonly (readonly [places: Places, cost: number])[] | Record<string, number> | Numbers | readonly Numbers[];

/** A compass word, or degrees clockwise from up. */
export type Heading = number | Direction | `${"north" | "south"}${"east" | "west"}`;

export type { DispatcherOptions, FleetOptions, QueryOptions } from "./declared-options.js";

export interface MapOptions extends DeclaredMapOptions {
  /** Takes the map's warnings and notes, and those of its questions, in place of the console. */
  onNotice?: Listener;
}

export interface ReadOptions extends MapOptions {
  /** The file's name, for messages, and to find those that it refers to. */
  name?: string;
  /** The files that it or an option refers to, such as a tileset, by their paths. */
  files?: Record<string, Content>;
}
