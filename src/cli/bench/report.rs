//! The results of a benchmark, with all that is needed to cite them.

use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};
use sysinfo::{CpuRefreshKind, RefreshKind, System};
use wgpu::AdapterInfo;

use crate::bench::{Contender, SCAN_COLUMNS, Stats, Subject};
use crate::cli::adapters;
use crate::render::Size;
use crate::render::cpu::SimdLevel;
use crate::render::gpu::{describe, is_software};

#[derive(Serialize)]
pub struct Row {
    pub scene: String,
    #[serde(flatten)]
    pub work: Work,
    pub backend: &'static str,
    pub threads: Option<usize>,
    pub adapter: Option<String>,
    pub frames: usize,
    pub min_ms: f64,
    pub median_ms: f64,
    pub p99_ms: Option<f64>,
    pub frames_per_second: f64,
    /// The reference's median over this one.
    pub speedup: Option<f64>,
    /// This median over that of `gpu-store` or `fill` on the same adapter or threads.
    pub times_limit: Option<f64>,
    pub setup_ms: Option<f64>,
    pub gpu_cast_ms: Option<f64>,
    pub gpu_paint_ms: Option<f64>,
    pub readback_ms: Option<f64>,
}

/// What was done in each frame of a row, and how fast.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Work {
    Picture { size: String, pixels: usize, pixels_per_second: f64 },
    Scan { cameras: u32, rays: u32, rays_per_second: f64 },
}

impl Row {
    pub fn of_picture(scene: &str, size: Size, contender: &Contender) -> Option<Self> {
        Self::new(scene, contender, |frames_per_second| Work::Picture {
            size: size.to_string(),
            pixels: size.pixels(),
            pixels_per_second: frames_per_second * size.pixels() as f64,
        })
    }

    pub fn of_scan(scene: &str, cameras: u32, contender: &Contender) -> Option<Self> {
        let rays = cameras * SCAN_COLUMNS;
        Self::new(scene, contender, |frames_per_second| Work::Scan {
            cameras,
            rays,
            rays_per_second: frames_per_second * f64::from(rays),
        })
    }

    fn new(scene: &str, contender: &Contender, work: impl Fn(f64) -> Work) -> Option<Self> {
        let Contender { subject, measurement, .. } = contender;
        let Stats { min_ms, median_ms, p99_ms } = Stats::of(&measurement.draw)?;
        let median = |times: &[Duration]| Stats::of(times).map(|stats| stats.median_ms);
        Some(Self {
            scene: scene.to_owned(),
            work: work(1e3 / median_ms),
            backend: subject.name(),
            threads: subject.threads(),
            adapter: subject.adapter().as_ref().map(describe),
            frames: measurement.draw.len(),
            min_ms,
            median_ms,
            p99_ms,
            frames_per_second: 1e3 / median_ms,

            speedup: None,
            times_limit: None,
            setup_ms: median(&measurement.setup),
            gpu_cast_ms: median(&measurement.gpu_cast),
            gpu_paint_ms: median(&measurement.gpu_paint),
            readback_ms: median(&measurement.readback),
        })
    }
}

pub struct Report {
    pub os: String,
    pub cpu: String,
    pub cores: usize,
    /// The vector instructions of the `cpu` rows.
    pub simd: SimdLevel,
    pub adapters: Vec<AdapterInfo>,
    /// The rows of each scene and size, or number of cameras.
    pub trials: Vec<Vec<Row>>,
}

impl Report {
    pub fn new(subjects: &[Subject], simd: SimdLevel) -> Self {
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let brand =
            system.ok().and_then(|system| Some(system.cpus().first()?.brand().trim().to_owned()));
        let mut adapters: Vec<AdapterInfo> = subjects.iter().filter_map(Subject::adapter).collect();
        adapters.dedup();
        let os = System::long_os_version().unwrap_or_else(|_| std::env::consts::OS.into());
        Self {
            os: format!("{os}, {}", std::env::consts::ARCH),
            cpu: brand.unwrap_or_else(|| "unknown".into()),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            simd,
            adapters,
            trials: Vec::new(),
        }
    }

    /// Adds the rows of one trial. Ratios are taken only among them.
    pub fn add(&mut self, mut rows: Vec<Row>) {
        for index in 0..rows.len() {
            let row = &rows[index];
            let reference = rows.iter().find(|other| other.backend == "reference");
            let limit = rows.iter().find(|other| {
                matches!(other.backend, "gpu-store" | "fill")
                    && (other.threads, &other.adapter) == (row.threads, &row.adapter)
            });
            let speedup = reference.map(|reference| reference.median_ms / row.median_ms);
            let times_limit = limit.map(|limit| row.median_ms / limit.median_ms);
            (rows[index].speedup, rows[index].times_limit) = (speedup, times_limit);
        }
        self.trials.extend((!rows.is_empty()).then_some(rows));
    }

    pub fn to_json(&self) -> Value {
        let first = self.adapters.first();
        let (rows, scans): (Vec<&Row>, Vec<&Row>) =
            self.trials.iter().flatten().partition(|row| matches!(row.work, Work::Picture { .. }));
        json!({
            "version": env!("CARGO_PKG_VERSION"),
            "os": self.os,
            "cpu": self.cpu,
            "cores": self.cores,
            "simd": self.simd.to_string(),
            "adapter": first.map(describe),
            "software_adapter": first.map(is_software),
            "adapters": self.adapters.iter().map(adapters::to_json).collect::<Vec<_>>(),
            "rows": rows,
            "scans": scans,
        })
    }

    /// A row's name, with its threads or, if there are several, its adapter.
    pub fn label(&self, &Row { backend, threads, ref adapter, .. }: &Row) -> String {
        let index = self.adapters.iter().position(|info| Some(describe(info)) == *adapter);
        match (backend, threads, index) {
            ("cpu" | "fill", Some(1), _) => format!("{backend}, 1 thread"),
            ("cpu" | "fill", Some(threads), _) => format!("{backend}, {threads} threads"),
            (_, _, Some(index)) if self.adapters.len() > 1 => format!("{backend} [{index}]"),
            _ => backend.to_owned(),
        }
    }
}
