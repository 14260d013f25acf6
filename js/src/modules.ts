// The two WebAssembly modules. They have the same classes, and the larger one can read files too.
//
// Each comes packed inside a JavaScript file, which every bundler takes as it is, and which loads without `await`.

import * as engine from "../wasm/engine.js";
import { invalid } from "./errors.js";

export type Module = typeof engine;

/** WebAssembly's bytes, or where to fetch them. */
export type EngineSource = BufferSource | WebAssembly.Module | Response | URL | string;

let isStarted = false;
let packed: (() => BufferSource) | undefined;

/** Gives the bytes that the engine starts from when it is first used. */
export function offer(unpack: () => BufferSource): void {
  packed = unpack;
}

export async function start(source: EngineSource): Promise<void> {
  const found = typeof source === "string" || source instanceof URL ? await fetch(source) : source;
  if (found instanceof Response && !found.ok) {
    throw invalid(`the engine could not be fetched from ${found.url}: the server said ${found.status}`);
  }
  await engine.default({ module_or_path: found instanceof Response ? await found.arrayBuffer() : found });
  isStarted = true;
}

export function startedEngine(): Module {
  if (!isStarted) {
    if (packed === undefined) {
      throw invalid("the engine is not loaded: `await init()` first");
    }
    engine.initSync({ module: packed() });
    isStarted = true;
  }
  return engine;
}
