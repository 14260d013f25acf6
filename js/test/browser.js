// The system's Chromium, or with FEWEST_BROWSER=firefox its Firefox; and a folder served to it on loopback.

import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium, firefox } from "playwright-core";

export const isFirefox = process.env.FEWEST_BROWSER === "firefox";
const NAMES = isFirefox ? ["firefox", "firefox-esr"] : ["chromium", "chromium-browser", "google-chrome"];
/** Firefox would optimize all of each module in the background, which takes longer than most tests. */
const FIREFOX_PREFERENCES = { "javascript.options.wasm_optimizingjit": false };
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

const onPath = process.env.PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
const executablePath = (isFirefox ? undefined : process.env.FEWEST_CHROMIUM) ?? onPath.find(existsSync);

/** Why a browser's tests are skipped, if they are. */
export const skip = executablePath === undefined && !process.env.FEWEST_SKIP_NOTHING && `${NAMES[0]} is not on PATH`;

export function launch() {
  if (isFirefox) {
    // This channel drives a stock Firefox, by WebDriver BiDi. From 1.65, Playwright sends a command that its ESR lacks.
    return firefox.launch({
      channel: "moz-firefox",
      firefoxUserPrefs: FIREFOX_PREFERENCES,
      executablePath: executablePath ?? NAMES[0],
    });
  }
  return chromium.launch({ executablePath: executablePath ?? NAMES[0], args: ["--disable-quic"] });
}

export async function serve(folder) {
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const path = join(folder, pathname.replace(/\/$/, "/index.html"));
    response.writeHead(existsSync(path) ? 200 : 404, {
      "content-type": TYPES[extname(path)] ?? "application/octet-stream",
    });
    response.end(existsSync(path) ? readFileSync(path) : "");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  server.unref();
  return `http://127.0.0.1:${server.address().port}/`;
}
