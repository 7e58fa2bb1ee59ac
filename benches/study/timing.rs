//! What the groups share: a walk along a camera path, and ratios within one run.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};
use gridcast::bench::Stats;
use gridcast::render::{Filter, Settings, Size, cpu};

/// Cameras along a path.
pub const FRAMES: u32 = 24;

/// Work on one of the [`FRAMES`].
pub type Job<'a> = &'a mut dyn FnMut(u32);

pub fn settings(width: u32, height: u32, filter: Filter) -> Settings {
    let mut settings = Settings::new(Size::new(width, height).unwrap());
    settings.filter = filter;
    settings
}

pub fn cpu_with(threads: usize) -> cpu::Renderer {
    cpu::Renderer::new(NonZeroUsize::new(threads)).unwrap()
}

/// Has criterion time a job, frame after frame. Returns whether it was among those chosen.
pub fn time(criterion: &mut Criterion, group: &str, name: &str, job: Job) -> bool {
    let mut frame = 0;
    criterion.benchmark_group(group).sampling_mode(SamplingMode::Flat).bench_function(
        name,
        |bencher| {
            bencher.iter(|| {
                frame += 1;
                // A stride that spreads even a short sample over the path.
                job(7 * frame % FRAMES);
            });
        },
    );
    frame > 0
}

/// Times two jobs, and prints the second's median over the first's. For that they take turns, so
/// that a slow spell of the machine falls on both.
pub fn ratio(criterion: &mut Criterion, group: &str, mut jobs: [(&str, Job); 2]) {
    if jobs.each_mut().map(|(name, job)| time(criterion, group, name, job)) != [true; 2] {
        return;
    }
    let (mut times, end) = ([Vec::new(), Vec::new()], Instant::now() + Duration::from_secs(4));
    while Instant::now() < end {
        for ((_, job), times) in jobs.iter_mut().zip(&mut times) {
            times.extend((0..FRAMES).map(|frame| {
                let start = Instant::now();
                job(frame);
                start.elapsed()
            }));
        }
    }
    let [first_ms, second_ms] = times.map(|times| Stats::of(&times).unwrap().median_ms);
    let [(first, _), (second, _)] = jobs;
    let ratio = second_ms / first_ms;
    println!(
        "ratio {group}: {second} / {first} = {second_ms:.4} / {first_ms:.4} ms = {ratio:.2}\n"
    );
}
