//! Baking direct light into a cell's luxels, with shadow rays through the DDA.
//!
//! This is floating point, but it uses only operations that IEEE 754 rounds exactly, so every
//! platform bakes the same luxels. All backends then read those.

use glam::{DVec2, DVec3, IVec2, IVec3, Vec3Swizzles};

use super::dda::{Ray, traverse};
use super::grid::{Grid, SOLID, cells_between};
use super::lightmap::{LUXELS_ACROSS, PLANE_LUXELS};
use super::solids::{gap_at, gaps};
use super::texture::pack_rgb;
use super::trace::{first_obstruction_in_steps_q16, in_steps, top_in_steps_q16};
use super::{Level, Light, Rgb};
use crate::math::{ONE_Q16, from_q16, point_to_q16, to_q16};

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
/// Light sees doors, pushwalls and lifts move in eighths of a cell, so it is baked eight times as
/// they pass and not on every tick.
pub const MOTION_STEP_Q16: i32 = ONE_Q16 / 8;
/// A shadow ray's ends are kept this far off any surface.
const BIAS_Q16: i32 = ONE_Q16 / 256;

/// Where a plane of luxels lies.
#[derive(Clone, Copy, PartialEq)]
struct Plane {
    z_q16: i32,
    /// The height at which its shadow rays end.
    shadow_z_q16: i32,
}

/// The light tile of a cell.
pub fn bake_cell(grid: &Grid, level: &Level, cell: IVec2) -> Vec<u32> {
    let planes = planes_in(grid, cell);
    let mut sums = vec![brightness(level.atmosphere.ambient); planes.len() * PLANE_LUXELS as usize];
    for light in level.lights.iter().filter(|light| reaches(light, cell)) {
        let colour = brightness(light.colour) * light.intensity;
        let base = light.z.unwrap_or_else(|| level.floor_height(light.position));
        let centre = light.position.extend(base + light.height);
        let samples_q16 = area_samples_q16(grid, light, base);
        for luxel in 0..PLANE_LUXELS {
            let place = DVec2::new((luxel % LUXELS_ACROSS).into(), (luxel / LUXELS_ACROSS).into());
            let point = cell.as_dvec2() + place / f64::from(LUXELS_ACROSS - 1);
            // Planes whose shadow rays end at one height share them.
            let mut last_seen = None;
            for (index, plane) in (0..).zip(&planes) {
                let Some(Plane { z_q16, shadow_z_q16 }) = *plane else { continue };
                let strength = falloff(light, point.extend(from_q16(z_q16)) - centre);
                if strength == 0.0 {
                    continue;
                }
                let seen = match last_seen {
                    Some((at_q16, seen)) if at_q16 == shadow_z_q16 => seen,
                    _ => {
                        visibility(grid, samples_q16, within_cell(point, cell).extend(shadow_z_q16))
                    }
                };
                last_seen = Some((shadow_z_q16, seen));
                sums[(index * PLANE_LUXELS + luxel) as usize] += colour * seen * strength;
            }
        }
    }
    sums.into_iter().map(pack_light).collect()
}

/// The planes of a cell's light tile. Those that lie in its wall, or that it does not use, are `None`.
fn planes_in(grid: &Grid, cell: IVec2) -> Vec<Option<Plane>> {
    let mut planes = vec![None; grid.light_planes as usize];
    let block = grid.block_at(cell);
    let is_solid = block.flags & SOLID != 0;
    if !grid.has_heights {
        // Every box reaches from the floor to the ceiling, so the planes share their shadows.
        let plane = |z_q16| (!is_solid).then_some(Plane { z_q16, shadow_z_q16: ONE_Q16 / 2 });
        return [0, ONE_Q16 / 2, ONE_Q16].map(plane).into();
    }
    let list = grid.bare_list(cell);
    for (gap, below) in gaps(list).zip(list) {
        let mut floor_q16 = top_in_steps_q16(below, MOTION_STEP_Q16);
        if is_solid && block.heights_q16.x <= floor_q16 {
            floor_q16 = floor_q16.max(block.heights_q16.y);
        }
        if gap.ceiling_q16 - floor_q16 < 2 * BIAS_Q16 {
            continue;
        }
        for (halves, index) in (0..).zip(gap.first_plane..=gap.last_plane) {
            let z_q16 = (gap.base_q16() + halves * ONE_Q16 / 2).clamp(floor_q16, gap.ceiling_q16);
            let shadow_z_q16 = z_q16.clamp(floor_q16 + BIAS_Q16, gap.ceiling_q16 - BIAS_Q16);
            planes[index as usize] = Some(Plane { z_q16, shadow_z_q16 });
        }
    }
    planes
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

/// The points of a light from which its shadow rays start. They stay within its cell. A light that
/// is in a ceiling or a slab shines from just under that. `base` is the height of what it stands on.
fn area_samples_q16(grid: &Grid, light: &Light, base: f64) -> [IVec3; AREA_SAMPLES.len()] {
    let home = light.position.as_ivec2();
    let z_q16 = to_q16(base) + to_q16(light.height).max(BIAS_Q16);
    let z_q16 = z_q16.min(gap_at(grid.bare_list(home), z_q16 - 1).ceiling_q16 - BIAS_Q16);
    AREA_SAMPLES.map(|offset| within_cell(light.position + offset, home).extend(z_q16))
}

/// The fraction of a light's area that can be seen from a point.
fn visibility(grid: &Grid, samples_q16: [IVec3; AREA_SAMPLES.len()], point_q16: IVec3) -> f64 {
    let seen = samples_q16.into_iter().filter(|&from_q16| is_unoccluded(grid, from_q16, point_q16));
    seen.count() as f64 / AREA_SAMPLES.len() as f64
}

/// Casts a shadow ray, which in a flat level needs only two dimensions.
fn is_unoccluded(grid: &Grid, from_q16: IVec3, to_q16: IVec3) -> bool {
    if grid.has_heights {
        return first_obstruction_in_steps_q16(grid, from_q16, to_q16, MOTION_STEP_Q16).is_none();
    }
    // A shift of 7 makes a Q28 direction that is a 32nd of the way, which fits for any light's
    // radius and needs no division. The ray then arrives at a depth of 32 cells. Its range takes in
    // that depth, since a luxel in a door's plane would light both sides of the door.
    let ray = Ray::new(from_q16.xy(), (to_q16 - from_q16).xy() << 7, (32 << 16) + 1);
    let occluder = traverse(grid, &ray, |dda, block| {
        let is_opaque = !block.is_see_through();
        is_opaque.then(|| dda.intersect_block(&ray, &in_steps(block, MOTION_STEP_Q16)))?
    });
    occluder.is_err()
}

/// Keeps a point just off the sides of a cell, which may be walls.
fn within_cell(point: DVec2, cell: IVec2) -> IVec2 {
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
