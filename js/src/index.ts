// The usual entry. The engine comes with it, and starts when it is first used.

import unpack from "../wasm/engine-packed.js";
import { offer } from "./modules.js";

export * from "./api.js";

offer(unpack);
