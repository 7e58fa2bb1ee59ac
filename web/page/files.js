// Levels and games that are dropped, picked or named in the page's address. They are read here, and
// never leave the machine.

/** @import { Page } from "./gridcast.js" */
import { levelsAmong } from "./gridcast.js";
import { element, messageOf, notify } from "./host.js";
import { fetchGame } from "./published.js";
import { returnToGame } from "./view.js";

const MOST_MIB = 256;

/** @typedef {[path: string, file: File]} Named */

/**
 * Resolves once the game that the address names, if any, has opened or been refused.
 * @param {Page} page
 */
export async function acceptFiles(page) {
  const levels = element("levels", HTMLSelectElement);

  /** @param {() => Promise<void> | void} work */
  async function attempt(work) {
    element("notices", HTMLElement).replaceChildren();
    returnToGame();
    try {
      await work();
    } catch (error) {
      notify(messageOf(error));
    }
  }

  /** @param {Named[]} files */
  async function open(files) {
    if (files.reduce((bytes, [, file]) => bytes + file.size, 0) > MOST_MIB << 20) {
      throw new Error(`These files have over ${MOST_MIB} MiB in all; choose fewer.`);
    }
    page.forgetFiles();
    for (const [path, file] of files) page.addFile(path, new Uint8Array(await file.arrayBuffer()));
    const paths = levelsAmong(files.map(([path]) => path));
    levels.replaceChildren(...paths.map((path) => new Option(path, path)));
    levels.hidden = paths.length < 2;
    if (paths.length === 0) throw new Error("There is no file in that.");
    page.open(levels.value);
  }

  levels.addEventListener("change", () => attempt(() => page.open(levels.value)));
  for (const id of ["files", "folder"]) {
    const [input, button] = [element(id, HTMLInputElement), element(`pick-${id}`, HTMLElement)];
    button.addEventListener("click", () => {
      returnToGame();
      input.click();
    });
    input.addEventListener("change", () => {
      const files = Array.from(input.files ?? [], named);
      // So that the same file, once edited, can be picked again.
      input.value = "";
      return attempt(() => open(files));
    });
  }
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    // The items are gone once the event has ended.
    const found = Array.from(event.dataTransfer?.items ?? [], (item) => {
      const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
      return entry ? filesIn(entry) : Promise.resolve(file ? [named(file)] : []);
    });
    return attempt(async () => open((await Promise.all(found)).flat()));
  });

  const name = new URLSearchParams(location.search).get("game");
  if (name !== null) await attempt(async () => open([[name, await fetchGame(name)]]));
}

/**
 * @param {File} file
 * @returns {Named}
 */
function named(file) {
  return [file.webkitRelativePath || file.name, file];
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Named[]>}
 */
async function filesIn(entry) {
  if (entry.isFile) {
    const source = /** @type {FileSystemFileEntry} */ (entry);
    return [[entry.fullPath.slice(1), await new Promise((...ends) => source.file(...ends))]];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const files = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((...ends) => reader.readEntries(...ends));
    if (batch.length === 0) return files;
    files.push(...(await Promise.all(batch.map(filesIn))).flat());
  }
}
