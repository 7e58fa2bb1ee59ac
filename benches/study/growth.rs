//! How the cost of a frame grows with its resolution, with hidden sprites, and with the size of the map.

use criterion::Criterion;
use gridcast::bench::{Case, plain_level};
use gridcast::formats::builtin_texture;
use gridcast::glam::IVec2;
use gridcast::render::Filter;
use gridcast::world::{Camera, Level, Scene, Sprite, Tile};

use crate::timing::{FRAMES, cpu_with, drawer, ratio, settings};

/// The side of the room, in cells. It lies in the map's north-west corner.
const ROOM_SIDE: u32 = 24;
const SPRITES_IN_ROOM: usize = 50;
/// The side of the smaller map, in cells. Every sprite stands within this, on the larger map too.
const MAP_SIDE: u32 = 128;
const HIDDEN_SPRITES: usize = 1000;

pub fn run(criterion: &mut Criterion) {
    for case in [Case::plain(), Case::full()] {
        let job_at = |width, height| {
            let case = &case;
            let settings = settings(width, height, case.filter);
            let mut draw = drawer(&case.scene, settings, Some(cpu_with(2)));
            move |index| draw(case.path.camera(index, FRAMES))
        };
        let mut small = job_at(1920, 1080);
        let mut large = job_at(3840, 2160);
        let group = format!("growth/pixels, {}", case.name);
        ratio(criterion, &group, [("1920x1080", &mut small), ("3840x2160", &mut large)]);
    }

    let base = room(MAP_SIDE, HIDDEN_SPRITES);
    let more_sprites = room(MAP_SIDE, 10 * HIDDEN_SPRITES);
    let wider_map = room(10 * MAP_SIDE, HIDDEN_SPRITES);
    for (what, grown) in [("hidden sprites", &more_sprites), ("map's width", &wider_map)] {
        for (stage, cpu) in [("setup", None), ("frame", Some(cpu_with(2)))] {
            // The camera turns once round, near the middle of the room.
            let job_in = |scene| {
                let mut draw = drawer(scene, settings(3840, 2160, Filter::Mip), cpu.clone());
                move |index| draw(Camera::new(11.3, 12.6, f64::from(index * 360 / FRAMES)))
            };
            let mut once = job_in(&base);
            let mut tenfold = job_in(grown);
            let group = format!("growth/{what}, {stage}");
            ratio(criterion, &group, [("once", &mut once), ("tenfold", &mut tenfold)]);
        }
    }
}

/// Returns a map with a closed room. Its hidden sprites stand outside, right up to the walls.
fn room(map_side: u32, hidden_sprites: usize) -> Scene {
    let plain = plain_level();
    let wall_tile = *plain.tile(IVec2::ZERO).unwrap();
    let ground = Tile::open(wall_tile.floor, wall_tile.ceiling);
    let mut level = Level::new(map_side, map_side, plain.atlas, ground).unwrap();
    let wall = level.add_tile(wall_tile).unwrap();
    for along in 0..ROOM_SIDE {
        for edge in [0, ROOM_SIDE - 1] {
            level.set(along, edge, wall);
            level.set(edge, along, wall);
        }
    }

    let texture = level.atlas.add(builtin_texture("brazier").unwrap()).unwrap();
    let mut rng = fastrand::Rng::with_seed(4);
    let mut sprite_within = |min: f64, max: f64| {
        let x = min + (max - min) * rng.f64();
        let y = min + (max - min) * rng.f64();
        Sprite::new(x, y, texture)
    };
    for _ in 0..SPRITES_IN_ROOM {
        level.sprites.push(sprite_within(2.0, f64::from(ROOM_SIDE) - 2.0));
    }
    let outside = std::iter::repeat_with(|| sprite_within(0.0, MAP_SIDE.into()))
        .filter(|sprite| sprite.position.max_element() > ROOM_SIDE.into());
    level.sprites.extend(outside.take(hidden_sprites));
    Scene::new(level).unwrap()
}
