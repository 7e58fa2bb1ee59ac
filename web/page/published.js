// The game that the page's address names with `?game=NAME.zip`, which is fetched from beside it.

import { messageOf } from "./host.js";

/**
 * Only a zip in the page's folder or below it is fetched, so a link cannot make the page ask for
 * anything else.
 * @param {string} name
 * @returns {Promise<File>}
 */
export async function fetchGame(name) {
  const parts = name.split("/");
  if (!/\.zip$/i.test(name) || parts.some((part) => /^\.{0,2}$|[\\:]/.test(part))) {
    throw new Error(`${name}: ?game= takes the path of a zip beside the page, such as game.zip.`);
  }
  try {
    const response = await fetch(parts.map(encodeURIComponent).join("/"), { mode: "same-origin" });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    return new File([await response.blob()], name);
  } catch (cause) {
    throw new Error(`${name} could not be fetched: ${messageOf(cause)}.`, { cause });
  }
}
