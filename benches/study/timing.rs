//! Helpers that all groups share, to time a job along a camera path and to compare two jobs.

use std::hint::black_box;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode};
use gridcast::bench::Stats;
use gridcast::render::{Filter, Frame, Settings, Setup, Size, cpu};
use gridcast::world::{Camera, Scene};

/// The number of frames along a camera path.
pub const FRAMES: u32 = 24;

/// The code to be timed. It is given the index of a frame, which is below [`FRAMES`].
pub type Job<'a> = &'a mut dyn FnMut(u32);

pub fn settings(width: u32, height: u32, filter: Filter) -> Settings {
    let mut settings = Settings::new(Size::new(width, height).unwrap());
    settings.filter = filter;
    settings
}

pub fn cpu_with(threads: usize) -> cpu::Renderer {
    cpu::Renderer::new(NonZeroUsize::new(threads)).unwrap()
}

/// Returns a function that plans a frame for a camera, and draws it too if there is a renderer.
pub fn drawer(
    scene: &Scene,
    settings: Settings,
    mut cpu: Option<cpu::Renderer>,
) -> impl FnMut(Camera) {
    let mut setup = Setup::default();
    let mut frame = Frame::default();
    move |camera| {
        let plan = black_box(setup.plan(scene, &camera, &settings, &[]));
        if let Some(cpu) = &mut cpu {
            cpu.render(&plan, &mut frame);
        }
    }
}

/// Times a job with Criterion, on one frame after another. Returns false if the filter on the
/// command line left it out.
pub fn time(criterion: &mut Criterion, group: &str, name: &str, job: Job) -> bool {
    let mut frame = 0;
    criterion.benchmark_group(group).sampling_mode(SamplingMode::Flat).bench_function(
        name,
        |bencher| {
            bencher.iter(|| {
                frame += 1;
                // The stride is coprime with `FRAMES`, so even a short sample covers the whole path.
                job(7 * frame % FRAMES);
            });
        },
    );
    frame > 0
}

/// Times two jobs, and prints the ratio of the second's median to the first's. The two are
/// interleaved for that, so that any other load on the machine slows both alike.
pub fn ratio(criterion: &mut Criterion, group: &str, mut jobs: [(&str, Job); 2]) {
    if jobs.each_mut().map(|(name, job)| time(criterion, group, name, job)) != [true; 2] {
        return;
    }
    let mut times = [Vec::new(), Vec::new()];
    let end = Instant::now() + Duration::from_secs(4);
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
