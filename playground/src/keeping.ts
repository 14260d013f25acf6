// What is on each tab, kept in the browser so that a reload loses nothing.

import { get, set } from "idb-keyval";
import { messageOf } from "./dom";
import { Errand } from "./errand";
import { complain } from "./message";

let hasComplained = false;

function complainOnce(failure: unknown): void {
  if (!hasComplained) {
    hasComplained = true;
    complain(`This browser does not keep your work (${messageOf(failure)}), so save it before you leave.`);
  }
}

/** Renew it after each change. */
export function keeper(name: string, value: () => unknown): Errand {
  return new Errand(() => set(name, value()), complainOnce);
}

/** `undefined` if nothing was kept. */
export function kept(name: string): Promise<unknown> {
  return get<unknown>(name).catch(complainOnce);
}
