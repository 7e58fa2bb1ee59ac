//! What surrounds an app in a window and in a terminal alike: time, edits, signals and devices.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;

use super::reload::Reloader;
use crate::app::{App, Request};
use crate::render::gpu::{GpuError, Shaders};

pub struct Host {
    reloader: Reloader,
    is_told_to_end: Arc<AtomicBool>,
    /// The time that the app has come to.
    reached: Instant,
    #[cfg(sound)]
    speaker: Option<super::speaker::Speaker>,
    #[cfg(gamepad)]
    gamepads: Option<super::gamepad::Gamepads>,
}

impl Host {
    pub fn new(shader_folder: Option<PathBuf>) -> std::io::Result<Self> {
        // The first signal ends play in good order, with a recording written. A second cannot wait.
        let is_told_to_end = Arc::default();
        #[cfg(unix)]
        flag::register(signal_hook::consts::SIGHUP, Arc::clone(&is_told_to_end))?;
        for &signal in TERM_SIGNALS {
            flag::register_conditional_default(signal, Arc::clone(&is_told_to_end))?;
            flag::register(signal, Arc::clone(&is_told_to_end))?;
        }
        Ok(Self {
            reloader: Reloader::new(shader_folder),
            is_told_to_end,
            reached: Instant::now(),
            #[cfg(sound)]
            speaker: super::speaker::Speaker::open(),
            #[cfg(gamepad)]
            gamepads: super::gamepad::Gamepads::open(),
        })
    }

    pub fn advance_to(&mut self, app: &mut App, time: Instant) {
        app.advance(time.saturating_duration_since(self.reached));
        self.reached = self.reached.max(time);
    }

    /// Brings the app up to now, and returns what it asks for.
    pub fn poll(
        &mut self,
        app: &mut App,
        set_shaders: impl FnOnce(Shaders) -> Result<(), GpuError>,
    ) -> Vec<Request> {
        self.reloader.poll(app, set_shaders);
        #[cfg(gamepad)]
        self.gamepads.iter_mut().for_each(|gamepads| gamepads.poll(app));
        self.advance_to(app, Instant::now());
        #[cfg(sound)]
        self.speaker.iter().for_each(|speaker| speaker.play(app.take_voices()));
        let mut requests = app.take_requests();
        requests.extend(self.is_told_to_end.load(Ordering::Relaxed).then_some(Request::Quit));
        requests
    }
}
