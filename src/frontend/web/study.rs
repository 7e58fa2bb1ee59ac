//! The benchmark and the comparison, on the visitor's own hardware.

use std::time::Duration;

use wasm_bindgen::prelude::*;

use super::browser::{add_result, now_ms, show_progress};
use super::canvas::find_adapter;
use crate::bench::{Case, Poses, Stats, Subject, Trial, set_moment};
use crate::render::compare::Difference;
use crate::render::gpu::{Kernel, describe};
use crate::render::{Backend, Frame, GpuBackend, Settings, Setup, Size, cpu, reference};

const BUDGET: Duration = Duration::from_secs(2);
const POSES: u32 = 24;

/// Adds a row to the page for each result.
pub async fn run(cpu: cpu::Renderer) -> Result<(), JsError> {
    let mut backends = vec![Backend::Cpu(cpu)];
    match find_adapter().await {
        Ok((_, adapter)) => {
            add_result(vec![format!("Adapter: {}", describe(&adapter.get_info()))]);
            backends.push(Backend::Gpu(Box::new(
                GpuBackend::open(&adapter, Kernel::Strips, None).await?,
            )));
        }
        Err(error) => add_result(vec![format!("No GPU rows: {error}")]),
    }
    compare(&mut backends).await?;
    let subject = |backend| match backend {
        Backend::Gpu(backend) => Subject::Gpu(backend),
        Backend::Cpu(renderer) => Subject::Cpu(renderer),
        Backend::Reference => Subject::Reference,
    };
    bench(&mut Vec::from_iter(backends.into_iter().map(subject))).await
}

async fn compare(backends: &mut [Backend]) -> Result<(), JsError> {
    let (mut scene, size) = (Case::full().scene, Size::new(480, 270)?);
    let (mut setup, mut poses) = (Setup::default(), Poses::new(1));
    let (mut expected, mut actual) = (Frame::default(), Frame::default());
    let mut differing = vec![0; backends.len()];
    for number in 1..=POSES {
        show_progress(&format!("Comparing pose {number} of {POSES}")).await;
        let pose = poses.next(scene.level(), Settings::new(size));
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

async fn bench(subjects: &mut [Subject]) -> Result<(), JsError> {
    let clock = || Duration::from_secs_f64(now_ms() / 1e3);
    for mut case in [Case::plain(), Case::full()] {
        for size in [Size::new(640, 360)?, Size::new(1920, 1080)?] {
            let what = format!("{} scene at {size}", case.name);
            show_progress(&format!("Timing the {what}")).await;
            let mut trial =
                Trial::start(&mut case, size, &mut *subjects, (None, BUDGET), clock).await?;
            while trial.step().await? {
                show_progress(&format!("Timing the {what}: {:.0}%", 100.0 * trial.progress()))
                    .await;
            }
            for contender in trial.finish() {
                let times = &contender.measurement.draw;
                let median_ms = Stats::of(times).map_or(f64::NAN, |stats| stats.median_ms);
                let result = format!("{median_ms:.1} ms, the median of {} frames", times.len());
                add_result(vec![what.clone(), contender.subject.name().into(), result]);
            }
        }
    }
    Ok(())
}
