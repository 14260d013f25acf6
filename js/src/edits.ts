// What an edit gives its cells, as the module takes it.

import { checkNumber, describe, invalid } from "./errors.js";
import { isNumberArray, type NumberArray } from "./places.js";

type Numbers = number | boolean | readonly (number | boolean)[] | NumberArray;

/** Costs; or numbers or letters as in the map's data; or costs that are plain whatever the map's data makes of them. */
export type Edit = Numbers | { value: Numbers | string } | { cost: Numbers };

function numbersOf(given: unknown): Float64Array {
  const each: ArrayLike<unknown> = Array.isArray(given) || isNumberArray(given) ? given : [given];
  return Float64Array.from(each, (item) =>
    item === false ? Infinity : item === true ? 1 : checkNumber(item, "a cost"),
  );
}

/** The name that an edit was given under, its numbers, and any letters in their place. */
export function partsOfEdit(edit: unknown): [kind: string, numbers: Float64Array, letters: string] {
  if (typeof edit !== "object" || edit === null || Array.isArray(edit) || isNumberArray(edit)) {
    return [edit === true ? "cost" : "", numbersOf(edit), ""];
  }
  const entries: [string, unknown][] = Object.entries(edit);
  if (entries.length !== 1 || !["value", "cost"].includes(entries[0][0])) {
    throw invalid(`an edit is costs, { value } or { cost }, not ${describe(edit)}`);
  }
  const [[kind, given]] = entries;
  return kind === "value" && typeof given === "string"
    ? [kind, new Float64Array(), given]
    : [kind, numbersOf(given), ""];
}
