// Files and folders that are dropped or picked. They are read here, and never leave the machine.

import { element } from "./host.js";
import { returnToGame } from "./view.js";

/** @typedef {[path: string, file: File]} Named */
/** @typedef {Iterable<Named> | AsyncIterable<Named>} Found */

/** @param {(files: Found) => unknown} open */
export function listenForFiles(open) {
  for (const id of ["files", "folder"]) {
    const [input, button] = [element(id, HTMLInputElement), element(`pick-${id}`, HTMLElement)];
    button.addEventListener("click", () => {
      returnToGame();
      input.click();
    });
    input.addEventListener("change", () => {
      const files = Array.from(input.files ?? [], named).filter(([path]) => !isHidden(path));
      // So that the same file, once edited, can be picked again.
      input.value = "";
      open(files);
    });
  }
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    // The items are gone once the event has ended.
    const items = Array.from(event.dataTransfer?.items ?? []);
    open(filesIn(items.flatMap((item) => item.webkitGetAsEntry() ?? item.getAsFile() ?? [])));
  });
}

/**
 * Whether a file is hidden within the folder that was chosen, as the whole of `.git` is.
 * @param {string} path
 */
function isHidden(path) {
  return /\/(\.|__MACOSX(\/|$))/.test(path);
}

/**
 * @param {File} file
 * @returns {Named}
 */
function named(file) {
  return [file.webkitRelativePath || file.name, file];
}

/**
 * @param {(File | FileSystemEntry)[]} entries
 * @returns {AsyncGenerator<Named>}
 */
async function* filesIn(entries) {
  for (const entry of entries) {
    if (entry instanceof File) {
      yield named(entry);
    } else if (isHidden(entry.fullPath.slice(1))) {
      continue;
    } else if (entry.isFile) {
      const source = /** @type {FileSystemFileEntry} */ (entry);
      yield [entry.fullPath.slice(1), await new Promise((...ends) => source.file(...ends))];
    } else {
      const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
      /** @type {() => Promise<FileSystemEntry[]>} */
      const nextBatch = () => new Promise((...ends) => reader.readEntries(...ends));
      for (let batch = await nextBatch(); batch.length > 0; batch = await nextBatch()) {
        yield* filesIn(batch);
      }
    }
  }
}
