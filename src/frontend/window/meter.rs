//! Averaging the times of frames, so that they can be read.

use std::time::{Duration, Instant};

use crate::render::gpu::StageTimes;

const PERIOD: Duration = Duration::from_millis(400);

pub struct Meter {
    since: Instant,
    frames: u32,
    setup: Duration,
    draw: Duration,
    gpu: Option<StageTimes>,
}

/// Means over one period.
pub struct Reading {
    pub frame_ms: f64,
    /// A line for the frame and for each stage.
    pub lines: Vec<String>,
}

impl Meter {
    pub fn new() -> Self {
        Self {
            since: Instant::now(),
            frames: 0,
            setup: Duration::ZERO,
            draw: Duration::ZERO,
            gpu: None,
        }
    }

    /// Counts a frame, and gives a reading when one is due.
    pub fn count(
        &mut self,
        setup: Duration,
        draw: Duration,
        gpu: Option<StageTimes>,
    ) -> Option<Reading> {
        self.frames += 1;
        self.setup += setup;
        self.draw += draw;
        self.gpu = gpu.or(self.gpu);
        if self.since.elapsed() < PERIOD {
            return None;
        }
        let Self { since, frames, setup, draw, gpu } = std::mem::replace(self, Self::new());
        let frame = since.elapsed() / frames;
        let host = [("frame", frame), ("setup", setup / frames), ("draw, show", draw / frames)];
        let device =
            gpu.into_iter().flat_map(|gpu| [("GPU cast", gpu.cast), ("GPU paint", gpu.paint)]);
        let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
        let line = |(name, time)| format!("{name:<10}{:>8.2} ms", milliseconds(time));
        Some(Reading {
            frame_ms: milliseconds(frame),
            lines: host.into_iter().chain(device).map(line).collect(),
        })
    }
}
