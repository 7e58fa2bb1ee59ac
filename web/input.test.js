// Tests how the built page takes fingers and keys, and what it tells a screen reader.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { Hand } from "./hand.js";
import {
  PATIENCE_MS,
  ROOT,
  chooseByKeys,
  isSaying,
  launch,
  origin,
  pack,
  publish,
  repeatUntil,
  says,
  shows,
} from "./harness.js";

/** @import { TestContext } from "node:test" */
/** @import { Page } from "playwright-core" */

/** A door is ahead, and the exit is on the left at the end of the passage behind it. */
const PASSAGE = {
  "game.toml": `version = 1
title = "The Passage"
opening = "Find the way out."
closing = "You are out."
music = "theme.ogg"
inventory.ammo = 90
[[episodes]]
name = "One"
levels = ["passage.toml"]`,
  "passage.toml": `version = 2
name = "A passage"
grid = """
#####X#
#E..De#
#######"""
legend.D = { door = "door" }
legend.X = { wall = "exit", exit = true }
legend.e = { tag = "end" }
triggers = [{ enter = "end", message = "A dead end." }]`,
  "theme.ogg": fs.readFileSync(`${ROOT}/tests/fixtures/tones.ogg`),
};
publish("passage.zip", pack("passage", PASSAGE));

const ADDRESS = `${origin}?game=passage.zip`;
const FLAGS = ["--disable-gpu", "--autoplay-policy=document-user-activation-required"];
const DESKTOP = { viewport: { width: 480, height: 270 } };
const PHONE = { hasTouch: true, isMobile: true, deviceScaleFactor: 3 };
const [UPRIGHT, SIDEWAYS] = [
  { width: 390, height: 720 },
  { width: 720, height: 390 },
];
const QUARTER_TURN_PX = 195;
const LEAST_BUTTON_PX = 44;

/**
 * @param {TestContext} context
 * @param {import("playwright-core").BrowserContextOptions} device
 */
async function visit(context, device) {
  const page = await launch(context, FLAGS, device);
  await page.goto(ADDRESS);
  await says(page, "The Passage");
  return page;
}

/**
 * Every button must be large enough, on the screen, and over none of the game's text. At a phone's
 * resolution the CPU draws a smaller frame, so that text is alone on the HUD's canvas.
 * @param {Page} page
 */
async function assertButtonsAreClear(page) {
  const buttons = await page.locator("#controls button").evaluateAll((buttons) => {
    const hud = document.getElementById("hud");
    const scale = hud.width / hud.getBoundingClientRect().width;
    return buttons.map((button) => {
      const { x, y, width, height, right, bottom } = button.getBoundingClientRect();
      const under = hud
        .getContext("2d")
        .getImageData(...[x, y, width, height].map((it) => it * scale));
      const isInside = Math.min(x, y, innerWidth - right, innerHeight - bottom) >= 0;
      const isClear = !hud.hidden && isInside && under.data.every((byte) => byte === 0);
      return { name: button.textContent, sidePx: Math.min(width, height), isClear };
    });
  });
  assert.equal(buttons.length, 7);
  assert.deepEqual(
    buttons.filter((it) => it.sidePx < LEAST_BUTTON_PX || !it.isClear),
    [],
  );
}

for (const [name, viewport, turned] of [
  ["upright", UPRIGHT, SIDEWAYS],
  ["sideways", SIDEWAYS, UPRIGHT],
]) {
  test(`fingers play a game from its title to its ending, ${name}`, async (context) => {
    const page = await visit(context, { ...PHONE, viewport });
    const hand = await Hand.on(page);
    const { width, height } = viewport;
    const controls = page.locator("#controls");
    const tapAside = () => hand.tap(width - 20, height - 20);
    assert.ok(!(await isSaying(page, "Keys")), "the title is not the one for fingers");
    assert.ok(await page.locator("#bar").isHidden());
    await hand.choose("New game", "Easy");
    await says(page, "Tap to go on");
    await tapAside();
    await says(page, "Drag on the left to walk");
    await tapAside();

    // A stick that outlived its finger would go on walking backwards, away from the door.
    await hand.drag(await hand.touch(60, height / 2), 0, 60);
    await hand.cancel();
    await hand.drag(await hand.touch(60, height / 2), 0, 60);
    await page.evaluate(() => dispatchEvent(new Event("blur")));
    await controls.waitFor({ state: "hidden" });
    await hand.choose("Resume");

    const walker = await hand.touch(90, height - 60);
    await hand.drag(walker, 0, -80);
    await says(page, "Use: open");
    await says(page, "Drag on the right to look");
    await assertButtonsAreClear(page);
    const looker = await hand.touch(width - 40, height - 20);
    let swayPx = 20;
    await repeatUntil(page, "Tap Fire to shoot", () => hand.drag(looker, (swayPx *= -1), 0));
    await hand.drag(looker, width - 40 - looker.x, 0);
    assert.match(await page.locator("#gauges").textContent(), /AMMO 90/, "a tap fired");

    await hand.press("Use");
    await says(page, "A dead end.");
    const trigger = await hand.hold("Fire");
    await shows(page, "#gauges p", /AMMO (?!90)/);
    await hand.lift(walker);
    await hand.drag(trigger, -QUARTER_TURN_PX, 0);
    await hand.cancel();
    await says(page, "Use: leave the level");
    await assertButtonsAreClear(page);

    await hand.press("Map");
    await says(page, "Weapon zooms");
    await hand.press("Map");
    await hand.press("Menu");
    await hand.choose("Resume");
    await says(page, "Use: leave the level");
    await hand.press("Use");
    await says(page, "Victory");
    await repeatUntil(page, /You are out|The end/, tapAside);
    await repeatUntil(page, "The end", tapAside);
    assert.deepEqual(
      await page.evaluate(() => [scrollX, scrollY, visualViewport.scale]),
      [0, 0, 1],
    );

    await page.setViewportSize(turned);
    await shows(page, "#status", turned === UPRIGHT ? "442x815" : "815x442");
  });
}

