// Starts the game, and draws a frame for each of the display's.

import { pollGamepads } from "./gamepad.js";
import { FramesInFlight, startGpu } from "./gpu.js";
import init, { Page } from "./gridcast.js";
import { allowSound, element } from "./host.js";
import { isCaptured, listenToKeys, listenToMouse } from "./input.js";
import { Levels } from "./levels.js";
import { allowMusic } from "./music.js";
import { ageNotices, messageOf, notify } from "./notices.js";
import { offerStudy, report } from "./report.js";
import { Fingers } from "./touch.js";
import { transcribe } from "./transcript.js";
import { returnToGame, viewSizePx } from "./view.js";

/** The median of this many intervals is not upset by a few slow ones. */
const REFRESH_SAMPLES = 9;

const [gpu, cpu] = [element("gpu", HTMLCanvasElement), element("cpu", HTMLCanvasElement)];

/** A browser does not tell its display's rate, so this times some frames that draw nothing. */
async function measureRefreshMs() {
  /** @returns {Promise<number>} */
  const nextFrameMs = () => new Promise((resolve) => requestAnimationFrame(resolve));
  const intervalsMs = [];
  let lastMs = await nextFrameMs();
  while (intervalsMs.length < REFRESH_SAMPLES) {
    const nowMs = await nextFrameMs();
    intervalsMs.push(nowMs - lastMs);
    lastMs = nowMs;
  }
  return intervalsMs.sort((a, b) => a - b)[Math.floor(REFRESH_SAMPLES / 2)];
}

/**
 * @param {Page} page
 * @param {Fingers} fingers
 * @param {Levels} levels
 */
function play(page, fingers, levels) {
  const status = element("status", HTMLElement);
  const inFlight = new FramesInFlight(page);
  let lastMs = performance.now();

  /** @param {number} nowMs */
  function frame(nowMs) {
    if (inFlight.hasRoom() && !report.open) {
      fingers.followGame();
      const { walk, look } = pollGamepads(page);
      page.sticks(walk[0] + fingers.walk[0], walk[1] + fingers.walk[1], ...look);
      const requests = page.takeRequests();
      const finished = page.frame(nowMs - lastMs, ...viewSizePx());
      if (finished) inFlight.add(finished);
      if (document.pointerLockElement) ageNotices(nowMs - lastMs);
      lastMs = nowMs;
      levels.followGame();
      [gpu.hidden, cpu.hidden] = [!page.isOnGpu, page.isOnGpu];
      if (status.textContent !== page.status) status.textContent = page.status;
      document.body.classList.toggle("playing", page.isInPlay);
      document.body.classList.toggle("captured", isCaptured(page));
      if (document.pointerLockElement && !page.wantsMouse) document.exitPointerLock();
      if (requests.includes("ToggleFullscreen")) toggleFullscreen();
      // A WebGPU canvas can be read only in the turn that drew it.
      if (requests.includes("Screenshot")) download(page.isOnGpu ? gpu : cpu);
    }
    requestAnimationFrame(frame);
  }
  requestAnimationFrame(frame);
}

/**
 * A page that has lost the focus hears of no release, and a hidden one may be closed unannounced.
 * @param {Page} page
 * @param {Fingers} fingers
 */
function pauseWhenLeft(page, fingers) {
  function pause() {
    fingers.releaseAll();
    page.pause();
  }
  addEventListener("blur", pause);
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) return;
    pause();
    try {
      page.saveOnLeaving();
    } catch (error) {
      notify(messageOf(error));
    }
  });
}

/** Esc, Shift, Ctrl and a finger that is still down do not allow sound, so every event is tried. */
function startSoundWhenAllowed() {
  for (const type of ["keydown", "mousedown", "pointerup", "touchend"]) {
    for (const allow of [allowSound, allowMusic]) addEventListener(type, allow);
  }
}

function toggleFullscreen() {
  const change = document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen();
  change.catch(() => notify("The browser does not allow this page to fill the screen."));
}

/** @param {HTMLCanvasElement} canvas */
function download(canvas) {
  const link = { href: canvas.toDataURL(), download: "gridcast.png" };
  Object.assign(document.createElement("a"), link).click();
}

try {
  await init();
  const page = new Page(await measureRefreshMs());
  await startGpu(page, gpu);
  const levels = new Levels(page);
  await levels.openPublished();
  const fingers = new Fingers(page);
  for (const start of [listenToKeys, listenToMouse, transcribe, offerStudy]) start(page);
  startSoundWhenAllowed();
  pauseWhenLeft(page, fingers);
  play(page, fingers, levels);
  document.body.classList.remove("loading");
  returnToGame();
} catch (error) {
  console.error(error);
  notify("gridcast could not start. It needs a web server, and WebAssembly with SIMD.");
}
