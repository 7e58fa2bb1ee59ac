// Keys and the mouse, handed to the game.

/** @import { Page } from "./gridcast.js" */
import { placeOf, setTouched, view } from "./view.js";

const BUTTONS = ["Click", "MiddleClick", "RightClick"];
const NOTCH_PX = 100;
/** These reload the page, fill the screen and open the developer's tools. */
const BROWSER_KEYS = ["F5", "F11", "F12"];

/**
 * Whether the game has all the keys. On the title and in menus, the browser keeps its own.
 * @param {Page} page
 */
export function isCaptured(page) {
  return page.isInPlay || document.pointerLockElement !== null;
}

/** @param {Page} page */
export function listenToKeys(page) {
  let hasPressedCtrl = false;

  addEventListener("keydown", (event) => {
    const isForGame = event.target === view || event.target === document.body;
    if (!isForGame || event.metaKey || event.altKey) return;
    hasPressedCtrl = isCaptured(page) && event.ctrlKey;
    const isBinding = page.awaitsBinding;
    const wasCaptured = isCaptured(page) || isBinding;
    if (!wasCaptured && isShortcut(event)) return;
    setTouched(false);
    if (!event.repeat) page.key(event.code, true);
    const movesFocus = event.code === "Tab" && !wasCaptured;
    if (isBinding || (page.isBound(event.code) && !movesFocus)) event.preventDefault();
    followMouse(page);
  });
  addEventListener("keyup", (event) => {
    hasPressedCtrl &&= event.ctrlKey;
    page.key(event.code, false);
  });
  // Ctrl fires and W walks, but together they close the tab, and no page can prevent that.
  addEventListener("beforeunload", (event) => {
    if (hasPressedCtrl) event.preventDefault();
  });
}

/** @param {Page} page */
export function listenToMouse(page) {
  view.addEventListener("mousedown", (event) => {
    setTouched(false);
    page.key(BUTTONS[event.button] ?? "", true);
    followMouse(page);
  });
  addEventListener("mouseup", (event) => page.key(BUTTONS[event.button] ?? "", false));
  view.addEventListener("contextmenu", (event) => event.preventDefault());
  view.addEventListener("wheel", (event) => {
    // Ctrl fires, and with the wheel it would magnify the page.
    if (isCaptured(page)) event.preventDefault();
    page.wheel(-event.deltaY / NOTCH_PX);
  });
  view.addEventListener("mousemove", (event) => {
    page.mouse(event.movementX, event.movementY);
    page.pointAt(...placeOf(event));
  });
  // The browser keeps Esc to itself while the pointer is locked.
  document.addEventListener("pointerlockchange", () => {
    if (!document.pointerLockElement && page.wantsMouse) page.pause();
  });
}

/**
 * Ctrl by itself is no shortcut, since it fires and so confirms a row of the menu.
 * @param {KeyboardEvent} event
 */
function isShortcut({ code, key, ctrlKey }) {
  return BROWSER_KEYS.includes(code) || (ctrlKey && key !== "Control");
}

/**
 * The lock can be asked for only during a key or a click.
 * @param {Page} page
 */
function followMouse(page) {
  if (page.wantsMouse && !document.pointerLockElement) {
    // A refusal leaves the game playable, and the next click asks again.
    Promise.resolve(view.requestPointerLock()).catch(() => undefined);
  }
}
