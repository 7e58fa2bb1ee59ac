//! What each backend is made to draw.

use std::collections::BTreeSet;

use fastrand::Rng;
use gridcast::bench::{Pose, Poses, set_moment};
use gridcast::formats::builtin_names;
use gridcast::limits::{PANORAMA_WIDTH, TEXTURE_SIDE};
use gridcast::render::{Depths, Filter, Layout, Lighting, Scan, Settings, Shading, reference};
use gridcast::world::{Atlas, Camera, Level, Scene, Shape, Texel, Texture, Tile};

use super::Fixture;
use super::levels::{Mix, random_overlay, random_scene, worst_scene};
use crate::features::heights::caps::{Sliver, slivers_around_the_caps};
use crate::features::ties::scene_and_ties;
use crate::harness::{assert_checked, scene_count};
use crate::support::{between, builtin, cast, nearest, pixels_of, render};

pub type Case = fn(&mut Fixture);

/// This one compiles every pipeline, which a software driver takes long over. The features do not
/// depend on the adapter or the schedule, so it runs on one of each.
pub const EVERY_PIPELINE: (&str, Case) =
    ("every_combination_of_features", every_combination_of_features);

pub const OTHERS: [(&str, Case); 20] = [
    ("plain_scenes", plain_scenes),
    ("scenes_with_every_feature", scenes_with_every_feature),
    ("random_scenes", random_scenes),
    ("random_scenes_with_heights", random_scenes_with_heights),
    ("scenes_with_heights", scenes_with_heights),
    ("traced_light", traced_light),
    ("flat_scenes_from_any_height", flat_scenes_from_any_height),
    ("the_heights_path_changes_no_flat_frame", the_heights_path_changes_no_flat_frame),
    ("the_built_in_levels", the_built_in_levels),
    ("tall_slivers_and_wide_frames_with_heights", tall_slivers_and_wide_frames_with_heights),
    ("columns_at_their_caps", columns_at_their_caps),
    ("exact_ties", exact_ties),
    ("the_overlay", the_overlay),
    ("odd_sizes_and_slivers", odd_sizes_and_slivers),
    ("the_largest_map", the_largest_map),
    ("the_largest_textures", the_largest_textures),
    ("the_worst_case", the_worst_case),
    ("scans", scans),
    ("batches", super::batches::random_batches),
    ("a_scan_of_several_dispatches", a_scan_of_several_dispatches),
];

/// Checks random scenes from random poses, at a new size each. `restrict` spares pipelines.
fn check_random_scenes(
    fixture: &mut Fixture,
    seed: u64,
    count: u32,
    mix: Mix,
    restrict: impl Fn(&mut Settings),
) {
    let mut rng = Rng::with_seed(seed);
    let mut poses = Poses::new(seed);
    for _ in 0..count {
        let size = [rng.u32(3..15), rng.u32(3..15)];
        let mut scene = random_scene(&mut rng, size, mix);
        for poses_left in (0..6).rev() {
            let pose = poses.next(scene.level(), nearest(rng.u32(1..150), rng.u32(1..100)));
            set_moment(&mut scene, pose.moment);
            let mut settings = pose.settings;
            restrict(&mut settings);
            let frame = fixture.check(&scene, &pose.camera, &settings, &[]);
            // A new `Setup` bakes all light anew, so only the last pose pays for one.
            assert!(
                poses_left > 0 || frame == render(&scene, &pose.camera, &settings),
                "a used `Setup` differs from a new one"
            );
        }
    }
}

fn plain_scenes(fixture: &mut Fixture) {
    check_random_scenes(fixture, 20, 25, Mix::NONE, |it| it.layout = Layout::Scene);
}

