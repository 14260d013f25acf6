// The entry `fewest/init`, for a program that loads the engine when it likes, or from where it likes.

import { start, type EngineSource } from "./modules.js";

export * from "./api.js";

/** Loads the engine: the package's own, or else from the bytes or the URL of `fewest/engine.wasm`. */
export async function init(source?: EngineSource): Promise<void> {
  await start(source ?? (await import("../wasm/engine-packed.js")).default());
}
