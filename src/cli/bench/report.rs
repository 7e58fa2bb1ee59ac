//! The results of a benchmark, as a table or as JSON, with all that is needed to cite them.

use std::fmt;
use std::time::Duration;

use serde::Serialize;
use serde_json::{Value, json};
use sysinfo::{CpuRefreshKind, RefreshKind, System};
use wgpu::AdapterInfo;

use crate::bench::{Contender, Stats, Subject};
use crate::cli::adapters;
use crate::render::Size;
use crate::render::gpu::{describe, is_software};

#[derive(Serialize)]
pub struct Row {
    pub scene: String,
    pub size: String,
    pub pixels: usize,
    pub backend: &'static str,
    pub threads: Option<usize>,
    pub adapter: Option<String>,
    frames: usize,
    min_ms: f64,
    pub median_ms: f64,
    p99_ms: Option<f64>,
    frames_per_second: f64,
    pixels_per_second: f64,
    /// The reference's median over this one.
    speedup: Option<f64>,
    /// This median over that of `gpu-store` or `fill` on the same adapter or threads.
    times_limit: Option<f64>,
    setup_ms: Option<f64>,
    gpu_cast_ms: Option<f64>,
    gpu_paint_ms: Option<f64>,
    readback_ms: Option<f64>,
}

impl Row {
    pub fn new(
        scene: &str,
        size: Size,
        Contender { subject, measurement, .. }: &Contender,
    ) -> Option<Self> {
        let Stats { min_ms, median_ms, p99_ms } = Stats::of(&measurement.draw)?;
        let median = |times: &[Duration]| Stats::of(times).map(|stats| stats.median_ms);
        Some(Self {
            scene: scene.to_owned(),
            size: size.to_string(),
            pixels: size.pixels(),
            backend: subject.name(),
            threads: subject.threads(),
            adapter: subject.adapter().as_ref().map(describe),
            frames: measurement.draw.len(),
            min_ms,
            median_ms,
            p99_ms,
            frames_per_second: 1e3 / median_ms,
            pixels_per_second: 1e3 * size.pixels() as f64 / median_ms,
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
    os: String,
    pub cpu: String,
    cores: usize,
    pub adapters: Vec<AdapterInfo>,
    /// The rows of each scene and size.
    pub trials: Vec<Vec<Row>>,
}

impl Report {
    pub fn new(subjects: &[Subject]) -> Self {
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
        json!({
            "version": env!("CARGO_PKG_VERSION"),
            "os": self.os,
            "cpu": self.cpu,
            "cores": self.cores,
            "adapter": first.map(describe),
            "software_adapter": first.map(is_software),
            "adapters": self.adapters.iter().map(adapters::to_json).collect::<Vec<_>>(),
            "rows": self.trials.iter().flatten().collect::<Vec<_>>(),
        })
    }

    /// A row's name, with its threads or, if there are several, its adapter.
    pub fn label(&self, backend: &str, threads: Option<usize>, adapter: Option<&str>) -> String {
        let index = self.adapters.iter().position(|info| Some(&*describe(info)) == adapter);
        match (backend, threads, index) {
            ("cpu" | "fill", Some(1), _) => format!("{backend}, 1 thread"),
            ("cpu" | "fill", Some(threads), _) => format!("{backend}, {threads} threads"),
            (_, _, Some(index)) if self.adapters.len() > 1 => format!("{backend} [{index}]"),
            _ => backend.to_owned(),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "gridcast {} on {}", env!("CARGO_PKG_VERSION"), self.os)?;
        writeln!(out, "processor: {}, {} cores", self.cpu, self.cores)?;
        for (index, info) in self.adapters.iter().enumerate() {
            writeln!(out, "adapter {index}: {}, {}", describe(info), adapters::driver(info))?;
            if is_software(info) {
                writeln!(
                    out,
                    "  This adapter is software on the processor. Its times are not a GPU's."
                )?;
            }
        }
        for rows in &self.trials {
            writeln!(out, "\n{} at {}, {} frames", rows[0].scene, rows[0].size, rows[0].frames)?;
            let titles = [
                "min", "median", "p99", "fps", "Mpx/s", "speedup", "/limit", "setup", "cast",
                "paint", "read",
            ];
            writeln!(out, "{:17}{}", "", titles.map(|title| format!("{title:>8}")).concat())?;
            for row in rows {
                let always = [row.min_ms, row.median_ms].map(Some);
                let rates = [row.frames_per_second, row.pixels_per_second / 1e6].map(Some);
                let others = [
                    row.speedup,
                    row.times_limit,
                    row.setup_ms,
                    row.gpu_cast_ms,
                    row.gpu_paint_ms,
                    row.readback_ms,
                ];
                let cells: String = [&always[..], &[row.p99_ms], &rates, &others]
                    .concat()
                    .into_iter()
                    .map(cell)
                    .collect();
                writeln!(
                    out,
                    "{:17}{cells}",
                    self.label(row.backend, row.threads, row.adapter.as_deref())
                )?;
            }
        }
        write!(
            out,
            "\nTimes are in ms, from a finished plan to a finished frame. Speedup is over the reference;\n\
             /limit is over only writing the pixels. Setup (on the host), cast and paint (on the GPU's\n\
             clock) and read (back from the GPU) are medians. The backends' frames all agreed."
        )
    }
}

/// To about three figures.
fn cell(value: Option<f64>) -> String {
    let decimals = |value: f64| [1.0, 10.0, 100.0].iter().filter(|&&limit| value < limit).count();
    format!("{:>8}", value.map_or("-".into(), |value| format!("{value:.*}", decimals(value))))
}
