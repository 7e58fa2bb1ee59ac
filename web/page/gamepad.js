// A gamepad, which a browser reports only when it is asked.

/** @import { Page } from "./gridcast.js" */
import { setTouched } from "./view.js";

/** In the order of the standard gamepad. */
const BUTTONS = `South East West North LeftBumper RightBumper LeftTrigger RightTrigger
  Select Start LeftStick RightStick Up Down Left Right`.split(/\s+/);

/** @type {boolean[]} */
const werePressed = [];

/**
 * Hands the game each button that has changed, and returns the sticks, each as right and up.
 * @param {Page} page
 * @returns {Record<"walk" | "look", [right: number, up: number]>}
 */
export function pollGamepads(page) {
  const pad = navigator.getGamepads?.().find((it) => it?.mapping === "standard");
  BUTTONS.forEach((name, index) => {
    const isPressed = pad?.buttons[index]?.pressed ?? false;
    if (isPressed === (werePressed[index] ?? false)) return;
    werePressed[index] = isPressed;
    page.key(`Pad${name}`, isPressed);
    if (isPressed) setTouched(false);
  });
  const [walkRight = 0, walkDown = 0, lookRight = 0, lookDown = 0] = pad?.axes ?? [];
  return { walk: [walkRight, -walkDown], look: [lookRight, -lookDown] };
}
