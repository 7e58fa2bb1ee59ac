//! The map from above, with the fan of rays. Twin of `shaders/map.wgsl`.

use glam::{IVec2, UVec2};

use super::colour::{RGB, lerp, scale};
use super::layers::blend_layers;
use super::paint::Strip;
use super::sample::{FLOOR, class_of, fetch, mip_of};
use crate::math::ONE_Q16;
use crate::render::plan::{FLAT_CLASS, Plan};
use crate::world::dda::Hit;

const OUTSIDE_COLOUR: u32 = 0x18_120f;
const RAY_COLOUR: u32 = 0x70_d8ff;
const CAMERA_COLOUR: u32 = 0xff_ffff;
/// Rays drawn on each side of the middle one.
const FAN_RAYS: u32 = 12;

pub fn paint_map(plan: &Plan, hits: &[Hit], strip: &mut Strip) {
    if plan.features.layers {
        blend_layers(plan, strip, 0, &[]);
    }
    let first_q3 = plan.features.sample_q3(strip.column) - UVec2::new(8 * plan.view.scene_width, 0);
    for y in strip.rows.x..strip.rows.y {
        let at_q2 = ((first_q3 + UVec2::new(0, 8 * y)) >> 1u32).as_ivec2();
        let from_camera_q2 = at_q2 - plan.view.map_camera_q2;
        strip.emit(plan, y, with_fan(plan, hits, ground_colour(plan, at_q2), from_camera_q2));
    }
}

fn ground_colour(plan: &Plan, at_q2: IVec2) -> u32 {
    let view = &plan.view;
    let point_q16: IVec2 = view.map_corner_q16 + ((at_q2 * view.map_scale_q16 as i32) >> 2);
    let cell = point_q16 >> 16;
    if !plan.grid.contains(cell) {
        return OUTSIDE_COLOUR;
    }
    let block = plan.grid.block_at(cell);
    // A flat box needs some thickness to be seen.
    let flat = block.min_q16.cmpeq(block.max_q16);
    let margin_q16 = IVec2::from(flat) * (ONE_Q16 / 12).max(view.map_scale_q16 as i32);
    let within_q16 = point_q16 & 0xffff;
    if !flat.all()
        && within_q16.cmpge(block.min_q16 - margin_q16).all()
        && within_q16.cmplt(block.max_q16 + margin_q16).all()
    {
        let face = block.faces[if flat.y { 2 } else { 0 }];
        return fetch(plan, mip_of(plan, face, FLAT_CLASS), IVec2::ZERO) & RGB;
    }
    let class = class_of(view, plan.features, view.map_scale_q16);
    scale(fetch(plan, mip_of(plan, block.flats[FLOOR as usize], class), point_q16), 72)
}

/// Brightens what the rays have crossed, and draws some of them.
fn with_fan(plan: &Plan, hits: &[Hit], colour: u32, from_camera_q2: IVec2) -> u32 {
    let view = &plan.view;
    let radius_q2 = ((1 << 16) / view.map_scale_q16 as i32).clamp(8, 64);
    if from_camera_q2.length_squared() < radius_q2 * radius_q2 {
        return CAMERA_COLOUR;
    }
    let forward_q14: IVec2 = view.forward_q28 >> 14;
    let depth_q4 = from_camera_q2.dot(forward_q14) >> 12;
    let right_q4 = from_camera_q2.dot(forward_q14.perp()) >> 12;
    if depth_q4 <= 0 {
        return colour;
    }
    let slope_q14 = (right_q4.unsigned_abs() << 14) / depth_q4 as u32;
    if slope_q14 >= view.half_fov_q14 {
        return colour;
    }
    let columns = plan.cast_columns();
    let aside = (slope_q14 * columns) / view.half_fov_q14;
    let column = if right_q4 < 0 { columns - aside } else { columns + aside } / 2;
    if (depth_q4 as u32 * view.map_scale_q16) >> 4 >= hits[column as usize].depth_q16 {
        return colour;
    }

    let ray = (2 * slope_q14 * FAN_RAYS + view.half_fov_q14) / (2 * view.half_fov_q14);
    let off_ray_q14 = slope_q14.abs_diff((ray * view.half_fov_q14) / FAN_RAYS);
    let off_ray_q8 = ((off_ray_q14 * depth_q4 as u32) >> 10).min(256);
    lerp(colour, RAY_COLOUR, 48 + ((256 - off_ray_q8) * 5) / 8)
}
