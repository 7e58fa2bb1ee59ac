//! The runs of a benchmark: each scene at each size and then the scans and the batches, within a budget of time.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use pollster::block_on;

use super::results::{Results, Row};
use crate::bench::{BackendUnderTest, Case, Length, Run, RunError, Work};
use crate::cli::args::size;
use crate::render::Size;
use crate::render::gpu::GpuError;

pub const DEFAULT_CAMERAS: [u32; 4] = [1, 16, 256, 4096];
/// A run of scans or of batches has few rows, so it gets this part of the time of a run of pictures.
const SCAN_SHARE: f64 = 0.5;
/// A row is left out once so few of its frames would take all the time of a run.
const FEWEST_FRAMES_IN_BUDGET: f64 = 5.0;
/// The steps of the progress bar in each run.
const PROGRESS_STEPS: u64 = 100;

pub fn default_sizes() -> Vec<Size> {
    vec![size(640, 360), size(1280, 720), size(1920, 1080), size(3840, 2160), size(7680, 4320)]
}

/// What to measure.
pub struct Session {
    pub sizes: Vec<Size>,
    /// The numbers of cameras that scan the first scene.
    pub cameras: Vec<u32>,
    /// The numbers of cameras that draw the first scene in a batch.
    pub batches: Vec<u32>,
    pub frames: Option<u32>,
    /// The time to aim for in all.
    pub budget: Duration,
    /// Whether to leave out a row from the size on at which it would be too slow for the budget.
    pub skips_slow_rows: bool,
}

impl Session {
    pub fn run(
        &self,
        cases: &mut [Case],
        backends: &mut [BackendUnderTest],
        results: &mut Results,
    ) -> Result<(), RunError> {
        let picture_runs = cases.len() * self.sizes.len();
        let other_runs = self.cameras.len() + self.batches.len();
        let shares = picture_runs as f64 + SCAN_SHARE * other_runs as f64;
        let budget = self.budget.div_f64(shares.max(1.0));
        let style = ProgressStyle::with_template("{msg:24} {wide_bar} {percent}%")
            .expect("the template is valid");
        let bar =
            ProgressBar::new(PROGRESS_STEPS * (picture_runs + other_runs) as u64).with_style(style);

        let pictures: Vec<Work> = self.sizes.iter().copied().map(Work::Picture).collect();
        for case in &mut *cases {
            self.run_series(case, &pictures, backends, budget, results, &bar)?;
        }
        let scans: Vec<Work> = self.cameras.iter().copied().map(Work::Scan).collect();
        let budget = budget.mul_f64(SCAN_SHARE);
        self.run_series(&mut cases[0], &scans, backends, budget, results, &bar)?;
        let batches: Vec<Work> = self.batches.iter().copied().map(Work::Batch).collect();
        self.run_series(&mut cases[0], &batches, backends, budget, results, &bar)?;
        bar.finish_and_clear();
        Ok(())
    }

    /// Runs one scene with each amount of work in turn. `budget` is the time for each.
    fn run_series(
        &self,
        case: &mut Case,
        series: &[Work],
        backends: &mut [BackendUnderTest],
        budget: Duration,
        results: &mut Results,
        bar: &ProgressBar,
    ) -> Result<(), RunError> {
        let Some(&first) = series.first() else { return Ok(()) };
        let mut backends: Vec<_> =
            backends.iter_mut().filter(|it| it.can_do(case, first)).collect();
        let length = Length { frames: self.frames, budget };
        let slowest_ms = 1e3 * budget.as_secs_f64() / FEWEST_FRAMES_IN_BUDGET;
        for (index, &work) in series.iter().enumerate() {
            if backends.is_empty() {
                break;
            }
            bar.set_message(format!("{} {work}", case.name));
            let rows = match measure(case, work, &mut backends, length, bar) {
                Err(RunError::Gpu(error @ GpuError::TooLarge { .. })) => {
                    results.notes.push(format!("skipped the GPU rows at {work}: {error}"));
                    backends.retain(|backend| backend.adapter().is_none());
                    measure(case, work, &mut backends, length, bar)?
                }
                rows => rows?,
            };
            if self.skips_slow_rows
                && let Some(next) = series.get(index + 1)
            {
                let growth = next.amount() as f64 / work.amount() as f64;
                let mut kept = Vec::new();
                for (backend, row) in backends.into_iter().zip(&rows) {
                    if row.pipelined_ms * growth < slowest_ms {
                        kept.push(backend);
                    } else {
                        let what =
                            format!("{} from {} at {next} on", results.label(row), case.name);
                        results.notes.push(format!("left out {what}, as too slow"));
                    }
                }
                backends = kept;
            }
            results.add(rows);
        }
        Ok(())
    }
}

fn measure(
    case: &mut Case,
    work: Work,
    backends: &mut [&mut BackendUnderTest],
    length: Length,
    bar: &ProgressBar,
) -> Result<Vec<Row>, RunError> {
    let scene = case.name.clone();
    let done = bar.position();
    let backends = backends.iter_mut().map(|backend| &mut **backend);
    let mut run = block_on(Run::start(case, work, backends, length, clock))?;
    while block_on(run.step())? {
        bar.set_position(done + (PROGRESS_STEPS as f64 * run.progress()) as u64);
    }
    Ok(run.finish().iter().filter_map(|times| Row::new(&scene, work, times)).collect())
}

fn clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}
