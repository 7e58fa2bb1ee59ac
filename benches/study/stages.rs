//! The cost of each stage of a 3840x2160 frame on the CPU.

use std::hint::black_box;

use criterion::Criterion;
use gridcast::bench::Case;
use gridcast::render::{Frame, Plan, Setup, reference};

use crate::timing::{FRAMES, cpu_with, settings, time};

pub fn run(criterion: &mut Criterion) {
    for mut case in [Case::plain(), Case::full()] {
        let group = format!("stages/{}", case.name);
        let settings = settings(3840, 2160, case.filter);
        let mut setup = Setup::default();
        let mut frame = Frame::default();
        let mut cpu = cpu_with(1);
        let mut after_setup = |name: &str, stage: &mut dyn FnMut(&Plan)| {
            time(criterion, &group, name, &mut |index| {
                stage(&setup.plan(&case.scene, &case.path.camera(index, FRAMES), &settings, &[]));
            });
        };
        after_setup("setup", &mut |plan| _ = black_box(plan));
        after_setup("setup and cast", &mut |plan| _ = black_box(reference::cast(plan)));
        after_setup("frame, cpu on 1 thread", &mut |plan| cpu.render(plan, &mut frame));
        after_setup("frame, reference", &mut |plan| _ = reference::render(plan, &mut frame));
        if !case.scene.doors().is_empty() {
            time(criterion, &group, "a door moves by an eighth of a cell", &mut |index| {
                case.scene.set_door(0, (index % 8) as f64 / 8.0);
            });
        }
    }
}
