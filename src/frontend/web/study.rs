//! The benchmark and the comparison, on the visitor's own hardware.

use std::time::Duration;

use wasm_bindgen::prelude::*;

use super::browser::{add_result, now_ms, show_progress};
use super::canvas::find_adapter;
use crate::bench::{
    BackendUnderTest, Case, Length, Measurement, Poses, Run, Stats, Work, set_moment, three_figures,
};
use crate::render::compare::Difference;
use crate::render::gpu::{Kernel, describe};
use crate::render::{Backend, Frame, GpuBackend, Settings, Setup, Size, cpu, reference};

/// The length of each scene's run at each size.
const LENGTH: Length = Length { frames: None, budget: Duration::from_secs(3) };
const SIZES_PX: [[u32; 2]; 2] = [[640, 360], [1920, 1080]];
const POSES: u32 = 24;

/// Why a part of the study did not finish.
enum Interruption {
    Closed,
    Failed(String),
}

impl<E: std::error::Error> From<E> for Interruption {
    fn from(error: E) -> Self {
        Self::Failed(error.to_string())
    }
}

/// Adds a row to the page for each result. `gpu` says why the page has no GPU, if it has none.
pub async fn run(cpu: cpu::Renderer, gpu: Result<(), String>) -> Result<(), JsError> {
    let mut backends = vec![Backend::Cpu(cpu)];
    match open_gpu(gpu).await {
        Ok(backend) => backends.push(Backend::Gpu(Box::new(backend))),
        Err(reason) => add_result(vec![format!("There are no GPU rows, since {reason}.")]),
    }
    surviving_the_gpu(&mut backends, compare).await?;
    let mut backends = Vec::from_iter(backends.into_iter().map(|backend| match backend {
        Backend::Gpu(backend) => BackendUnderTest::Gpu(backend),
        Backend::Cpu(renderer) => BackendUnderTest::Cpu(renderer),
        Backend::Reference => BackendUnderTest::Reference,
    }));
    for mut case in [Case::plain(), Case::full()] {
        for size in SIZES_PX {
            let part = async |backends: &mut [_]| bench(&mut case, size, backends).await;
            surviving_the_gpu(&mut backends, part).await?;
        }
    }
    Ok(())
}

async fn open_gpu(gpu: Result<(), String>) -> Result<GpuBackend, String> {
    gpu?;
    let (_, adapter) = find_adapter().await?;
    add_result(vec![format!("Adapter: {}", adapter_name(adapter.get_info()))]);
    GpuBackend::open(&adapter, Kernel::Strips, None).await.map_err(|error| error.to_string())
}

/// Runs a part of the study. If that fails, it runs again without the GPU, which is the second backend.
async fn surviving_the_gpu<B>(
    backends: &mut Vec<B>,
    mut part: impl AsyncFnMut(&mut [B]) -> Result<(), Interruption>,
) -> Result<(), JsError> {
    loop {
        match part(backends).await {
            Ok(()) => return Ok(()),
            Err(Interruption::Closed) => return Err(JsError::new("Stopped.")),
            Err(Interruption::Failed(reason)) if backends.len() > 1 => {
                backends.truncate(1);
                add_result(vec![format!("There are no more GPU rows, since {reason}.")]);
            }
            Err(Interruption::Failed(reason)) => return Err(JsError::new(&reason)),
        }
    }
}

/// Says how far the study is, and gives the page a turn.
async fn pause_to_say(progress: String) -> Result<(), Interruption> {
    show_progress(&progress).await.map_err(|_| Interruption::Closed)
}

/// Most browsers keep an adapter's description to themselves, so that it cannot identify a visitor.
fn adapter_name(mut info: wgpu::AdapterInfo) -> String {
    if info.name.trim().is_empty() {
        info.name = "one that this browser does not name".into();
    }
    describe(&info)
}

async fn compare(backends: &mut [Backend]) -> Result<(), Interruption> {
    let mut scene = Case::full().scene;
    let size = Size::new(480, 270)?;
    let mut setup = Setup::default();
    let mut poses = Poses::new(1);
    let mut expected = Frame::default();
    let mut actual = Frame::default();
    let mut differing = vec![0; backends.len()];
    for number in 1..=POSES {
        pause_to_say(format!("Comparing pose {number} of {POSES}")).await?;
        let pose = poses.next_with_any_lighting(scene.level(), Settings::new(size));
        set_moment(&mut scene, pose.moment);
        let plan = setup.plan(&scene, &pose.camera, &pose.settings, &[]);
        let expected_hits = reference::render(&plan, &mut expected);
        for (backend, pixels) in backends.iter_mut().zip(&mut differing) {
            let hits = backend.render(&plan, &mut actual).await?;
            *pixels += Difference::between((&expected_hits, &expected), (&hits, &actual)).pixels;
        }
    }
    for (backend, pixels) in backends.iter().zip(differing) {
        let what = format!("{POSES} poses of {size} against the reference");
        add_result(vec![what, backend.name().into(), format!("{pixels} differing pixels")]);
    }
    Ok(())
}

async fn bench(
    case: &mut Case,
    [width, height]: [u32; 2],
    backends: &mut [BackendUnderTest],
) -> Result<(), Interruption> {
    let clock = || Duration::from_secs_f64(now_ms() / 1e3);
    let size = Size::new(width, height)?;
    let what = format!("{} scene at {size}", case.name);
    pause_to_say(format!("Timing the {what}")).await?;
    let mut run = Run::start(case, Work::Picture(size), backends, LENGTH, clock).await?;
    while run.step().await? {
        pause_to_say(format!("Timing the {what}: {:.0}%", 100.0 * run.progress())).await?;
    }
    for times in run.finish() {
        add_result(vec![what.clone(), times.name.into(), summary(&times)]);
    }
    Ok(())
}

/// The median of each kind of time that was taken, with throughput first.
fn summary(times: &Measurement) -> String {
    let on_gpu: Vec<Duration> = times.stages.iter().map(|stages| stages.total).collect();
    let mut parts = Vec::new();
    for (samples, what) in [
        (&times.pipelined, "a frame"),
        (&on_gpu, "by the GPU's clock"),
        (&times.latency, "of latency"),
        (&times.readback, "to read back"),
    ] {
        if let Some(stats) = Stats::of(samples) {
            parts.push(format!("{} ms {what}", three_figures(stats.median_ms)));
        }
    }
    parts.join(", ")
}
