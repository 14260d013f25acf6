// The two WebAssembly modules. They have the same classes, and the larger one can read files too.

import * as engine from "../wasm/engine.js";

export type Module = typeof engine;

async function bytesAt(url: URL): Promise<BufferSource> {
  if (url.protocol === "file:" && typeof process !== "undefined") {
    // No `import`, which a bundler would try to follow.
    return process.getBuiltinModule("node:fs").readFileSync(url);
  }
  const response = await fetch(url);
  if (!response.ok) {
    throw new Error(`fewest could not load ${url.href}: the server said ${response.status}`);
  }
  return response.arrayBuffer();
}

async function start(module: Module, url: URL): Promise<Module> {
  await module.default({ module_or_path: await bytesAt(url) });
  return module;
}

export const ENGINE = await start(engine, new URL("../wasm/engine_bg.wasm", import.meta.url));

let readers: Promise<Module> | undefined;

export function withReaders(): Promise<Module> {
  readers ??= import("../wasm/readers.js")
    .then((module) => start(module, new URL("../wasm/readers_bg.wasm", import.meta.url)))
    .catch((failure: unknown) => {
      // The network may be back by the next call.
      readers = undefined;
      throw failure;
    });
  return readers;
}