test("the browser keeps its shortcuts and Tab, except in play", async (context) => {
  const page = await visit(context, DESKTOP);
  /** The listener keeps the browser from acting on the key, once it has noted whether the page did. */
  async function isTaken(/** @type {string} */ keys) {
    await page.evaluate(() => {
      onkeydown = (event) => {
        window.wasTaken = event.defaultPrevented;
        event.preventDefault();
      };
    });
    await page.keyboard.press(keys);
    return page.evaluate(() => {
      onkeydown = null;
      return window.wasTaken;
    });
  }
  for (const keys of ["Control+l", "Meta+l", "F5", "F11", "F12", "Tab"]) {
    assert.ok(!(await isTaken(keys)), keys);
  }
  for (const key of ["Tab", "Enter", "Tab"]) await page.keyboard.press(key);
  await page.locator("#levels:focus").waitFor();
  await page.keyboard.press("Tab");
  await shows(page, ":focus", "Open files");
  await page.mouse.click(5, 5);

  await chooseByKeys(page, "Keys", "Back");
  await says(page, "Press its new key");
  assert.ok(await isTaken("Tab"));
  await says(page, "> Back Tab");
  await page.keyboard.press("Escape");

  await chooseByKeys(page, "New game", "Easy");
  await repeatUntil(page, "Walk with W A Tab D", () => page.keyboard.press("e"));
  assert.ok(await page.locator("#controls").isHidden());
  for (const keys of ["Control+l", "Tab", "F5"]) assert.ok(await isTaken(keys), keys);
  await says(page, "Saved");
});

test("a screen reader is told only what is new, and a hidden page saves its game", async (context) => {
  const page = await visit(context, DESKTOP);
  await page.locator("#text").evaluate((region) => {
    window.announced = [];
    new MutationObserver((changes) => {
      for (const it of changes)
        window.announced.push(...Array.from(it.addedNodes, (node) => node.textContent));
    }).observe(region, { childList: true, subtree: true });
  });
  await page.keyboard.press("ArrowDown");
  await says(page, "> Settings");
  assert.deepEqual(await page.evaluate(() => window.announced), ["> Settings"]);

  await chooseByKeys(page, "New game", "Easy");
  await repeatUntil(page, "Walk with", () => page.keyboard.press("e"));
  for (const key of ["s", "k"]) await page.keyboard.down(key);
  await says(page, "Fire with");
  await page.keyboard.press("l");
  await shows(page, "#gauges p", "AMMO 89");
  assert.ok(!(await page.evaluate(() => window.announced.join())).includes("AMMO"));

  await page.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange"));
  });
  await page.reload();
  await chooseByKeys(page, "Continue");
  await shows(page, "#gauges p", "AMMO 89");
});

/** Runs in the page, and keeps every audio context that it makes. */
function noteAudio() {
  window.contexts = [];
  window.AudioContext = class extends AudioContext {
    constructor(/** @type {AudioContextOptions | undefined} */ options) {
      super(options);
      window.contexts.push(this);
    }
  };
}

test("sound and music start at a key or a tap, though the first key allowed none", async (context) => {
  const page = await launch(context, FLAGS, { ...DESKTOP, hasTouch: true });
  await page.addInitScript(noteAudio);
  const session = await page.context().newCDPSession(page);
  const hand = await Hand.on(page);
  /** Playwright's own ways to look at a page count as a click, and so would allow sound. */
  async function until(/** @type {string} */ expression) {
    const deadlineMs = Date.now() + PATIENCE_MS;
    while (!(await session.send("Runtime.evaluate", { expression })).result.value) {
      assert.ok(Date.now() < deadlineMs, `this never held: ${expression}`);
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
  for (const activate of [() => page.keyboard.press("ArrowDown"), () => hand.tap(5, 5)]) {
    await page.goto("about:blank");
    await page.goto(ADDRESS);
    await until(`contexts.length === 1`);
    await page.keyboard.press("Escape");
    await until(`contexts.map((it) => it.state).join() === "suspended,suspended"`);
    await activate();
    await until(`contexts.map((it) => it.state).join() === "running,running"`);
  }
});
