//! Keeps a level's music playing on the page. It is decoded here, a block at a time, and
//! `web/page/music.js` queues the blocks. So every browser plays the same files as the window does,
//! and none holds a whole piece decoded.

use wasm_bindgen::prelude::*;

use crate::formats::audio::Looped;
use crate::world::music::Music;

/// A block is short enough to be decoded within a frame.
const BLOCKS_PER_SECOND: u32 = 8;
/// Up to this, the queue is filled at once, so that it outlasts a slow frame.
const LEAST_QUEUED_SECONDS: f64 = 1.0;
/// Up to this, it grows by a block in each frame, so that it outlasts the loading of a level.
const MOST_QUEUED_SECONDS: f64 = 10.0;

#[wasm_bindgen(raw_module = "./music.js")]
extern "C" {
    #[wasm_bindgen(js_name = startMusic)]
    fn start_music(rate_hz: u32);
    #[wasm_bindgen(js_name = stopMusic)]
    fn stop_music();
    #[wasm_bindgen(js_name = setMusicGain)]
    fn set_music_gain(gain: f32);
    #[wasm_bindgen(js_name = queueMusic)]
    fn queue_music(left: &[f32], right: &[f32]);
    #[wasm_bindgen(js_name = queuedSeconds)]
    fn queued_seconds() -> f64;
}

#[derive(Default)]
pub struct Jukebox {
    music: Option<Music>,
    frames: Option<Looped>,
}

impl Jukebox {
    /// Starts, changes or stops the music, unless it is equal to what is playing, and feeds it.
    pub fn play(&mut self, music: Option<&Music>, gain: f32) {
        if self.music.as_ref() != music {
            stop_music();
            self.frames = music.and_then(|music| Looped::new(music).ok());
            if let Some(frames) = &self.frames {
                start_music(frames.rate_hz());
            }
        }
        // An equal copy is taken too, so that the next comparison is of addresses and not of bytes.
        self.music = music.cloned();
        let Some(frames) = &mut self.frames else { return };
        set_music_gain(gain);
        let queued_seconds = queued_seconds();
        if queued_seconds < MOST_QUEUED_SECONDS {
            let lacking = (LEAST_QUEUED_SECONDS - queued_seconds) * f64::from(BLOCKS_PER_SECOND);
            let count = (lacking as u32).max(1) * frames.rate_hz() / BLOCKS_PER_SECOND;
            let (left, right): (Vec<f32>, Vec<f32>) =
                frames.take(count as usize).map(|[left, right]| (left, right)).unzip();
            queue_music(&left, &right);
        }
    }
}
