//! The game's tick, and the terminal's frame.

use std::time::Instant;

use criterion::Criterion;
use gridcast::bench::Stats;
use gridcast::cli::workloads::{crowded_tick, terminal_frame};

use crate::timing::time;

pub fn run(criterion: &mut Criterion) {
    let mut tick = crowded_tick();
    if time(criterion, "play", "a tick with 1,000 awake enemies", &mut |_| tick()) {
        // Criterion's means come from a crowd that has long since closed in. This one is fresh.
        let mut tick = crowded_tick();
        let timed = |_| {
            let start = Instant::now();
            tick();
            start.elapsed()
        };
        let stats = Stats::of(&Vec::from_iter((0..2100).map(timed))).unwrap();
        println!(
            "its first 30 seconds: median {:.3} ms, p99 {:.3} ms\n",
            stats.median_ms,
            stats.p99_ms.unwrap()
        );
    }
    for style in ["blocks", "numbers", "texture", "depth"] {
        let mut frame = terminal_frame(style);
        time(criterion, "play", &format!("a terminal's frame of 200x50, {style}"), &mut |_| {
            frame()
        });
    }
}
