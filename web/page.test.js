// Tests what the built page draws, opens, plays and stores.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { PNG } from "pngjs";
import {
  ROOT,
  SITE,
  chooseByKeys,
  launch,
  origin,
  pack,
  publish,
  repeatUntil,
  runNative,
  says,
  scratch,
  shows,
  writeFolder,
} from "./harness.js";

const WEBGPU = `--enable-unsafe-webgpu --enable-features=Vulkan --use-vulkan=swiftshader
  --use-webgpu-adapter=swiftshader --use-angle=swiftshader`.split(/\s+/);
/** Lights, a sky, a grate, a sprite and a picture file, none of them animated. */
const YARD = `version = 1
name = "<b>Yard</b>"
ceiling = "sky"
grid = """
#####F#
#..#u.F
#E.G..F
#..#.l#
#######"""
legend = { F = "art.png", G.pane = "grate", u.thing = "urn", l.light = "#ffc080" }
atmosphere = { ambient = "#8080a0", fog_distance = 20 }`;
const FILES = {
  "yard.toml": Buffer.from(YARD),
  "art.png": fs.readFileSync(`${ROOT}/assets/art/brick.png`),
};

/** @type {(name: string) => string} */
const room = (name) => `version = 1
name = "${name}"
grid = "#EX"
legend.X = { wall = "#405060", exit = true }`;
const GAME = {
  "game.toml": `version = 1
title = "Two rooms"
music = "music/theme.ogg"
[[episodes]]
name = "One"
levels = ["levels/one.toml", "levels/two.toml"]`,
  "levels/one.toml": room("First room"),
  "levels/two.toml": room("Second room"),
  "music/theme.ogg": fs.readFileSync(`${ROOT}/tests/fixtures/tones.ogg`),
};
const THEME_FRAMES = 2000;

const GAME_ZIP = pack("game", GAME);
publish("games/two%20rooms.zip", GAME_ZIP);
publish("broken.zip", GAME_ZIP.subarray(0, 99));

/**
 * Opens the page on the title of the built-in game.
 * @param {import("node:test").TestContext} context
 * @param {string[]} flags
 * @param {() => void} beforeLoad
 */
async function visit(context, flags, beforeLoad = () => {}) {
  const page = await launch(context, flags, {
    viewport: { width: 240, height: 135 },
    deviceScaleFactor: 2,
  });
  await page.addInitScript(beforeLoad);
  await page.goto(origin);
  await shows(page, "#status", ", 480x270");
  await says(page, "New game");
  return page;
}

function drop(page, files) {
  const contents = Object.entries(files).map(([name, bytes]) => [name, [...bytes]]);
  return page.evaluate((contents) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of contents)
      dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    dispatchEvent(new DragEvent("drop", { dataTransfer }));
  }, contents);
}

/** The canvas's own bytes, by the game's key for a screenshot. */
async function picture(page) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.keyboard.press("o")]);
  return PNG.sync.read(fs.readFileSync(await download.path())).data;
}

function nativePicture() {
  const folder = `${scratch}/yard`;
  writeFolder(folder, FILES);
  runNative(folder, "render yard.toml --size 480x270 --backend reference -o a.png");
  return PNG.sync.read(fs.readFileSync(`${folder}/a.png`)).data;
}

/** Starts a game, uses the exit ahead, and presses a key until the tally gives way to the next level. */
async function assertLeadsToTheSecondRoom(page) {
  await says(page, "Two rooms");
  await chooseByKeys(page, "New game", "Normal");
  await shows(page, "#status", "First room");
  await repeatUntil(page, "Second room", () => page.keyboard.press("e"));
}

/** Runs in the page, and keeps the newest device, so that a test can destroy it. */
function keepDevice() {
  const { requestDevice } = GPUAdapter.prototype;
  GPUAdapter.prototype.requestDevice = async function (descriptor) {
    return (window.device = await requestDevice.call(this, descriptor));
  };
}

