//! The cost of one tick of the game, and of one frame in the terminal.

use std::time::Instant;

use criterion::Criterion;
use gridcast::bench::Stats;
use gridcast::cli::workloads::{crowded_tick, terminal_frame};

use crate::timing::time;

pub fn run(criterion: &mut Criterion) {
    let mut tick = crowded_tick();
    if time(criterion, "play", "a tick with 1,000 awake enemies", &mut |_| tick()) {
        // By the time Criterion measures, the enemies have reached the player and move little. A new
        // game also times the ticks in which they are still finding their way.
        let mut tick = crowded_tick();
        let timed = |_| {
            let start = Instant::now();
            tick();
            start.elapsed()
        };
        let stats = Stats::of(&Vec::from_iter((0..2100).map(timed))).unwrap();
        println!(
            "the first 30 seconds of play: median {:.3} ms, p99 {:.3} ms\n",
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
