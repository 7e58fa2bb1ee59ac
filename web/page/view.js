// The part of the page that the game is drawn in, and that takes its input.

import { element } from "./host.js";

export const view = element("view", HTMLElement);

/**
 * The view's size in the display's own pixels.
 * @returns {[width: number, height: number]}
 */
export function viewSizePx() {
  const { width, height } = view.getBoundingClientRect();
  return [width * devicePixelRatio, height * devicePixelRatio];
}

/**
 * Where a pointer is, from 0 to 1 across and down the view.
 * @param {MouseEvent} event
 * @returns {[across: number, down: number]}
 */
export function placeOf({ clientX, clientY }) {
  const { x, y, width, height } = view.getBoundingClientRect();
  return [(clientX - x) / width, (clientY - y) / height];
}

/**
 * Shows the controls for fingers while the game is in play, or puts them away.
 * @param {boolean} isTouched
 */
export function setTouched(isTouched) {
  document.body.classList.toggle("touched", isTouched);
}

/** Folds the page's own bar away, and gives the keys back to the game. */
export function returnToGame() {
  element("bar", HTMLElement).togglePopover(false);
  view.focus();
}
