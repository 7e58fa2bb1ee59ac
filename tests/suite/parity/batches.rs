//! Batches against single frames, and their depths and ids against the reference's.

use fastrand::Rng;
use gridcast::bench::{Poses, set_moment};
use gridcast::render::{
    Backend, Batch, Filter, Frame, Layout, Settings, Setup, Shading, reference,
};
use gridcast::world::{Camera, Scene};

use super::levels::{Mix, random_scene};
use super::{Fixture, describe};
use crate::harness::scene_count;
use crate::support::{Pictures, draw_batch, nearest};

/// Each batch mixes scenes of different features, which on a GPU share one pipeline.
pub fn random_batches(fixture: &mut Fixture) {
    let mut rng = Rng::with_seed(31);
    let mut poses = Poses::new(31);
    for round in 0..scene_count(4) {
        // The rounds take turns among few pipelines, since each is slow to compile.
        let (heights, filter) = [(false, Filter::Mip), (true, Filter::Smooth)][round as usize % 2];
        let mixes =
            [Mix::NONE, Mix { heights, ..Mix::FLAT }, Mix { layers: true, ..Mix::NONE }, Mix::FLAT];
        let mut scenes = mixes.map(|mix| {
            let size = [rng.u32(3..12), rng.u32(3..12)];
            random_scene(&mut rng, size, mix)
        });
        let settings =
            poses.next(scenes[0].level(), nearest(rng.u32(1..100), rng.u32(1..80))).settings;
        let settings = settings.with_layout(Layout::Scene).with_shading(Shading::Textured);
        let mut batch = Batch::new(settings.with_filter(filter)).unwrap();
        // The second call has moved doors, and the scenes in another order.
        for _ in 0..2 {
            rng.shuffle(&mut scenes);
            for scene in &mut scenes {
                set_moment(scene, rng.u32(..));
            }
            let cameras = Vec::from_iter((0..rng.usize(8..20)).map(|_| {
                let scene = rng.usize(..scenes.len());
                (scene, poses.next(scenes[scene].level(), settings).camera)
            }));
            check(fixture, &mut batch, &scenes.each_ref(), &cameras);
        }
    }
    several_chunks(fixture, &mut rng, &mut poses);
}

/// These pictures are three of a GPU's chunks, so both of its read-backs are used again.
fn several_chunks(fixture: &mut Fixture, rng: &mut Rng, poses: &mut Poses) {
    let scenes = [Mix::NONE, Mix::FLAT].map(|mix| random_scene(rng, [6, 5], mix));
    // The cast of a wide picture takes much room, however few its rows.
    let settings = Settings::new("7680x1".parse().unwrap());
    let cameras =
        Vec::from_iter((0..55).map(|it| (it / 30, poses.next(scenes[0].level(), settings).camera)));
    check(fixture, &mut Batch::new(settings).unwrap(), &scenes.each_ref(), &cameras);
}

fn check(fixture: &mut Fixture, batch: &mut Batch, scenes: &[&Scene], cameras: &[(usize, Camera)]) {
    let settings = *batch.settings();
    let pixels = settings.size.pixels();
    let expected = draw_batch(batch, &mut Backend::Reference, scenes, cameras);
    let (mut setup, mut frame) = (Setup::default(), Frame::default());
    for ((scene, camera), rgb) in cameras.iter().zip(expected.rgb.chunks(3 * pixels)) {
        reference::render(&setup.plan(scenes[*scene], camera, &settings, &[]), &mut frame);
        let single =
            frame.pixels().iter().flat_map(|pixel| pixel.to_le_bytes().into_iter().take(3));
        assert!(single.eq(rgb.iter().copied()), "a picture differs from its frame: {camera:?}");
    }
    for backend in &mut fixture.backends {
        let actual = draw_batch(batch, backend, scenes, cameras);
        let at = |it: &Pictures, index: usize| {
            (it.rgb[3 * index..][..3].to_vec(), it.depth[index], it.ids[index])
        };
        if actual != expected {
            let index = (0..).find(|&index| at(&actual, index) != at(&expected, index)).unwrap();
            let (picture, pixel) = (index / pixels, index % pixels);
            panic!(
                "{}: pixel {pixel} of picture {picture} is {:?}, not {:?}\n{:?}\n{settings:?}",
                describe(backend),
                at(&actual, index),
                at(&expected, index),
                cameras[picture],
            );
        }
    }
}
