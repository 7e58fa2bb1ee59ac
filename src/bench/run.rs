//! A run: one scene at one size, timed on each backend in interleaved turns.
//!
//! It measures three things, all over the same frames:
//!
//! - **Latency:** one frame is started and waited for. These frames are also read back, and the
//!   backends must agree on them.
//! - **Throughput:** a burst of frames is set up and started back to back, with one wait at the end.
//!   A burst is a whole number of laps of the path, so a fast backend draws the same views as a slow
//!   one, only more often.
//! - **The GPU's own time,** from timestamps. It is sampled while other frames keep the GPU busy,
//!   because a GPU lowers its clock when it idles.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::time::Duration;

use super::backends::Output;
use super::fence::Fence;
use super::timedemo::Timedemo;
use super::workload::Workload;
use super::{BackendUnderTest, Case, Work};
use crate::game::demo::ReplayError;
use crate::render::gpu::{GpuError, StageTimes, StripRows};

/// Backends take this many turns if there is time, so that a slow spell of the machine falls on all.
const ROUNDS: u32 = 5;
/// A turn of single frames has at most this many, and all backends' turns take about this long.
const LONGEST_TURN: u32 = 20;
const LONGEST_ROUND: Duration = Duration::from_millis(100);
/// Below this many pixels or rays, compiling a shader would swamp the cost of a frame.
const SMALL_WORK: usize = 1 << 20;
/// When time decides the number of frames, there are enough for a median and at most enough for a
/// steady 99th percentile.
const FRAMES: RangeInclusive<u32> = 3..=240;
/// A burst lasts this long if there is time, which is hundreds of frames on a fast GPU.
const BURST_TIME: Duration = Duration::from_millis(50);
/// A burst lasts as long as this many waits for the driver, so that its one wait adds 5% at most.
const WAITS_PER_BURST: u32 = 20;
/// Firefox takes 100 ms over each wait, and this keeps its bursts bearable.
const LONGEST_BURST: Duration = Duration::from_secs(1);
/// A burst has a fence after this many frames, and waits for the fence before the last. So at most
/// twice as many are in flight, each with its staging memory. A browser's waits are slower.
const FRAMES_PER_FENCE: u32 = if cfg!(target_arch = "wasm32") { 128 } else { 32 };
/// The number of frames that get timestamps in each round.
const TIMESTAMPS_PER_ROUND: u32 = 8;

/// How long a run is.
#[derive(Clone, Copy, Debug)]
pub struct Length {
    /// The number of frames along the path. Without it, the budget decides.
    pub frames: Option<u32>,
    /// The time to aim for. A run of very slow frames takes longer, since it needs a few of them.
    pub budget: Duration,
}

/// The times of one backend in one run.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Measurement {
    /// The backend's name.
    pub name: &'static str,
    /// The number of its threads, if it runs on the processor.
    pub threads: Option<usize>,
    /// Its adapter, if it has one.
    pub adapter: Option<wgpu::AdapterInfo>,
    /// The height of its strips, if it has an adapter.
    pub strip_rows: Option<StripRows>,
    /// For each frame, the time from a finished plan to a finished frame.
    pub latency: Vec<Duration>,
    /// For each frame, the time that the host took to make the plan.
    pub setup: Vec<Duration>,
    /// For each frame, the time to bring it back from the GPU.
    pub readback: Vec<Duration>,
    /// For each burst, its time over its number of frames. Setup is included.
    pub pipelined: Vec<Duration>,
    /// The timestamps of frames along the path, if the adapter gave any.
    pub stages: Vec<StageTimes>,
}

/// Why a run has no result.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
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

impl RunError {
    pub(super) fn replay(error: ReplayError) -> Self {
        Self::Replay(error.to_string())
    }
}

/// A backend, with its times so far.
#[derive(Debug)]
struct Row<'a> {
    backend: &'a mut BackendUnderTest,
    measurement: Measurement,
    /// The latency of the least work, which on a GPU is all overhead.
    overhead: Duration,
    /// The laps of the path in each burst.
    laps: u32,
    time_in_bursts: Duration,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Latency { row: usize, frame: u32 },
    Throughput { row: usize, round: u32 },
}

/// A frame's checksum, and the backend that drew it first.
#[derive(Clone, Copy, Debug)]
struct Checksum {
    value: u32,
    backend: &'static str,
}

/// Times backends along a case's path. It advances in short steps, so that a page stays responsive.
#[derive(Debug)]
pub struct Run<'a> {
    workload: Workload<'a>,
    work: Work,
    clock: fn() -> Duration,
    rows: Vec<Row<'a>>,
    output: Output,
    steps: VecDeque<Step>,
    total_steps: usize,
    checksums: Vec<Option<Checksum>>,
    /// A row starts no more bursts once they have taken this long.
    burst_budget: Duration,
}

