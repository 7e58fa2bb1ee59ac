//! Roof tiles, which serve for a roof's sides as well as for its top.

use glam::vec2;

use crate::color::Ramp;
use crate::math::repeat;
use crate::noise::{hash, jitter};
use crate::paint::{CELL_TEXELS, Surface, Texel};

const TILE_TEXELS: f32 = 16.0;
const TILES_ACROSS: f32 = CELL_TEXELS / TILE_TEXELS;

/// Clay tiles with round tails. Each course lies half a tile along from the one that it overlaps.
pub fn shingles() -> Surface {
    const CLAY: Ramp = Ramp(&[0x5c2c30, 0x8c4038, 0xb05c42, 0xcc8058]);
    Surface::from_fn(|p| {
        let tile_of = |course: f32| {
            let x = p.x + course * TILE_TEXELS / 2.0;
            let from_tail = vec2(repeat(x, TILE_TEXELS), p.y - course * TILE_TEXELS - 7.0);
            let place = vec2((x / TILE_TEXELS).round(), course);
            // The shift of the courses adds up to half a cell, so rows wrap apart from columns.
            let column = (place.x - (course / 2.0).floor()).rem_euclid(TILES_ACROSS);
            (hash(column as u32, place.y.rem_euclid(TILES_ACROSS) as u32), from_tail)
        };
        let course = (p.y / TILE_TEXELS).floor();
        let (id, from_tail) = match tile_of(course) {
            (_, from_tail) if from_tail.y > 0.0 && from_tail.length() > 8.5 => {
                tile_of(course + 1.0)
            }
            tile => tile,
        };
        let is_joint = from_tail.x.abs() > 7.2;
        let tone = 0.55 + jitter(id, 0) * 0.22 + from_tail.y * 0.012 - f32::from(is_joint) * 0.3;
        Texel::matte(CLAY.at(tone), from_tail.y * 0.2)
    })
}
