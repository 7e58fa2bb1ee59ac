// The dialog that shows the benchmark's progress and results.

/** @import { Page } from "./gridcast.js" */
import { element, yieldToPage } from "./host.js";
import { messageOf } from "./notices.js";
import { returnToGame } from "./view.js";

export const report = element("report", HTMLDialogElement);
const [progress, results] = [
  element("progress", HTMLElement),
  element("results", HTMLTableElement),
];
let isStopping = false;

/** @param {Page} page */
export function offerStudy(page) {
  let running = Promise.resolve();
  report.addEventListener("close", () => {
    isStopping = true;
    returnToGame();
  });
  element("study", HTMLButtonElement).addEventListener("click", () => {
    page.pause();
    report.showModal();
    // A run that was closed a moment ago ends first, so that its rows are not mixed in.
    running = running.then(async () => {
      if (!report.open) return;
      isStopping = false;
      results.replaceChildren();
      progress.textContent = "Starting";
      progress.textContent = await page.study().then(() => "Done.", messageOf);
    });
  });
}

/**
 * Resolves once the page has had a turn, and rejects if the dialog has been closed.
 * @param {string} text
 */
export async function showProgress(text) {
  progress.textContent = text;
  await yieldToPage();
  if (isStopping) throw new Error("The benchmark was closed.");
}

/** @param {string[]} cells */
export function addResult(cells) {
  const row = results.insertRow();
  for (const textContent of cells) {
    Object.assign(row.insertCell(), { textContent, colSpan: cells.length === 1 ? 3 : 1 });
  }
}
