// All that uses the engine runs here, so the page never waits for a search.

import { messageOf } from "./dom";
import { lifts, rescues } from "./jobs/judge";
import { open } from "./jobs/open";
import { solve } from "./jobs/solve";

const JOBS = { solve, open, rescues, lifts };

export type Jobs = typeof JOBS;
export interface Order {
  name: keyof Jobs;
  job: never;
}
export type Reply = { result: unknown } | { failure: string } | { hasBegun: true };

async function reply({ name, job }: Order): Promise<void> {
  postMessage({ hasBegun: true } satisfies Reply);
  try {
    const result = await JOBS[name](job);
    const arrays = Object.values(result).filter((part) => ArrayBuffer.isView(part));
    postMessage({ result } satisfies Reply, { transfer: arrays.map((array) => array.buffer) });
  } catch (failure) {
    postMessage({ failure: messageOf(failure) } satisfies Reply);
  }
}

addEventListener("message", ({ data }: MessageEvent<Order>) => void reply(data));
