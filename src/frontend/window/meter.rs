//! Averaging frame times, so that the figures on the screen hold still long enough to be read.

use std::time::{Duration, Instant};

use crate::render::gpu::StageTimes;

/// A figure that changes more often than this is hard to read.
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
        let frame = self.since.elapsed() / self.frames;
        let mut lines = vec![
            line("frame", frame),
            line("setup", self.setup / self.frames),
            line("draw, show", self.draw / self.frames),
        ];
        if let Some(gpu) = self.gpu {
            lines.push(line("GPU cast", gpu.cast));
            lines.push(line("GPU paint", gpu.paint));
        }
        *self = Self::new();
        Some(Reading { frame_ms: milliseconds(frame), lines })
    }
}

fn line(name: &str, time: Duration) -> String {
    format!("{name:<10}{:>8.2} ms", milliseconds(time))
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
