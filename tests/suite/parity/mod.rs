//! Every backend against the reference, hits and pixels, with no tolerance.

mod batches;
mod cases;
mod device;
mod levels;

use std::num::NonZeroUsize;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use gridcast::render::compare::{Difference, difference_picture};
use gridcast::render::gpu::{Kernel, StripRows, ranked_adapters};
use gridcast::render::{
    Backend, Frame, GpuBackend, Picture, Plan, Settings, Setup, cpu, reference,
};
use gridcast::wgpu::{Adapter, Instance, InstanceDescriptor};
use gridcast::world::{Camera, Scene};
use libtest_mimic::Trial;
use pollster::block_on;

use crate::harness::{Missing, trial};
use crate::pictures::{keep, to_image};
use crate::support::{LevelBuilder, ROOM, cast, nearest, render};

static ADAPTERS: LazyLock<Vec<Adapter>> = LazyLock::new(|| {
    block_on(ranked_adapters(&Instance::new(
        InstanceDescriptor::new_without_display_handle_from_env(),
    )))
});

pub fn needs_adapter() -> Result<(), Missing> {
    let reason = "no GPU adapter; on Debian, install mesa-vulkan-drivers";
    if ADAPTERS.is_empty() { Err(Missing::Package(reason)) } else { Ok(()) }
}

pub fn trials() -> Vec<Trial> {
    let mut trials = trials![
        the_comparison_catches_one_wrong_pixel_or_column,
        the_reference_on_the_heights_path
    ];
    let all_cases = || cases::OTHERS.into_iter().chain([cases::EVERY_PIPELINE]);
    let mut groups = vec![on_one_fixture("cpu", all_cases(), Fixture::on_cpu)];
    // Pipelines are slow to compile, and each schedule has its own. So the first adapter compiles all
    // of them for a GPU's schedule, and the last, which may be the same, runs the software drivers'.
    for (index, adapter) in ADAPTERS.iter().enumerate() {
        let name = name_of(adapter);
        let open = move |strip_rows| move || Fixture::on_gpu(adapter, strip_rows);
        let is_last = index + 1 == ADAPTERS.len();
        if index == 0 {
            groups.push(on_one_fixture(&name, all_cases(), open(StripRows::HARDWARE)));
        } else if !is_last {
            groups.push(on_one_fixture(&name, cases::OTHERS, open(StripRows::HARDWARE)));
        }
        if is_last {
            let name = format!("{name}::software_schedule");
            groups.push(on_one_fixture(&name, cases::OTHERS, open(StripRows::SOFTWARE)));
        }
    }
    // The groups take turns, so that the test threads seldom wait for one fixture.
    while groups.iter().any(|group| !group.is_empty()) {
        trials.extend(groups.iter_mut().filter_map(Vec::pop));
    }
    for (case_name, case) in device::ALL {
        for adapter in ADAPTERS.iter() {
            let name = format!("parity::{}::{case_name}", name_of(adapter));
            trials.push(trial(name, needs_adapter, move || case(adapter)));
        }
    }
    if ADAPTERS.is_empty() {
        let names = all_cases().map(|it| it.0).chain(device::ALL.map(|it| it.0));
        let absent = |name| trial(format!("parity::gpu::{name}"), needs_adapter, || unreachable!());
        trials.extend(names.map(absent));
    }
    trials
}

