import { describe, invalid } from "./errors.js";
import { GridMap } from "./grid-map.js";
import { Handle } from "./handle.js";
import type { Module } from "./modules.js";
import type { ReadOptions } from "./options.js";
import { checkOptions } from "./tape.js";

/** What a file holds. A string is the text itself, and no path. */
export type Content = string | ArrayBuffer | ArrayBufferView | Blob | Response;

let readers: Promise<Module> | undefined;

/** The readers are imported here alone, so that a program which never calls `read` ships none of them. */
function withReaders(): Promise<Module> {
  readers ??= Promise.all([import("../wasm/readers.js"), import("../wasm/readers-packed.js")])
    .then(async ([module, { default: unpack }]) => {
      await module.default({ module_or_path: unpack() });
      return module;
    })
    .catch((failure: unknown) => {
      // The network may be back by the next call.
      readers = undefined;
      throw failure;
    });
  return readers;
}

async function bytesOf(content: Content): Promise<Uint8Array> {
  if (typeof content === "string") {
    return new TextEncoder().encode(content);
  } else if (ArrayBuffer.isView(content)) {
    return new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
  } else if (content instanceof ArrayBuffer) {
    return new Uint8Array(content);
  } else if (content instanceof Response && !content.ok) {
    throw invalid(`${content.url} could not be fetched: the server said ${content.status}`);
  } else if (content instanceof Blob || content instanceof Response) {
    return new Uint8Array(await content.arrayBuffer());
  }
  throw invalid(`a file's content is text, bytes, a Blob or a Response, not ${describe(content)}`);
}

/**
 * The map in a file of any format, which is recognised by its content. The first call loads the readers.
 *
 * ```js
 * const level = await read(await fetch("level.tmx"), { moves: 8 });
 * ```
 */
export async function read(content: Content, options: ReadOptions = {}): Promise<GridMap> {
  const { name, files = {}, ...rest } = checkOptions(options);
  const ownName = content instanceof File ? content.name : "";
  const names = Object.keys(checkOptions(files));
  const [module, bytes, others] = await Promise.all([
    withReaders(),
    bytesOf(content),
    Promise.all(Object.values(files).map(bytesOf)),
  ]);
  const build = module.Map.read.bind(module.Map, String(name ?? (ownName || "input")), bytes, names, others);
  return new GridMap(new Handle(module, rest, build));
}
