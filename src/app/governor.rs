//! Dynamic resolution: choosing the render scale that holds the display's rate.
//!
//! This is only the policy. It draws nothing and reads no clock, so it can be tested alone.
//!
//! Late frames show that the scale is too high. But with vsync, frames that are on time all take
//! one period, and do not show how much of it was spare. So a higher scale is always a probe: it is
//! tried soon if the measured drawing time promises that it fits, and seldom if there is none. Each
//! probe that fails puts the next one further off, which is exponential backoff.

use std::time::Duration;

/// The scales, from the lowest up. Each has about 1.4 times the pixels of the one before. They are
/// few, because a change of size makes a new texture.
const SCALES: [f64; 8] = [0.25, 0.33, 0.4, 0.5, 0.6, 0.7, 0.85, 1.0];
/// Frames are judged in batches of at least this long and this many.
const BATCH_TIME: Duration = Duration::from_millis(300);
const BATCH_FRAMES: usize = 4;
/// A batch is late if its mean interval is this many periods. The slack is for a timer's jitter.
const LATE_PERIODS: f64 = 1.05;
/// The scale falls after this many late batches in a row, which one stall cannot cause.
const LATE_BATCHES: u32 = 2;
/// After a change, this many frames are ignored. They were in flight, or made the new texture.
const SETTLING_FRAMES: u32 = 3;
/// A scale is expected to fit if drawing takes at most this part of a period.
const DRAWING_SHARE: f64 = 0.8;
/// If drawing takes less than this part of a period, something else is making the frames late, and
/// fewer pixels would not help.
const BLAMELESS_SHARE: f64 = 0.2;
/// Frames must be on time for this long before a probe, with and without a measured drawing time.
const MEASURED_PROBE_WAIT: Duration = Duration::from_millis(1500);
const BLIND_PROBE_WAIT: Duration = Duration::from_secs(4);
/// A probe has failed if the scale has to fall again within this time.
const PROBATION: Duration = Duration::from_secs(10);
/// Each failed probe multiplies the wait by this, up to a limit.
const BACKOFF_FACTOR: u32 = 4;
const MAX_BACKOFF: u32 = 64;

/// What a front end has measured of one frame.
#[derive(Clone, Copy, Debug)]
pub struct FrameTime {
    /// The time since the frame before.
    pub interval: Duration,
    /// The interval to hold, which is the display's unless the rate is limited.
    pub period: Duration,
    /// The time that the backend took to draw a recent frame. Some GPUs cannot tell.
    pub drawing: Option<Duration>,
}

#[derive(Debug)]
pub struct Governor {
    /// The index of the present scale.
    step: usize,
    frames_to_ignore: u32,
    batch: Vec<FrameTime>,
    late_batches: u32,
    /// How long the frames have been on time at this scale.
    on_time_for: Duration,
    /// Whether the last change was a probe, and its probation has not ended.
    is_probing: bool,
    /// What the wait before a probe is multiplied by.
    backoff: u32,
}

/// A batch of frames, less its longest. Times are in periods, except for its duration.
struct Summary {
    duration: Duration,
    mean_interval: f64,
    median_drawing: Option<f64>,
}

impl Default for Governor {
    fn default() -> Self {
        Self::at(SCALES.len() - 1, 1)
    }
}

impl Governor {
    fn at(step: usize, backoff: u32) -> Self {
        Self {
            step,
            frames_to_ignore: SETTLING_FRAMES,
            batch: Vec::new(),
            late_batches: 0,
            on_time_for: Duration::ZERO,
            is_probing: false,
            backoff,
        }
    }

    /// The scale for the next frame.
    pub fn scale(&self) -> f64 {
        SCALES[self.step]
    }

    /// Keeps the scale and forgets all else, for when frames have become cheaper or dearer.
    pub fn forget_history(&mut self) {
        *self = Self::at(self.step, 1);
    }

    /// Takes the times of a frame that was shown.
    pub fn note_frame(&mut self, time: FrameTime) {
        if self.frames_to_ignore > 0 {
            self.frames_to_ignore -= 1;
            return;
        }
        self.batch.push(time);
        let duration: Duration = self.batch.iter().map(|time| time.interval).sum();
        if self.batch.len() < BATCH_FRAMES || duration < BATCH_TIME {
            return;
        }
        let summary = Summary::of(&mut self.batch, time.period);
        self.batch.clear();
        if summary.mean_interval > LATE_PERIODS {
            self.note_late_batch(&summary);
        } else {
            self.note_timely_batch(&summary);
        }
    }

    fn note_late_batch(&mut self, summary: &Summary) {
        self.late_batches = self.late_batches.saturating_add(1);
        if self.late_batches < LATE_BATCHES {
            return;
        }
        self.on_time_for = Duration::ZERO;
        if self.step == 0 || summary.median_drawing.is_some_and(|it| it < BLAMELESS_SHARE) {
            return;
        }
        // Vsync adds at most one period to a frame, so drawing may have taken as little as this.
        let drawing = summary.median_drawing.unwrap_or(summary.mean_interval - 1.0);
        let step = self.highest_fitting_step(drawing).min(self.step - 1);
        let factor = if self.is_probing { BACKOFF_FACTOR } else { 1 };
        *self = Self::at(step, (self.backoff * factor).min(MAX_BACKOFF));
    }

    fn note_timely_batch(&mut self, summary: &Summary) {
        self.late_batches = 0;
        self.on_time_for += summary.duration;
        if self.is_probing && self.on_time_for >= PROBATION {
            self.is_probing = false;
            self.backoff = 1;
        }
        let next_step = (self.step + 1).min(SCALES.len() - 1);
        let (step, wait) = match summary.median_drawing {
            // The last prediction was wrong, so this one is trusted for a single step.
            Some(drawing) if self.backoff > 1 => {
                (self.highest_fitting_step(drawing).min(next_step), MEASURED_PROBE_WAIT)
            }
            Some(drawing) => (self.highest_fitting_step(drawing), MEASURED_PROBE_WAIT),
            None => (next_step, BLIND_PROBE_WAIT),
        };
        if step > self.step && self.on_time_for >= wait * self.backoff {
            *self = Self { is_probing: true, ..Self::at(step, self.backoff) };
        }
    }

    /// Predicts the highest step that fits, or else gives the lowest. `drawing` is the time at the
    /// present step in periods, and is taken to grow with the number of pixels.
    fn highest_fitting_step(&self, drawing: f64) -> usize {
        let fits = |scale: &f64| drawing * (scale / self.scale()).powi(2) <= DRAWING_SHARE;
        SCALES.iter().rposition(fits).unwrap_or(0)
    }
}

impl Summary {
    fn of(batch: &mut [FrameTime], period: Duration) -> Self {
        batch.sort_by_key(|time| time.interval);
        let usual = &batch[..batch.len() - 1];
        let duration: Duration = usual.iter().map(|time| time.interval).sum();
        let mut drawing: Vec<Duration> = usual.iter().filter_map(|time| time.drawing).collect();
        drawing.sort();
        Self {
            duration,
            mean_interval: duration.div_duration_f64(period) / usual.len() as f64,
            median_drawing: drawing.get(drawing.len() / 2).map(|it| it.div_duration_f64(period)),
        }
    }
}
