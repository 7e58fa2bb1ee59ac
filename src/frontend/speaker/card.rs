//! Plays on the default sound card, and follows it when it is unplugged or another becomes the default.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rodio::cpal::traits::{DeviceTrait, HostTrait};
use rodio::cpal::{self, ErrorKind};
use rodio::mixer::Mixer;
use rodio::{DeviceSinkBuilder, MixerDeviceSink};

use super::Change;

/// Looking for a card holds up a frame, so it is not done often.
const RETRY_TIME: Duration = Duration::from_secs(3);

pub struct Card {
    sink: Option<MixerDeviceSink>,
    /// Set by the stream's thread when the stream has ended for good.
    has_ended: Arc<AtomicBool>,
    next_try: Instant,
}

impl Card {
    /// Opens the default card, or failing that any other that works.
    pub fn open() -> Option<(Self, Mixer)> {
        let has_ended = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&has_ended);
        // rodio's own callback would print over a terminal's picture.
        let note_error = move |error: cpal::Error| {
            log::debug!("the sound card: {error}");
            if matches!(error.kind(), ErrorKind::DeviceNotAvailable | ErrorKind::StreamInvalidated)
            {
                flag.store(true, Ordering::Relaxed);
            }
        };
        let open = |device| {
            DeviceSinkBuilder::from_device(device)
                .and_then(|it| it.with_error_callback(note_error.clone()).open_sink_or_fallback())
                .inspect_err(|error| log::debug!("no sound card: {error}"))
                .ok()
        };
        // ALSA lists a device that takes any sound and plays none.
        let is_audible = |device: &cpal::Device| {
            device.description().is_ok_and(|it| it.driver() != Some("null"))
        };
        let host = cpal::default_host();
        let any_other = || host.output_devices().ok()?.filter(is_audible).find_map(open);
        let mut sink = host.default_output_device().and_then(open).or_else(any_other)?;
        sink.log_on_drop(false);
        let mixer = sink.mixer().clone();
        Some((Self { sink: Some(sink), has_ended, next_try: Instant::now() }, mixer))
    }

    /// Opens a card again if the stream has ended, and returns what that has changed.
    pub fn last_change(&mut self) -> Option<Change> {
        if !self.has_ended.load(Ordering::Relaxed) || Instant::now() < self.next_try {
            return None;
        }
        self.sink = None;
        self.next_try = Instant::now() + RETRY_TIME;
        let Some((card, mixer)) = Self::open() else { return Some(Change::Lost) };
        *self = Self { next_try: self.next_try, ..card };
        Some(Change::Connected(mixer))
    }
}
