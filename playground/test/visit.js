// A visit to the built site, and what a user does there.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { inflateSync } from "node:zlib";
import { isFirefox, launch, serve, skip } from "../../js/test/browser.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const example = (name) => [name, readFileSync(`${ROOT}examples/${name}`)];
/** The margin that a map is fitted within, in pixels. */
const MARGIN = 4;

let browser;
let address;

before(async () => {
  if (!skip) {
    [browser, address] = await Promise.all([launch(), serve(`${ROOT}playground/dist`)]);
  }
});
after(() => browser?.close());

class Visit {
  /** Those of the two small examples. */
  sides = [26, 42];

  constructor(page) {
    this.page = page;
    this.address = address;
  }

  async settled() {
    await this.page.waitForFunction(() => document.querySelector(".page:not([hidden])").ariaBusy === "false");
    await this.page.evaluate(
      () => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))),
    );
  }

  async text(id) {
    await this.settled();
    return this.page.locator(`#${id}`).textContent();
  }

  async cost() {
    return Number(await this.text("cost"));
  }

  async message() {
    await this.page.locator("#message:not(:has-text('Opening '))").waitFor();
    const text = await this.text("message-text");
    await this.press("Dismiss");
    return text;
  }

  async picture(id = "board") {
    await this.settled();
    return this.page.locator(`#${id}`).evaluate((canvas) => canvas.toDataURL());
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  choose(name) {
    return this.page.getByRole("radio", { name, exact: true }).check();
  }

  /** It leaves the field with the focus. */
  async beginTyping(label, text) {
    await this.page.getByLabel(label).click({ position: { x: 8, y: 8 } });
    await this.page.keyboard.press("ControlOrMeta+a");
    await this.page.keyboard.type(text);
  }

  async type(label, text) {
    await this.beginTyping(label, text);
    await this.page.keyboard.press("Tab");
  }

  /** With 4 moves, a start at 21,4 and a goal at 4,37, which are 50 apart. */
  async emptyField() {
    await this.page.locator("#example").selectOption("empty");
    await this.page.locator("#moves").selectOption("4");
    assert.equal(await this.cost(), 50);
  }

  /** Where a cell's centre is, while the map is fitted. */
  async spot([row, col]) {
    await this.page.locator("#board").scrollIntoViewIfNeeded();
    const { x, y, width, height } = await this.page.locator("#board").boundingBox();
    const [rows, cols] = this.sides;
    const scale = Math.min((width - 2 * MARGIN) / cols, (height - 2 * MARGIN) / rows);
    return { x: x + width / 2 + (col + 0.5 - cols / 2) * scale, y: y + height / 2 + (row + 0.5 - rows / 2) * scale };
  }

  async drag(from, to = from) {
    const [start, end] = [await this.spot(from), await this.spot(to)];
    await this.page.mouse.move(start.x, start.y);
    await this.page.mouse.down();
    await this.page.mouse.move(end.x, end.y, { steps: 4 });
    await this.page.mouse.up();
  }

  /** Each file is its name and its content. */
  async drop(...files) {
    const plain = files.map(([name, content]) => [name, [...Buffer.from(content)]]);
    const dataTransfer = await this.page.evaluateHandle((files) => {
      const transfer = new DataTransfer();
      files.forEach(([name, bytes]) => transfer.items.add(new File([Uint8Array.from(bytes)], name)));
      return transfer;
    }, plain);
    await this.page.dispatchEvent("body", "drop", { dataTransfer });
  }

  /** Drops files, and gives the message that they get. */
  async open(...files) {
    await this.drop(...files);
    return this.message();
  }

  /** The scene, as a link holds it. */
  async scene() {
    const { link } = await this.share();
    await this.press("Close");
    return JSON.parse(inflateSync(Buffer.from(link.split("=")[1], "base64url")));
  }

  async reload() {
    await this.settled();
    await this.page.reload();
    await this.settled();
  }

  /** What the dialog shows. It is left open. */
  async share() {
    await this.settled();
    await this.press("Save & share");
    await this.page.locator("#sharing").waitFor();
    const shown = async (id) => [id, await this.page.locator(`#${id}`).inputValue()];
    return Object.fromEntries(await Promise.all(["link", "command", "python", "javascript"].map(shown)));
  }

  async download(button) {
    if (isFirefox) {
      // Its driver reports no downloads, so the file is taken on its way out.
      await this.page.evaluate(() => {
        globalThis.saved = new Promise((resolve) => (URL.createObjectURL = (blob) => resolve(blob.bytes())));
        HTMLAnchorElement.prototype.click = () => {};
      });
      await this.press(button);
      return Buffer.from(await this.page.evaluate(async () => [...(await globalThis.saved)]));
    }
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.press(button)]);
    return readFileSync(await download.path());
  }
}

/** A test that also fails if the page throws, logs an error, or asks any other site for anything. */
export function visiting(name, steps, device = {}) {
  const needsChromium =
    isFirefox && (device.hasTouch || device.colorScheme) && "only Chromium can pose as a phone, or as dark";
  test(name, { skip: skip || needsChromium }, async () => {
    const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...device });
    const page = await context.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("request", (request) => request.url().startsWith(address) || faults.push(request.url()));
    try {
      await page.goto(address);
      const visit = new Visit(page);
      await visit.settled();
      await steps(visit, page);
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
    }
  });
}
