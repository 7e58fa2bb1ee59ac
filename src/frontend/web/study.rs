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
const POSES: u32 = 24;

/// Adds a row to the page for each result.
pub async fn run(cpu: cpu::Renderer) -> Result<(), JsError> {
    let mut backends = vec![Backend::Cpu(cpu)];
    match find_adapter().await {
        Ok((_, adapter)) => {
            add_result(vec![format!("Adapter: {}", adapter_name(adapter.get_info()))]);
            backends.push(Backend::Gpu(Box::new(
                GpuBackend::open(&adapter, Kernel::Strips, None).await?,
            )));
        }
        Err(error) => add_result(vec![format!("No GPU rows: {error}")]),
    }
    compare(&mut backends).await?;
    let under_test = |backend| match backend {
        Backend::Gpu(backend) => BackendUnderTest::Gpu(backend),
        Backend::Cpu(renderer) => BackendUnderTest::Cpu(renderer),
        Backend::Reference => BackendUnderTest::Reference,
    };
    bench(&mut Vec::from_iter(backends.into_iter().map(under_test))).await
}

/// Most browsers keep an adapter's description to themselves, so that it cannot identify a visitor.
fn adapter_name(mut info: wgpu::AdapterInfo) -> String {
    if info.name.trim().is_empty() {
        info.name = "one that this browser does not name".into();
    }
    describe(&info)
}

async fn compare(backends: &mut [Backend]) -> Result<(), JsError> {
    let mut scene = Case::full().scene;
    let size = Size::new(480, 270)?;
    let mut setup = Setup::default();
    let mut poses = Poses::new(1);
    let mut expected = Frame::default();
    let mut actual = Frame::default();
    let mut differing = vec![0; backends.len()];
    for number in 1..=POSES {
        show_progress(&format!("Comparing pose {number} of {POSES}")).await;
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

async fn bench(backends: &mut [BackendUnderTest]) -> Result<(), JsError> {
    let clock = || Duration::from_secs_f64(now_ms() / 1e3);
    for mut case in [Case::plain(), Case::full()] {
        for size in [Size::new(640, 360)?, Size::new(1920, 1080)?] {
            let what = format!("{} scene at {size}", case.name);
            show_progress(&format!("Timing the {what}")).await;
            let mut run =
                Run::start(&mut case, Work::Picture(size), &mut *backends, LENGTH, clock).await?;
            while run.step().await? {
                show_progress(&format!("Timing the {what}: {:.0}%", 100.0 * run.progress())).await;
            }
            for times in run.finish() {
                add_result(vec![what.clone(), times.name.into(), summary(&times)]);
            }
        }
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
