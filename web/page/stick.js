// The stick that a finger walks with. It floats: its centre is wherever the finger came down.

import { element } from "./host.js";
import { view } from "./view.js";

/** A push of this part of the radius walks at full speed, which leaves room before the rim runs. */
const FULL_WALK = 0.7;

export class Stick {
  #base = element("stick", HTMLElement);
  #knob = element("knob", HTMLElement);
  /** @type {{ xPx: number, yPx: number, radiusPx: number } | undefined} */
  #centre;

  /**
   * How far it is pushed, from -1 to 1, or more beyond a full walk.
   * @type {[right: number, up: number]}
   */
  walk = [0, 0];
  isRunning = false;

  get isHeld() {
    return this.#centre !== undefined;
  }

  /** @param {PointerEvent} event */
  grab({ clientX, clientY }) {
    const { x, y } = view.getBoundingClientRect();
    this.#centre = { xPx: clientX, yPx: clientY, radiusPx: this.#base.offsetWidth / 2 };
    Object.assign(this.#base.style, { left: `${clientX - x}px`, top: `${clientY - y}px` });
    this.#base.classList.add("held");
  }

  /** @param {PointerEvent} event */
  push({ clientX, clientY }) {
    if (!this.#centre) return;
    const { xPx, yPx, radiusPx } = this.#centre;
    const distancePx = Math.hypot(clientX - xPx, clientY - yPx);
    const [right, down] = [clientX - xPx, clientY - yPx].map(
      (offsetPx) => offsetPx / Math.max(distancePx, radiusPx),
    );
    this.walk = [right / FULL_WALK, -down / FULL_WALK];
    this.isRunning = distancePx >= radiusPx;
    this.#knob.style.translate = `${right * radiusPx}px ${down * radiusPx}px`;
    this.#base.classList.toggle("running", this.isRunning);
  }

  release() {
    this.#centre = undefined;
    this.walk = [0, 0];
    this.isRunning = false;
    this.#base.classList.remove("held", "running");
    for (const part of [this.#base, this.#knob]) part.removeAttribute("style");
  }
}
