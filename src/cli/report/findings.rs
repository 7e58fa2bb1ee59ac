//! What a report finds out about one adapter: its parity, its times, and its best setting.

use std::path::Path;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde_json::{Value, json};
use wgpu::{Adapter, AdapterInfo};

use crate::bench::{BackendUnderTest, Case, Poses, set_moment};
use crate::cli::args::{DeviceArgs, LevelArgs, size};
use crate::cli::bench::open_backends;
use crate::cli::bench::results::{Results, Row};
use crate::cli::bench::session::{DEFAULT_CAMERAS, Session, default_sizes};
use crate::cli::compare::{self, Candidate, Checker, repeat};
use crate::cli::{Failure, adapters};
use crate::render::gpu::{Kernel, StripRows, describe, is_software};
use crate::render::{GpuBackend, Lighting, Settings, Setup, Size};
use crate::world::Scene;

/// The parts of an adapter's time that go to each stage.
const PARITY_SHARE: f64 = 0.2;
const BENCH_SHARE: f64 = 0.45;
const SWEEP_SHARE: f64 = 0.35;
/// The part of the benchmark's time that goes to the traced scene.
const TRACED_SHARE: f64 = 0.25;
/// The heights to sweep. The `column` kernel depends on them less, so it tries fewer.
const STRIPS_HEIGHTS: [u32; 7] = [2, 4, 8, 16, 32, 64, 128];
const COLUMN_HEIGHTS: [u32; 3] = [4, 16, 128];
/// A sweep takes the first of these sizes that it has time for, or else the last.
const SWEEP_SIZES: [(u32, u32); 4] = [(3840, 2160), (1920, 1080), (960, 540), (480, 270)];
/// There is time for a size if each setting can draw this many frames of it.
const FEWEST_SWEEP_FRAMES: f64 = 24.0;

pub struct Findings {
    pub info: AdapterInfo,
    pub parity: Vec<Parity>,
    pub bench: Option<Results>,
    pub sweep: Option<Results>,
    /// The name of the file that holds the plot of `bench`.
    pub plot: Option<String>,
    pub failures: Vec<Failure>,
}

/// How one setting compared with the reference.
#[derive(Serialize)]
pub struct Parity {
    pub kernel: String,
    pub strip_rows: u32,
    pub size: String,
    pub frames: u32,
    /// How many of those frames had traced lighting.
    pub traced_frames: u32,
    pub differing_pixels: usize,
    pub differing_columns: usize,
}

/// The fastest setting for a scene.
#[derive(Serialize)]
pub struct Best {
    pub scene: String,
    pub size: String,
    pub kernel: String,
    pub strip_rows: u32,
    pub pipelined_ms: f64,
}

/// A way to share out a frame.
#[derive(Clone, Copy)]
struct Setting {
    kernel: Kernel,
    strip_rows: StripRows,
}

impl Findings {
    /// Runs each stage. One that fails is noted, and the next is still tried.
    pub fn gather(adapter: &Adapter, device: &DeviceArgs, budget: Duration, output: &Path) -> Self {
        let mut findings = Self {
            info: adapter.get_info(),
            parity: Vec::new(),
            bench: None,
            sweep: None,
            plot: None,
            failures: Vec::new(),
        };
        log::info!("{}: comparing with the reference", describe(&findings.info));
        let compared = findings.compare(adapter, device, budget.mul_f64(PARITY_SHARE), output);
        log::info!("timing the backends");
        let timed = findings.time_backends(adapter, device, budget.mul_f64(BENCH_SHARE));
        log::info!("sweeping kernels and strip heights");
        let swept = findings.sweep_settings(adapter, device, budget.mul_f64(SWEEP_SHARE));
        findings.failures.extend([compared, timed, swept].into_iter().filter_map(Result::err));
        findings.failures.dedup_by_key(|failure| failure.to_string());
        findings
    }

