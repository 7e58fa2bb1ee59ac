//! The platform services that the window and the terminal share: the clock, hot reloading, signals,
//! sound, gamepads, and keeping what has been played.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::TERM_SIGNALS;
use signal_hook::flag;

use super::recorder::{RecordError, Recorder};
use super::reload::Reloader;
use crate::app::{App, Request};
use crate::render::gpu::{GpuError, Shaders};

pub struct Host {
    reloader: Reloader,
    /// Set when a signal asks the program to end.
    is_told_to_end: Arc<AtomicBool>,
    /// The time up to which the app has been advanced.
    reached: Instant,
    recorder: Option<Recorder>,
    has_finished: bool,
    /// Why [`Self::finish`] could not write the recording.
    pub record_error: Option<RecordError>,
    #[cfg(sound)]
    speaker: super::speaker::Speaker,
    #[cfg(gamepad)]
    gamepads: Option<super::gamepad::Gamepads>,
}

impl Host {
    pub fn new(
        shader_folder: Option<PathBuf>,
        recorder: Option<Recorder>,
    ) -> std::io::Result<Self> {
        // The first signal ends play in good order, so that a recording is written. A second signal
        // ends the process at once.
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
            recorder,
            has_finished: false,
            record_error: None,
            #[cfg(sound)]
            speaker: super::speaker::Speaker::open(),
            #[cfg(gamepad)]
            gamepads: super::gamepad::Gamepads::open(),
        })
    }

    /// Whether sounds reach a device. That may change at any poll, as a sound server comes and goes.
    fn has_sound(&self) -> bool {
        cfg_select! {
            sound => self.speaker.is_working(),
            _ => false,
        }
    }

    /// Advances the app to `time`, unless it is already past that.
    pub fn advance_to(&mut self, app: &mut App, time: Instant) {
        app.advance(time.saturating_duration_since(self.reached));
        self.reached = self.reached.max(time);
    }

    /// Keeps time that went into loading from reaching the game as ticks.
    pub fn skip(&mut self, loading_time: Duration) {
        self.reached += loading_time;
    }

    /// Reloads edited files, reads gamepads, advances the app to now, plays its sounds and keeps its
    /// recording. Returns the app's requests to the front end.
    pub fn poll(
        &mut self,
        app: &mut App,
        set_shaders: impl FnOnce(Shaders) -> Result<(), GpuError>,
    ) -> Vec<Request> {
        let mut compile_time = Duration::ZERO;
        self.reloader.poll(app, |shaders| {
            let start = Instant::now();
            let result = set_shaders(shaders);
            compile_time = start.elapsed();
            result
        });
        self.skip(compile_time);
        #[cfg(gamepad)]
        if let Some(gamepads) = &mut self.gamepads {
            gamepads.poll(app);
        }
        self.advance_to(app, Instant::now());
        #[cfg(sound)]
        self.speaker.play(app);
        app.abilities.has_sound = self.has_sound();
        if let Some(recorder) = &mut self.recorder
            && let Some(demo) = &app.campaign.recording
            && let Err(error) = recorder.poll(demo)
        {
            app.hud.show_error(error);
        }
        let mut requests = app.take_requests();
        if self.is_told_to_end.load(Ordering::Relaxed) {
            requests.push(Request::Quit);
        }
        requests
    }

    /// Saves the game and writes its recording, as play ends. Only the first call does anything.
    pub fn finish(&mut self, app: &mut App) {
        if self.has_finished {
            return;
        }
        self.has_finished = true;
        if let Some(recorder) = self.recorder.take()
            && let Some(demo) = &app.campaign.recording
        {
            self.record_error = recorder.finish(demo).err();
        }
        if let Err(error) = app.save_on_leaving() {
            log::warn!("{error}");
        }
    }
}
