import assert from "node:assert/strict";
import { visiting } from "./visit.js";

visiting("it opens on a solved example", async (visit) => {
  assert.ok((await visit.cost()) > 0);
  assert.match(await visit.text("time"), /ms$/);
  assert.match(await visit.text("method"), /^Method: \w/);
});

visiting("each tool changes the answer, and can be undone", async (visit) => {
  await visit.emptyField();
  const strokes = [
    ["Wall", [0, 20], [23, 20], 56],
    ["Cost", [0, 20], [25, 20], 54],
    ["Fence", [-0.3, 19.5], [22.5, 19.5], 54],
    ["Portal", [21, 5], [4, 36], 2],
    ["Move", [21, 4], [4, 30], 7],
    ["Goal", [21, 6], [21, 6], 2],
    ["Start", [5, 37], [5, 37], 1],
  ];
  for (const [tool, from, to, cost] of strokes) {
    await visit.choose(tool);
    await visit.drag(from, to);
    assert.equal(await visit.cost(), cost, tool);
    await visit.press("Undo");
    assert.equal(await visit.cost(), 50, tool);
  }
  await visit.press("Redo");
  assert.equal(await visit.cost(), 1);
  await visit.choose("Erase");
  await visit.drag([5, 37]);
  await visit.choose("Wall");
  await visit.drag([0, 20], [25, 20]);
  assert.equal(await visit.text("cost"), "No path");
});

visiting("the rules change the answer, and a refusal says why", async (visit, page) => {
  await visit.emptyField();
  await visit.type("Turn cost", "10");
  assert.equal(await visit.cost(), 60);
  await page.locator("#moves").selectOption("any");
  assert.equal(await visit.text("cost"), "–");
  assert.match(await visit.text("remark"), /any/);
  await visit.type("Turn cost", "0");
  assert.equal(await visit.cost(), 37.12);
  await page.locator("#moves").selectOption("king");
  assert.equal(await visit.cost(), 33);

  await visit.drag([0, 10], [12, 10]);
  await visit.drag([13, 11], [25, 11]);
  assert.equal(await visit.text("cost"), "No path");
  await page.locator("#corners").selectOption("both");
  assert.equal(await visit.cost(), 35);
  await visit.type("Agent size", "2");
  assert.equal(await visit.text("cost"), "No path");
});

visiting("each view is its own, and a crowd moves", async (visit) => {
  const pictures = new Set();
  for (const view of ["Path", "Distances", "Nearest", "Flow", "Crowd"]) {
    await visit.choose(view);
    pictures.add(await visit.picture());
    assert.equal(await visit.text("remark"), "");
  }
  assert.equal(pictures.add(await visit.picture()).size, 6);
});

visiting("distances are numbers when zoomed in", async (visit, page) => {
  await visit.emptyField();
  await page.evaluate(() => {
    globalThis.written = new Set();
    CanvasRenderingContext2D.prototype.fillText = (text) => globalThis.written.add(text);
  });
  await visit.press("Zoom in");
  await visit.settled();
  assert.ok(await page.evaluate(() => globalThis.written.has("25")));
});

visiting("the front plays, pauses and steps, cheapest cell first", async (visit, page) => {
  await visit.emptyField();
  const caption = page.locator("#front output");
  for (const [cells, cost] of [
    [1, 0],
    [2, 1],
    [3, 1],
    [4, 1],
    [5, 1],
    [6, 2],
  ]) {
    await visit.press("Step");
    await caption.getByText(`${cells} of 1,092 cells, up to cost ${cost}`, { exact: true }).waitFor();
  }
  await visit.press("Play");
  await caption.getByText(/^\d\d+ of/).waitFor();
  await visit.press("Pause");
  assert.equal(await visit.picture(), await visit.picture());
});

visiting("a large map is painted, panned and zoomed while its search runs elsewhere", async (visit, page) => {
  await page.locator("#example").selectOption("large");
  visit.sides = [1024, 1024];
  assert.ok((await visit.cost()) > 1000);
  assert.equal(page.workers().length, 1);
  // The worker is held until the page has answered each gesture.
  await page.workers()[0].evaluate(() => {
    const post = globalThis.postMessage;
    const held = [];
    globalThis.postMessage = (...words) => held.push(words);
    globalThis.release = () => (globalThis.postMessage = post) && held.forEach((words) => post(...words));
  });
  const drawn = () =>
    page
      .locator("#board")
      .screenshot({ scale: "css" })
      .then((bytes) => bytes.toString("base64"));
  const pictures = new Set([await drawn()]);
  await visit.type("Brush width", "8");
  await visit.drag([0, 500], [1023, 500]);
  pictures.add(await drawn());
  await page.mouse.wheel(0, -400);
  pictures.add(await drawn());
  await visit.choose("Move");
  await visit.drag([500, 500], [300, 300]);
  assert.equal(pictures.add(await drawn()).size, 4);
  await page.workers()[0].evaluate("release()");
  assert.equal(await visit.text("cost"), "No path");
});

visiting("by keyboard alone", async (visit, page) => {
  await visit.emptyField();
  await page.locator("#board").focus();
  for (const key of ["1", "Shift+ArrowRight", "Shift+ArrowUp"]) {
    await page.keyboard.press(key);
  }
  assert.equal(await visit.cost(), 48);
  for (const key of ["7", "ArrowRight", "ArrowRight", "Space"]) {
    await page.keyboard.press(key);
  }
  assert.equal(await visit.cost(), 2);
  await page.keyboard.press("Control+z");
  assert.equal(await visit.cost(), 48);
  await page.getByRole("tab", { name: "Grid" }).press("ArrowRight");
  assert.ok(await page.locator("#rescue").isVisible());
});

visiting(
  "by touch, at a phone's width",
  async (visit, page) => {
    const session = await page.context().newCDPSession(page);
    const touch = async (...moments) => {
      for (const [index, cells] of moments.entries()) {
        const touchPoints = await Promise.all(cells.map(async (cell, id) => ({ id, ...(await visit.spot(cell)) })));
        await session.send("Input.dispatchTouchEvent", { type: index === 0 ? "touchStart" : "touchMove", touchPoints });
      }
      await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
    };
    await visit.emptyField();
    await touch([[0, 20]], [[12, 20]], [[23, 20]]);
    assert.equal(await visit.cost(), 56);
    const before = await visit.picture();
    await touch(
      [
        [24, 20],
        [12, 26],
      ],
      [
        [25, 10],
        [2, 36],
      ],
    );
    assert.notEqual(await visit.picture(), before);
    assert.equal(await visit.cost(), 56);
    for (const name of ["Grid", "Rescue", "Lift"]) {
      await page.getByRole("tab", { name }).tap();
      assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
    }
  },
  { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
);

visiting(
  "it follows the system into the dark, and can be switched",
  async (visit, page) => {
    const redOfPage = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
    const dark = await visit.picture();
    assert.ok((await redOfPage()) < 64);
    await visit.press("Switch between light and dark");
    assert.ok((await redOfPage()) > 192);
    assert.notEqual(await visit.picture(), dark);
  },
  { colorScheme: "dark" },
);
