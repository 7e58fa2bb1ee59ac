//! A report as text.

use std::fmt;

use super::report::{Report, Row, Work};
use crate::cli::adapters;
use crate::render::gpu::{describe, is_software};

const LEGEND: &str = "\
Times are in ms, from a finished plan to a finished frame. Speedup is over the reference;
/limit is over only writing the pixels. Setup (on the host), cast and paint (on the GPU's
clock) and read (back from the GPU) are medians. The backends' results all agreed.";

impl Report {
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

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}", self.machine().join("\n"))?;
        for rows in &self.trials {
            let Row { scene, work, frames, .. } = &rows[0];
            match work {
                Work::Picture { size, .. } => writeln!(out, "\n{scene} at {size}, {frames} frames"),
                Work::Scan { cameras, rays, .. } => {
                    writeln!(
                        out,
                        "\n{scene}, casting alone: {cameras} x {} rays, {frames} scans",
                        rays / cameras
                    )
                }
            }?;
            let titles = columns(&rows[0]).map(|(title, _)| format!("{title:>8}"));
            writeln!(out, "{:17}{}", "", titles.concat())?;
            for row in rows {
                let cells = columns(row).map(|(_, value)| cell(value));
                writeln!(out, "{:17}{}", self.label(row), cells.concat())?;
            }
        }
        write!(out, "\n{LEGEND}")
    }
}

fn columns(row: &Row) -> [(&'static str, Option<f64>); 11] {
    [
        ("min", Some(row.min_ms)),
        ("median", Some(row.median_ms)),
        ("p99", row.p99_ms),
        ("fps", Some(row.frames_per_second)),
        match row.work {
            Work::Picture { pixels_per_second, .. } => ("Mpx/s", Some(pixels_per_second / 1e6)),
            Work::Scan { rays_per_second, .. } => ("Mray/s", Some(rays_per_second / 1e6)),
        },
        ("speedup", row.speedup),
        ("/limit", row.times_limit),
        ("setup", row.setup_ms),
        ("cast", row.gpu_cast_ms),
        ("paint", row.gpu_paint_ms),
        ("read", row.readback_ms),
    ]
}

/// To about three figures.
fn cell(value: Option<f64>) -> String {
    let decimals = |value: f64| [1.0, 10.0, 100.0].iter().filter(|&&limit| value < limit).count();
    format!("{:>8}", value.map_or("-".into(), |value| format!("{value:.*}", decimals(value))))
}
