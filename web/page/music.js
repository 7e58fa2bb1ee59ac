// Plays the blocks of music that `src/frontend/web/jukebox.rs` decodes, one straight after another.

/** A block that would start sooner than this might lose its first samples. */
const LEAD_SECONDS = 0.05;

/**
 * A piece has a context of its own, at its own rate. The browser then resamples the stream as a
 * whole, whereas blocks that were resampled one by one would click where they meet.
 * @type {{ context: AudioContext, volume: GainNode, endFrame: number } | undefined}
 */
let playing;

/** @param {number} rateHz */
export function startMusic(rateHz) {
  const context = new AudioContext({ sampleRate: rateHz, latencyHint: "playback" });
  const volume = new GainNode(context);
  volume.connect(context.destination);
  playing = { context, volume, endFrame: 0 };
}

export function stopMusic() {
  playing?.context.close();
  playing = undefined;
}

/** Until the browser lets sound start, the music waits at its start. */
export function allowMusic() {
  // This is refused if the piece is stopped while it waits, and then nothing is left to do.
  if (playing?.context.state !== "running") playing?.context.resume().catch(() => undefined);
}

/** @param {number} gain */
export function setMusicGain(gain) {
  if (playing) playing.volume.gain.value = gain;
}

/**
 * @param {Float32Array} left
 * @param {Float32Array} right
 */
export function queueMusic(left, right) {
  if (!playing) return;
  const { context, volume, endFrame } = playing;
  const buffer = context.createBuffer(2, left.length, context.sampleRate);
  [left, right].forEach((samples, side) => buffer.getChannelData(side).set(samples));
  const soonestFrame = Math.ceil((context.currentTime + LEAD_SECONDS) * context.sampleRate);
  const startFrame = Math.max(endFrame, soonestFrame);
  const source = new AudioBufferSourceNode(context, { buffer });
  source.connect(volume);
  source.start(startFrame / context.sampleRate);
  playing.endFrame = startFrame + buffer.length;
}

export function queuedSeconds() {
  if (!playing) return 0;
  const { context, endFrame } = playing;
  return Math.max(0, endFrame / context.sampleRate - context.currentTime);
}

// A hidden page draws no frames, so its game stands still, and its music does too.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) playing?.context.suspend();
  else allowMusic();
});
