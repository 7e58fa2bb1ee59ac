// The game's words, copied to where a screen reader finds them.

/** @import { Page } from "./gridcast.js" */
import { element } from "./host.js";

/** Words that come and go faster than this, as a prompt does while one turns, are mostly skipped. */
const PERIOD_MS = 200;
/** This stands before the selected row of a menu. */
const CURSOR = "> ";

/** @param {Page} page */
export function transcribe(page) {
  const [text, gauges] = [element("text", HTMLElement), element("gauges", HTMLElement)];
  setInterval(() => {
    showLines(text, page.text);
    showLines(gauges, page.gauges);
  }, PERIOD_MS);
}

/**
 * A screen reader announces each element that is added, so a line that stays keeps its element.
 * @param {HTMLElement} region
 * @param {string} text
 */
function showLines(region, text) {
  const unmatched = Array.from(region.children);
  for (const line of text.split("\n").filter(Boolean)) {
    const index = unmatched.findIndex((it) => [line, CURSOR + line].includes(it.textContent));
    if (index < 0) {
      const added = Object.assign(document.createElement("p"), { textContent: line });
      region.insertBefore(added, unmatched[0] ?? null);
      continue;
    }
    for (const gone of unmatched.splice(0, index)) gone.remove();
    const kept = /** @type {Text} */ (unmatched.shift()?.firstChild);
    if (kept.data !== line) kept.deleteData(0, CURSOR.length);
  }
  for (const gone of unmatched) gone.remove();
}
