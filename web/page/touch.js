// Fingers, handed to the game. Each gets one job as it comes down, and keeps it until it lifts.

/** @import { Page } from "./gridcast.js" */
import { Stick } from "./stick.js";
import { placeOf, returnToGame, setTouched, view } from "./view.js";

/** In counts of a mouse, so that a drag across half of an upright phone is a quarter turn. */
const LOOK_COUNTS_PER_PX = 6;
/** A finger that strays further than this in a menu has thought better of its tap. */
const TAP_SLOP_PX = 16;
/** The stick holds this button while it is at its rim. */
const RUN_BUTTON = "TouchRun";

/**
 * What a finger does as it moves, as it lifts, and once it has lifted or been cancelled.
 * @typedef {object} Job
 * @property {(event: PointerEvent) => void} [move]
 * @property {(event: PointerEvent) => void} [lift]
 * @property {() => void} [end]
 */

export class Fingers {
  #page;
  #stick = new Stick();
  /** @type {Map<number, Job>} */
  #jobs = new Map();
  /** Whether the game was in play when the present jobs were given out. */
  #wasInPlay = false;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    if (matchMedia("(pointer: coarse)").matches) this.#useTouch();

    view.addEventListener("pointerdown", (event) => {
      if (event.pointerType === "mouse") return;
      // Otherwise the browser follows a tap with a click of the mouse, which would fire.
      event.preventDefault();
      returnToGame();
      this.#useTouch();
      this.followGame();
      this.#jobs.set(event.pointerId, this.#jobFor(event));
    });
    addEventListener("pointermove", (event) => this.#jobs.get(event.pointerId)?.move?.(event));
    addEventListener("pointerup", (event) => {
      this.#jobs.get(event.pointerId)?.lift?.(event);
      this.#end(event.pointerId);
    });
    addEventListener("pointercancel", (event) => this.#end(event.pointerId));
    // Safari magnifies at a long press or a double tap, whatever `touch-action` says.
    view.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
  }

  /** How far the stick is pushed, right and up. */
  get walk() {
    return this.#stick.walk;
  }

  /** Ends every job when a menu or a text opens or closes, so that no finger acts on both sides. */
  followGame() {
    if (this.#wasInPlay !== this.#page.isInPlay) this.releaseAll();
    this.#wasInPlay = this.#page.isInPlay;
  }

  releaseAll() {
    for (const pointerId of this.#jobs.keys()) this.#end(pointerId);
  }

  /** @param {number} pointerId */
  #end(pointerId) {
    this.#jobs.get(pointerId)?.end?.();
    this.#jobs.delete(pointerId);
  }

  #useTouch() {
    this.#page.useTouch();
    setTouched(true);
  }

  /**
   * @param {PointerEvent} event
   * @returns {Job}
   */
  #jobFor(event) {
    if (!this.#page.isInPlay) return this.#tap(event);
    if (event.target instanceof HTMLButtonElement) {
      return { ...this.#look(event), ...this.#hold(event.target) };
    }
    const [across] = placeOf(event);
    return across < 0.5 && !this.#stick.isHeld ? this.#steer(event) : this.#look(event);
  }

  /**
   * @param {PointerEvent} first
   * @returns {Job}
   */
  #tap(first) {
    this.#page.pointAt(...placeOf(first));
    return {
      lift: ({ clientX, clientY }) => {
        if (Math.hypot(clientX - first.clientX, clientY - first.clientY) > TAP_SLOP_PX) return;
        for (const isDown of [true, false]) this.#page.key("Tap", isDown);
      },
    };
  }

  /**
   * @param {HTMLButtonElement} button
   * @returns {Job}
   */
  #hold(button) {
    /** @param {boolean} isDown */
    const press = (isDown) => {
      button.classList.toggle("held", isDown);
      this.#page.key(button.dataset.key ?? "", isDown);
    };
    press(true);
    return { end: () => press(false) };
  }

  /**
   * @param {PointerEvent} last
   * @returns {Job}
   */
  #look(last) {
    return {
      move: (event) => {
        const [rightPx, downPx] = [event.clientX - last.clientX, event.clientY - last.clientY];
        this.#page.drag(rightPx * LOOK_COUNTS_PER_PX, downPx * LOOK_COUNTS_PER_PX);
        last = event;
      },
    };
  }

  /**
   * @param {PointerEvent} first
   * @returns {Job}
   */
  #steer(first) {
    const stick = this.#stick;
    stick.grab(first);
    return {
      move: (event) => {
        const wasRunning = stick.isRunning;
        stick.push(event);
        if (stick.isRunning === wasRunning || !this.#page.isInPlay) return;
        this.#page.key(RUN_BUTTON, stick.isRunning);
      },
      end: () => {
        stick.release();
        this.#page.key(RUN_BUTTON, false);
      },
    };
  }
}
