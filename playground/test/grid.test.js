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
  assert.match(await visit.text("remark"), /any angle have no turn cost/);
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

visiting(
  "a slow search shows that it is working, leaves the page free, and gives way to a new one",
  async (visit, page) => {
    await page.locator("#example").selectOption("large");
    visit.sides = [1024, 1024];
    assert.ok((await visit.cost()) > 1000);
    await page.evaluate(() => {
      // A worker that is given a turn cost never answers.
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (order) {
        const isHeld = order.job.scene.settings.turn > 0;
        return isHeld ? this.onmessage({ data: { hasBegun: true } }) : post.call(this, order);
      };
    });
    await visit.type("Turn cost", "1");
    await page.locator("#working").waitFor();
    await visit.press("Save & share");
    await page.locator("#sharing").waitFor();
    assert.ok(await page.locator("#save-path").isDisabled());
    await visit.press("Close");

    const drawn = async () => {
      await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
      return page.locator("#board").evaluate((canvas) => canvas.toDataURL());
    };
    const pictures = new Set([await drawn()]);
    await visit.type("Brush width", "8");
    await visit.drag([0, 500], [1023, 500]);
    pictures.add(await drawn());
    await visit.press("Zoom in");
    pictures.add(await drawn());
    await visit.choose("Move");
    await visit.drag([500, 500], [300, 300]);
    assert.equal(pictures.add(await drawn()).size, 4);
    await visit.type("Turn cost", "0");
    assert.equal(await visit.text("cost"), "No path");
    assert.ok(await page.locator("#working").isHidden());
  },
);

visiting("a fleet is planned, and moves", async (visit) => {
  await visit.choose("Fleet");
  assert.match(await visit.text("fleet"), /^A plan for 60 agents: \d+ ticks/);
  assert.notEqual(await visit.picture(), await visit.picture());
});

visiting(
  "a brush paints beside a marker, and Move takes the nearest",
  async (visit) => {
    await visit.emptyField();
    await visit.choose("Move");
    await visit.drag([4, 37], [21, 5]);
    await visit.drag([21, 4.6], [21, 9]);
    assert.equal(await visit.cost(), 5);
    await visit.choose("Wall");
    await visit.drag([21, 5]);
    assert.equal(await visit.cost(), 7);
    assert.deepEqual((await visit.scene()).starts, [21 * 42 + 4]);
  },
  { viewport: { width: 400, height: 800 } },
);

visiting("each drag makes a portal of its own, and so do two taps", async (visit) => {
  await visit.emptyField();
  await visit.drag([10, 10]);
  await visit.choose("Portal");
  await visit.drag([0, 0], [10, 10]);
  await visit.drag([0, 1]);
  await visit.drag([0, 2], [0, 9]);
  await visit.drag([1, 0]);
  await visit.drag([1, 5]);
  assert.deepEqual((await visit.scene()).portals, [
    [2, 9],
    [42, 47],
  ]);
});

visiting("the readout is true, costs look distinct, and mud leaves a wall", async (visit, page) => {
  await visit.emptyField();
  await visit.drag([21, 5]);
  assert.equal(await visit.text("cursor"), "21,5 · wall");
  await visit.choose("Path");
  await visit.choose("Cost");
  for (const [col, cost] of [
    [6, "0.2"],
    [12, "9"],
    [18, "100"],
  ]) {
    await visit.type("Cost to paint", cost);
    await visit.drag([21, 5], [21, 5.4]);
    await visit.drag([1, col]);
    assert.equal(await visit.text("cursor"), `1,${col} · cost ${cost}`);
  }
  assert.deepEqual(await page.locator("#key li").allTextContents(), ["0.2", "1", "9", "100", "wall"]);
  const spots = await Promise.all([3, 6, 12, 18].map((col) => visit.spot([1, col])));
  const colours = await page.locator("#board").evaluate((canvas, spots) => {
    const { left, top } = canvas.getBoundingClientRect();
    return spots.map(({ x, y }) => [...canvas.getContext("2d").getImageData(x - left, y - top, 1, 1).data]);
  }, spots);
  for (const [place, colour] of colours.entries()) {
    colours
      .slice(0, place)
      .forEach((other) => assert.ok(Math.hypot(...colour.map((part, at) => part - other[at])) > 80));
  }
});

visiting("Undo takes back one act at a time", async (visit) => {
  await visit.emptyField();
  await visit.beginTyping("Turn cost", "10");
  await visit.drag([0, 20], [23, 20]);
  for (const cost of [60, 50]) {
    await visit.press("Undo");
    assert.equal(await visit.cost(), cost);
  }
});

visiting("the keys move through the examples, and Enter loads one", async (visit, page) => {
  const cost = await visit.cost();
  await page.locator("#example").focus();
  for (let presses = 0; presses < 3; presses++) {
    await page.keyboard.press("ArrowDown");
  }
  assert.deepEqual([await page.locator("#example").inputValue(), await visit.cost()], ["empty", cost]);
  await page.keyboard.press("Enter");
  assert.notEqual(await visit.cost(), cost);
  await page.keyboard.press("Control+z");
  assert.equal(await visit.cost(), cost);
});

visiting("a refusal is in the page's own words", async (visit, page) => {
  await page.locator("#moves").selectOption("smooth");
  assert.match(await visit.text("remark"), /^Moves at any angle cannot go with fences/);
  await page.locator("#moves").selectOption("8");
  for (const size of ["4", "16"]) {
    await visit.type("Agent size", size);
    assert.match(await visit.text("remark"), /no room/);
    assert.doesNotMatch(await visit.text("remark"), /wall|snap|`/);
  }
});

visiting("all fits at any width, and on a phone on its side", async (visit, page) => {
  for (const [width, height] of [
    [768, 900],
    [860, 700],
    [960, 700],
    [1100, 700],
    [1200, 700],
    [844, 390],
    [667, 375],
  ]) {
    await page.setViewportSize({ width, height });
    const [tools, answer, board] = await Promise.all(
      [".tools", ".answer", "#board"].map((part) => page.locator(part).boundingBox()),
    );
    const isApart = tools.x + tools.width <= answer.x || tools.y + tools.height <= answer.y;
    const spills = await page.evaluate(() =>
      [".tools", ".choices", "html"].filter((part) => {
        const { scrollWidth, clientWidth } = document.querySelector(part);
        return scrollWidth > clientWidth;
      }),
    );
    assert.deepEqual([isApart, spills, board.height >= 200], [true, [], true], `${width} × ${height}`);
  }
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
    await visit.press("Undo");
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
    await visit.press("Redo");
    assert.equal(await visit.cost(), 56);
    assert.ok(await page.locator("#redo").isDisabled());
    for (const name of ["Grid", "Rescue", "Lift"]) {
      await page.getByRole("tab", { name }).tap();
      assert.equal(await page.evaluate("document.documentElement.scrollWidth"), 360);
    }
  },
  { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true },
);

visiting(
  "it follows the system into the dark, can be switched, and remembers",
  async (visit, page) => {
    const redOfPage = () => page.evaluate(() => Number(getComputedStyle(document.body).backgroundColor.match(/\d+/)));
    const dark = await visit.picture();
    assert.ok((await redOfPage()) < 64);
    await visit.press("Switch between light and dark");
    assert.ok((await redOfPage()) > 192);
    assert.notEqual(await visit.picture(), dark);
    await visit.reload();
    assert.ok((await redOfPage()) > 192);
  },
  { colorScheme: "dark" },
);