impl<'a> Run<'a> {
    /// Warms up those of the backends that can do the work.
    pub async fn start(
        case: &'a mut Case,
        work: Work,
        backends: impl IntoIterator<Item = &'a mut BackendUnderTest>,
        length: Length,
        clock: fn() -> Duration,
    ) -> Result<Self, RunError> {
        let able = backends.into_iter().filter(|backend| backend.can_do(case, work));
        let rows: Vec<Row> = able.map(Row::new).collect();
        let mut run = Self {
            workload: Workload::new(case, work.smallest()),
            work,
            clock,
            // A third of the budget goes to bursts, a third to single frames, and the rest to
            // spinning up and timestamps.
            burst_budget: length.budget / 3 / rows.len().max(1) as u32,
            rows,
            output: Output::default(),
            steps: VecDeque::new(),
            total_steps: 0,
            checksums: Vec::new(),
        };
        // The least work compiles the shaders, and then shows the overhead.
        for _ in 0..*FRAMES.start() {
            run.warm_up().await?;
        }
        run.workload.set_work(work);
        if work.amount() < SMALL_WORK {
            // A driver may compile again for a new size.
            run.warm_up().await?;
        }
        let cost = run.warm_up().await?;
        let affordable = (length.budget / 3).div_duration_f64(cost) as u32;
        run.workload.frames = length
            .frames
            .or(run.workload.case.demo.as_ref().map(Timedemo::ticks))
            .unwrap_or(affordable.clamp(*FRAMES.start(), *FRAMES.end()));
        run.schedule(cost);
        Ok(run)
    }

    /// The part of the run that is done, from 0 to 1.
    pub fn progress(&self) -> f64 {
        1.0 - self.steps.len() as f64 / self.total_steps.max(1) as f64
    }

    /// Times one frame or one burst of one backend. Returns false once all are done.
    pub async fn step(&mut self) -> Result<bool, RunError> {
        match self.steps.pop_front() {
            Some(Step::Latency { row, frame }) => self.measure_latency(row, frame).await?,
            Some(Step::Throughput { row, round }) => self.measure_throughput(row, round).await?,
            None => return Ok(false),
        }
        Ok(true)
    }

    /// The times of each backend that could do the work, in the order that they were given.
    pub fn finish(self) -> Vec<Measurement> {
        self.rows.into_iter().map(|row| row.measurement).collect()
    }

    /// Has each backend draw one frame that does not count. Returns the time that they all took.
    async fn warm_up(&mut self) -> Result<Duration, RunError> {
        let start = (self.clock)();
        self.checksums = vec![None];
        for index in 0..self.rows.len() {
            self.measure_latency(index, 0).await?;
            let row = &mut self.rows[index];
            row.overhead = row.overhead.min(row.measurement.latency[0]);
            row.measurement = Measurement::new(row.backend);
        }
        Ok((self.clock)() - start)
    }

    /// Lists the steps. `cost` is the time that all backends together take over a frame.
    fn schedule(&mut self, cost: Duration) {
        let frames = self.workload.frames;
        // A demo cannot step back for the next backend without playing from its start.
        let longest_turn = if self.is_demo() { 1 } else { LONGEST_TURN };
        let within_round = LONGEST_ROUND.div_duration_f64(cost) as u32;
        let turn = frames.div_ceil(ROUNDS).min(within_round).clamp(1, longest_turn);
        for first in (0..frames).step_by(turn as usize) {
            for row in 0..self.rows.len() {
                let turn = first..frames.min(first + turn);
                self.steps.extend(turn.map(|frame| Step::Latency { row, frame }));
            }
        }
        for round in 0..ROUNDS {
            self.steps.extend((0..self.rows.len()).map(|row| Step::Throughput { row, round }));
        }
        self.total_steps = self.steps.len();
        self.checksums = vec![None; frames as usize];
    }

    fn is_demo(&self) -> bool {
        self.workload.case.demo.is_some()
    }

    async fn measure_latency(&mut self, row: usize, frame: u32) -> Result<(), RunError> {
        let Row { backend, measurement, .. } = &mut self.rows[row];
        self.workload.seek(frame)?;
        let started = (self.clock)();
        let job = self.workload.job(frame)?;
        let planned = (self.clock)();
        backend.start(&job, &mut self.output)?;
        backend.finish().await?;
        let finished = (self.clock)();
        if backend.read_back(&job, &mut self.output).await? {
            measurement.readback.push((self.clock)() - finished);
        }
        measurement.setup.push(planned - started);
        measurement.latency.push(finished - planned);

        if backend.is_exact() {
            let own = Checksum { value: self.output.checksum(&job), backend: backend.name() };
            let first = *self.checksums[frame as usize].get_or_insert(own);
            if own.value != first.value {
                return Err(RunError::Disagreement(first.backend, own.backend));
            }
        }
        Ok(())
    }

