// Keys, the mouse and gamepads, handed to the game.

/** @import { Page } from "./gridcast.js" */
import { allowSound, element } from "./host.js";
import { allowMusic } from "./music.js";

const BUTTONS = ["Click", "MiddleClick", "RightClick"];
const NOTCH_PX = 100;
/** In the order of the standard gamepad. */
const PAD_BUTTONS = `South East West North LeftBumper RightBumper LeftTrigger RightTrigger
  Select Start LeftStick RightStick Up Down Left Right`.split(/\s+/);

/** @param {Page} page */
export function listen(page) {
  const view = element("view", HTMLElement);
  let hasPressedCtrl = false;

  /** The lock can be asked for only during a key or a click. */
  function followMouse() {
    allowSound();
    allowMusic();
    if (page.wantsMouse && !document.pointerLockElement) {
      // A refusal leaves the game playable, and the next click asks again.
      Promise.resolve(view.requestPointerLock()).catch(() => undefined);
    }
  }

  addEventListener("keydown", (event) => {
    if (event.target !== document.body || event.metaKey || event.altKey) return;
    hasPressedCtrl = event.ctrlKey;
    if (!event.repeat) page.key(event.code, true);
    if (page.isBound(event.code)) event.preventDefault();
    document.body.classList.toggle("playing", event.code !== "Escape");
    followMouse();
  });
  addEventListener("keyup", (event) => {
    hasPressedCtrl = event.ctrlKey;
    page.key(event.code, false);
  });
  // Ctrl fires and W walks, but together they close the tab, and no page can prevent that.
  addEventListener("beforeunload", (event) => {
    if (hasPressedCtrl) event.preventDefault();
  });

  view.addEventListener("mousedown", (event) => {
    page.key(BUTTONS[event.button] ?? "", true);
    followMouse();
  });
  addEventListener("mouseup", (event) => page.key(BUTTONS[event.button] ?? "", false));
  view.addEventListener("contextmenu", (event) => event.preventDefault());
  view.addEventListener("wheel", (event) => page.wheel(-event.deltaY / NOTCH_PX), {
    passive: true,
  });
  view.addEventListener("mousemove", (event) => {
    document.body.classList.toggle("playing", page.wantsMouse);
    page.mouse(event.movementX, event.movementY);
    page.pointAt(event.clientX / view.clientWidth, event.clientY / view.clientHeight);
  });
  // The browser keeps Esc to itself while the pointer is locked.
  document.addEventListener("pointerlockchange", () => {
    if (!document.pointerLockElement && page.wantsMouse) page.pause();
  });
  addEventListener("blur", () => page.pause());
}

/** @type {boolean[]} */
const werePressed = [];

/** @param {Page} page */
export function pollGamepads(page) {
  const pad = navigator.getGamepads?.().find((it) => it?.mapping === "standard");
  PAD_BUTTONS.forEach((name, index) => {
    const isPressed = pad?.buttons[index]?.pressed ?? false;
    if (isPressed !== (werePressed[index] ?? false)) page.key(`Pad${name}`, isPressed);
    werePressed[index] = isPressed;
  });
  const [walkRight = 0, walkDown = 0, lookRight = 0, lookDown = 0] = pad?.axes ?? [];
  page.sticks(walkRight, -walkDown, lookRight, -lookDown);
}