/** Runs in the page, and notes each block that is queued at the theme's rate of 8 kHz. */
function noteMusic() {
  const { start } = AudioBufferSourceNode.prototype;
  window.blocks = [];
  AudioBufferSourceNode.prototype.start = function (seconds) {
    if (this.context.sampleRate === 8000) {
      const sides = [0, 1].map((side) => [...this.buffer.getChannelData(side)]);
      window.blocks.push({ frame: Math.round(8000 * seconds), sides });
      window.musicContexts = new Set(window.musicContexts).add(this.context);
    }
    start.call(this, seconds);
  };
}

/** Returns the visitor's own entries in the list of levels. */
async function ownLevels(page) {
  const labels = await page.locator("#levels option:not([hidden])").allTextContents();
  return labels.filter((label) => !/^(builtin:|gridcast$)/.test(label));
}

async function assertPlaysTheYard(page) {
  await drop(page, FILES);
  await shows(page, "#status", "<b>Yard</b>");
  const first = await picture(page);
  assert.ok(first.equals(nativePicture()), "the frame is not the native reference's");
  await page.keyboard.press("w", { delay: 500 });
  assert.ok(!first.equals(await picture(page)), "the key did not move the view");
}

test("the download is under 3 MB gzipped", (context) => {
  const sizes = fs
    .readdirSync(SITE)
    .map((name) => gzipSync(fs.readFileSync(path.join(SITE, name))).length);
  const bytes = sizes.reduce((sum, size) => sum + size);
  context.diagnostic(`${bytes} bytes`);
  assert.ok(bytes < 3e6, `${bytes} bytes`);
});

test("WebGPU draws the native reference's bytes, and the CPU takes over when it is lost", async (context) => {
  const page = await visit(context, WEBGPU, keepDevice);
  await shows(page, "#status", "drawn with WebGPU");
  await assertPlaysTheYard(page);
  await shows(page, "#status", "drawn with WebGPU");
  const before = await picture(page);
  await page.evaluate(() => window.device.destroy());
  await shows(page, "#status", "drawn on the CPU, since the GPU failed");
  assert.equal((await picture(page)).length, before.length);
  // Another level comes between, so that the status shows when the yard has opened again.
  await drop(page, { "room.toml": Buffer.from(room("A room")) });
  await shows(page, "#status", "A room");
  await assertPlaysTheYard(page);
});

test("without WebGPU the CPU draws the same bytes, and the page says so", async (context) => {
  const page = await visit(context, ["--disable-gpu"], () => delete Navigator.prototype.gpu);
  await shows(page, "#status", "drawn on the CPU, since this browser offers no WebGPU");
  await assertPlaysTheYard(page);

  await drop(page, { "bad.toml": Buffer.from('version = 1\ngrid = "#"\n"<img>" = 1') });
  await shows(page, "#notices", "bad.toml:3:1: `<img>` is not a key here");
  await shows(page, "#status", "<b>Yard</b>");
});

test("a dropped zip plays from level to level, with its music unbroken", async (context) => {
  const page = await visit(context, ["--disable-gpu"], noteMusic);
  const musicStates = () => page.evaluate(() => [...window.musicContexts].map((it) => it.state));
  await drop(page, { "rooms.zip": GAME_ZIP });
  await assertLeadsToTheSecondRoom(page);
  await page.evaluate(() => new Promise(requestAnimationFrame));
  assert.deepEqual(await musicStates(), ["running"]);

  const blocks = await page.evaluate(() => window.blocks);
  const [left, right] = [0, 1].map((side) => blocks.flatMap(({ sides }) => sides[side]));
  const last = blocks.at(-1);
  assert.equal(last.frame + last.sides[0].length - blocks[0].frame, left.length, "there is a gap");
  assert.ok(left.length > 2 * THEME_FRAMES);
  assert.deepEqual(left.slice(THEME_FRAMES), left.slice(0, -THEME_FRAMES));
  assert.notDeepEqual(left, right);

  await drop(page, FILES);
  await page.waitForFunction(() => [...window.musicContexts][0].state === "closed");
});

test("a game's folder opens as the game", async (context) => {
  const page = await visit(context, ["--disable-gpu"]);
  await page.locator("#folder").setInputFiles(`${scratch}/game`);
  await assertLeadsToTheSecondRoom(page);
  await shows(page, "#levels :checked", "game/levels/two.toml");
});

