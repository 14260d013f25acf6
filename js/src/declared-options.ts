// Written by crates/fewest-scene/tests/generated.rs from the declarations of the options.

import type { Arrows, Doors, Heading, Legend, Moves, Numbers, Pairs, Penalties, Speeds } from "./options.js";
import type { Places } from "./places.js";

export interface DeclaredMapOptions {
  /** Places are X,Y, and an agent's radius is a length, in the map's own units. */
  world?: boolean;
  /** An index that `prepare` made for this map. */
  index?: string;
  /** The most threads to use. The answer does not depend on it. */
  threads?: number;
  /** 4, 8, king, 16, knight, hex, hex-even-rows, hex-odd-cols, hex-even-cols, any, smooth (approximate), or offsets like '0,1;1,0'; 6, 18 or 26 in a volume. Many agents take 4, king or hexagons. */
  moves?: Moves;
  /** A volume's layers are flat maps with flat moves, and only portals join them. */
  floors?: boolean;
  /** How many of the cells beside a diagonal step may be walls. */
  corners?: "never" | "one" | "both";
  /** Whether a step pays for the cell that it enters, or for the mean of those that it crosses. */
  model?: "enter" | "mean";
  /** The size of a cell: one number, or one for each axis. */
  spacing?: number | Numbers;
  /** Measure lengths in the map's own units, and not in metres on the ground. */
  planar?: boolean;
  /** text, maze, csv, json, npy, picture, geotiff, esri, movingai, ros, tiled or ldtk. */
  format?: string;
  /** What letters or values mean, as in 'x=2,a-z=5,T=wall,@=start,$=goal,other=wall'; or a CSV of value,cost. */
  legend?: Legend;
  /** A CSV of class,speed in km/h, and perhaps mode: walking, motorized or bicycling. Costs are then minutes. */
  speeds?: Speeds;
  /** Which edges of a CSV map are titles. It is needed where a first row or column counts 0, 1, 2, … */
  titles?: "row" | "column" | "both" | "none";
  /** The number that is a wall, or none. It is needed when integers hold 0. */
  wall?: number | null;
  /** The band of a raster, from 1. */
  band?: number;
  /** The level of an LDtk project. */
  level?: string;
  /** The layers of a Tiled or LDtk map. The shapes of an object layer that is named are walls. */
  layer?: string | readonly string[];
  /** What the unknown cells of a ROS map are. */
  unknown?: "wall" | "free";
  /** Where a map that states no place lies in the world, as GDAL's six numbers. */
  transform?: Numbers;
  /** The reference system of a map that states none: an EPSG code, or WKT. */
  crs?: string | number;
  /** Lines or polygons that become walls: a GeoJSON, a GeoPackage or a Shapefile. */
  barrier?: string | readonly string[];
  /** Lines or polygons that get a cost, or each the class or the cost in a column. Later files win, and barriers win over all. */
  burn?: Record<string, number | string | Numbers>;
  /** A ROS mask whose occupied cells are walls. */
  keepout?: string;
  /** A ROS mask of speed limits: half the speed is twice the cost. */
  speedMask?: string;
  /** The percent of full speed is BASE + MULTIPLIER × the mask's occupancy. */
  speedScale?: readonly [number, number];
  /** Heights, whose slopes bear on the cost of each step. If they are the map itself, all cells cost 1. */
  elevation?: Numbers | readonly Numbers[] | string;
  /** The band of the raster of heights, from 1. */
  elevationBand?: number;
  /** The unit of the heights: m, ft, us-ft, dm or cm. */
  heightUnit?: string;
  /** What slope does to a step's cost: tobler, tobler-relative, naismith, none, or a table of slope,factor. */
  slope?: string | readonly (readonly [slope: number, factor: number])[];
  /** Close each step that rises by more, in the unit of the heights. */
  maxClimb?: number;
  /** Close each step that falls by more, in the unit of the heights. */
  maxDrop?: number;
  /** Close each step that slopes by more, up or down. */
  maxSlope?: number;
  /** A square agent of N×N cells, named by its top left one. */
  size?: number;
  /** A round agent: cells this near to a wall are closed. R is in cells, or with `world` a length. */
  radius?: number;
  /** Add COST at the radius, fading to 0 over DISTANCE, to keep paths off walls. */
  clearance?: readonly [number, number];
  /** A thin wall between two cells that share a side; or a CSV of from_row,from_col,to_row,to_col. */
  fence?: Pairs;
  /** The cost of one step, one way, which `wall` closes; or a CSV of such steps. */
  edge?: Pairs;
  /** A further move, one way, which costs 0 by default; or a CSV of such moves. */
  portal?: Pairs;
  /** Cells that can be left in one direction alone: those that hold ^ > v <, or in a program, any. */
  oneWay?: Arrows | boolean;
  /** The last column, or row, adjoins the first. */
  wrap?: "cols" | "rows" | "both";
}

