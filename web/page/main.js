// Starts the game, and draws a frame for each of the display's.

import { acceptFiles } from "./files.js";
import { pollGamepads } from "./gamepad.js";
import init, { GpuCanvas, Page } from "./gridcast.js";
import { allowSound, element, messageOf, notify, showProgress } from "./host.js";
import { isCaptured, listenToKeys, listenToMouse } from "./input.js";
import { allowMusic } from "./music.js";
import { Fingers } from "./touch.js";
import { transcribe } from "./transcript.js";
import { returnToGame, viewSizePx } from "./view.js";

/** More would only be lag behind the mouse. */
const FRAMES_IN_FLIGHT = 2;
/** The median of this many intervals is not upset by a few slow ones. */
const REFRESH_SAMPLES = 9;

const [gpu, cpu] = [element("gpu", HTMLCanvasElement), element("cpu", HTMLCanvasElement)];
const report = element("report", HTMLDialogElement);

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
 */
function play(page, fingers) {
  const status = element("status", HTMLElement);
  let [lastMs, inFlight] = [performance.now(), 0];

  /** @param {number} nowMs */
  function frame(nowMs) {
    if (inFlight < FRAMES_IN_FLIGHT && !report.open) {
      fingers.followGame();
      const { walk, look } = pollGamepads(page);
      page.sticks(walk[0] + fingers.walk[0], walk[1] + fingers.walk[1], ...look);
      const requests = page.takeRequests();
      const finished = page.frame(nowMs - lastMs, ...viewSizePx());
      lastMs = nowMs;
      if (finished) {
        inFlight += 1;
        finished.finally(() => (inFlight -= 1));
      }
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
  change.catch((error) => notify(messageOf(error)));
}

/** @param {HTMLCanvasElement} canvas */
function download(canvas) {
  const link = { href: canvas.toDataURL(), download: "gridcast.png" };
  Object.assign(document.createElement("a"), link).click();
}

/** @param {Page} page */
function offerStudy(page) {
  const button = element("study", HTMLButtonElement);
  let isRunning = false;
  report.addEventListener("close", returnToGame);
  button.addEventListener("click", async () => {
    page.pause();
    report.showModal();
    if (isRunning) return;
    isRunning = true;
    element("results", HTMLElement).replaceChildren();
    await showProgress(await page.study().then(() => "Done.", messageOf));
    isRunning = false;
  });
}

const notices = element("notices", HTMLElement);
notices.addEventListener("click", () => notices.replaceChildren());
try {
  await init();
  const page = new Page(await measureRefreshMs());
  await GpuCanvas.open(gpu).then(
    (canvas) => page.useGpu(canvas),
    (error) => page.goWithoutGpu(messageOf(error)),
  );
  await acceptFiles(page);
  const fingers = new Fingers(page);
  for (const start of [listenToKeys, listenToMouse, transcribe, offerStudy]) start(page);
  startSoundWhenAllowed();
  pauseWhenLeft(page, fingers);
  play(page, fingers);
  document.body.classList.remove("loading");
  returnToGame();
} catch (error) {
  notify(`gridcast could not start: ${messageOf(error)}`);
}
