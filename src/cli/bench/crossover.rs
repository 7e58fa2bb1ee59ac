//! Finding the size, or the number of cameras, from which the GPU beats the CPU.

use serde::Serialize;

use super::results::{Results, Row};
use crate::bench::Work;

/// Where the fastest GPU row of a scene gets ahead of its fastest `cpu` row and stays there.
#[derive(Serialize)]
pub struct Crossover {
    scene: String,
    /// `pictures`, `scans` or `batches`.
    work: &'static str,
    /// The most work at which both were measured.
    measured_to: String,
    gpu_ahead_from: Option<String>,
    gpu_ahead_with_readback_from: Option<String>,
}

/// The best times for a frame in one run.
struct Race {
    work: Work,
    cpu_ms: f64,
    gpu_ms: f64,
    gpu_with_readback_ms: f64,
}

impl Race {
    fn of(rows: &[Row]) -> Option<Self> {
        let cpu = rows.iter().filter(|row| row.backend == "cpu");
        let gpu = rows.iter().filter(|row| row.is_gpu());
        // A batch has no time of its own for reading back, since its frame includes that.
        let with_readback =
            gpu.clone().map(|row| row.pipelined_ms + row.readback_ms.unwrap_or(0.0));
        Some(Self {
            work: rows.first()?.work,
            cpu_ms: cpu.map(|row| row.pipelined_ms).reduce(f64::min)?,
            gpu_ms: gpu.map(|row| row.pipelined_ms).reduce(f64::min)?,
            gpu_with_readback_ms: with_readback.reduce(f64::min)?,
        })
    }
}

impl Results {
    /// A crossover for each scene's pictures, and for the scans and the batches, where both sides were timed.
    pub fn crossovers(&self) -> Vec<Crossover> {
        let is_one_series =
            |a: &Vec<Row>, b: &Vec<Row>| a[0].scene == b[0].scene && a[0].kind() == b[0].kind();
        let crossover = |series: &[Vec<Row>]| {
            let first = &series[0][0];
            Crossover::new(
                &first.scene,
                first.kind(),
                series.iter().filter_map(|it| Race::of(it)).collect(),
            )
        };
        self.runs.chunk_by(is_one_series).filter_map(crossover).collect()
    }
}

impl Crossover {
    fn new(scene: &str, work: &'static str, mut races: Vec<Race>) -> Option<Self> {
        races.sort_by_key(|race| race.work.amount());
        let ahead_from = |gpu_ms: fn(&Race) -> f64| {
            let won = races.iter().rev().take_while(|race| gpu_ms(race) < race.cpu_ms);
            won.last().map(|race| race.work.to_string())
        };
        Some(Self {
            scene: scene.to_owned(),
            work,
            measured_to: races.last()?.work.to_string(),
            gpu_ahead_from: ahead_from(|race| race.gpu_ms),
            gpu_ahead_with_readback_from: ahead_from(|race| race.gpu_with_readback_ms),
        })
    }
}

impl std::fmt::Display for Crossover {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { scene, work, measured_to, .. } = self;
        let verdict = |from: &Option<String>| match from {
            Some(from) => format!("beats cpu from {from} on"),
            None => format!("is behind cpu at {measured_to}"),
        };
        let alone = verdict(&self.gpu_ahead_from);
        let with_readback = verdict(&self.gpu_ahead_with_readback_from);
        if *work == "batches" {
            return write!(out, "{scene}, {work}: with reading back, gpu {with_readback}.");
        }
        write!(out, "{scene}, {work}: gpu {alone}. With reading back, it {with_readback}.")
    }
}

#[cfg(test)]
#[test]
fn a_crossover_is_where_the_gpu_gets_ahead_for_good() {
    let verdict = |gpu_ms: [f64; 3]| {
        let race = |(cameras, gpu_ms)| Race {
            work: Work::Scan(cameras),
            cpu_ms: 4.0,
            gpu_ms,
            gpu_with_readback_ms: gpu_ms + 2.0,
        };
        let races = [2, 3, 4].into_iter().zip(gpu_ms).rev().map(race).collect();
        let crossover = Crossover::new("plain", "scans", races).unwrap();
        [crossover.gpu_ahead_from, crossover.gpu_ahead_with_readback_from]
    };
    let from = |cameras| Some(format!("{cameras} cameras"));
    assert_eq!(verdict([5.0, 3.0, 1.0]), [from(3), from(4)]);
    assert_eq!(verdict([1.0, 5.0, 3.0]), [from(4), None]);
    assert_eq!(verdict([1.0, 1.0, 5.0]), [None, None]);
}
