//! The results of a benchmark, with all that is needed to cite them.

use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};
use sysinfo::{CpuRefreshKind, RefreshKind, System};
use wgpu::AdapterInfo;

use crate::bench::{BATCH_SIZE, BackendUnderTest, Measurement, Stats, Work};
use crate::cli::adapters;
use crate::render::cpu::SimdLevel;
use crate::render::gpu::{StageTimes, StripRows, describe, is_software};

/// One backend in one run.
#[derive(Serialize)]
pub struct Row {
    pub scene: String,
    #[serde(skip)]
    pub work: Work,
    #[serde(flatten)]
    rate: Rate,
    pub backend: &'static str,
    pub threads: Option<usize>,
    pub adapter: Option<String>,
    pub strip_rows: Option<u32>,
    /// The number of views along the path.
    pub frames: usize,
    /// The time for a frame when many are in flight. All rates and ratios go by this.
    pub pipelined_ms: f64,
    /// The time for a frame by the GPU's timestamps.
    pub gpu_ms: Option<f64>,
    /// These three are latencies: times from a finished plan to one finished frame.
    pub min_ms: f64,
    pub median_ms: f64,
    pub p99_ms: Option<f64>,
    pub frames_per_second: f64,
    /// The reference's time over this row's.
    pub speedup: Option<f64>,
    /// This row's time over that of `gpu-store` or `fill` on the same adapter or threads.
    pub times_limit: Option<f64>,
    pub setup_ms: Option<f64>,
    pub gpu_cast_ms: Option<f64>,
    pub gpu_paint_ms: Option<f64>,
    pub readback_ms: Option<f64>,
}

/// The fields that differ between the JSON of pictures, of scans and of batches.
#[derive(Serialize)]
#[serde(untagged)]
enum Rate {
    Picture { size: String, pixels: usize, pixels_per_second: f64 },
    Scan { cameras: u32, rays: usize, rays_per_second: f64 },
    Batch { cameras: u32, size: String, pictures_per_second: f64 },
}

impl Row {
    pub fn new(scene: &str, work: Work, times: &Measurement) -> Option<Self> {
        let Stats { min_ms, median_ms, p99_ms } = Stats::of(&times.latency)?;
        let median = |times: &[Duration]| Stats::of(times).map(|stats| stats.median_ms);
        let stage = |of: fn(&StageTimes) -> Duration| {
            // A stage that did not run has no time, as opposed to a time of zero.
            median(&Vec::from_iter(times.stages.iter().map(of).filter(|time| !time.is_zero())))
        };
        let pipelined_ms = median(&times.pipelined)?;
        let frames_per_second = 1e3 / pipelined_ms;
        let amount = work.amount();
        let per_second = frames_per_second * amount as f64;
        let rate = match work {
            Work::Picture(size) => Rate::Picture {
                size: size.to_string(),
                pixels: amount,
                pixels_per_second: per_second,
            },
            Work::Scan(cameras) => {
                Rate::Scan { cameras, rays: amount, rays_per_second: per_second }
            }
            Work::Batch(cameras) => Rate::Batch {
                cameras,
                size: BATCH_SIZE.to_string(),
                pictures_per_second: frames_per_second * f64::from(cameras),
            },
        };
        Some(Self {
            scene: scene.to_owned(),
            work,
            rate,
            backend: times.name,
            threads: times.threads,
            adapter: times.adapter.as_ref().map(describe),
            strip_rows: times.strip_rows.map(StripRows::get),
            frames: times.latency.len(),
            pipelined_ms,
            gpu_ms: stage(|it| it.total),
            min_ms,
            median_ms,
            p99_ms,
            frames_per_second,
            speedup: None,
            times_limit: None,
            setup_ms: median(&times.setup),
            gpu_cast_ms: stage(|it| it.cast),
            gpu_paint_ms: stage(|it| it.paint),
            readback_ms: median(&times.readback),
        })
    }

    /// What sort of work it times.
    pub fn kind(&self) -> &'static str {
        match self.work {
            Work::Picture(_) => "pictures",
            Work::Scan(_) => "scans",
            Work::Batch(_) => "batches",
        }
    }

    pub fn is_picture(&self) -> bool {
        matches!(self.work, Work::Picture(_))
    }

    /// Whether it is one of the kernels on an adapter.
    pub fn is_gpu(&self) -> bool {
        self.adapter.is_some() && !self.is_limit()
    }

    /// Whether it only writes pixels, to show the limit of an adapter or of some threads.
    pub fn is_limit(&self) -> bool {
        matches!(self.backend, "gpu-store" | "fill")
    }
}

pub struct Results {
    pub os: String,
    pub cpu: String,
    pub cores: usize,
    /// The vector instructions of the `cpu` rows.
    pub simd: SimdLevel,
    pub adapters: Vec<AdapterInfo>,
    /// The rows of each scene and size, or number of cameras.
    pub runs: Vec<Vec<Row>>,
    /// What was left out, and why.
    pub notes: Vec<String>,
}

impl Results {
    pub fn new(backends: &[BackendUnderTest], simd: SimdLevel) -> Self {
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let brand =
            system.ok().and_then(|system| Some(system.cpus().first()?.brand().trim().to_owned()));
        let mut adapters: Vec<AdapterInfo> =
            backends.iter().filter_map(BackendUnderTest::adapter).collect();
        adapters.dedup();
        let os = System::long_os_version().unwrap_or_else(|_| std::env::consts::OS.into());
        Self {
            os: format!("{os}, {}", std::env::consts::ARCH),
            cpu: brand.unwrap_or_else(|| "unknown".into()),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            simd,
            adapters,
            runs: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Adds the rows of one run. Ratios are taken only among them.
    pub fn add(&mut self, mut rows: Vec<Row>) {
        for index in 0..rows.len() {
            let row = &rows[index];
            let reference = rows.iter().find(|other| other.backend == "reference");
            let limit = rows.iter().find(|other| {
                other.is_limit() && (other.threads, &other.adapter) == (row.threads, &row.adapter)
            });
            let speedup = reference.map(|reference| reference.pipelined_ms / row.pipelined_ms);
            let times_limit = limit.map(|limit| row.pipelined_ms / limit.pipelined_ms);
            rows[index].speedup = speedup;
            rows[index].times_limit = times_limit;
        }
        if !rows.is_empty() {
            self.runs.push(rows);
        }
    }

    pub fn to_json(&self) -> Value {
        let first = self.adapters.first();
        let rows_of =
            |kind| Vec::from_iter(self.runs.iter().flatten().filter(|it| it.kind() == kind));
        json!({
            "version": env!("CARGO_PKG_VERSION"),
            "os": self.os,
            "cpu": self.cpu,
            "cores": self.cores,
            "simd": self.simd.to_string(),
            "adapter": first.map(describe),
            "software_adapter": first.map(is_software),
            "adapters": self.adapters.iter().map(adapters::to_json).collect::<Vec<_>>(),
            "rows": rows_of("pictures"),
            "scans": rows_of("scans"),
            "batches": rows_of("batches"),
            "crossovers": self.crossovers(),
            "notes": self.notes,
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
