//! Keeps a level's music playing in a mixer of `rodio`, which decodes it on its own thread.

use std::iter::Flatten;
use std::num::NonZero;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use rodio::mixer::Mixer;
use rodio::{ChannelCount, SampleRate, Source};

use crate::formats::audio::Looped;
use crate::world::music::Music;

pub const STEREO: ChannelCount = NonZero::new(2).unwrap();

#[derive(Default)]
pub struct Jukebox {
    music: Option<Music>,
    /// The bits of the gain, which the playing stream reads. When they are dropped, it ends.
    gain_bits: Arc<AtomicU32>,
}

impl Jukebox {
    /// Starts, changes or stops the music, unless it is equal to what is playing.
    pub fn play(&mut self, mixer: &Mixer, music: Option<&Music>, gain: f32) {
        if self.music.as_ref() == music {
            self.gain_bits.store(gain.to_bits(), Ordering::Relaxed);
        } else {
            self.gain_bits = Arc::new(gain.to_bits().into());
            if let Some(stream) = music.and_then(|music| Stream::new(music, &self.gain_bits)) {
                mixer.add(stream);
            }
        }
        // An equal copy is taken too, so that the next comparison is of addresses and not of bytes.
        self.music = music.cloned();
    }
}

/// The samples of a piece of music in a loop, left and right in turn. It goes straight into the
/// mixer, since the queue of rodio's `Player` would play its start at the wrong rate.
struct Stream {
    samples: Flatten<Looped>,
    rate_hz: SampleRate,
    gain_bits: Weak<AtomicU32>,
}

impl Stream {
    fn new(music: &Music, gain_bits: &Arc<AtomicU32>) -> Option<Self> {
        let frames = Looped::new(music).ok()?;
        let rate_hz = NonZero::new(frames.rate_hz())?;
        Some(Self { samples: frames.flatten(), rate_hz, gain_bits: Arc::downgrade(gain_bits) })
    }
}

impl Iterator for Stream {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        let gain = f32::from_bits(self.gain_bits.upgrade()?.load(Ordering::Relaxed));
        Some(gain * self.samples.next()?)
    }
}

impl Source for Stream {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        STEREO
    }

    fn sample_rate(&self) -> SampleRate {
        self.rate_hz
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::audio::read_music;
    use crate::formats::testing::wav;

    /// A second of music whose left sample counts the frames, and whose right one is constant.
    fn ramp(right: i16) -> Music {
        read_music(wav(8000, &Vec::from_iter((0..8000).map(|left| [left, right])))).unwrap()
    }

    #[test]
    fn music_loops_and_goes_on_for_as_long_as_it_is_equal() {
        let (mixer, mut output) = rodio::mixer::mixer(STEREO, NonZero::new(8000).unwrap());
        let mut jukebox = Jukebox::default();
        // Returns the last frame that is heard, after so many, in the units of the file.
        let mut play = |music: Option<Music>, gain, frames: usize| {
            jukebox.play(&mixer, music.as_ref(), gain);
            output.by_ref().take(2 * (frames - 1)).for_each(drop);
            [(); 2].map(|()| (output.next().unwrap_or(0.0) * 32768.0) as i16)
        };
        assert_eq!(play(Some(ramp(-100)), 1.0, 1001), [1000, -100]);
        assert_eq!(play(Some(ramp(-100)), 1.0, 1000), [2000, -100]);
        assert_eq!(play(Some(ramp(-100)), 0.5, 2 * 8000 + 1000), [1500, -50]);
        assert_eq!(play(Some(ramp(-300)), 1.0, 1001), [1000, -300]);
        assert_eq!(play(None, 1.0, 1000), [0, 0]);
    }
}