/// A level decides four features and the settings the other two, which makes 64 combinations.
fn every_combination_of_features(fixture: &mut Fixture) {
    for bits in 0..16 {
        let [layers, flats, lights, heights] = [1, 2, 4, 8].map(|bit| bits & bit != 0);
        let mix = Mix { layers, flats, lights, heights };
        let textured =
            [Filter::Nearest, Filter::Mip, Filter::Smooth].map(|it| (it, Shading::Textured));
        // Only a debug view supersamples without mipmaps. It has no light either, so the
        // combinations of the two with light never occur.
        for (filter, shading) in textured.into_iter().chain([(Filter::Smooth, Shading::Flat)]) {
            check_random_scenes(fixture, 21 + bits, 2, mix, |settings| {
                *settings = nearest(97, 61).with_fov_deg(settings.fov_deg);
                *settings = settings.with_filter(filter).with_shading(shading);
            });
        }
    }
}

fn scenes_with_every_feature(fixture: &mut Fixture) {
    check_random_scenes(fixture, 22, 40, Mix::FLAT, |_| {});
}

fn scenes_with_heights(fixture: &mut Fixture) {
    check_random_scenes(fixture, 29, 40, Mix::ALL, |_| {});
}

fn traced_light(fixture: &mut Fixture) {
    let only_mirrors = Mix { lights: false, ..Mix::ALL };
    // These pipelines are the slowest to compile, so only one mix takes every filter.
    let mixes =
        [(Mix::FLAT, Some(Filter::Mip)), (Mix::ALL, None), (only_mirrors, Some(Filter::Nearest))];
    for (seed, (mix, filter)) in (33..).zip(mixes) {
        check_random_scenes(fixture, seed, 8, mix, |settings| {
            settings.filter = filter.unwrap_or(settings.filter);
            *settings = settings.with_lighting(Lighting::Traced).with_shading(Shading::Textured);
        });
    }
    // The lists of lights and sprites cover only a corner of this map, and only some cells have a light tile.
    let mut rng = Rng::with_seed(36);
    let scene = random_scene(&mut rng, [300, 290], Mix::ALL);
    for (position, fov_deg) in [(292.5, 90.0), (280.5, 60.0), (228.5, 15.0)] {
        let camera = Camera::new(position, position - 10.0, 45.0);
        let camera = camera.with_floor_height(scene.floor_height(camera.position));
        let settings = nearest(129, 73).with_fov_deg(Some(fov_deg)).with_lighting(Lighting::Traced);
        fixture.check(&scene, &camera, &settings, &[]);
    }
}

fn random_scenes(fixture: &mut Fixture) {
    sweep(fixture, Mix::FLAT);
}

fn random_scenes_with_heights(fixture: &mut Fixture) {
    sweep(fixture, Mix::ALL);
}

/// Checks 50 frames of each scene. They are tiny, so that there can be very many.
fn sweep(fixture: &mut Fixture, mix: Mix) {
    // Each backend gets other scenes.
    let seed = crc32fast::hash(fixture.trial_name.as_bytes()).into();
    let mut rng = Rng::with_seed(seed);
    let mut poses = Poses::new(seed);
    for _ in 0..scene_count(4) {
        let size = [rng.u32(3..12), rng.u32(3..12)];
        let mut scene = random_scene(&mut rng, size, mix);
        let settings = nearest(rng.u32(8..64), rng.u32(8..48));
        for _ in 0..50 {
            let pose = poses.next_with_any_lighting(scene.level(), settings);
            set_moment(&mut scene, pose.moment);
            fixture.check(&scene, &pose.camera, &pose.settings, &[]);
        }
    }
}

fn flat_scenes_from_any_height(fixture: &mut Fixture) {
    let mut rng = Rng::with_seed(30);
    let mut poses = Poses::new(30);
    let scene = random_scene(&mut rng, [9, 9], Mix::FLAT);
    for z in [-65.0, -0.5, 0.0, 0.01, 0.99, 1.0, 1.5, 4.0, 65.0].repeat(3) {
        let pose = poses.next(scene.level(), nearest(97, 61));
        fixture.check(&scene, &pose.camera.with_z(z), &pose.settings, &[]);
    }
}

