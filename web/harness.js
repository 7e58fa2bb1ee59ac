// Serves the built page, and opens it in headless Chromium. `GRIDCAST` names the native program.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import path from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

/** @import { TestContext } from "node:test" */
/** @import { BrowserContextOptions, Page } from "playwright-core" */

export const ROOT = path.join(import.meta.dirname, "..");
export const SITE = path.join(ROOT, "target/site");
/** This only ends a test that hangs. No test depends on how long anything takes. */
export const PATIENCE_MS = 400_000;
const TYPES = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".wasm": "application/wasm",
};

export const scratch = fs.mkdtempSync(path.join(tmpdir(), "gridcast-"));
after(() => fs.rmSync(scratch, { recursive: true }));

/** @type {Map<string, Buffer>} */
const published = new Map();
const server = createServer((request, response) => {
  const [pathname] = request.url.split("?");
  if (published.has(pathname)) return response.end(published.get(pathname));
  const name = path.basename(pathname) || "index.html";
  if (!fs.existsSync(path.join(SITE, name))) return response.writeHead(404).end();
  response.setHeader("Content-Type", TYPES[path.extname(name)]);
  response.end(fs.readFileSync(path.join(SITE, name)));
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
export const origin = `http://127.0.0.1:${server.address().port}/`;
after(() => server.close());

/**
 * Serves a file beside the page.
 * @param {string} name
 * @param {Buffer} bytes
 */
export function publish(name, bytes) {
  published.set(`/${name}`, bytes);
}

/**
 * @param {string} folder
 * @param {Record<string, string | Buffer>} files
 */
export function writeFolder(folder, files) {
  for (const [name, contents] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    fs.writeFileSync(path.join(folder, name), contents);
  }
}

/**
 * @param {string} cwd
 * @param {string} command
 */
export function runNative(cwd, command) {
  const program = process.env.GRIDCAST ?? `${ROOT}/target/debug/gridcast`;
  execFileSync(program, command.split(" "), { cwd, stdio: "pipe" });
}

/**
 * Writes a game into a folder of `scratch`, and returns its zip.
 * @param {string} name
 * @param {Record<string, string | Buffer>} files
 */
export function pack(name, files) {
  writeFolder(`${scratch}/${name}`, files);
  runNative(scratch, `pack ${name} -o ${name}.zip`);
  return fs.readFileSync(`${scratch}/${name}.zip`);
}

/**
 * Opens an empty tab. The test fails if it throws, or asks anything of another host.
 * @param {TestContext} context
 * @param {string[]} flags
 * @param {BrowserContextOptions} device
 */
export async function launch(context, flags, device) {
  const executablePath = execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  const browser = await chromium.launch({ executablePath, args: flags });
  const page = await browser.newPage(device);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (it) => it.url().startsWith(origin) || faults.push(it.url()));
  context.after(() => browser.close().then(() => assert.deepEqual(faults, [])));
  page.setDefaultTimeout(PATIENCE_MS);
  return page;
}

/**
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} text
 */
export function shows(page, selector, text) {
  return page.locator(selector, { hasText: text }).first().waitFor({ state: "attached" });
}

/**
 * Waits until a line of the game's own text holds these words.
 * @param {Page} page
 * @param {string | RegExp} words
 */
export function says(page, words) {
  return shows(page, "#text p", words);
}

/**
 * Whether a line of the game's own text holds these words now.
 * @param {Page} page
 * @param {string | RegExp} words
 */
export async function isSaying(page, words) {
  return (await page.locator("#text p", { hasText: words }).count()) > 0;
}

/**
 * Does something again and again, until the game says these words.
 * @param {Page} page
 * @param {string | RegExp} words
 * @param {() => Promise<unknown>} act
 */
export async function repeatUntil(page, words, act) {
  const deadlineMs = Date.now() + PATIENCE_MS;
  while (!(await isSaying(page, words))) {
    assert.ok(Date.now() < deadlineMs, `the game never said ${words}`);
    await act();
    await page.evaluate(() => new Promise(requestAnimationFrame));
  }
}

/**
 * Waits for a row of the menu, and returns how many rows it is below the selected one.
 * @param {Page} page
 * @param {string} label
 */
export async function rowsDownTo(page, label) {
  const row = new RegExp(`^(> )?${label}`);
  await says(page, row);
  const lines = await page.locator("#text p").allTextContents();
  return lines.findIndex((it) => row.test(it)) - lines.findIndex((it) => it.startsWith("> "));
}

/**
 * Chooses a row on each page of the menu in turn.
 * @param {Page} page
 * @param {...string} labels
 */
export async function chooseByKeys(page, ...labels) {
  for (const label of labels) {
    const rows = await rowsDownTo(page, label);
    for (let row = 0; row < Math.abs(rows); row++) {
      await page.keyboard.press(rows > 0 ? "ArrowDown" : "ArrowUp");
    }
    await page.keyboard.press("Enter");
  }
}
