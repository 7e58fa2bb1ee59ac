// Notices: what went wrong with a file or with the browser, in a box that a click puts away.

import { element } from "./host.js";
import { returnToGame } from "./view.js";

/** With the mouse captured nobody can click, so notices go once it has been for this long. */
const CAPTURED_MS = 12_000;
/** A browser words its exceptions for programmers, and each browser differently. */
const REFUSALS = new Map([
  ["QuotaExceededError", "the browser's storage for this page is full"],
  ["SecurityError", "the browser does not allow this page to store anything"],
  ["NotReadableError", "the browser could not read it"],
  ["NotFoundError", "it has been moved or deleted"],
]);

const [box, lines] = [element("notices", HTMLElement), element("notice-lines", HTMLElement)];
/** A level repeats its warnings whenever it starts again, but once is enough. */
const said = new Set();
let ageMs = 0;

box.addEventListener("click", () => {
  // The end of a drag is a click too, and its text may be wanted for a bug report.
  if (getSelection()?.toString()) return;
  dismiss();
  returnToGame();
});

/** @param {string} text */
export function notify(text) {
  if (said.has(text)) return;
  said.add(text);
  lines.append(`${text}\n`);
  [box.hidden, ageMs] = [false, 0];
}

/** Starts afresh for another choice of files, whose faults may be the same again. */
export function forgetNotices() {
  said.clear();
  dismiss();
}

/** @param {number} elapsedMs */
export function ageNotices(elapsedMs) {
  ageMs += elapsedMs;
  if (ageMs > CAPTURED_MS && !box.hidden) dismiss();
}

function dismiss() {
  box.hidden = true;
  lines.replaceChildren();
}

/** @param {unknown} error */
export function messageOf(error) {
  if (!(error instanceof DOMException)) return error instanceof Error ? error.message : `${error}`;
  console.warn(error);
  return REFUSALS.get(error.name) ?? "the browser refused";
}

/** @param {string} details */
export function reportPanic(details) {
  console.error(details);
  notify("gridcast has stopped for a fault of its own. Reload the page; the console has details.");
}