pub fn the_heights_path_changes_no_flat_frame(fixture: &mut Fixture) {
    let mut rng = Rng::with_seed(31);
    let mut poses = Poses::new(31);
    let random = (0..scene_count(20)).map(|_| {
        let size = [rng.u32(3..15), rng.u32(3..15)];
        random_scene(&mut rng, size, Mix::FLAT)
    });
    let levels = builtin_names().into_iter().map(builtin).filter(|level| !level.has_heights());
    for mut scene in random.chain(levels.map(|level| Scene::new(level).unwrap())) {
        for [width, height] in [[97, 61], [64, 36], [33, 90], [2, 2160]].repeat(2) {
            let pose = poses.next(scene.level(), nearest(width, height));
            set_moment(&mut scene, pose.moment);
            fixture.check_on_heights_path(&scene, &pose.camera, &pose.settings);
        }
    }
    let (scene, ties) = scene_and_ties();
    for tie in ties {
        fixture.check_on_heights_path(&scene, &tie.camera, &tie.settings);
    }
}

/// Checks the two levels that show every feature, and a few poses of each other one that has heights.
fn the_built_in_levels(fixture: &mut Fixture) {
    for name in builtin_names() {
        let level = builtin(name);
        let pose_count = match name {
            "showcase" | "heights" => 27,
            _ if level.has_heights() => 3,
            _ => continue,
        };
        let mut scene = Scene::new(level).unwrap();
        let mut poses = Poses::new(23);
        for _ in 0..pose_count {
            let Pose { camera, settings, moment } =
                poses.next_with_any_lighting(scene.level(), nearest(192, 108));
            set_moment(&mut scene, moment);
            fixture.check(&scene, &camera, &settings, &[]);
        }
    }
}

fn tall_slivers_and_wide_frames_with_heights(fixture: &mut Fixture) {
    let mut rng = Rng::with_seed(32);
    let mut poses = Poses::new(32);
    for [width, height] in [[3, 4320], [17, 2161], [3841, 19], [7680, 9], [1, 1]].repeat(2) {
        let scene = random_scene(&mut rng, [14, 14], Mix::ALL);
        for filter in [Filter::Nearest, Filter::Mip, Filter::Smooth] {
            let camera = poses.next(scene.level(), nearest(1, 1)).camera;
            fixture.check(&scene, &camera, &nearest(width, height).with_filter(filter), &[]);
        }
    }
}

fn columns_at_their_caps(fixture: &mut Fixture) {
    for Sliver { scene, camera, settings } in slivers_around_the_caps() {
        // The wider frame has overloaded columns side by side, whose storage must not overlap.
        for settings in [settings, nearest(3, 4320).with_filter(Filter::Smooth)] {
            fixture.check(&scene, &camera, &settings, &[]);
        }
    }
}

fn exact_ties(fixture: &mut Fixture) {
    let (scene, ties) = scene_and_ties();
    for tie in ties {
        fixture.check(&scene, &tie.camera, &tie.settings, &[]);
    }
}

fn the_overlay(fixture: &mut Fixture) {
    let mut rng = Rng::with_seed(24);
    let mut poses = Poses::new(24);
    let scenes = [Mix::FLAT, Mix::ALL].map(|mix| random_scene(&mut rng, [9, 9], mix));
    let layouts = [Layout::Scene, Layout::Map, Layout::Split].repeat(10);
    for (layout, scene) in layouts.into_iter().zip(scenes.iter().cycle()) {
        let pose = poses.next(scene.level(), nearest(rng.u32(60..200), rng.u32(40..120)));
        let settings = pose.settings.with_layout(layout).with_shading(Shading::Textured);
        let overlay = random_overlay(&mut rng, scene.level(), settings.size);
        assert!(
            fixture.check(scene, &pose.camera, &settings, &overlay)
                != render(scene, &pose.camera, &settings)
        );
    }
}

