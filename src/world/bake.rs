//! Baking direct light into a cell's luxels, with shadow rays through the DDA.
//!
//! This is floating point, but it uses only operations that IEEE 754 rounds exactly, so every
//! platform bakes the same luxels. All backends then read those.

use glam::{DVec2, DVec3, IVec2};

use super::dda::{Ray, traverse};
use super::grid::{Block, Grid, SOLID, cells_between};
use super::lightmap::{LIGHT_TILE_LUXELS, LUXELS_ACROSS, PLANE_LUXELS};
use super::texture::pack_rgb;
use super::{Level, Light, Rgb};
use crate::math::{ONE_Q16, point_to_q16};

/// The heights of a light tile's planes, in cells.
const PLANE_HEIGHTS: [f64; 3] = [0.0, 1.0, 0.5];
/// A light is a small area light, sampled at these offsets in cells, which softens its shadows.
/// They lie on a rotated grid, so that a shadow along either axis has four steps.
const AREA_SAMPLES: [DVec2; 4] = [
    DVec2::new(-0.18, -0.06),
    DVec2::new(0.06, -0.18),
    DVec2::new(0.18, 0.06),
    DVec2::new(-0.06, 0.18),
];
/// No area sample is farther than this from its light, in cells.
const AREA_RADIUS: f64 = 0.25;
/// Light sees doors and pushwalls move in eighths of a cell, so it is baked eight times as they
/// pass and not on every tick.
pub const MOTION_STEP_Q16: i32 = ONE_Q16 / 8;

/// The light tile of a cell.
pub fn bake_cell(grid: &Grid, level: &Level, cell: IVec2) -> [u32; LIGHT_TILE_LUXELS as usize] {
    let mut sums = [brightness(level.atmosphere.ambient); LIGHT_TILE_LUXELS as usize];
    let is_open = grid.block_at(cell).flags & SOLID == 0;
    for light in level.lights.iter().filter(|light| is_open && reaches(light, cell)) {
        let colour = brightness(light.colour) * light.intensity;
        for luxel in 0..PLANE_LUXELS {
            let place = DVec2::new((luxel % LUXELS_ACROSS).into(), (luxel / LUXELS_ACROSS).into());
            let point = cell.as_dvec2() + place / f64::from(LUXELS_ACROSS - 1);
            if point.distance_squared(light.position) >= light.radius * light.radius {
                continue;
            }
            // Every box reaches from the floor to the ceiling, so the planes share their shadows.
            let arriving = colour * visibility(grid, light, within_cell(point, cell));
            for (plane, height) in (0..).zip(PLANE_HEIGHTS) {
                let offset = point.extend(height) - light.position.extend(light.height);
                sums[(plane * PLANE_LUXELS + luxel) as usize] += arriving * falloff(light, offset);
            }
        }
    }
    sums.map(pack_light)
}

/// A luxel that only the ambient light reaches.
pub fn ambient_luxel(ambient: Rgb) -> u32 {
    pack_light(brightness(ambient))
}

/// Whether a light's rays can pass through a cell.
pub fn reaches(light: &Light, cell: IVec2) -> bool {
    distance_to_cell(light, cell) < light.radius + AREA_RADIUS
}

/// Whether any point of a cell is within a light's radius.
pub fn lights_up(light: &Light, cell: IVec2) -> bool {
    distance_to_cell(light, cell) < light.radius
}

/// The cells that a light [`lights_up`], some of which may be outside the map.
pub fn lit_cells(light: &Light) -> impl Iterator<Item = IVec2> {
    let min = (light.position - light.radius).floor().as_ivec2();
    let max = (light.position + light.radius).floor().as_ivec2();
    cells_between(min, max).filter(|&cell| lights_up(light, cell))
}

fn distance_to_cell(light: &Light, cell: IVec2) -> f64 {
    light.position.clamp(cell.as_dvec2(), cell.as_dvec2() + 1.0).distance(light.position)
}

/// A windowed inverse-square law, which ends smoothly at the light's radius. The factor of 8 halves
/// the light at about a third of that radius.
fn falloff(light: &Light, offset: DVec3) -> f64 {
    let squared = offset.length_squared() / (light.radius * light.radius);
    let window = (1.0 - squared).max(0.0);
    window * window / (1.0 + 8.0 * squared)
}

/// The fraction of a light's area that can be seen from a point.
fn visibility(grid: &Grid, light: &Light, point_q16: IVec2) -> f64 {
    let home = light.position.as_ivec2();
    let samples_q16 = AREA_SAMPLES.map(|offset| within_cell(light.position + offset, home));
    let seen = samples_q16.into_iter().filter(|&from_q16| is_unoccluded(grid, from_q16, point_q16));
    seen.count() as f64 / AREA_SAMPLES.len() as f64
}

/// Casts a shadow ray.
fn is_unoccluded(grid: &Grid, from_q16: IVec2, to_q16: IVec2) -> bool {
    // A shift of 7 makes a Q28 direction that is a 32nd of the way, which fits for any light's
    // radius and needs no division. The ray then arrives at a depth of 32 cells. Its range takes in
    // that depth, since a luxel in a door's plane would light both sides of the door.
    let ray = Ray::new(from_q16, (to_q16 - from_q16) << 7, (32 << 16) + 1);
    let occluder = traverse(grid, &ray, |dda, block| {
        if block.is_see_through() { None } else { dda.intersect_block(&ray, &as_light_sees(block)) }
    });
    occluder.is_err()
}

/// Rounds a box down to whole steps of motion.
fn as_light_sees(block: &Block) -> Block {
    let min_q16 = block.min_q16 & -MOTION_STEP_Q16;
    let max_q16 = block.max_q16 & -MOTION_STEP_Q16;
    Block { min_q16, max_q16, ..*block }
}

/// Keeps a point just off the sides of a cell, which may be walls. It is a shadow ray's bias.
fn within_cell(point: DVec2, cell: IVec2) -> IVec2 {
    const BIAS_Q16: i32 = ONE_Q16 / 256;
    let corner_q16: IVec2 = cell << 16;
    point_to_q16(point).clamp(corner_q16 + BIAS_Q16, corner_q16 + ONE_Q16 - BIAS_Q16)
}

fn brightness(colour: Rgb) -> DVec3 {
    DVec3::from(colour.map(f64::from)) / 255.0
}

/// A brightness of one becomes 128, and a channel saturates at 255.
fn pack_light(light: DVec3) -> u32 {
    pack_rgb((light * 128.0).round().to_array().map(|channel| channel as u8))
}