    /// Checks the poses that `gridcast compare` does, or as many as there is time for. However
    /// short that is, they include one with traced lighting.
    fn compare(
        &mut self,
        adapter: &Adapter,
        device: &DeviceArgs,
        budget: Duration,
        output: &Path,
    ) -> Result<(), Failure> {
        let deadline = Instant::now() + budget;
        let settings = settings(device, |_| vec![StripRows::HARDWARE, StripRows::SOFTWARE]);
        let candidates = open(adapter, device, &settings, Candidate::gpu)?;
        let mut checker = Checker::new(candidates, output, device.shaders.as_deref());
        let level = LevelArgs { level: Some(compare::DEFAULT_LEVEL.into()), ..Default::default() };
        let mut scene = Scene::new(level.load()?.level)?;
        let mut setup = Setup::default();
        let mut poses = Poses::new(compare::DEFAULT_SEED);
        let usual = Settings::new(compare::default_size());
        let mut traced_frames = 0;
        for _ in 0..compare::DEFAULT_POSES {
            let pose = poses.next_with_any_lighting(scene.level(), usual);
            set_moment(&mut scene, pose.moment);
            let plan = setup.plan(&scene, &pose.camera, &pose.settings, &[]);
            checker.check(&plan, || repeat::pose(&level, &pose))?;
            traced_frames += u32::from(pose.settings.lighting == Lighting::Traced);
            if traced_frames > 0 && Instant::now() > deadline {
                break;
            }
        }
        for (setting, candidate) in settings.iter().zip(&checker.candidates) {
            self.parity.push(Parity {
                kernel: setting.kernel.to_string(),
                strip_rows: setting.strip_rows.get(),
                size: compare::default_size().to_string(),
                frames: checker.frames,
                traced_frames,
                differing_pixels: candidate.differing_pixels,
                differing_columns: candidate.differing_columns,
            });
        }
        checker.first_difference.map_or(Ok(()), |explanation| Err(Failure::Difference(explanation)))
    }

    fn time_backends(
        &mut self,
        adapter: &Adapter,
        device: &DeviceArgs,
        budget: Duration,
    ) -> Result<(), Failure> {
        let mut backends = open_backends(device, std::slice::from_ref(adapter), &[])?;
        let results = self.bench.insert(Results::new(&backends, device.simd_level()?));
        let session = Session {
            sizes: default_sizes(),
            cameras: DEFAULT_CAMERAS.to_vec(),
            batches: DEFAULT_CAMERAS.to_vec(),
            frames: None,
            budget: budget.mul_f64(1.0 - TRACED_SHARE),
            skips_slow_rows: true,
        };
        session.run(&mut [Case::plain(), Case::full()], &mut backends, results)?;

        let mut traced = Session {
            cameras: Vec::new(),
            batches: Vec::new(),
            budget: budget.mul_f64(TRACED_SHARE),
            ..session
        };
        // A row needs about a dozen frames, whatever the budget, and a software driver is slow to
        // trace them.
        if is_software(&self.info) {
            traced.sizes.truncate(1);
            results.notes.push(format!("timed traced at only {}, to save time", traced.sizes[0]));
        }
        Ok(traced.run(&mut [Case::traced()], &mut backends, results)?)
    }

    fn sweep_settings(
        &mut self,
        adapter: &Adapter,
        device: &DeviceArgs,
        budget: Duration,
    ) -> Result<(), Failure> {
        let settings = settings(device, |kernel| {
            let heights: &[u32] =
                if kernel == Kernel::Strips { &STRIPS_HEIGHTS } else { &COLUMN_HEIGHTS };
            heights
                .iter()
                .map(|&rows| StripRows::new(rows).expect("it is a power of two"))
                .collect()
        });
        let mut backends = open(adapter, device, &settings, BackendUnderTest::Gpu)?;
        let mut results = Results::new(&backends, device.simd_level()?);
        let mut cases = vec![Case::plain(), Case::full()];
        // Each setting compiles pipelines of its own, and a software driver takes seconds over each
        // traced one.
        if is_software(&self.info) {
            results.notes.push("did not sweep traced on a software adapter, to save time".into());
        } else {
            cases.push(Case::traced());
        }
        let budget = budget / cases.len() as u32;
        let outcome = cases.into_iter().try_for_each(|case| {
            let size = self.sweep_size(&case.name, budget / settings.len() as u32);
            if size != sweep_sizes()[0] {
                results.notes.push(format!("swept {} at only {size}, to save time", case.name));
            }
            let session = Session {
                sizes: vec![size],
                cameras: Vec::new(),
                batches: Vec::new(),
                frames: None,
                budget,
                skips_slow_rows: false,
            };
            session.run(&mut [case], &mut backends, &mut results)
        });
        self.sweep = Some(results);
        Ok(outcome?)
    }

