// Plays the page in a test by real touch events, which go in through Chromium's debugging protocol.

import { PNG } from "pngjs";
import { rowsDownTo } from "./harness.js";

/** @import { CDPSession, Page } from "playwright-core" */
/** @typedef {{ id: number, x: number, y: number }} Finger */

/** The selected row of a menu is the only stretch of its gold that is as long as this. */
const SELECTED_ROW = Buffer.alloc(4 * 150, Buffer.from([255, 200, 80, 255]));

export class Hand {
  #page;
  #session;
  /** @type {Set<Finger>} */
  #fingers = new Set();
  #touches = 0;

  /**
   * @param {Page} page
   * @param {CDPSession} session
   */
  constructor(page, session) {
    [this.#page, this.#session] = [page, session];
  }

  /** @param {Page} page */
  static async on(page) {
    return new Hand(page, await page.context().newCDPSession(page));
  }

  /**
   * @param {number} xPx
   * @param {number} yPx
   */
  async touch(xPx, yPx) {
    const finger = { id: this.#touches++, x: xPx, y: yPx };
    await this.#send("touchStart", this.#fingers.add(finger));
    return finger;
  }

  /** @param {string} name */
  async hold(name) {
    const button = this.#page.getByRole("button", { name, exact: true });
    const { x, y, width, height } = await button.boundingBox();
    return this.touch(x + width / 2, y + height / 2);
  }

  /**
   * @param {Finger} finger
   * @param {number} rightPx
   * @param {number} downPx
   */
  drag(finger, rightPx, downPx) {
    Object.assign(finger, { x: finger.x + rightPx, y: finger.y + downPx });
    return this.#send("touchMove", this.#fingers);
  }

  /** @param {Finger} finger */
  lift(finger) {
    this.#fingers.delete(finger);
    return this.#send("touchEnd", [finger]);
  }

  /** Takes every finger away, as a phone does when a call comes in. */
  cancel() {
    this.#fingers.clear();
    return this.#send("touchCancel", []);
  }

  /**
   * @param {number} xPx
   * @param {number} yPx
   */
  async tap(xPx, yPx) {
    await this.lift(await this.touch(xPx, yPx));
  }

  /** @param {string} name */
  async press(name) {
    await this.lift(await this.hold(name));
  }

  /**
   * Taps a row on each page of the menu in turn, where the screen shows it.
   * @param {...string} labels
   */
  async choose(...labels) {
    for (const label of labels) {
      const rows = await rowsDownTo(this.#page, label);
      const { width, data } = PNG.sync.read(await this.#page.screenshot({ scale: "css" }));
      const [topPx, lastPx] = [data.indexOf(SELECTED_ROW), data.lastIndexOf(SELECTED_ROW)].map(
        (byte) => Math.floor(byte / (4 * width)),
      );
      // The game takes a second tap on the same spot for part of a double tap.
      const xPx = width / 2 - 30 * (this.#touches % 2);
      await this.tap(xPx, topPx + (rows + 0.5) * (lastPx + 1 - topPx));
    }
  }

  /**
   * @param {"touchStart" | "touchMove" | "touchEnd" | "touchCancel"} type
   * @param {Iterable<Finger>} fingers
   */
  #send(type, fingers) {
    return this.#session.send("Input.dispatchTouchEvent", { type, touchPoints: [...fingers] });
  }
}