export interface QueryOptions {
  /** The cost of starting at each start or zone, in their order. */
  startCosts?: number | Numbers;
  /** The column of a file of ends that names them. Those with one id are one zone. */
  id?: string;
  /** The band of a raster of ends, from 1. */
  placesBand?: number;
  /** Move an end that is on a wall or off the map to the nearest free cell. */
  snap?: boolean;
  /** Snap, but refuse an end that is farther than D from a free cell. D is in cells, or with `world` a length. */
  snapWithin?: number;
  /** Drop the ends that are on walls or off the map, or too far from a free cell to be snapped. */
  skipWalls?: boolean;
  /** Places are X,Y, and an agent's radius is a length, in the map's own units. */
  world?: boolean;
  /** Whatever costs more is out of reach. For a corridor it may be a share of the best path, like 105%. */
  limit?: number | string;
  /** Keep only the cells of a corridor that are on paths which cost at most this much more than the best. */
  slack?: number;
  /** Walls for this question alone, such as other units. The starts are exempt. */
  avoid?: Places;
  /** More cost on some cells, for this question alone. A program may give an array of the map's shape. */
  penalty?: Penalties;
  /** Cells that can be entered and not left, for this question alone, such as zones of control. The starts are exempt. */
  noExit?: Places;
  /** End at the cheapest cell that is within R of a goal, by the map's own moves over open ground. */
  within?: number;
  /** The cell that the path ends at must also see its goal. */
  inSight?: boolean;
  /** Measure the way from each cell to the sources, and not from them. */
  inward?: boolean;
  /** If no goal can be reached, go to the reachable cell that is nearest to one. */
  closest?: boolean;
  /** Tell which method ran, why, the cells that it touched, and the time. */
  explain?: boolean;
  /** The most threads to use. The answer does not depend on it. */
  threads?: number;
  /** The cost of each 90° of turning. 45° is half, and reversing is twice. */
  turn?: number;
  /** The heading at the start: a compass word like northeast, or degrees clockwise from up. */
  facing?: Heading;
  /** The heading of the last step. */
  arrive?: Heading;
  /** No turn is sharper, the first included. */
  maxTurn?: number;
  /** Of the cheapest paths, take one with the fewest turns. */
  fewestTurns?: boolean;
  /** The least and the most steps of every straight run, as in 1..3 or 4.. on a command line. */
  run?: readonly [least: number | null, most: number | null];
  /** Doors and their keys: cells B open once a cell b has been visited. */
  door?: Doors;
  /** Visit every cell with one of these letters, or these places, in the best order. */
  collect?: Places;
  /** Stop at these places on the way, in the order given. */
  via?: Places;
  /** Take up to 20 stops in the best order. */
  anyOrder?: boolean;
  /** Step into a wall up to N times, as into a cell of cost 1. */
  breakWalls?: number;
  /** A cell's number is the length of every jump from it, and each jump costs 1. */
  jump?: boolean;
}

export interface FleetOptions {
  /** Move an end that is on a wall or off the map to the nearest free cell. */
  snap?: boolean;
  /** Snap, but refuse an end that is farther than D from a free cell. D is in cells, or with `world` a length. */
  snapWithin?: number;
  /** Places are X,Y, and an agent's radius is a length, in the map's own units. */
  world?: boolean;
  /** The most threads to use. The answer does not depend on it. */
  threads?: number;
  /** 4, 8, king, 16, knight, hex, hex-even-rows, hex-odd-cols, hex-even-cols, any, smooth (approximate), or offsets like '0,1;1,0'; 6, 18 or 26 in a volume. Many agents take 4, king or hexagons. */
  moves?: Moves;
  /** Let every move take one tick, on a map whose costs differ. */
  ignoreCosts?: boolean;
  /** The rounds of improvement after the first plan; 0 for none. */
  effort?: number;
  /** The most time for all of it. The plan then depends on the machine. */
  seconds?: number;
  /** The configurations that the search for a first plan may try. */
  budget?: number;
}

export interface DispatcherOptions {
  /** Move an end that is on a wall or off the map to the nearest free cell. */
  snap?: boolean;
  /** Snap, but refuse an end that is farther than D from a free cell. D is in cells, or with `world` a length. */
  snapWithin?: number;
  /** Places are X,Y, and an agent's radius is a length, in the map's own units. */
  world?: boolean;
  /** The most threads to use. The answer does not depend on it. */
  threads?: number;
  /** 4, 8, king, 16, knight, hex, hex-even-rows, hex-odd-cols, hex-even-cols, any, smooth (approximate), or offsets like '0,1;1,0'; 6, 18 or 26 in a volume. Many agents take 4, king or hexagons. */
  moves?: Moves;
  /** Let every move take one tick, on a map whose costs differ. */
  ignoreCosts?: boolean;
}
