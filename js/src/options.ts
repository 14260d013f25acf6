// Each option is the command's flag of the same name, in camel case.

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

type Direction = "north" | "east" | "south" | "west";
type Numbers = readonly number[] | NumberArray;
/** Two places and perhaps a cost for each, or the name of a CSV among the `files`. */
type Pairs = readonly (readonly [Places, Places] | readonly [Places, Places, number | Numbers] | string)[] | string;
type Arrows = Partial<Record<Direction, Places>>;
/** What letters or numbers mean, as in `{ x: 2, T: "wall" }` or `"x=2,T=wall"`. */
export type Legend = string | Record<string, number | "wall" | "start" | "goal">;

export interface MapOptions {
  /** 4 unless a file's format says otherwise. `"smooth"` is approximate: fields to about 0.01%, and paths 0.3%. */
  moves?: Moves;
  /** How many of the cells beside a diagonal step may be walls. */
  corners?: "never" | "one" | "both";
  /** Whether a step pays for the cell that it enters, or for the mean of those that it crosses. */
  model?: "enter" | "mean";
  /** The number that is a wall, or `null` for none. It is needed when integers hold 0. */
  wall?: number | null;
  legend?: Legend;
  /** The size of a cell: one number, or one for each axis. */
  spacing?: number | Numbers;
  /** An agent of so many cells each way, named by its top left one. */
  size?: number;
  /** A round agent: cells this near to a wall are closed. */
  radius?: number;
  /** A cost that is added at the radius, and the distance over which it fades. */
  clearance?: readonly [cost: number, distance: number];
  /** Places, and the radius, are in the map's own units. */
  world?: boolean;
  /** Thin walls, each between two cells that share a side. */
  fence?: Pairs;
  /** Steps, one way, with what each costs in all. */
  edge?: Pairs;
  /** Further moves, one way. */
  portal?: Pairs;
  /** Cells that can be left in one direction alone; `true` for a map's own `^ > v <`. */
  oneWay?: Arrows | boolean;
  wrap?: "cols" | "rows" | "both";
  /** Heights, row by row, or the name of a raster among the `files`. */
  elevation?: Numbers | readonly Numbers[] | string;
  heightUnit?: "m" | "ft";
  /** `"tobler"`, `"naismith"`, `"none"`, or rows of a slope in percent and its factor. */
  slope?: string | readonly (readonly [slope: number, factor: number])[];
  maxClimb?: number;
  maxDrop?: number;
  maxSlope?: number;
  /** Takes the map's warnings and notes, and those of its questions, in place of the console. */
  onNotice?: Listener;
}

export interface ReadOptions extends MapOptions {
  /** The file's name, for messages, and to find those that it refers to. */
  name?: string;
  /** The files that it or an option refers to, such as a tileset, by their paths. */
  files?: Record<string, Content>;
  format?: string;
  /** The layers of a Tiled or LDtk map. */
  layer?: string | readonly string[];
  /** The level of an LDtk project. */
  level?: string;
  band?: number;
  elevationBand?: number;
  planar?: boolean;
  unknown?: "wall" | "free";
  barrier?: string | readonly string[];
  burn?: Record<string, number>;
  keepout?: string;
  speedMask?: string;
  speedScale?: readonly [base: number, multiplier: number];
  index?: string;
}

export interface QueryOptions {
  /** Whatever costs more is out of reach. For a corridor it may be a share of the best path, like `"105%"`. */
  limit?: number | string;
  /** Walls for this question alone. */
  avoid?: Places;
  startCosts?: Numbers;
  /** A field of the costs to the sources, and not from them, as a crowd needs. */
  inward?: boolean;
  /** If no goal can be reached, the path ends at the closest cell. */
  closest?: boolean;
  /** Moves ends from walls to the nearest free cells. */
  snap?: boolean;
  snapWithin?: number;
  skipWalls?: boolean;
  world?: boolean;
  id?: string;
  placesBand?: number;
  /** Tells `onNotice` which method ran, and why. The wording is not promised. */
  explain?: boolean;
  /** The cost of each 90° of turning. */
  turn?: number;
  facing?: Direction;
  fewestTurns?: boolean;
  /** The least and the most steps in a straight line. */
  run?: readonly [least: number, most: number];
  /** Doors, each with its keys, as in `"A=a,B=b"`. */
  door?: string | Record<string, Places> | readonly (readonly [doors: Places, keys: Places])[];
  collect?: Places;
  /** Stops, in this order, or with `anyOrder` in the best. */
  via?: Places;
  anyOrder?: boolean;
  breakWalls?: number;
  oneWay?: Arrows;
  portal?: Pairs;
  /** Each cell's number is the length of a jump from it. */
  jump?: boolean;
}
