// A map in WebAssembly's memory, and the way to call it.

import type { Map as RawMap, Tape } from "../wasm/engine.js";
import { guarded, invalid, toConsole, type Listener } from "./errors.js";
import type { Module } from "./modules.js";
import type { MapOptions } from "./options.js";
import { checkOptions, tapeOf } from "./tape.js";
import { Unpacker, type Layout } from "./unpacking.js";

export class Handle {
  readonly layout: Layout;
  private readonly listener: Listener;
  private raw: RawMap | null;

  constructor(
    readonly module: Module,
    options: MapOptions,
    build: (options: Tape) => RawMap,
  ) {
    const { onNotice, ...rest } = checkOptions(options);
    if (onNotice != null && typeof onNotice !== "function") {
      throw invalid("`onNotice` must be a function");
    }
    this.listener = onNotice ?? toConsole;
    this.raw = this.guard(() => build(this.tape(rest)));
    this.layout = { sides: [...this.raw.sides()], isWorld: options.world === true };
  }

  get map(): RawMap {
    if (this.raw === null) {
      throw invalid("this map has been freed");
    }
    return this.raw;
  }

  tape(...values: unknown[]): Tape {
    return tapeOf(this.module, ...values);
  }

  guard<T>(call: () => T): T {
    return guarded(this.module, this.listener, call);
  }

  unpack(call: () => Float64Array): Unpacker {
    return new Unpacker(this.guard(call), this.layout);
  }

  free(): void {
    this.raw?.free();
    this.raw = null;
  }
}
