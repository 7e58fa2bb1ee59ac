//! One scene at one size, drawn by each backend in turn.

use std::time::Duration;

use rayon::prelude::*;

use super::reel::Reel;
use super::{Case, Textbook};
use crate::render::gpu::GpuError;
use crate::render::{Frame, GpuBackend, Plan, Settings, Setup, Size, cpu, reference};

/// Backends take turns at least this often, so that a slow spell of the machine falls on all.
const ROUNDS: u32 = 5;
const LONGEST_TURN: u32 = 20;
const LONGEST_ROUND: Duration = Duration::from_millis(100);
const SMALL_FRAME_PIXELS: usize = 1 << 20;
/// Limits on the number of frames, when time decides it.
const FRAMES: std::ops::RangeInclusive<u32> = 3..=240;

/// What one row of the results times.
#[derive(Debug)]
pub enum Subject {
    /// A kernel on an adapter, from recording to completion.
    Gpu(Box<GpuBackend>),
    /// The same adapter only writing every pixel.
    GpuStore(Box<GpuBackend>),
    /// The `cpu` backend.
    Cpu(cpu::Renderer),
    /// The same threads only writing every pixel.
    Fill(cpu::Renderer),
    /// The reference.
    Reference,
    /// The usual tutorial caster.
    Textbook(Textbook),
}

impl Subject {
    /// The row's name.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Gpu(backend) => backend.name(),
            Self::GpuStore(_) => "gpu-store",
            Self::Cpu(_) => "cpu",
            Self::Fill(_) => "fill",
            Self::Reference => "reference",
            Self::Textbook(_) => "textbook",
        }
    }

    /// The processor's threads that it uses; `None` on an adapter.
    pub fn threads(&self) -> Option<usize> {
        match self {
            Self::Gpu(_) | Self::GpuStore(_) => None,
            Self::Cpu(renderer) | Self::Fill(renderer) => Some(renderer.threads()),
            Self::Reference | Self::Textbook(_) => Some(1),
        }
    }

    /// The adapter that it runs on, if any.
    pub fn adapter(&self) -> Option<wgpu::AdapterInfo> {
        let (Self::Gpu(backend) | Self::GpuStore(backend)) = self else { return None };
        Some(backend.gpu.device().adapter_info())
    }

    /// Whether its frames must equal the others', which those of a limit or the baseline do not.
    pub(super) fn draws_the_plan(&self) -> bool {
        matches!(self, Self::Gpu(_) | Self::Cpu(_) | Self::Reference)
    }

    async fn draw(&mut self, plan: &Plan<'_>, frame: &mut Frame) -> Result<(), GpuError> {
        match self {
            Self::Gpu(backend) => {
                backend.submit(plan)?;
                backend.gpu.finish().await?;
            }
            Self::GpuStore(backend) => {
                backend.gpu.submit(|encoder| backend.renderer.record_stores(encoder, plan))?;
                backend.gpu.finish().await?;
            }
            Self::Cpu(renderer) => renderer.render(plan, frame),
            Self::Fill(renderer) => {
                let pixels = frame.resize(plan.size());
                let share = pixels.len().div_ceil(renderer.threads());
                // Not a repeated byte, which `memset` has a short cut for.
                let colour = std::hint::black_box(0xff40_3020);
                renderer
                    .pool
                    .install(|| pixels.par_chunks_mut(share).for_each(|part| part.fill(colour)));
            }
            Self::Reference => _ = reference::render(plan, frame),
            Self::Textbook(textbook) => textbook.render(plan, frame),
        }
        Ok(())
    }
}

/// The times of each frame of one row.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Measurement {
    /// From a finished plan to a finished frame, on the wall clock.
    pub draw: Vec<Duration>,
    /// Making the plan, on the host.
    pub setup: Vec<Duration>,
    /// Bringing the frame back from the GPU.
    pub readback: Vec<Duration>,
    /// The cast, on the GPU's clock.
    pub gpu_cast: Vec<Duration>,
    /// The painting, on the GPU's clock.
    pub gpu_paint: Vec<Duration>,
}

/// A subject with its times so far.
#[derive(Debug)]
#[non_exhaustive]
pub struct Contender<'a> {
    /// What is timed.
    pub subject: &'a mut Subject,
    /// Its times.
    pub measurement: Measurement,
}

impl<'a> Contender<'a> {
    pub(super) fn new(subject: &'a mut Subject) -> Self {
        Self { subject, measurement: Measurement::default() }
    }
}

/// Each call gives the time since the one before.
pub(super) fn stopwatch(clock: fn() -> Duration) -> impl FnMut() -> Duration {
    let mut last = clock();
    move || {
        let now = clock();
        now - std::mem::replace(&mut last, now)
    }
}

