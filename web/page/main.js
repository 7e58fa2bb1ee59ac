// Starts the game, and draws a frame for each of the display's.

import { acceptFiles } from "./files.js";
import init, { GpuCanvas, Page } from "./gridcast.js";
import { element, messageOf, notify, showProgress } from "./host.js";
import { listen, pollGamepads } from "./input.js";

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

/** @param {Page} page */
function play(page) {
  const status = element("status", HTMLElement);
  let [lastMs, inFlight] = [performance.now(), 0];

  /** @param {number} nowMs */
  function frame(nowMs) {
    if (inFlight < FRAMES_IN_FLIGHT && !report.open) {
      pollGamepads(page);
      const requests = page.takeRequests();
      const [width, height] = [innerWidth * devicePixelRatio, innerHeight * devicePixelRatio];
      const finished = page.frame(nowMs - lastMs, width, height);
      lastMs = nowMs;
      if (finished) {
        inFlight += 1;
        finished.finally(() => (inFlight -= 1));
      }
      [gpu.hidden, cpu.hidden] = [!page.isOnGpu, page.isOnGpu];
      if (status.textContent !== page.status) status.textContent = page.status;
      if (document.pointerLockElement && !page.wantsMouse) document.exitPointerLock();
      if (requests.includes("ToggleFullscreen")) toggleFullscreen();
      // A WebGPU canvas can be read only in the turn that drew it.
      if (requests.includes("Screenshot")) download(page.isOnGpu ? gpu : cpu);
    }
    requestAnimationFrame(frame);
  }
  requestAnimationFrame(frame);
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
  report.addEventListener("close", () => button.blur());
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

try {
  await init();
  const page = new Page(await measureRefreshMs());
  await GpuCanvas.open(gpu).then(
    (canvas) => page.useGpu(canvas),
    (error) => page.goWithoutGpu(messageOf(error)),
  );
  await acceptFiles(page);
  for (const start of [listen, offerStudy, play]) start(page);
} catch (error) {
  notify(`gridcast could not start: ${messageOf(error)}`);
}
