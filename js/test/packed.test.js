// The archive that `npm pack` makes, installed outside the checkout, in each place where it is meant to run.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build, createServer } from "vite";
import { launch, serve, skip } from "./browser.js";

const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "fewest-"));
const run = (cwd, program, ...words) => execFileSync(program, words, { cwd, encoding: "utf8" }).trim();

const solver = (from) => `
import { GridMap, read } from "${from}";
export const ofArray = () => new GridMap([[1, 2, 3]]).distance([0, 0], [0, 2]);
export const ofFile = async () => (await read("S.x.E")).distance();
`;
const FILES = {
  "package.json": '{ "type": "module" }',
  "solver.js": solver("fewest"),
  "plain-solver.js": solver("./node_modules/fewest/dist/index.js"),
  "worker.js": 'import { ofArray, ofFile } from "./solver.js"; postMessage([ofArray(), await ofFile()]);',
  "plain-worker.js": 'import { ofArray, ofFile } from "./plain-solver.js"; postMessage([ofArray(), await ofFile()]);',
  "index.html": page("solver", "worker"),
  "plain.html": page("plain-solver", "plain-worker"),
  "typed.ts": `
    import { GridMap, type Path } from "fewest";
    let path: Path | null;
    const make = (): GridMap => new GridMap([[1, 2]], { moves: "king" });
    let kept = make();
    {
      using map = kept;
      path = map.path([0, 0], [0, 1]);
    }
    try { kept.costs } catch (error) { console.log(path?.cost, String(error)) }
    // @ts-expect-error There are no such moves.
    void (() => new GridMap([[1]], { moves: 7 }));`,
};

function page(solver, worker) {
  return `<!doctype html><link rel="icon" href="data:,"><script type="module">
    import { ofArray, ofFile } from "./${solver}.js";
    const inWorker = () => new Promise((resolve) => {
      new Worker(new URL("./${worker}.js", import.meta.url), { type: "module" }).onmessage = ({ data }) => resolve(data);
    });
    globalThis.calls = { ofArray, ofFile, inWorker };
  </script>`;
}

async function checkPage(address) {
  const browser = await launch();
  try {
    const tab = await browser.newPage();
    const asked = [];
    tab.on("request", (request) => asked.push(request.url()));
    await tab.goto(address);
    await tab.waitForFunction("globalThis.calls !== undefined");
    const hasReaders = () => asked.some((url) => /readers_bg[^?]*\.wasm$/.test(url));
    assert.deepEqual([await tab.evaluate("calls.ofArray()"), hasReaders()], [5, false]);
    assert.deepEqual([await tab.evaluate("calls.ofFile()"), hasReaders()], [5, true]);
    assert.deepEqual(await tab.evaluate("calls.inWorker()"), [5, 5]);
  } finally {
    await browser.close();
  }
}

before(() => {
  Object.entries(FILES).forEach(([name, text]) => writeFileSync(join(folder, name), text));
  const archive = run(PACKAGE, "npm", "pack", "--silent", "--ignore-scripts", "--pack-destination", folder);
  run(folder, "npm", "install", "--silent", "--offline", `./${archive}`);
});
after(() => rmSync(folder, { recursive: true }));

test("in Node", () => {
  const code = 'import { ofArray, ofFile } from "./solver.js"; console.log(`${ofArray()} ${await ofFile()}`)';
  assert.equal(run(folder, process.execPath, "--input-type=module", "--eval", code), "5 5");
});

test("in strict TypeScript, with `using`", () => {
  const options = ["--strict", "--target", "es2022", "--module", "nodenext"];
  run(folder, process.execPath, join(PACKAGE, "node_modules/typescript/bin/tsc"), ...options, "typed.ts");
  assert.equal(run(folder, process.execPath, "typed.js"), "2 FewestError: this map has been freed");
});

test("from a plain module script, and its worker", { skip }, async () => {
  await checkPage(`${await serve(folder)}plain.html`);
});

test("in a Vite build, and its worker", { skip }, async () => {
  await build({ root: folder, logLevel: "error", worker: { format: "es" } });
  await checkPage(await serve(join(folder, "dist")));
});

test("in Vite's own server", { skip }, async () => {
  const server = await createServer({ root: folder, logLevel: "error", server: { host: "127.0.0.1" } });
  try {
    await checkPage((await server.listen()).resolvedUrls.local[0]);
  } finally {
    await server.close();
  }
});

test("the engine holds none of the readers, which would double it", () => {
  const bytes = gzipSync(readFileSync(join(folder, "node_modules/fewest/wasm/engine_bg.wasm")), { level: 9 }).length;
  assert.ok(bytes <= 850_000, `${bytes} bytes`);
});