test("the address can name a zip beside the page, and nothing else", async (context) => {
  const page = await visit(context, ["--disable-gpu"]);
  /** @type {(name: string) => Promise<unknown>} */
  const openGame = (name) => page.goto(`${origin}?${new URLSearchParams({ game: name })}`);
  await openGame("games/two rooms.zip");
  await assertLeadsToTheSecondRoom(page);

  await openGame("<b>lost.zip");
  await shows(page, "#notices", "<b>lost.zip could not be fetched: the server answered 404");
  await says(page, "gridcast");
  await page.locator("#notices").click();
  await page.locator("#notices").waitFor({ state: "hidden" });
  await openGame("broken.zip");
  await shows(page, "#notices", "broken.zip: this is not a zip");

  const fetched = [];
  page.on("request", (it) => new URL(it.url()).pathname.endsWith(".zip") && fetched.push(it.url()));
  for (const name of [`${origin}broken.zip`, "/broken.zip", "../broken.zip", "style.css"]) {
    await openGame(name);
    await shows(page, "#notices", `${name}: ?game= takes the path of a zip beside the page`);
  }
  assert.deepEqual(fetched, []);
});

test("saves and settings outlive a reload, and the pointer is locked at a click", async (context) => {
  const page = await visit(context, ["--disable-gpu"]);
  await drop(page, FILES);
  await shows(page, "#status", "Yard");
  await page.mouse.click(10, 130);
  await page.waitForFunction(() => document.pointerLockElement);
  await page.keyboard.press("k", { delay: 300 });
  await page.keyboard.press("F5");
  await page.keyboard.press("Escape");
  await chooseByKeys(page, "Settings");
  for (const key of ["ArrowLeft", "Escape", "Escape"]) await page.keyboard.press(key);
  const saved = await picture(page);

  await page.reload();
  await shows(page, "#status", ", 360x203");
  await drop(page, FILES);
  await shows(page, "#status", "Yard");
  await page.keyboard.press("F9");
  assert.ok(saved.equals(await picture(page)));
});

