//! Random heights for random levels, which the oracle's tests and the parity tests share.

use std::ops::Range;

use fastrand::Rng;
use gridcast::glam::IVec2;
use gridcast::limits::SLABS;
use gridcast::world::{Height, Level, Shape, Slab, Slabs, TextureId, Tile};

use crate::support::{between, height};

/// The least difference between two heights, in cells.
const STEP: f64 = 1.0 / 256.0;

/// Gives heights to the cells in a rectangle of a flat level, and moves its sprites and lights onto
/// random storeys. New surfaces take one of `textures`.
pub fn give_heights(
    rng: &mut Rng,
    level: &mut Level,
    [across, down]: [Range<u32>; 2],
    textures: &[TextureId],
) {
    // Some worlds lie near either end of the range of heights.
    let datum = *rng.choice(&[0.0, 0.0, 0.0, -60.0, 44.0]).unwrap();
    let profiles: Vec<Tile> =
        (0..rng.u32(2..8)).map(|_| random_profile(rng, datum, textures)).collect();
    let mut profile = profiles[0];
    for y in down {
        for x in across.clone() {
            // Neighbours often have the same heights, so that rays cross level ground too.
            if rng.bool() {
                profile = *rng.choice(&profiles).unwrap();
            }
            let flat = *level.tile(IVec2::new(x as i32, y as i32)).unwrap();
            let tile = level.add_tile(with_profile(rng, flat, profile)).unwrap();
            level.set(x, y, tile);
        }
    }
    for index in 0..level.sprites.len() {
        let tile = level.tile(level.sprites[index].position.as_ivec2()).unwrap();
        level.sprites[index].z = rng.bool().then(|| random_floor(rng, tile));
    }
    for index in 0..level.lights.len() {
        let tile = level.tile(level.lights[index].position.as_ivec2()).unwrap();
        level.lights[index].z = rng.bool().then(|| random_floor(rng, tile));
    }
}

/// Returns a length in a range. Half are multiples of a quarter, so that surfaces often coincide.
fn random_length(rng: &mut Rng, min: f64, max: f64) -> f64 {
    let step = if rng.bool() { 0.25 } else { STEP };
    ((between(rng, min, max) / step).round() * step).clamp(min, max)
}

/// Returns an open tile with a random floor, slabs and ceiling. Now and then a slab touches or
/// reaches into the ground or the ceiling.
fn random_profile(rng: &mut Rng, datum: f64, textures: &[TextureId]) -> Tile {
    let texture = |rng: &mut Rng| *rng.choice(textures).unwrap();
    let floor = datum + random_length(rng, -1.0, 1.0) * f64::from(rng.u8(..3) > 0);
    let mut top = floor - 0.25;
    let mut slabs = Vec::new();
    for _ in 0..*rng.choice(&[0, 0, 0, 1, 1, 2, 3, SLABS]).unwrap() {
        let bottom = top + random_length(rng, 0.0, 1.5);
        top = bottom + random_length(rng, STEP, 0.5);
        let slab = Slab::new(height(bottom), height(top), texture(rng));
        slabs.push(slab.with_floor(texture(rng)).with_ceiling(texture(rng)));
    }
    let ceiling = top + random_length(rng, -0.25, 2.5);
    let roof = ceiling + random_length(rng, -0.5, 1.5);
    Tile::open(texture(rng), None)
        .with_floor_height(height(floor))
        .with_slabs(Slabs::new(&slabs).unwrap())
        .with_ceiling_height(height(ceiling))
        .with_roof_height(height(roof))
        .with_riser(rng.bool().then(|| texture(rng)))
        .with_roof(rng.bool().then(|| texture(rng)))
}

/// Returns a tile with the shape and textures of `flat` among the solids of `profile`.
fn with_profile(rng: &mut Rng, flat: Tile, profile: Tile) -> Tile {
    let mut tile = profile
        .with_shape(flat.shape)
        .with_number(flat.number)
        .with_faces(flat.faces)
        .with_floor(flat.floor)
        .with_ceiling(flat.ceiling);
    let floor = tile.floor_height.cells();
    match tile.shape {
        Shape::Open if rng.u8(..8) == 0 => {
            let ceiling = tile.ceiling.map(|_| tile.ceiling_height);
            let overhead = tile.slabs.iter().map(|slab| slab.bottom).chain(ceiling).min();
            let lift = height(floor + random_length(rng, -1.5, 2.0));
            if overhead.is_none_or(|overhead| overhead >= lift.max(tile.floor_height)) {
                tile.lift_height = Some(lift);
            }
        }
        Shape::Open => {}
        Shape::Wall => tile.wall_height = height(floor + random_length(rng, -0.25, 4.0)),
        _ => {
            tile.base_height = rng.bool().then(|| height(random_floor(rng, &tile)));
            let base = tile.base_height.map_or(floor, Height::cells);
            tile.wall_height = height(base + random_length(rng, 0.25, 2.5));
        }
    }
    tile
}

/// Returns the height of the ground of a tile, or of the top of one of its slabs.
pub fn random_floor(rng: &mut Rng, tile: &Tile) -> f64 {
    let slab = tile.slabs.get(rng.usize(..=tile.slabs.len()));
    slab.map_or(tile.floor_height, |slab| slab.top).cells()
}
