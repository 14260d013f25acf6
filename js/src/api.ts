/// <reference lib="esnext.disposable" preserve="true" />

export { Dispatcher, type Fleet } from "./agents.js";
export type { Costs, FlatCosts } from "./costs.js";
export type { Edit } from "./edits.js";
export { FewestError, type ErrorKind, type Notice } from "./errors.js";
export { Field } from "./field.js";
export { GridMap } from "./grid-map.js";
export { lift, liftCases, liftPath, rescue, rescueCases } from "./judge.js";
export type { JudgeOptions, LiftCase, LiftOptions, RescueCase } from "./judge.js";
export type { DispatcherOptions, FleetOptions, MapOptions, Moves, QueryOptions, ReadOptions } from "./options.js";
export { cells, xy, type Cell, type Places } from "./places.js";
export { read, type Content } from "./read.js";
export type { Path } from "./unpacking.js";