test("under a scale of one, the HUD has a canvas of its own", async (context) => {
  const page = await visit(context, ["--disable-gpu"]);
  const hud = page.locator("#hud");
  assert.ok(await hud.isHidden());
  await chooseByKeys(page, "Settings");
  for (const key of ["ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
  await shows(page, "#status", "240x135");
  assert.ok(await hud.isVisible());
  const url = await hud.evaluate((canvas) => canvas.toDataURL());
  const { width, height, data } = PNG.sync.read(Buffer.from(url.split(",")[1], "base64"));
  assert.deepEqual([width, height], [480, 270]);
  assert.equal(data[3], 0, "the corner is not transparent");
  assert.ok(data.includes(Buffer.from([255, 200, 80, 255])), "the menu's gold is missing");

  for (const key of ["ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
  await hud.waitFor({ state: "hidden" });
});

test("the list offers each level and map, follows the game, and gives the keys back", async (context) => {
  const page = await visit(context, ["--disable-gpu"]);
  await shows(page, "#levels :checked", "gridcast");
  const grid = "###\n#E#\n###";
  writeFolder(`${scratch}/mixed`, {
    ...FILES,
    "two.txt": `One\n${grid}\n\nTwo\n${grid}`,
    "notes.txt": "Add a door.",
    ".git/grid.txt": grid,
  });
  await page.locator("#folder").setInputFiles(`${scratch}/mixed`);
  await shows(page, "#levels :checked", "mixed/yard.toml");
  const expected = ["mixed/yard.toml", "mixed/two.txt, map 0 One", "mixed/two.txt, map 1 Two"];
  assert.deepEqual(await ownLevels(page), expected);

  await page.locator("#levels").selectOption(expected[2], { force: true });
  await shows(page, "#status", "Two, ");
  assert.equal(await page.evaluate(() => document.activeElement.id), "view");
  await page.locator("#levels").selectOption({ label: "gridcast" }, { force: true });
  await says(page, "New game");
  assert.deepEqual(await ownLevels(page), expected);
});

test("a level takes no file from an earlier one, and a missing one can be added", async (context) => {
  const page = await visit(context, ["--disable-gpu"]);
  await drop(page, FILES);
  await shows(page, "#status", "Yard");
  await drop(page, { "b.toml": Buffer.from(YARD.replace("Yard", "Second")) });
  await shows(page, "#notices", /`art.png`: there is no such file.*To add art.png, drop it/s);
  await shows(page, "#levels :checked", "Choose a level");
  await drop(page, { "art.png": FILES["art.png"] });
  await shows(page, "#status", "Second");
  assert.ok(await page.locator("#notices").isHidden());
});

test("a warning is shown once, and a slow file never replaces a later choice", async (context) => {
  const page = await visit(context, ["--disable-gpu"], () => {
    const { arrayBuffer } = Blob.prototype;
    const gate = new Promise((resolve) => (window.finishReading = resolve));
    File.prototype.arrayBuffer = async function () {
      const bytes = await arrayBuffer.call(this);
      return this.name === "slow.toml" ? gate.then(() => bytes) : bytes;
    };
  });
  await drop(page, { "slow.toml": Buffer.from(room("Slow")) });
  await shows(page, "#reading", "Reading file 1 of 1");
  await drop(page, { "fast.toml": Buffer.from(`${room("Fast")}\nnext = "lost.toml"`) });
  await shows(page, "#notices", "lost.toml");
  await page.getByLabel("Dismiss").click();
  await page.evaluate(() => window.finishReading());
  await page.keyboard.press("Escape");
  await chooseByKeys(page, "Restart");
  await page.locator("#text p", { hasText: "Restart" }).waitFor({ state: "detached" });
  assert.match(await page.locator("#status").textContent(), /^Fast/);
  assert.ok(await page.locator("#notices").isHidden());
});

test("the CPU draws for as long as WebGPU does not answer", async (context) => {
  const page = await visit(context, WEBGPU, () => {
    const { requestAdapter } = GPU.prototype;
    const { onSubmittedWorkDone } = GPUQueue.prototype;
    const gate = new Promise((resolve) => (window.answer = resolve));
    GPU.prototype.requestAdapter = function (options) {
      return gate.then(() => requestAdapter.call(this, options));
    };
    GPUQueue.prototype.onSubmittedWorkDone = function () {
      return window.isHung ? new Promise(() => {}) : onSubmittedWorkDone.call(this);
    };
  });
  await shows(page, "#status", "drawn on the CPU, since WebGPU has not answered");
  await drop(page, { "room.toml": Buffer.from(room("A room")) });
  await shows(page, "#status", "A room");
  await page.evaluate(() => window.answer());
  await shows(page, "#status", "drawn with WebGPU");
  await page.evaluate(() => (window.isHung = true));
  await shows(page, "#status", "drawn on the CPU, since WebGPU has stopped answering");
  await page.keyboard.press("Escape");
  await says(page, "Resume");
});

test("the benchmark stops when closed, and its CPU rows survive the GPU", async (context) => {
  const page = await visit(context, WEBGPU, keepDevice);
  await drop(page, { "room.toml": Buffer.from(room("A room")) });
  await shows(page, "#status", "A room");
  // A picture waits for the GPU, whose first frames are slow enough to be handed to the CPU.
  await picture(page);
  await shows(page, "#status", "drawn with WebGPU");
  await page.locator("#study").dispatchEvent("click");
  await shows(page, "#progress", "Comparing");
  await page.keyboard.press("Escape");
  await shows(page, "#progress", "Stopped.");

  await page.locator("#study").dispatchEvent("click");
  await shows(page, "#results", /plain scene at 640x360gpu/);
  await page.evaluate(() => window.device.destroy());
  await shows(page, "#progress", "Done.");
  const report = await page.locator("#report").innerText();
  assert.match(report, /cpu\s+0 differing pixels.*gpu\s+0 differing pixels.*no more GPU rows/s);
  assert.equal(report.match(/cpu\s+[\d.]+ ms a frame/g).length, 4);
  assert.match(report, /gpu\s+[\d.]+ ms a frame/);
});
