//! Plays the game's sounds on the default audio device, through the mixer of `rodio`.

use std::num::NonZero;

use rodio::buffer::SamplesBuffer;
use rodio::{DeviceSinkBuilder, MixerDeviceSink};

use crate::app::Voice;

pub struct Speaker(MixerDeviceSink);

impl Speaker {
    /// Returns `None` if there is no sound device, which is no error.
    pub fn open() -> Option<Self> {
        let opened = DeviceSinkBuilder::open_default_sink();
        let mut sink = opened.inspect_err(|error| log::debug!("no sound: {error}")).ok()?;
        sink.log_on_drop(false);
        Some(Self(sink))
    }

    /// Starts each voice: a mono sound, panned to stereo by its left and right gains.
    pub fn play(&self, voices: Vec<Voice>) {
        for Voice { sound, gains } in voices {
            let both = sound.samples.iter().flat_map(|sample| gains.map(|gain| gain * sample));
            if let (Some(channels), Some(rate_hz)) = (NonZero::new(2), NonZero::new(sound.rate_hz))
            {
                self.0.mixer().add(SamplesBuffer::new(channels, rate_hz, Vec::from_iter(both)));
            }
        }
    }
}