fn odd_sizes_and_slivers(fixture: &mut Fixture) {
    let mut rng = Rng::with_seed(25);
    let mut poses = Poses::new(25);
    let sizes = [
        (1, 1),
        (7680, 1),
        (1, 4320),
        (2, 1),
        (63, 31),
        (64, 32),
        (65, 33),
        (7679, 3),
        (3, 4319),
        (641, 359),
    ];
    for mix in [Mix::NONE, Mix::FLAT] {
        let scene = random_scene(&mut rng, [12, 10], mix);
        for (width, height) in sizes {
            for filter in [Filter::Nearest, Filter::Mip, Filter::Smooth] {
                let camera = poses.next(scene.level(), nearest(1, 1)).camera;
                let layout = if mix.layers && rng.bool() { Layout::Split } else { Layout::Scene };
                fixture.check(
                    &scene,
                    &camera,
                    &nearest(width, height).with_filter(filter).with_layout(layout),
                    &[],
                );
            }
        }
    }
}

fn the_largest_map(fixture: &mut Fixture) {
    for mix in [Mix::FLAT, Mix::ALL] {
        check_the_largest_map(fixture, mix);
    }
}

fn check_the_largest_map(fixture: &mut Fixture, mix: Mix) {
    let mut rng = Rng::with_seed(26);
    let mut scene = random_scene(&mut rng, [4096, 4096], mix);
    set_moment(&mut scene, 26);
    let mut in_corner = || between(&mut rng, 4082.0, 4096.0);
    let mut cameras: Vec<Camera> =
        (0..12).map(|it| Camera::new(in_corner(), in_corner(), f64::from(30 * it))).collect();
    cameras.extend([
        Camera::new(0.0, 0.0, 45.0),
        Camera::new(4096.0, 4096.0, 225.0),
        Camera::new(0.5, 4090.5, 0.0),
    ]);
    for (camera, layout) in cameras.iter().zip([Layout::Scene, Layout::Split].repeat(8)) {
        let settings = nearest(129, 73).with_filter(Filter::Mip).with_layout(layout);
        let camera = camera.with_floor_height(scene.floor_height(camera.position));
        fixture.check(&scene, &camera, &settings, &[]);
    }
}

/// It also has enough layers to be painted in two dispatches.
fn the_worst_case(fixture: &mut Fixture) {
    let frame = fixture.check(&worst_scene(), &Camera::new(0.5, 0.5, 0.0), &nearest(3, 4320), &[]);
    let reaching_the_last = pixels_of(frame.size()).filter(|&(x, y)| frame.colour(x, y)[0] > 240);
    assert_checked(reaching_the_last.count(), 3 * 3800, "pixels behind all the sprites");
}

fn scans(fixture: &mut Fixture) {
    let mut rng = Rng::with_seed(27);
    let mut poses = Poses::new(27);
    let sizes = [(1, 1), (300, 7), (2, 7680), (5, 64), (1100, 61)];
    // A scan sees no light, which each camera's frame would bake anew.
    let mixes = [Mix::FLAT, Mix::ALL].map(|mix| Mix { lights: false, ..mix }).into_iter();
    for (mix, (cameras, columns)) in mixes.flat_map(|mix| sizes.map(|size| (mix, size))) {
        let mut scene = random_scene(&mut rng, [14, 11], mix);
        set_moment(&mut scene, columns);
        let settings = nearest(columns, 1)
            .with_fov_deg(Some(between(&mut rng, 10.0, 150.0)))
            .with_view_distance(Some(6.0));
        let cameras: Vec<Camera> =
            (0..cameras).map(|_| poses.next(scene.level(), settings).camera).collect();
        let scan =
            Scan::new(&scene, &cameras, columns, settings.fov_deg.unwrap()).unwrap().within(6.0);

        let mut expected = Depths::default();
        reference::scan(&scan, &mut expected);
        for (index, camera) in cameras.iter().enumerate() {
            let hits = cast(&scene, camera, &settings);
            let depths = hits.iter(&scene).map(|hit| hit.wall.map(|_| hit.depth));
            assert!(expected.of(index).eq(depths), "a scan differs from a frame at {camera:?}");
        }
        for backend in &mut fixture.backends {
            let mut actual = Depths::default();
            pollster::block_on(backend.scan(&scan, &mut actual)).unwrap();
            assert!(actual == expected, "{}, {columns} columns", backend.name());
        }

        let around = Scan::around(&scene, &cameras, columns).unwrap();
        reference::scan(&around, &mut expected);
        for backend in &mut fixture.backends {
            let mut actual = Depths::default();
            pollster::block_on(backend.scan(&around, &mut actual)).unwrap();
            assert!(actual == expected, "{}, {columns} rays all around", backend.name());
        }
    }
}

