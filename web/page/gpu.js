// Starts WebGPU and keeps pace with it. Whenever it does not answer, the CPU draws.

/** @import { Page } from "./gridcast.js" */
import { GpuCanvas } from "./gridcast.js";
import { messageOf } from "./notices.js";

/** More would only be lag behind the mouse. */
const FRAMES_IN_FLIGHT = 2;
/** After this long with no answer, the CPU draws until one comes. */
const PATIENCE_MS = 4000;

/**
 * Resolves once WebGPU has started, has failed, or has kept the visitor waiting for long enough.
 * @param {Page} page
 * @param {HTMLCanvasElement} canvas
 */
export function startGpu(page, canvas) {
  const started = GpuCanvas.open(canvas).then(
    (opened) => page.useGpu(opened),
    (error) => page.goWithoutGpu(messageOf(error)),
  );
  return Promise.race([started, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
}

/** Counts the frames that the GPU has been given and has not finished. */
export class FramesInFlight {
  #page;
  #count = 0;
  #lastGivenMs = 0;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
  }

  /** Whether another frame may be drawn now, on the GPU or in its place. */
  hasRoom() {
    const isFull = this.#count >= FRAMES_IN_FLIGHT;
    const isStalled = isFull && performance.now() - this.#lastGivenMs > PATIENCE_MS;
    this.#page.setGpuStalled(isStalled);
    return isStalled || !isFull;
  }

  /** @param {Promise<unknown>} finished */
  add(finished) {
    this.#count += 1;
    this.#lastGivenMs = performance.now();
    finished.finally(() => (this.#count -= 1));
  }
}
