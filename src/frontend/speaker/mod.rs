//! Plays the game's sounds and music through the mixer of `rodio`. The mix goes to a sound server
//! on Linux, and otherwise to the default sound card, if the build can drive one.

#[cfg(sound_card)]
mod card;
#[cfg(target_os = "linux")]
mod pulse;
#[cfg(target_os = "linux")]
mod server;

use std::num::NonZero;

use rodio::buffer::SamplesBuffer;
use rodio::mixer::Mixer;

use super::jukebox::{Jukebox, STEREO};
use crate::app::{App, Voice};

/// A change in where the mix goes.
enum Change {
    /// What is added to this mixer is heard.
    Connected(Mixer),
    Lost,
}

#[derive(Default)]
pub struct Speaker {
    /// There is none while nothing takes its samples, so that sounds do not pile up in it.
    mixer: Option<Mixer>,
    jukebox: Jukebox,
    #[cfg(target_os = "linux")]
    server: Option<server::Server>,
    #[cfg(sound_card)]
    card: Option<card::Card>,
}

impl Speaker {
    /// Having nowhere to play is no error, and leaves the speaker silent.
    pub fn open() -> Self {
        let mut speaker = Self::default();
        #[cfg(target_os = "linux")]
        if let Some((server, first_try)) = server::Server::watch() {
            speaker.server = Some(server);
            match first_try {
                Ok(Change::Lost) => {}
                Ok(Change::Connected(mixer)) => {
                    return Self { mixer: Some(mixer), ..speaker };
                }
                // A server that is slow to answer is there all the same, and has the card.
                Err(_) => return speaker,
            }
        }
        #[cfg(sound_card)]
        if let Some((card, mixer)) = card::Card::open() {
            speaker = Self { mixer: Some(mixer), card: Some(card), ..Self::default() };
        }
        speaker
    }

    pub fn is_working(&self) -> bool {
        self.mixer.is_some()
    }

    fn last_change(&mut self) -> Option<Change> {
        #[cfg(target_os = "linux")]
        if let Some(server) = &self.server {
            return server.last_change();
        }
        cfg_select! {
            sound_card => self.card.as_mut()?.last_change(),
            _ => None,
        }
    }

    /// Keeps the app's music playing, and starts each of its voices: a mono sound, panned to stereo
    /// by its left and right gains.
    pub fn play(&mut self, app: &mut App) {
        if let Some(change) = self.last_change() {
            self.jukebox = Jukebox::default();
            self.mixer = match change {
                Change::Connected(mixer) => Some(mixer),
                Change::Lost => None,
            };
        }
        let voices = app.take_voices();
        let Some(mixer) = &self.mixer else { return };
        self.jukebox.play(mixer, app.music(), app.music_gain());
        for Voice { sound, gains } in voices {
            let both = sound.samples.iter().flat_map(|sample| gains.map(|gain| gain * sample));
            if let Some(rate_hz) = NonZero::new(sound.rate_hz) {
                mixer.add(SamplesBuffer::new(STEREO, rate_hz, Vec::from_iter(both)));
            }
        }
    }
}