/// Why a trial has no result.
#[derive(Debug, thiserror::Error)]
pub enum TrialError {
    /// The adapter failed.
    #[error(transparent)]
    Gpu(#[from] GpuError),
    /// A demo did not play as it was recorded.
    #[error("{0}")]
    Replay(String),
    /// Two backends drew different frames, so their times cannot be compared.
    #[error("`{0}` and `{1}` gave different results; `gridcast compare` shows where")]
    Disagreement(&'static str, &'static str),
}

/// Times subjects along a case's path. It advances by a frame to a call, and so never blocks long.
#[derive(Debug)]
pub struct Trial<'a> {
    case: &'a mut Case,
    settings: Settings,
    clock: fn() -> Duration,
    contenders: Vec<Contender<'a>>,
    setup: Setup,
    frame: Frame,
    /// A contender and a frame for each step, last first.
    steps: Vec<(usize, u32)>,
    frames: u32,
    /// The checksum of each frame, and who drew it first.
    checksums: Vec<Option<(u32, &'static str)>>,
}

impl<'a> Trial<'a> {
    /// Warms every subject up. Without `frames`, there will be as many as fit in about `budget`.
    pub async fn start(
        case: &'a mut Case,
        size: Size,
        subjects: impl IntoIterator<Item = &'a mut Subject>,
        (frames, budget): (Option<u32>, Duration),
        clock: fn() -> Duration,
    ) -> Result<Self, TrialError> {
        let mut trial = Self {
            settings: Settings { filter: case.filter, ..Settings::new(Size(glam::UVec2::ONE)) },
            case,
            clock,
            contenders: subjects.into_iter().map(Contender::new).collect(),
            setup: Setup::default(),
            frame: Frame::default(),
            steps: Vec::new(),
            frames: 1,
            checksums: Vec::new(),
        };
        // One pixel compiles the shaders. The real size then makes the buffers, and shows the cost.
        trial.warm_up().await?;
        trial.settings.size = size;
        if size.pixels() < SMALL_FRAME_PIXELS {
            // A driver may compile again for a new size, which would swamp a small frame's cost.
            trial.warm_up().await?;
        }
        let cost = trial.warm_up().await?;
        let affordable = budget.div_duration_f64(cost) as u32;
        trial.frames = frames
            .or(trial.case.reel.as_ref().map(Reel::ticks))
            .unwrap_or(affordable.clamp(*FRAMES.start(), *FRAMES.end()));
        trial.checksums = vec![None; trial.frames as usize];

        let within_round = LONGEST_ROUND.div_duration_f64(cost) as u32;
        // A demo cannot step back for the next contender.
        let longest_turn = if trial.case.reel.is_some() { 1 } else { LONGEST_TURN };
        let turn = trial.frames.div_ceil(ROUNDS).min(within_round).clamp(1, longest_turn);
        for first in (0..trial.frames).step_by(turn as usize) {
            for contender in 0..trial.contenders.len() {
                trial.steps.extend(
                    (first..trial.frames.min(first + turn)).map(|frame| (contender, frame)),
                );
            }
        }
        trial.steps.reverse();
        Ok(trial)
    }

    /// The part of the trial that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        1.0 - self.steps.len() as f64 / (self.frames as usize * self.contenders.len()).max(1) as f64
    }

    /// Times one frame of one subject. False once all are done.
    pub async fn step(&mut self) -> Result<bool, TrialError> {
        let Some((contender, frame)) = self.steps.pop() else { return Ok(false) };
        self.measure(contender, frame).await.map(|()| true)
    }

    /// The subjects with their times.
    pub fn finish(self) -> Vec<Contender<'a>> {
        self.contenders
    }

    async fn warm_up(&mut self) -> Result<Duration, TrialError> {
        let start = (self.clock)();
        self.checksums = vec![None];
        for contender in 0..self.contenders.len() {
            self.measure(contender, 0).await?;
            self.contenders[contender].measurement = Measurement::default();
        }
        Ok((self.clock)() - start)
    }

    async fn measure(&mut self, contender: usize, frame: u32) -> Result<(), TrialError> {
        let Contender { subject, measurement } = &mut self.contenders[contender];
        if let Subject::Gpu(backend) | Subject::GpuStore(backend) = subject {
            backend.renderer.set_timing(true);
        }
        let view = self.case.view(frame, self.frames);
        let (scene, camera) = view.map_err(|error| TrialError::Replay(error.to_string()))?;
        let mut lap = stopwatch(self.clock);

        let plan = self.setup.plan(scene, &camera, &self.settings, &[]);
        measurement.setup.push(lap());
        subject.draw(&plan, &mut self.frame).await?;
        measurement.draw.push(lap());
        if let Subject::Gpu(backend) = subject {
            backend.renderer.read_frame(&mut self.frame).await?;
            measurement.readback.push(lap());
        }
        if let Subject::Gpu(backend) | Subject::GpuStore(backend) = subject
            && let Some(times) = backend.renderer.take_stage_times()
        {
            measurement.gpu_cast.push(times.cast);
            measurement.gpu_paint.push(times.paint);
        }

        if subject.draws_the_plan() {
            let checksum = crc32fast::hash(bytemuck::cast_slice(self.frame.pixels()));
            let (expected, first) =
                *self.checksums[frame as usize].get_or_insert((checksum, subject.name()));
            if checksum != expected {
                return Err(TrialError::Disagreement(first, subject.name()));
            }
        }
        Ok(())
    }
}