/// Rays can be long on the largest map, so few of them go into one dispatch.
fn a_scan_of_several_dispatches(fixture: &mut Fixture) {
    let mut rng = Rng::with_seed(28);
    let scene = random_scene(&mut rng, [4096, 4096], Mix::NONE);
    let mut in_corner = || between(&mut rng, 4082.0, 4096.0);
    let cameras: Vec<Camera> =
        (0..300).map(|it| Camera::new(in_corner(), in_corner(), f64::from(it))).collect();
    let scan = Scan::new(&scene, &cameras, 1001, 90.0).unwrap().within(3.0);
    let mut expected = Depths::default();
    reference::scan(&scan, &mut expected);
    for backend in &mut fixture.backends {
        let mut actual = Depths::default();
        pollster::block_on(backend.scan(&scan, &mut actual)).unwrap();
        assert!(actual == expected, "{}", backend.name());
    }
}

/// The largest sky, the largest texture and 24 of 1024x1024 fill several times the largest storage
/// buffer. The sky and the floor come last, so that their texels have the highest indices.
fn the_largest_textures(fixture: &mut Fixture) {
    let mut atlas = Atlas::default();
    let mut add = |width, height, blue| {
        let texel_at =
            |x: u32, y: u32| Texel::opaque([255 * (x % 2) as u8, (x / 2 + y) as u8, blue]);
        atlas.add(Texture::from_fn(width, height, texel_at).unwrap()).unwrap()
    };
    let walls: Vec<_> = (0..24).map(|number| add(1024, 1024, number)).collect();
    let sky = add(PANORAMA_WIDTH, TEXTURE_SIDE, 100);
    let ground = Tile::open(add(TEXTURE_SIDE, TEXTURE_SIDE, 200), None);
    let mut level = Level::new(24, 24, atlas, ground).unwrap();
    for (x, texture) in (0..).zip(walls) {
        let wall = level.add_tile(ground.with(Shape::Wall, 1, texture)).unwrap();
        level.set(x, 0, wall);
    }
    level.atmosphere = level.atmosphere.with_sky(Some(sky)).with_side_shade(1.0);
    let scene = Scene::new(level).unwrap();

    let camera = Camera::new(12.0, 14.0, 270.0);
    for filter in [Filter::Nearest, Filter::Mip] {
        let settings = nearest(320, 180).with_fov_deg(Some(90.0)).with_filter(filter);
        let frame = fixture.check(&scene, &camera, &settings, &[]);
        let blues = pixels_of(frame.size()).map(|(x, y)| frame.colour(x, y)[2]);
        let blues: BTreeSet<u8> = blues.collect();
        assert!((0..24).chain([100, 200]).all(|blue| blues.contains(&blue)), "{blues:?}");
    }
    // From so low that texels are larger than pixels, the floor shows its finest mip level, which
    // alone has the red stripes.
    let settings = nearest(1000, 1000).with_fov_deg(Some(30.0)).with_filter(Filter::Mip);
    let frame = fixture.check(&scene, &camera.with_eye_height(0.1), &settings, &[]);
    let reds: BTreeSet<u8> = (0..1000).map(|x| frame.colour(x, 999)[0]).collect();
    assert!(reds.contains(&0) && reds.contains(&255), "{reds:?}");
}