    async fn measure_throughput(&mut self, row: usize, round: u32) -> Result<(), RunError> {
        if round > 0 && self.rows[row].time_in_bursts >= self.burst_budget {
            return Ok(());
        }
        // The budget is to hold at least three bursts, so that their median means something.
        let wanted = BURST_TIME.min(self.burst_budget / 3);
        let wanted = wanted.max(WAITS_PER_BURST * self.rows[row].overhead).min(LONGEST_BURST);
        let spin_up = wanted / 3;

        self.spin_up(row, spin_up).await?;
        let mut time = self.time_burst(row).await?;
        // The first round finds the number of laps. A demo has one, since going back reloads it.
        while round == 0 && !self.is_demo() && time < wanted.mul_f64(0.8) {
            // A coarse clock may show no time at all, hence the limit.
            let growth = wanted.div_duration_f64(time).min(16.0);
            let laps = &mut self.rows[row].laps;
            *laps = (f64::from(*laps) * growth).ceil() as u32;
            time = self.time_burst(row).await?;
        }
        let Row { backend, measurement, laps, time_in_bursts, .. } = &mut self.rows[row];
        measurement.pipelined.push(time / *laps / self.workload.frames);
        *time_in_bursts += time;

        let has_timestamps = backend
            .gpu()
            .is_some_and(|gpu| gpu.device().features().contains(wgpu::Features::TIMESTAMP_QUERY));
        if has_timestamps && matches!(self.work, Work::Picture(_) | Work::Scan(_)) {
            self.spin_up(row, spin_up).await?;
            self.sample_timestamps(row, round).await?;
        }
        Ok(())
    }

    /// Draws the first frame over and over for about so long, to raise the hardware's clocks.
    async fn spin_up(&mut self, row: usize, time: Duration) -> Result<(), RunError> {
        self.workload.seek(0)?;
        let frames = self.rows[row].frames_in(time);
        self.draw_pipelined(row, std::iter::repeat_n(0, frames as usize)).await
    }

    async fn time_burst(&mut self, row: usize) -> Result<Duration, RunError> {
        let lap = 0..self.workload.frames;
        let frames = (0..self.rows[row].laps).flat_map(|_| lap.clone());
        let start = (self.clock)();
        self.draw_pipelined(row, frames).await?;
        Ok((self.clock)() - start)
    }

    /// Sets up and starts frames back to back, and then waits for the last.
    async fn draw_pipelined(
        &mut self,
        row: usize,
        frames: impl Iterator<Item = u32>,
    ) -> Result<(), RunError> {
        let backend = &mut *self.rows[row].backend;
        let mut last_fence = None;
        for (frame, count) in frames.zip(1..) {
            backend.start(&self.workload.job(frame)?, &mut self.output)?;
            if count % FRAMES_PER_FENCE == 0
                && let Some(gpu) = backend.gpu()
                && let Some(earlier) = last_fence.replace(Fence::new(gpu))
            {
                earlier.wait().await?;
            }
        }
        Ok(backend.finish().await?)
    }

    /// Takes the timestamps of frames that are spread over the path, and differ from round to round.
    async fn sample_timestamps(&mut self, row: usize, round: u32) -> Result<(), RunError> {
        let row = &mut self.rows[row];
        let Some(gpu) = row.backend.gpu().cloned() else { return Ok(()) };
        // Copies of a timed frame follow it, to keep the GPU busy while the host waits for its
        // timestamps and sets up the next. They go untimed, since a timer takes one frame at a time.
        let copies = row.frames_in(2 * row.overhead).min(FRAMES_PER_FENCE);
        let samples = TIMESTAMPS_PER_ROUND.min(self.workload.frames);
        row.backend.set_timing(self.work, true);
        for sample in 0..samples {
            let frame = (sample * ROUNDS + round) * self.workload.frames / (samples * ROUNDS);
            let job = self.workload.job(frame)?;
            row.backend.start(&job, &mut self.output)?;
            let timed = Fence::new(&gpu);
            for _ in 0..copies {
                row.backend.start(&job, &mut self.output)?;
            }
            timed.wait().await?;
            if let Some(times) = row.backend.take_stage_times(self.work) {
                row.measurement.stages.push(times);
            }
        }
        row.backend.set_timing(self.work, false);
        Ok(row.backend.finish().await?)
    }
}

impl<'a> Row<'a> {
    fn new(backend: &'a mut BackendUnderTest) -> Self {
        Self {
            measurement: Measurement::new(backend),
            backend,
            overhead: Duration::MAX,
            laps: 1,
            time_in_bursts: Duration::ZERO,
        }
    }

    /// The number of whole frames that it draws in so long, going by what it has done so far.
    fn frames_in(&self, time: Duration) -> u32 {
        let Measurement { pipelined, latency, setup, .. } = &self.measurement;
        let frame_time = pipelined.last().copied().unwrap_or(setup[0] + latency[0]);
        if frame_time.is_zero() { 0 } else { time.div_duration_f64(frame_time) as u32 }
    }
}

impl Measurement {
    fn new(backend: &BackendUnderTest) -> Self {
        Self {
            name: backend.name(),
            threads: backend.threads(),
            adapter: backend.adapter(),
            strip_rows: backend.strip_rows(),
            ..Self::default()
        }
    }
}
