//! What keeping the light up to date costs a frame, and how long a level takes to load.

use std::hint::black_box;

use criterion::Criterion;
use gridcast::formats::{self, Disk, builtin_names};
use gridcast::glam::{DVec2, IVec2};
use gridcast::render::{Filter, Lighting, Setup};
use gridcast::world::{Atlas, Axis, Level, Light, Scene, Shape, Texel, Texture, Tile};

use crate::timing::{FRAMES, settings, time};

pub fn run(criterion: &mut Criterion) {
    let mut plan_after = |name: &str, level: Level, change: &dyn Fn(&mut Scene, u32)| {
        let camera = level.start;
        let mut scene = Scene::new(level).unwrap();
        let mut setup = Setup::default();
        let lighting = if name.contains("traced") { Lighting::Traced } else { Lighting::Baked };
        let settings = settings(3840, 2160, Filter::Mip).with_lighting(lighting);
        let mut count = 0;
        time(criterion, "light", name, &mut |_| {
            count += 1;
            change(&mut scene, count);
            black_box(setup.plan(&scene, &camera, &settings, &[]));
        });
    };
    // Light follows a mover in eighths of a cell, so each of these frames takes a step.
    let to_and_fro = |count: u32| f64::from((count % 16).abs_diff(8)) / 8.0;
    plan_after("a door among 30 wide lights", two_halls(), &|scene, count| {
        scene.set_door(0, to_and_fro(count));
    });
    plan_after("the abbey's lift", builtin("heights"), &|scene, count| {
        scene.set_lift(0, 3.0 + to_and_fro(count)).unwrap();
    });
    for name in ["gatehouse", "heights"] {
        plan_after(&format!("a moving light in {name}"), builtin(name), &|scene, count| {
            let position =
                scene.level().start.position + DVec2::X * f64::from(count % FRAMES) / 50.0;
            scene
                .set_light(0, Light::new(position.x, position.y, [255; 3]).with_radius(3.5))
                .unwrap();
        });
        plan_after(&format!("a tick of flicker in {name}"), builtin(name), &|scene, _| {
            scene.tick += 1
        });
    }
    plan_after("a still traced frame of heights", builtin("heights"), &|_, _| {});

    for name in builtin_names() {
        time(criterion, "light", &format!("loading {name} and planning a frame"), &mut |_| {
            let scene = Scene::new(builtin(name)).unwrap();
            let settings = settings(3840, 2160, Filter::Mip);
            black_box(Setup::default().plan(&scene, &scene.level().start, &settings, &[]));
        });
    }
}

fn builtin(name: &str) -> Level {
    formats::load(&Disk, format!("builtin:{name}").as_ref(), &Default::default()).unwrap().level
}

/// Returns two halls of 16x32 cells with a door between them, and 30 lights of the largest radius.
fn two_halls() -> Level {
    let mut atlas = Atlas::default();
    let grey = atlas.add(Texture::plain(Texel::opaque([128; 3]))).unwrap();
    let ground = Tile::open(grey, Some(grey));
    let mut level = Level::new(33, 32, atlas, ground).unwrap();
    for y in 0..32 {
        let shape = if y == 16 { Shape::Door(Axis::X) } else { Shape::Wall };
        level.try_set(IVec2::new(16, y), ground.with_shape(shape)).unwrap();
    }
    let mut rng = fastrand::Rng::with_seed(1);
    let light = |_| Light::new(33.0 * rng.f64(), 32.0 * rng.f64(), [80; 3]).with_radius(16.0);
    level.lights = (0..30).map(light).collect();
    level
}
