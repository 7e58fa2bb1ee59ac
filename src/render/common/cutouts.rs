//! Sprites as rays meet them. The twin of this file is `shaders/cutouts.wgsl`.
//!
//! A sprite has no thickness, and turns to whoever looks. In a mirror that is the mirrored camera, so
//! the sprite stands where its picture does. For a shadow it faces the ray, and so is never edge on.

use std::ops::Range;

use glam::{IVec2, IVec3, UVec2, Vec3Swizzles};

use super::colour::opacity_q7;
use super::light::bilerp;
use super::sample::fetch;
use super::tracer::{LONGEST_RAY_Q16, Obstacle, Ray3, RayHit};
use super::vectors::{dot_q15, polar, turns_q16};
use crate::math::mul_q16;
use crate::render::Plan;
use crate::render::tracing::{CELL_CUTOUTS, Cutout};

/// A sprite that is this near to a light holds it, as a torch does, and casts no shadow from it.
pub const HOLDS_LIGHT_Q16: u32 = 5 << 12;

/// The hit on the nearest cutout of a cell within some distances.
#[inline]
pub fn nearest_cutout<'a>(
    plan: &Plan<'a>,
    ray: &Ray3,
    cell: IVec2,
    mut reach_q16: Range<i32>,
    is_shadow: bool,
) -> Option<RayHit<'a>> {
    let mut nearest = None;
    let list = plan.view.tracing.list_at(&plan.tracing.cutout_lists, cell)?;
    for &index in list.iter().take(CELL_CUTOUTS) {
        let cutout = &plan.tracing.cutouts[index as usize];
        // The distance does not depend on the cell, so a cutout that is on several lists is met once.
        let offset_q16 = cutout.centre_q16 - ray.origin_q16.xy();
        let ahead_q16 = dot_q15(offset_q16.extend(0), ray.facing_q15.extend(0));
        let [distance_q16, beyond_q16] = [0, HOLDS_LIGHT_Q16].map(|more_q16| {
            mul_q16(ahead_q16.max(0) as u32 + more_q16, ray.facing_distance_q16) as i32
        });
        let holds_light = is_shadow && beyond_q16 >= ray.length_q16;
        if ahead_q16 > 0 && reach_q16.contains(&distance_q16) && !holds_light {
            let texel = cutout_texel(plan, ray, cutout, ray.point_q16(distance_q16), is_shadow);
            if opacity_q7(texel) > 0 {
                reach_q16.end = distance_q16;
                nearest = Some(RayHit { distance_q16, what: Obstacle::Cutout { cutout, texel } });
            }
        }
    }
    nearest
}

/// The texel at a point of a cutout's plane. Beyond its edges that is transparent. It is seen from
/// the light at the end of a shadow ray, and from the mirrored camera behind the origin of any other.
fn cutout_texel(
    plan: &Plan,
    ray: &Ray3,
    cutout: &Cutout,
    point_q16: IVec3,
    is_shadow: bool,
) -> u32 {
    let right_q15 = ray.facing_q15.perp().extend(0) * if is_shadow { -1 } else { 1 };
    let from_middle_q16 = dot_q15(point_q16 - cutout.centre_q16.extend(0), right_q15);
    let across_q16 = (cutout.width_q16 / 2).wrapping_add_signed(from_middle_q16);
    let down_q16 = (cutout.top_q16 - point_q16.z) as u32;
    if across_q16 >= cutout.width_q16 || down_q16 >= cutout.height_q16 {
        return 0;
    }
    let behind_q16 = mul_q16(ray.depth_q16.min(LONGEST_RAY_Q16 as u32), ray.facing_distance_q16);
    let viewer_q16 = ray.point_q16(if is_shadow { ray.length_q16 } else { -(behind_q16 as i32) });
    let to_viewer_q15 = polar((viewer_q16.xy() - cutout.centre_q16).extend(0)).unit_q15.xy();
    // Adding half a view rounds to the nearest of the eight.
    let turn_q16 = (cutout.angle_q16 + 0x1000).wrapping_sub(turns_q16(to_viewer_q15));
    let mut mip = cutout.mip;
    mip.base += ((turn_q16 >> 13) & 7) * cutout.view_texels;
    let uv_q32 = UVec2::new(across_q16 * cutout.u_per_cell_q16, down_q16 * cutout.v_per_cell_q16);
    fetch(plan, mip, (uv_q32 >> 16u32).as_ivec2())
}

/// The baked light at a height of a cutout, on the curve that its billboard has.
pub fn cutout_light(cutout: &Cutout, z_q16: i32) -> u32 {
    let [top, middle, bottom] = cutout.light;
    let v_q8 = ((cutout.top_q16 - z_q16) as u32 * cutout.v_per_cell_q16) >> 24;
    bilerp([top, middle, middle, bottom], UVec2::splat(v_q8))
}
