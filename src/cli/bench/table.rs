//! The results of a benchmark as text.

use std::fmt;

use super::results::{Results, Row};
use crate::bench::{BATCH_SIZE, SCAN_COLUMNS, Work, three_figures};
use crate::cli::adapters;
use crate::render::gpu::{describe, is_software};

pub const LEGEND: &str = "\
Times are medians, in ms. A `frame` is one of many in flight, with its setup; the rates, the speedup
(over the reference) and /limit (over only writing the pixels) go by it. `latency` runs from a plan
to one finished frame. `gpu`, `cast` and `paint` are on the GPU's own clock. `setup` is on the host,
and `read` brings a frame back from the GPU.";

impl Results {
    /// What it was measured on, a line for each part.
    pub fn machine(&self) -> Vec<String> {
        let mut lines = vec![
            format!("gridcast {} on {}", env!("CARGO_PKG_VERSION"), self.os),
            format!("processor: {}, {} cores, {}", self.cpu, self.cores, self.simd),
        ];
        for (index, info) in self.adapters.iter().enumerate() {
            lines.push(format!("adapter {index}: {}, {}", describe(info), adapters::driver(info)));
            if is_software(info) {
                lines.push(
                    "This adapter is software on the processor. Its times are not a GPU's.".into(),
                );
            }
        }
        lines
    }
}

impl fmt::Display for Results {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}", self.machine().join("\n"))?;
        for rows in &self.runs {
            writeln!(out, "\n{}", table(rows, |row| self.label(row)))?;
        }
        writeln!(out)?;
        for crossover in self.crossovers() {
            writeln!(out, "{crossover}")?;
        }
        write!(out, "The backends' results all agreed.\n\n{LEGEND}")
    }
}

/// The rows of one run, under a heading.
pub fn table(rows: &[Row], label: impl Fn(&Row) -> String) -> String {
    let Row { scene, work, frames, .. } = &rows[0];
    let heading = match work {
        Work::Picture(size) => format!("{scene} at {size}, {frames} frames"),
        Work::Scan(cameras) => {
            format!("{scene}, casting alone: {cameras} x {SCAN_COLUMNS} rays, {frames} scans")
        }
        Work::Batch(cameras) => {
            format!("{scene}, batched and read back: {cameras} x {BATCH_SIZE}, {frames} batches")
        }
    };
    let line = |label: &str, cells: [String; 12]| {
        format!("{label:17}{}", cells.map(|cell| format!(" {cell:>7}")).concat())
    };
    let mut lines = vec![heading, line("", columns(&rows[0]).map(|(title, _)| title.into()))];
    for row in rows {
        let cells = columns(row).map(|(_, value)| value.map_or("-".into(), three_figures));
        lines.push(line(&label(row), cells));
    }
    lines.join("\n")
}

fn columns(row: &Row) -> [(&'static str, Option<f64>); 12] {
    let millions_per_second = row.frames_per_second * row.work.amount() as f64 / 1e6;
    let rate = match row.work {
        Work::Picture(_) => ("Mpx/s", Some(millions_per_second)),
        Work::Scan(_) => ("Mray/s", Some(millions_per_second)),
        Work::Batch(cameras) => ("kpic/s", Some(row.frames_per_second * f64::from(cameras) / 1e3)),
    };
    [
        ("frame", Some(row.pipelined_ms)),
        ("fps", Some(row.frames_per_second)),
        rate,
        ("speedup", row.speedup),
        ("/limit", row.times_limit),
        ("latency", Some(row.median_ms)),
        ("p99", row.p99_ms),
        ("gpu", row.gpu_ms),
        ("cast", row.gpu_cast_ms),
        ("paint", row.gpu_paint_ms),
        ("setup", row.setup_ms),
        ("read", row.readback_ms),
    ]
}