    /// The largest size that one setting has time for, going by the benchmark's largest frame.
    fn sweep_size(&self, scene: &str, budget: Duration) -> Size {
        let mut rows = self.bench.iter().flat_map(|results| &results.runs).flatten();
        let largest = rows.rfind(|row| row.scene == scene && row.is_gpu() && row.is_picture());
        let ms_per_pixel =
            largest.map_or(f64::INFINITY, |row| row.pipelined_ms / row.work.amount() as f64);
        let frame_ms = 1e3 * budget.as_secs_f64() / FEWEST_SWEEP_FRAMES;
        let [larger @ .., smallest] = sweep_sizes();
        let fits = |size: &Size| size.pixels() as f64 * ms_per_pixel < frame_ms;
        larger.into_iter().find(fits).unwrap_or(smallest)
    }

    pub fn best_settings(&self) -> Vec<Best> {
        let best = |rows: &Vec<Row>| {
            let row = rows.iter().min_by(|a, b| a.pipelined_ms.total_cmp(&b.pipelined_ms))?;
            Some(Best {
                scene: row.scene.clone(),
                size: row.work.to_string(),
                kernel: kernel_of(row).to_string(),
                strip_rows: row.strip_rows?,
                pipelined_ms: row.pipelined_ms,
            })
        };
        self.sweep.iter().flat_map(|results| &results.runs).filter_map(best).collect()
    }

    /// `passed`, `differed` if some result was not the reference's, or `failed` if the device did.
    fn outcome(&self) -> &'static str {
        if self.failures.is_empty() {
            "passed"
        } else if self.failures.iter().all(|it| matches!(it, Failure::Difference(_))) {
            "differed"
        } else {
            "failed"
        }
    }

    /// The adapter and its outcome, on one line.
    pub fn summary(&self) -> String {
        format!("{}: {}", describe(&self.info), self.outcome())
    }

    pub fn to_json(&self) -> Value {
        let mut json = adapters::to_json(&self.info);
        json["outcome"] = json!(self.outcome());
        json["errors"] = self.failures.iter().map(ToString::to_string).collect();
        json["parity"] = json!(self.parity);
        json["bench"] = json!(self.bench.as_ref().map(Results::to_json));
        json["sweep"] =
            self.sweep.iter().flat_map(|it| &it.runs).flatten().map(|it| json!(it)).collect();
        json["best"] = json!(self.best_settings());
        json["plot"] = json!(self.plot);
        json
    }
}

pub fn kernel_of(row: &Row) -> Kernel {
    if row.backend == "gpu-column" { Kernel::Column } else { Kernel::Strips }
}

fn sweep_sizes() -> [Size; SWEEP_SIZES.len()] {
    SWEEP_SIZES.map(|(width, height)| size(width, height))
}

/// Each kernel with each of its heights, as far as the arguments fix neither.
fn settings(device: &DeviceArgs, heights: impl Fn(Kernel) -> Vec<StripRows>) -> Vec<Setting> {
    let mut settings = Vec::new();
    for kernel in device.kernels() {
        let heights = device.strip_rows.map_or_else(|| heights(kernel), |rows| vec![rows]);
        settings.extend(heights.into_iter().map(|strip_rows| Setting { kernel, strip_rows }));
    }
    settings
}

/// Opens the adapter once for each setting.
fn open<T>(
    adapter: &Adapter,
    device: &DeviceArgs,
    settings: &[Setting],
    wrap: fn(Box<GpuBackend>) -> T,
) -> Result<Vec<T>, Failure> {
    let shaders = device.load_shaders()?;
    let mut backends = Vec::new();
    for setting in settings {
        let mut backend = device.open_gpu(adapter, setting.kernel, shaders.as_ref())?;
        backend.renderer.set_strip_rows(setting.strip_rows);
        backends.push(wrap(backend));
    }
    Ok(backends)
}
