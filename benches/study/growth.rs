//! How the cost of a frame grows with pixels, with sprites out of sight, and with the map.

use std::hint::black_box;

use criterion::Criterion;
use gridcast::bench::{Case, plain_level};
use gridcast::formats::builtin_texture;
use gridcast::glam::IVec2;
use gridcast::render::{Filter, Frame, Settings, Setup, cpu};
use gridcast::world::{Camera, Level, Scene, Sprite, Tile};

use crate::timing::{FRAMES, cpu_with, ratio, settings};

/// Cells along the room's walls, which are those of the map's north-west corner.
const ROOM: u32 = 24;

pub fn run(criterion: &mut Criterion) {
    for case in [Case::plain(), Case::full()] {
        let [mut small, mut large] = [1, 2].map(|scale| {
            let (case, settings) = (&case, settings(1920 * scale, 1080 * scale, case.filter));
            let mut draw = drawer(&case.scene, settings, Some(cpu_with(2)));
            move |index| draw(case.path.camera(index, FRAMES))
        });
        let group = format!("growth/pixels, {}", case.name);
        ratio(criterion, &group, [("1920x1080", &mut small), ("3840x2160", &mut large)]);
    }

    let base = room(128, 1000);
    for (what, grown) in [("hidden sprites", room(128, 10_000)), ("map's width", room(1280, 1000))]
    {
        for (stage, cpu) in [("setup", None), ("frame", Some(cpu_with(2)))] {
            let [mut once, mut tenfold] = [&base, &grown].map(|scene| {
                let mut draw = drawer(scene, settings(3840, 2160, Filter::Mip), cpu.clone());
                move |index| draw(Camera::new(11.3, 12.6, f64::from(index * 360 / FRAMES)))
            });
            let group = format!("growth/{what}, {stage}");
            ratio(criterion, &group, [("once", &mut once), ("tenfold", &mut tenfold)]);
        }
    }
}

/// Without a renderer it only plans.
fn drawer(scene: &Scene, settings: Settings, mut cpu: Option<cpu::Renderer>) -> impl FnMut(Camera) {
    let (mut setup, mut frame) = (Setup::default(), Frame::default());
    move |camera| {
        let plan = black_box(setup.plan(scene, &camera, &settings, &[]));
        cpu.iter_mut().for_each(|cpu| cpu.render(&plan, &mut frame));
    }
}

/// A closed room with 50 sprites, in a map that has `hidden` more, right up to the room's walls.
fn room(map_side: u32, hidden: usize) -> Scene {
    let plain = plain_level();
    let wall = *plain.tile(IVec2::ZERO).unwrap();
    let mut level =
        Level::new(map_side, map_side, plain.atlas, Tile::open(wall.floor, wall.ceiling)).unwrap();
    let wall = level.add_tile(wall).unwrap();
    for (along, edge) in (0..ROOM).flat_map(|along| [(along, 0), (along, ROOM - 1)]) {
        level.set(along, edge, wall);
        level.set(edge, along, wall);
    }
    let texture = level.atlas.add(builtin_texture("brazier").unwrap()).unwrap();
    let mut rng = fastrand::Rng::with_seed(4);
    let mut within = |min: f64, max: f64| {
        let [x, y] = [(); 2].map(|()| min + (max - min) * rng.f64());
        Sprite::new(x, y, texture)
    };
    level.sprites.extend((0..50).map(|_| within(2.0, f64::from(ROOM) - 2.0)));
    let outside = std::iter::repeat_with(|| within(0.0, 128.0))
        .filter(|it| it.position.max_element() > ROOM.into());
    level.sprites.extend(outside.take(hidden));
    Scene::new(level).unwrap()
}
