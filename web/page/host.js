// What the game asks of the browser. `src/frontend/web/browser.rs` declares these.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page lacks #${id}`);
  return found;
}

/**
 * @param {Uint8Array<ArrayBuffer>} rgba
 * @param {number} width
 * @param {number} height
 */
export function showPixels(rgba, width, height) {
  fill(element("cpu", HTMLCanvasElement), rgba, width, height, { alpha: false });
}

/**
 * The HUD covers `across` times the view's width and `down` times its height. These may be a little
 * over one, so that each of its pixels covers a whole number of the display's.
 * @param {Uint8Array<ArrayBuffer>} rgba
 * @param {number} width
 * @param {number} height
 * @param {number} across
 * @param {number} down
 */
export function showHud(rgba, width, height, across, down) {
  const canvas = element("hud", HTMLCanvasElement);
  fill(canvas, rgba, width, height, { alpha: true });
  Object.assign(canvas.style, { width: `${100 * across}%`, height: `${100 * down}%` });
  canvas.hidden = false;
}

export function hideHud() {
  element("hud", HTMLCanvasElement).hidden = true;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Uint8Array<ArrayBuffer>} rgba
 * @param {number} width
 * @param {number} height
 * @param {CanvasRenderingContext2DSettings} settings
 */
function fill(canvas, rgba, width, height, settings) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const pixels = new Uint8ClampedArray(rgba.buffer, rgba.byteOffset, rgba.length);
  canvas.getContext("2d", settings)?.putImageData(new ImageData(pixels, width), 0, 0);
}

/** @type {AudioContext | undefined} */
let audio;

/** Browsers let sound start only at a key, a click or a tap, and may stop it again for a call. */
export function allowSound() {
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume();
}

/**
 * @param {Float32Array} samples
 * @param {number} rateHz
 * @param {number} left
 * @param {number} right
 */
export function playSound(samples, rateHz, left, right) {
  if (audio?.state !== "running" || samples.length === 0) return;
  // Some browsers refuse a rate as low as Wolfenstein's, so the speed of play stands in for it.
  const buffer = audio.createBuffer(2, samples.length, audio.sampleRate);
  [left, right].forEach((gain, side) => {
    buffer.getChannelData(side).set(samples.map((sample) => gain * sample));
  });
  const playbackRate = rateHz / audio.sampleRate;
  const source = new AudioBufferSourceNode(audio, { buffer, playbackRate });
  source.connect(audio.destination);
  source.start();
}

/**
 * Resolves once the page has had a turn to draw and to hear its events.
 * @returns {Promise<void>}
 */
export function yieldToPage() {
  return new Promise((resolve) => setTimeout(resolve));
}

export function nowMs() {
  return performance.now();
}

/**
 * Storage holds text, so each byte is kept as one character.
 * @param {string} name
 */
export function readStored(name) {
  const text = localStorage.getItem(`gridcast/${name}`);
  return text === null ? undefined : Uint8Array.from(text, (letter) => letter.charCodeAt(0));
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes
 */
export function writeStored(name, bytes) {
  const text = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  localStorage.setItem(`gridcast/${name}`, text);
}
