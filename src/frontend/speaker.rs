//! Plays the game's sounds and music on the default audio device, through the mixer of `rodio`.

use std::num::NonZero;

use rodio::buffer::SamplesBuffer;
use rodio::{DeviceSinkBuilder, MixerDeviceSink};

use super::jukebox::{Jukebox, STEREO};
use crate::app::{App, Voice};

pub struct Speaker {
    sink: MixerDeviceSink,
    jukebox: Jukebox,
}

impl Speaker {
    /// Returns `None` if there is no sound device, which is no error.
    pub fn open() -> Option<Self> {
        let opened = DeviceSinkBuilder::open_default_sink();
        let mut sink = opened.inspect_err(|error| log::debug!("no sound: {error}")).ok()?;
        sink.log_on_drop(false);
        Some(Self { sink, jukebox: Jukebox::default() })
    }

    /// Keeps the app's music playing, and starts each of its voices: a mono sound, panned to stereo
    /// by its left and right gains.
    pub fn play(&mut self, app: &mut App) {
        let mixer = self.sink.mixer();
        self.jukebox.play(mixer, app.music(), app.music_gain());
        for Voice { sound, gains } in app.take_voices() {
            let both = sound.samples.iter().flat_map(|sample| gains.map(|gain| gain * sample));
            if let Some(rate_hz) = NonZero::new(sound.rate_hz) {
                mixer.add(SamplesBuffer::new(STEREO, rate_hz, Vec::from_iter(both)));
            }
        }
    }
}
