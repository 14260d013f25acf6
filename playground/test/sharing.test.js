import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { ROOT, example, visiting } from "./visit.js";

const packed = (text) => deflateSync(text).toString("base64url");

/** Runs all three, with the command and the Python that scripts/test has installed. */
async function checkSnippets(visit, expected) {
  const { command, python, javascript } = await visit.share();
  const cwd = mkdtempSync(join(tmpdir(), "fewest-"));
  symlinkSync(`${ROOT}playground/node_modules`, join(cwd, "node_modules"));
  if (command.includes("map.csv")) {
    writeFileSync(join(cwd, "map.csv"), await visit.download("Save the map"));
  }
  const env = { ...process.env, PATH: `${ROOT}.venv/bin:${process.env.PATH}` };
  const runs = [
    ["sh", "-c", command],
    ["python", "-c", python],
    ["node", "--input-type=module", "--eval", javascript],
  ];
  for (const [program, ...words] of runs) {
    const printed = execFileSync(program, words, { cwd, env, encoding: "utf8" });
    assert.ok(Math.abs(parseFloat(printed) - expected) < 0.0051, `${program} printed ${printed}, not ${expected}`);
  }
  rmSync(cwd, { recursive: true });
  await visit.press("Close");
}

visiting("the command, the Python and the JavaScript repeat each scene", async (visit, page) => {
  await checkSnippets(visit, await visit.cost());
  await visit.type("Cost to paint", "2.5");
  await visit.choose("Cost");
  await visit.drag([0, 5], [25, 5]);
  await visit.type("Turn cost", "0.5");
  await visit.type("Agent size", "2");
  await page.locator("#model").selectOption("mean");
  await checkSnippets(visit, await visit.cost());
  for (const name of ["rescue", "lift"]) {
    await page.locator(`#${name}-tab`).click();
    await visit.settled();
    await checkSnippets(visit, parseFloat(await page.locator(`#${name}-output`).inputValue()));
  }
});

visiting("a link restores the scene", async (visit, page) => {
  await visit.drag([0, 14], [20, 14]);
  await visit.choose("Flow");
  const picture = await visit.picture();
  const { link } = await visit.share();
  await visit.press("Close");
  await visit.emptyField();
  await page.goto("about:blank");
  await page.goto(link);
  await visit.message();
  await page.getByRole("radio", { name: "Flow", checked: true }).waitFor();
  assert.equal(await visit.picture(), picture);
});

visiting("a picture and the path are saved", async (visit) => {
  await visit.emptyField();
  await visit.share();
  assert.equal((await visit.download("Save a picture")).toString("latin1", 1, 4), "PNG");
  const rows = (await visit.download("Save the path")).toString().trim().split("\n");
  assert.deepEqual([rows[0], rows[1], rows.at(-1), rows.length], ["row,col,cost", "21,4,0", "4,37,50", 52]);
});

visiting("dropped files are opened", async (visit, page) => {
  await visit.drop(example("maze.txt"));
  await page.locator("#cost").getByText("29", { exact: true }).waitFor();
  assert.match(await visit.open(example("office.pgm"), example("office.yaml")), /^Opened office.yaml/);
  assert.equal(await visit.text("unit"), "metres");
  await checkSnippets(visit, await visit.cost());
});

visiting("a raster gets the command's answer, with its unit", async (visit) => {
  await visit.open(example("island.tif"));
  const { cols, starts, goals } = await visit.scene();
  const [from, to] = [starts, goals].map(([cell]) => `${Math.floor(cell / cols)},${cell % cols}`);
  const printed = execFileSync(`${ROOT}.venv/bin/fewest`, [
    "path",
    `${ROOT}examples/island.tif`,
    "--from",
    from,
    "--to",
    to,
  ]);
  assert.equal(await visit.cost(), Number(parseFloat(printed).toFixed(2)));
  assert.equal(await visit.text("unit"), "cost × metres");
  await checkSnippets(visit, await visit.cost());
});

visiting("a link's reference system stays text in the code", async (visit, page) => {
  const crs = "'; echo ran; '\"$(echo ran)";
  const scene = { ...(await visit.scene()), measure: { crs, transform: [0, 1, 0, 0, 0, -1] } };
  await page.goto(`${visit.address}#grid=${packed(JSON.stringify(scene))}`);
  await visit.message();
  const { command } = await visit.share();
  const printed = execFileSync("sh", ["-c", `fewest() { printf '%s\\n' "$@"; }\n${command}`], { encoding: "utf8" });
  assert.ok(printed.split("\n").includes(`--crs=${crs}`), printed);
});

visiting("a saved map opens as the same scene", async (visit) => {
  await visit.type("Turn cost", "0.5");
  await visit.choose("Fence");
  await visit.drag([-0.3, 4.5], [8.5, 4.5]);
  const [scene, cost] = [await visit.scene(), await visit.cost()];
  assert.ok(scene.fences.length > 0 && scene.portals.length > 0);
  await visit.share();
  const saved = await visit.download("Save the map");
  await visit.press("Close");
  await visit.emptyField();
  await visit.open(["map.csv", saved]);
  assert.deepEqual([await visit.scene(), await visit.cost()], [scene, cost]);
  assert.match(await visit.open(["map.csv", saved.subarray(0, -9)]), /map.csv:27/);
});

visiting("the link and the code are copied", async (visit, page) => {
  await page.evaluate(() => (navigator.clipboard.writeText = async (text) => (globalThis.copied = text)));
  const shown = await visit.share();
  for (const [id, name] of [
    ["link", "link"],
    ["python", "Python"],
  ]) {
    await visit.press(`Copy the ${name}`);
    assert.equal(await page.evaluate("copied"), shown[id]);
  }
});

visiting("a bad file or link gets a message, as text, and loses no work", async (visit, page) => {
  await visit.emptyField();
  const markup = "<img src=x onerror=alert(1)>";
  const files = [
    [[`${markup}.csv`, "1,1\n1\n"], /<img src=x.*csv:2/],
    [["cut.tmx", example("level.tmx")[1].subarray(0, 300)], /cut.tmx/],
    [["wide.txt", ".".repeat(5000)], /4096 along a side/],
  ];
  for (const [file, words] of files) {
    await visit.drop(file);
    assert.match(await visit.message(), words);
  }
  await page.locator("#files").evaluate((picker) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new ArrayBuffer(65 << 20)], "vast.png"));
    Object.assign(picker, { files: transfer.files }).dispatchEvent(new Event("change"));
  });
  assert.match(await visit.message(), /64 MB/);
  const links = [
    [`grid=${packed("{}").slice(0, -4)}`, /damaged/],
    [`grid=${packed(" ".repeat(20 << 20))}`, /too large/],
    [`grid=${packed('{"version":1,"rows":1e9,"cols":1e9}')}`, /holds 2048/],
    [`grid=${packed('{"version":1,"rows":1,"cols":2,"runs":[1,3]}')}`, /bad number of cells/],
    [markup, /names no tab/],
  ];
  for (const [hash, words] of links) {
    await page.goto(`${visit.address}#${hash}`);
    assert.match(await visit.message(), words);
  }
  assert.equal(await visit.cost(), 50);

  await page.goto(`${visit.address}#rescue=${packed(JSON.stringify([markup, 1]))}`);
  await page.locator("#rescue-error").waitFor();
  assert.equal(await page.locator("#rescue-input").inputValue(), markup);
  assert.equal(await page.locator('img[src="x"]').count(), 0);
});
