//! The cost of a 3840x2160 frame with heights: how it grows with a map that is hidden behind walls,
//! and what a terrain costs against flat ground.

use criterion::Criterion;
use gridcast::bench::plain_level;
use gridcast::formats::builtin_texture;
use gridcast::glam::{DVec2, IVec2, UVec2};
use gridcast::render::Filter;
use gridcast::world::{Camera, Height, Level, Scene, Shape, Slab, Slabs, Sprite, Tile};

use crate::timing::{FRAMES, cpu_with, drawer, ratio, settings};

/// The side of the courtyard with its walls, in cells. It lies in the map's north-west corner.
const COURTYARD_SIDE: u32 = 24;
/// The side of the smaller map around the courtyard, in cells.
const MAP_SIDE: u32 = 128;
/// The hills and the courtyard's walls both reach up to this height, in cells.
const TOP: f64 = 6.0;
const TERRAIN_SIDE: u32 = 256;
/// One cell in this many has a sprite.
const CELLS_PER_SPRITE: usize = 200;

pub fn run(criterion: &mut Criterion) {
    let small = courtyard_among_hills(MAP_SIDE);
    let large = courtyard_among_hills(10 * MAP_SIDE);
    for (stage, cpu) in [("setup", None), ("frame", Some(cpu_with(2)))] {
        let job_in = |scene| {
            let mut draw = drawer(scene, settings(3840, 2160, Filter::Mip), cpu.clone());
            move |index| draw(turning_camera(scene, DVec2::new(11.3, 12.6), index))
        };
        let mut once = job_in(&small);
        let mut tenfold = job_in(&large);
        let group = format!("heights/map's width, {stage}");
        ratio(criterion, &group, [("once", &mut once), ("tenfold", &mut tenfold)]);
    }

    let [plain, hills] = [0.0, TOP].map(|top| Scene::new(terrain(TERRAIN_SIDE, top)).unwrap());
    let job_in = |scene| {
        let mut draw = drawer(scene, settings(3840, 2160, Filter::Mip), Some(cpu_with(2)));
        // The camera goes along the map's diagonal, through valleys and over summits.
        move |index| {
            let position = DVec2::splat(f64::from(TERRAIN_SIDE * index / FRAMES) + 4.3);
            draw(turning_camera(scene, position, 7 * index));
        }
    };
    let mut flat = job_in(&plain);
    let mut hilly = job_in(&hills);
    ratio(criterion, "heights/256x256 terrain", [("flat", &mut flat), ("hills", &mut hilly)]);
}

/// Returns a camera on the ground, which turns once round in [`FRAMES`] frames.
fn turning_camera(scene: &Scene, position: DVec2, index: u32) -> Camera {
    Camera::new(position.x, position.y, f64::from(index * 360 / FRAMES))
        .with_floor_height(scene.floor_height(position))
}

/// Returns a square map of rolling hills between the heights 0 and `top`, with sprites on those of
/// its north-west corner.
fn terrain(side: u32, top: f64) -> Level {
    let plain = plain_level();
    let border = *plain.tile(IVec2::ZERO).unwrap();
    let ground = Tile::open(border.floor, None).with_riser(Some(border.faces[0]));
    let mut level = Level::new(side, side, plain.atlas, ground).unwrap();
    // The hills rise in steps of a sixteenth of a cell, so most neighbouring cells differ.
    let step = |sixteenths: u32| ground.with_floor_height(height(f64::from(sixteenths) / 16.0));
    let steps: Vec<_> =
        (0..=(16.0 * top) as u32).map(|it| level.add_tile(step(it)).unwrap()).collect();
    for cell in cells_of_square(side) {
        let DVec2 { x, y } = cell.as_dvec2();
        let waves = 0.7 * (x / 19.0).sin() * (y / 23.0).cos() + 0.3 * (x / 5.0 + y / 7.0).sin();
        level.set(cell.x, cell.y, steps[(8.0 * top * (1.0 + waves)) as usize]);
    }
    let texture = level.atlas.add(builtin_texture("brazier").unwrap()).unwrap();
    let places = cells_of_square(MAP_SIDE).step_by(CELLS_PER_SPRITE).map(|it| it.as_dvec2() + 0.5);
    level.sprites.extend(places.map(|place| Sprite::new(place.x, place.y, texture)));
    level
}

/// Returns a walled courtyard with a gallery and a stepped dais. Its walls hide the hills outside.
fn courtyard_among_hills(map_side: u32) -> Scene {
    let mut level = terrain(map_side, TOP);
    let ground = level.tile(IVec2::ZERO).unwrap().with_floor_height(Height::ZERO);
    let stone = ground.riser.unwrap();
    let gallery = Slabs::new(&[Slab::new(height(1.75), height(2.0), stone)]).unwrap();
    for cell in cells_of_square(COURTYARD_SIDE) {
        let from_edge = cell.min(COURTYARD_SIDE - 1 - cell).min_element();
        let tile = match from_edge {
            0 => ground.with(Shape::Wall, 1, stone).with_wall_height(height(TOP)),
            1..4 => ground.with_slabs(gallery),
            4..8 => ground,
            _ => ground.with_floor_height(height(f64::from(from_edge - 7) / 4.0)),
        };
        level.try_set(cell.as_ivec2(), tile).unwrap();
    }
    Scene::new(level).unwrap()
}

fn cells_of_square(side: u32) -> impl Iterator<Item = UVec2> {
    (0..side).flat_map(move |y| (0..side).map(move |x| UVec2::new(x, y)))
}

fn height(cells: f64) -> Height {
    Height::new(cells).unwrap()
}
