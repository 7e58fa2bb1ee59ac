//! Reverberation, by a feedback delay network: sound goes round several delay lines, and is shared
//! out among them all at each pass.

use super::RATE_HZ;
use super::waves::loss;
use crate::formats::audio::decoder::Frame;

/// These are primes, so that the echoes seldom fall together.
const DELAYS_FRAMES: [usize; 8] = [1013, 1231, 1493, 1759, 2039, 2381, 2713, 3119];
/// The weight of each line's low-pass filter. Treble dies first, as it does in air.
const BRIGHTNESS: f32 = 0.55;
const ECHO_GAIN: f32 = 0.3;

pub struct Room([Line; DELAYS_FRAMES.len()]);

struct Line {
    samples: Vec<f32>,
    place: usize,
    /// The part of its amplitude that a sound keeps in one pass.
    kept: f32,
    filtered: f32,
}

impl Room {
    /// Makes a room whose echoes lose 60 dB in `reverb_s`.
    pub fn new(reverb_s: f32) -> Self {
        Self(DELAYS_FRAMES.map(|frames| Line {
            samples: vec![0.0; frames],
            place: 0,
            kept: loss(frames as f32 / RATE_HZ as f32, reverb_s),
            filtered: 0.0,
        }))
    }

    /// Takes in a frame, and returns the echoes of earlier ones. The lines take the sides in turn.
    pub fn echo(&mut self, frame: Frame) -> Frame {
        let mut echo = [0.0; 2];
        for (index, line) in self.0.iter_mut().enumerate() {
            line.filtered += BRIGHTNESS * (line.kept * line.samples[line.place] - line.filtered);
            echo[index % 2] += line.filtered;
        }
        // This is a Householder reflection, which mixes the lines and neither adds nor loses energy.
        let shared = (echo[0] + echo[1]) * 2.0 / DELAYS_FRAMES.len() as f32;
        for (index, line) in self.0.iter_mut().enumerate() {
            line.samples[line.place] = frame[index % 2] + line.filtered - shared;
            line.place = if line.place + 1 < line.samples.len() { line.place + 1 } else { 0 };
        }
        echo.map(|side| ECHO_GAIN * side)
    }
}