/// A software driver takes about a second over each pipeline, so the cases share one renderer.
fn on_one_fixture(
    fixture_name: &str,
    cases: impl IntoIterator<Item = (&'static str, cases::Case)>,
    open: impl FnOnce() -> Fixture + Copy + Send + 'static,
) -> Vec<Trial> {
    let shared = Arc::new(Mutex::new(None));
    let trial = |(case_name, case): (&str, cases::Case)| {
        let name = format!("parity::{fixture_name}::{case_name}");
        let shared = Arc::clone(&shared);
        Trial::test(name.clone(), move || {
            let mut fixture = shared.lock().unwrap_or_else(PoisonError::into_inner);
            let fixture = fixture.get_or_insert_with(open);
            fixture.trial_name = name;
            case(fixture);
            Ok(())
        })
    };
    cases.into_iter().map(trial).collect()
}

/// Returns a name such as `vulkan_llvmpipe_llvm_15_0_6_256_bits`.
fn name_of(adapter: &Adapter) -> String {
    let info = adapter.get_info();
    let text = format!("{} {}", info.backend, info.name).to_lowercase();
    let words: Vec<&str> =
        text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    words.join("_")
}

/// Backends that are kept from case to case, so that stale state would show.
pub struct Fixture {
    backends: Vec<Backend>,
    setup: Setup,
    frame: Frame,
    trial_name: String,
}

impl Fixture {
    fn new(backends: Vec<Backend>) -> Self {
        Self {
            backends,
            setup: Setup::default(),
            frame: Frame::default(),
            trial_name: String::new(),
        }
    }

    fn on_cpu() -> Self {
        let with_threads = |threads| cpu::Renderer::new(NonZeroUsize::new(threads)).unwrap();
        let levels = cpu::SimdLevel::available().map(|it| with_threads(2).with_simd(it).unwrap());
        Self::new([1, 7].map(with_threads).into_iter().chain(levels).map(Backend::Cpu).collect())
    }

    fn on_gpu(adapter: &Adapter, strip_rows: StripRows) -> Self {
        let mut backend = block_on(GpuBackend::open(adapter, Kernel::default(), None)).unwrap();
        backend.renderer.set_strip_rows(strip_rows);
        Self::new(vec![Backend::Gpu(Box::new(backend))])
    }

    /// Asserts that each backend, with each kernel, draws what the reference does. Returns that.
    #[track_caller]
    fn check(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        overlay: &[Picture],
    ) -> Frame {
        self.check_altered(scene, camera, settings, overlay, |plan| plan)
    }

    /// Asserts that a flat level looks the same on the path that is made for heights.
    #[track_caller]
    fn check_on_heights_path(&mut self, scene: &Scene, camera: &Camera, settings: &Settings) {
        self.check_altered(scene, camera, settings, &[], |plan| plan.with_heights_path());
    }

    /// Like [`Self::check`], but the backends are given an altered plan.
    #[track_caller]
    fn check_altered(
        &mut self,
        scene: &Scene,
        camera: &Camera,
        settings: &Settings,
        overlay: &[Picture],
        alter: fn(Plan) -> Plan,
    ) -> Frame {
        let mut expected = Frame::default();
        let expected_hits =
            reference::render(&self.setup.plan(scene, camera, settings, overlay), &mut expected);
        let mut compare = |backend: &mut Backend, setup: &mut Setup| {
            let plan = alter(setup.plan(scene, camera, settings, overlay));
            self.frame.pixels_mut().fill(0);
            let hits = block_on(backend.render(&plan, &mut self.frame)).unwrap();
            let difference = Difference::between((&expected_hits, &expected), (&hits, &self.frame));
            if !difference.is_none() {
                let marked = difference_picture(&expected, &self.frame);
                let paths =
                    [("reference", &expected), ("actual", &self.frame), ("difference", &marked)]
                        .map(|(what, frame)| {
                            keep(&format!("{}-{what}", self.trial_name), &to_image(frame))
                        });
                panic!(
                    "{}: {difference:?}\n{camera:?}\n{settings:?}\n{paths:#?}",
                    describe(backend)
                );
            }
        };
        for backend in &mut self.backends {
            compare(backend, &mut self.setup);
            if let Backend::Gpu(gpu) = backend {
                gpu.kernel =
                    if gpu.kernel == Kernel::Strips { Kernel::Column } else { Kernel::Strips };
                // Or else this kernel could pass on the pixels and hits that the other one left.
                let turned = camera.with_angle_deg(camera.angle_deg + 100.0);
                gpu.submit(&alter(self.setup.plan(scene, &turned, settings, overlay))).unwrap();
                compare(backend, &mut self.setup);
            }
        }
        expected
    }
}

fn describe(backend: &Backend) -> String {
    match backend {
        Backend::Cpu(renderer) => format!("cpu with {renderer}"),
        _ => backend.name().to_owned(),
    }
}

fn the_reference_on_the_heights_path() {
    let mut fixture = Fixture::new(vec![Backend::Reference]);
    fixture.trial_name = "the_reference_on_the_heights_path".to_owned();
    cases::the_heights_path_changes_no_flat_frame(&mut fixture);
}

fn the_comparison_catches_one_wrong_pixel_or_column() {
    let (scene, camera, settings) =
        (LevelBuilder::new().scene(ROOM, &[]), Camera::new(2.5, 2.5, 0.0), nearest(31, 17));
    let (hits, frame) = (cast(&scene, &camera, &settings), render(&scene, &camera, &settings));
    assert!(Difference::between((&hits, &frame), (&hits, &frame)).is_none());
    for (x, y, bit) in [(0, 0, 0), (30, 16, 8), (7, 11, 16), (30, 0, 24)] {
        let mut wrong = frame.clone();
        wrong.pixels_mut()[(y * 31 + x) as usize] ^= 1 << bit;
        let difference = Difference::between((&hits, &frame), (&hits, &wrong));
        assert!(!difference.is_none());
        assert_eq!((difference.pixels, difference.first_pixel), (1, Some([x, y].into())));
        let marked = difference_picture(&frame, &wrong);
        assert_eq!(marked.colour(x, y), [255, 0, 255]);
        assert_eq!(marked.pixels().iter().filter(|&&pixel| pixel != 0xff00_0000).count(), 1);
    }
    let nudged = cast(&scene, &Camera::new(2.5 + 1.0 / 65536.0, 2.5, 0.0), &settings);
    let difference = Difference::between((&hits, &frame), (&nudged, &frame));
    assert!(!difference.is_none() && difference.first_column == Some(0));
}
