// The game that the page's address names with `?game=NAME.zip`, which is fetched from beside it.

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
  /** @type {(cause: string) => never} */
  const fail = (cause) => {
    throw new Error(`${name} could not be fetched: ${cause}.`);
  };
  const lost = () => fail("the connection to the server failed");
  const address = parts.map(encodeURIComponent).join("/");
  const response = await fetch(address, { mode: "same-origin" }).catch(lost);
  if (!response.ok) fail(`the server answered ${response.status}`);
  return new File([await response.blob().catch(lost)], name);
}
