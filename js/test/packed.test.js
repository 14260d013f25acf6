// The archive that `npm pack` makes, installed outside the checkout, in each place where it is meant to run.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import * as esbuild from "esbuild";
import * as vite from "vite";
import * as vite6 from "vite6";
import webpack from "webpack";
import { launch, serve, skip } from "./browser.js";

const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "fewest-"));
const run = (cwd, program, ...words) => execFileSync(program, words, { cwd, encoding: "utf8" }).trim();

const solver = (from) => `
import { GridMap, read } from "${from}";
export const ofArray = () => new GridMap([[1, 2, 3]]).distance([0, 0], [0, 2]);
export const ofFile = async () => (await read("S.x.E")).distance();
`;
const worker = (from) =>
  `import { ofArray, ofFile } from "./${from}.js"; ofFile().then((cost) => postMessage([ofArray(), cost]));`;
const FILES = {
  "package.json": '{ "type": "module" }',
  "solver.js": solver("fewest"),
  "plain-solver.js": solver("./node_modules/fewest/dist/index.js"),
  "worker.js": worker("solver"),
  "plain-worker.js": worker("plain-solver"),
  "index.html": page("solver", "worker"),
  "plain.html": page("plain-solver", "plain-worker"),
  "arrays.js":
    'import { GridMap } from "fewest"; globalThis.answer = new GridMap([[1, 2, 3]]).distance([0, 0], [0, 2]);',
  "files.js": 'import { ofFile } from "./solver.js"; ofFile().then((cost) => (globalThis.answer = cost));',
  "started.js": `import { GridMap, init } from "fewest/init";
    init().then(() => (globalThis.answer = new GridMap([[1, 2, 3]]).distance([0, 0], [0, 2])));`,
  "by-url.js": `import { GridMap, init } from "fewest/init";
    init("/node_modules/fewest/wasm/engine_bg.wasm").then(() => (globalThis.answer = new GridMap([[1, 5]]).distance([0, 0], [0, 1])));`,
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
    const hasReaders = () => asked.some((url) => /readers-packed/.test(url));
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

for (const [name, { build, createServer }] of Object.entries({ "Vite 6": vite6, "the newest Vite": vite })) {
  test(`in a build of ${name}, and its worker`, { skip }, async () => {
    await build({ root: folder, logLevel: "error", worker: { format: "es" } });
    await checkPage(await serve(join(folder, "dist")));
  });

  test(`in the server of ${name}`, { skip }, async () => {
    const server = await createServer({ root: folder, logLevel: "error", server: { host: "127.0.0.1" } });
    try {
      await checkPage((await server.listen()).resolvedUrls.local[0]);
    } finally {
      await server.close();
    }
  });
}

const byVite =
  ({ build }) =>
  (entry, outDir) => {
    writeFileSync(join(folder, "entry.html"), `<script type="module" src="./${entry}"></script>`);
    const rollupOptions = { input: join(folder, "entry.html") };
    return build({ root: folder, base: "./", logLevel: "error", build: { outDir, rollupOptions } });
  };
const withScript = (bundle) => async (entry, out) => {
  await bundle(join(folder, entry), out);
  writeFileSync(join(out, "entry.html"), '<script src="main.js"></script>');
};
/** Each is told where to read and write, and no more. */
const BUNDLERS = {
  "Vite 6": byVite(vite6),
  "the newest Vite": byVite(vite),
  esbuild: withScript((entry, out) =>
    esbuild.build({ entryPoints: [entry], bundle: true, outfile: join(out, "main.js") }),
  ),
  webpack: withScript(async (entry, path) => {
    const stats = await promisify(webpack)({ context: folder, entry, output: { path } });
    assert.deepEqual(stats.compilation.errors, []);
  }),
};

for (const [name, bundle] of Object.entries(BUNDLERS)) {
  test(`with the defaults of ${name}, only a program that reads ships the readers`, { skip }, async () => {
    const [browser, address] = await Promise.all([launch(), serve(folder)]);
    try {
      const tab = await browser.newPage();
      for (const entry of ["arrays.js", "files.js", "started.js", "by-url.js"]) {
        const out = mkdtempSync(join(folder, "out-"));
        await bundle(entry, out);
        await tab.goto(`${address}${basename(out)}/entry.html`);
        assert.equal(await (await tab.waitForFunction("globalThis.answer")).jsonValue(), 5, entry);
        const files = readdirSync(out, { recursive: true }).map((file) => statSync(join(out, file)).size);
        assert.equal(files.reduce((sum, size) => sum + size) > 2e6, entry === "files.js", `${entry}: ${files}`);
      }
    } finally {
      await browser.close();
    }
  });
}

test("the engine holds none of the readers, which would double it", () => {
  const bytes = gzipSync(readFileSync(join(folder, "node_modules/fewest/wasm/engine_bg.wasm")), { level: 9 }).length;
  assert.ok(bytes <= 850_000, `${bytes} bytes`);
});
