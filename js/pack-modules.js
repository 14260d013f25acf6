// Packs each WebAssembly module into a JavaScript file of its own: gzipped, in base64, and with the code that unpacks it.

import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const licence = readFileSync("node_modules/fflate/LICENSE", "utf8");

for (const name of ["engine", "readers"]) {
  const packed = gzipSync(readFileSync(`wasm/${name}_bg.wasm`), { level: 9 }).toString("base64");
  const contents = `
    import { gunzipSync } from "fflate";
    export default function unpack() {
      const text = atob("${packed}");
      const bytes = new Uint8Array(text.length);
      for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
      return gunzipSync(bytes);
    }`;
  await build({
    stdin: { contents, resolveDir: "." },
    outfile: `wasm/${name}-packed.js`,
    banner: { js: `/*! This file holds a part of fflate.\n${licence}*/` },
    bundle: true,
    format: "esm",
    minify: true,
  });
  writeFileSync(`wasm/${name}-packed.d.ts`, "export default function unpack(): Uint8Array<ArrayBuffer>;\n");
}
// Only the engine is offered as a file too, for `init`.
rmSync("wasm/readers_bg.wasm");
