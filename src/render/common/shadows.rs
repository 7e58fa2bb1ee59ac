//! The traced light on a surface: its baked indirect light, plus the sun and each point light that
//! a shadow ray reaches. The twin of this file is `shaders/shadows.wgsl`.

use glam::{IVec3, UVec3, Vec3Swizzles};

use super::colour::{OPAQUE, channels, lerp, opacity_q7, rolled_off};
use super::light::{SQUARE_SHIFT, light_at};
use super::surface::{Surface, in_map_q16};
use super::tracer::{LONGEST_RAY_Q16, Obstacle, Ray3, Tracer};
use super::vectors::{along_normal, normal_of, polar};
use crate::math::ONE_Q16;
use crate::render::Plan;
use crate::render::tracing::{CELL_LIGHTS, PointLight, Tracing};
use crate::world::grid::Grid;
use crate::world::solids::gap_at;

/// A face that is at most this far from a side of its cell lies on it.
pub const ON_CELL_Q16: i32 = 1 << 8;

/// Light that arrives at a surface unless something is in its way.
struct Incident {
    /// The unit vector towards its source, and the distance to that.
    direction_q15: IVec3,
    distance_q16: i32,
    colour_q8: UVec3,
}

pub fn traced_light(plan: &Plan, surface: &Surface) -> u32 {
    let (tracing, Surface { point_q16, face, .. }) = (&plan.view.tracing, *surface);
    let list = tracing.list_at(&plan.tracing.light_lists, point_q16.xy() >> 16);
    let Some(list) = list.filter(|list| list.len() <= CELL_LIGHTS) else {
        return baked_light(plan.grid, plan.lightmap, point_q16, face);
    };
    let indirect = match tracing.has_indirect_lightmap {
        0 => plan.lightmap[0],
        _ => baked_light(plan.grid, plan.indirect_lightmap, point_q16, face),
    };
    let lights = list.iter().map(|&index| &plan.tracing.point_lights[index as usize]);
    let direct_q7 = (lights.map(|light| from_point_light(light, point_q16)))
        .chain([from_sun(tracing, face)])
        .filter(|it| along_normal(it.direction_q15, face) > 0 && it.colour_q8.max_element() > 1)
        .map(|incident| shadowed_q8(plan, surface, &incident) >> 1u32);
    rolled_off(channels(indirect) + direct_q7.sum::<UVec3>())
}

/// The light in one of the lightmaps at a point in front of a face, between the two nearest planes.
pub fn baked_light(grid: &Grid, lightmap: &[u32], point_q16: IVec3, face: u32) -> u32 {
    // A box that is thinner than its cell has luxels behind it too, so step back by a square.
    let is_on_cell = (along_normal(point_q16, face) + ON_CELL_Q16) & 0xffff < 2 * ON_CELL_Q16;
    let back_q16 = normal_of(face, if is_on_cell { 0 } else { 1 << SQUARE_SHIFT });
    let at_q16 = in_map_q16(grid, (point_q16 + back_q16).xy());
    let gap = gap_at(grid.bare_list(at_q16 >> 16), point_q16.z);
    let [below, above] = [0, ONE_Q16 / 2]
        .map(|rise_q16| light_at(grid, lightmap, at_q16, gap.plane_at(point_q16.z + rise_q16)));
    lerp(below, above, (point_q16.z >> 7) as u32 & 255)
}

/// The sun's light follows Lambert's cosine law.
fn from_sun(tracing: &Tracing, face: u32) -> Incident {
    let cosine_q15 = along_normal(tracing.to_sun_q15, face).max(0) as u32;
    Incident {
        direction_q15: tracing.to_sun_q15,
        distance_q16: LONGEST_RAY_Q16,
        colour_q8: (tracing.sun_colour_q8 * cosine_q15) >> 15u32,
    }
}

/// A point light falls off as it does in the bake: by a windowed inverse-square law, and alike on
/// all surfaces that face it.
fn from_point_light(light: &PointLight, point_q16: IVec3) -> Incident {
    let to_light = polar(light.position_q16 - point_q16);
    let part_q12 = (to_light.length.min(light.radius_q16) << 11) / (light.radius_q16 >> 1);
    let squared_q12 = ((part_q12 * part_q12) >> 12).min(4096);
    let strength_q12 = (4096 - squared_q12).pow(2) / (4096 + 8 * squared_q12);
    Incident {
        direction_q15: to_light.unit_q15,
        distance_q16: to_light.length as i32,
        colour_q8: (light.colour_q8 * strength_q12) >> 12u32,
    }
}

/// What is left of some light after all that lies between its source and a surface.
fn shadowed_q8(plan: &Plan, surface: &Surface, incident: &Incident) -> UVec3 {
    let Incident { direction_q15, distance_q16, mut colour_q8 } = *incident;
    let facing_q15 = polar(direction_q15.with_z(0)).unit_q15.xy();
    let ray =
        Ray3::new(surface.point_q16, direction_q15, distance_q16, facing_q15, surface.depth_q16);
    for hit in Tracer::new(plan, ray, true) {
        colour_q8 = match hit.what {
            Obstacle::Solid { .. } => UVec3::ZERO,
            Obstacle::Pane { texel, .. } | Obstacle::Cutout { texel, .. } => {
                (colour_q8 * passed_q7(texel)) >> 7u32
            }
        };
        if colour_q8 == UVec3::ZERO {
            break;
        }
    }
    colour_q8
}

/// The part of each channel that passes a texel. A translucent one tints the light, as stained
/// glass does.
fn passed_q7(texel: u32) -> UVec3 {
    let clear_q7 = OPAQUE - opacity_q7(texel);
    (clear_q7 * (clear_q7 + ((opacity_q7(texel) * channels(texel)) >> 7u32))) >> 7u32
}
