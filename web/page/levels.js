// The list of levels, and the opening of whatever was chosen last.

/** @import { Found } from "./files.js" */
/** @import { Page } from "./gridcast.js" */
import { listenForFiles } from "./files.js";
import { Upload } from "./gridcast.js";
import { element, yieldToPage } from "./host.js";
import { forgetNotices, messageOf, notify } from "./notices.js";
import { fetchGame } from "./published.js";
import { returnToGame } from "./view.js";

const MOST_MIB = 256;
/** Files are examined for this long before the page gets a turn. */
const SLICE_MS = 100;

export class Levels {
  #page;
  #list = element("levels", HTMLSelectElement);
  #progress = element("reading", HTMLElement);
  /** A later choice aborts this, so that a slow folder never replaces it. */
  #choice = new AbortController();
  /** @type {number | undefined} */
  #shown;

  /** @param {Page} page */
  constructor(page) {
    this.#page = page;
    this.#fill();
    this.#list.addEventListener("change", () => {
      const index = Number(this.#list.value);
      this.#attempt(() => page.choose(index));
    });
    listenForFiles((files) => this.#attempt((signal) => this.#open(files, signal)));
  }

  /** Resolves once the game that the page's address names, if any, has opened or been refused. */
  async openPublished() {
    const name = new URLSearchParams(location.search).get("game");
    if (name === null) return;
    await this.#attempt(async (signal) => this.#open([[name, await fetchGame(name)]], signal));
  }

  /** Selects what is in play, if that has changed. */
  followGame() {
    if (this.#shown !== this.#page.levelInPlay) this.#select();
  }

  #select() {
    this.#shown = this.#page.levelInPlay;
    this.#list.value = `${this.#shown ?? ""}`;
  }

  #fill() {
    const prompt = Object.assign(new Option("Choose a level", ""), { hidden: true });
    const options = this.#page.levels.map((label, index) => new Option(label, `${index}`));
    this.#list.replaceChildren(prompt, ...options);
    this.#select();
  }

  /** @param {(signal: AbortSignal) => Promise<void> | void} work */
  async #attempt(work) {
    this.#choice.abort();
    const { signal } = (this.#choice = new AbortController());
    forgetNotices();
    returnToGame();
    try {
      await work(signal);
    } catch (error) {
      if (!signal.aborted) notify(messageOf(error));
    }
    if (signal.aborted) return;
    this.#progress.textContent = "";
    this.#fill();
  }

  /**
   * @param {Found} found
   * @param {AbortSignal} signal
   */
  async #open(found, signal) {
    /** @param {string} text */
    const goOn = (text) => {
      signal.throwIfAborted();
      this.#progress.textContent = text;
    };
    const files = [];
    let bytes = 0;
    for await (const [path, file] of found) {
      goOn(`Found ${files.push({ path, file })} files`);
      bytes += file.size;
      if (bytes > MOST_MIB << 20) {
        throw new Error(`These files have over ${MOST_MIB} MiB in all; choose fewer.`);
      }
    }
    const upload = new Upload();
    try {
      for (const [index, { path, file }] of files.entries()) {
        goOn(`Reading file ${index + 1} of ${files.length}`);
        const contents = await file.arrayBuffer().catch((cause) => {
          throw new Error(`${path}: ${messageOf(cause)}`, { cause });
        });
        upload.add(path, new Uint8Array(contents));
      }
      let sliceEndMs = 0;
      for (let count = 1; upload.examineNext(); count++) {
        if (performance.now() < sliceEndMs) continue;
        goOn(`Looking for levels in file ${count} of ${files.length}`);
        await yieldToPage();
        sliceEndMs = performance.now() + SLICE_MS;
      }
      signal.throwIfAborted();
    } catch (error) {
      upload.free();
      throw error;
    }
    this.#page.accept(upload);
  }
}
