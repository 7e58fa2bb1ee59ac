//! A debug view: the map from above, with the camera and its fan of rays. It reads the depths that
//! the cast found, and the rest of the renderer knows nothing of it. The twin of this file is
//! `shaders/map.wgsl`.

use glam::{IVec2, UVec2};

use super::colour::{RGB, lerp, scale};
use super::layers::blend_layers;
use super::sample::{fetch, lod_of, mip_of};
use super::strip::{Strip, resolve};
use crate::math::ONE_Q16;
use crate::render::plan::{MEAN_LOD, MapView, Plan};
use crate::world::boundaries::list_of;
use crate::world::dda::Hit;
use crate::world::solids::{IS_BOX, SIDE_TEXTURE, floor_slot};

const OUTSIDE_COLOUR: u32 = 0x18_120f;
const RAY_COLOUR: u32 = 0x70_d8ff;
const CAMERA_COLOUR: u32 = 0xff_ffff;
/// The rays that are drawn on each side of the middle one.
const FAN_RAYS: u32 = 12;
/// The floor is dimmed to this, so that walls and rays stand out.
const FLOOR_SHADE_Q8: i32 = 72;
/// A floor gains this for each cell that it lies above the whole height under the eye.
const SHADE_PER_CELL_Q8: i32 = 20;
/// The shades of the lowest floors and of the highest.
const DARKEST_Q8: i32 = 20;
const BRIGHTEST_Q8: i32 = 200;
/// The part of the rays' colour in all that the camera sees.
const FAN_TINT_Q8: u32 = 48;
/// The part that a drawn ray adds to that.
const RAY_TINT_Q8: u32 = 160;
/// A door or pane has no thickness, so it is drawn this far to each side, or a pixel if that is more.
const THIN_WALL_Q16: i32 = ONE_Q16 / 12;

/// Paints the map's part of `band`, which holds a strip's rows of the frame from `top` on.
pub fn paint_map_band(plan: &Plan, map: &MapView, hits: &[Hit], top: u32, band: &mut [u32]) {
    for x in map.left_px..map.right_px {
        resolve(plan, x, top, band, |strip| paint_map(plan, map, hits, strip));
    }
}

fn paint_map(plan: &Plan, map: &MapView, hits: &[Hit], strip: &mut Strip) {
    if plan.features.layers {
        // Only the overlay reaches over the map, and nothing hides it.
        blend_layers(plan, strip, &[], |_, _| 0);
    }
    let first_q3 = plan.features.sample_q3(strip.column) - UVec2::new(8 * map.left_px, 0);
    for y in strip.rows.x..strip.rows.y {
        let at_q2 = ((first_q3 + UVec2::new(0, 8 * y)) >> 1u32).as_ivec2();
        let ground = ground_colour(plan, map, at_q2);
        strip.emit(plan, y, with_fan(plan, map, hits, ground, at_q2 - map.camera_q2));
    }
}

/// The map is a section at the eye's height. A box or a slab that it cuts shows in its texture's
/// mean colour, and the floor below it in its own texture, the brighter the higher it lies.
fn ground_colour(plan: &Plan, map: &MapView, at_q2: IVec2) -> u32 {
    let point_q16: IVec2 = map.corner_q16 + ((at_q2 * map.scale_q16 as i32) >> 2);
    let cell = point_q16 >> 16;
    if !plan.grid.contains(cell) {
        return OUTSIDE_COLOUR;
    }
    let block = plan.grid.block_at(cell);
    let is_thin = block.min_q16.cmpeq(block.max_q16);
    let margin_q16 = IVec2::from(is_thin) * THIN_WALL_Q16.max(map.scale_q16 as i32);
    let within_q16 = point_q16 & 0xffff;
    let is_in_box = !is_thin.all()
        && within_q16.cmpge(block.min_q16 - margin_q16).all()
        && within_q16.cmplt(block.max_q16 + margin_q16).all();

    let eye_z_q16 = plan.view.eye_z_q16;
    let list = plan.grid.list(list_of(plan.grid.block_index(cell), is_in_box));
    let slot = floor_slot(list, eye_z_q16);
    let floor = &list[slot];
    let is_wall = floor.side & IS_BOX != 0 && floor.holds(eye_z_q16);
    let cut = if is_wall { floor } else { &list[slot + 1] };
    if cut.holds(eye_z_q16) {
        let west_or_north = block.faces[if is_thin.y { 2 } else { 0 }];
        let texture = if cut.side & IS_BOX != 0 { west_or_north } else { cut.side & SIDE_TEXTURE };
        return fetch(plan, mip_of(plan, texture, MEAN_LOD), IVec2::ZERO) & RGB;
    }
    let rise_q16 = floor.top_q16 - (eye_z_q16 & !0xffff);
    let shade_q8 = FLOOR_SHADE_Q8 + ((rise_q16 * SHADE_PER_CELL_Q8) >> 16);
    let mip = mip_of(plan, floor.flats & 0xffff, lod_of(&plan.view, plan.features, map.scale_q16));
    scale(fetch(plan, mip, point_q16), shade_q8.clamp(DARKEST_Q8, BRIGHTEST_Q8) as u32)
}

/// Draws the camera, tints what its rays have crossed, and draws some of those rays as lines.
fn with_fan(plan: &Plan, map: &MapView, hits: &[Hit], colour: u32, from_camera_q2: IVec2) -> u32 {
    // The camera is a disc of a quarter of a cell's radius, kept within 2 and 16 pixels.
    let radius_q2 = (ONE_Q16 / map.scale_q16 as i32).clamp(8, 64);
    if from_camera_q2.length_squared() < radius_q2 * radius_q2 {
        return CAMERA_COLOUR;
    }

    // The point's place in the camera's space, still in pixels, gives the column that sees it.
    let forward_q14: IVec2 = plan.view.forward_q28 >> 14;
    let depth_q4 = from_camera_q2.dot(forward_q14) >> 12;
    let right_q4 = from_camera_q2.dot(forward_q14.perp()) >> 12;
    if depth_q4 <= 0 {
        return colour;
    }
    let slope_q14 = (right_q4.unsigned_abs() << 14) / depth_q4 as u32;
    if slope_q14 >= map.half_fov_q14 {
        return colour;
    }
    let columns = plan.cast_columns();
    let aside = (slope_q14 * columns) / map.half_fov_q14;
    let column = if right_q4 < 0 { columns - aside } else { columns + aside } / 2;
    if (depth_q4 as u32 * map.scale_q16) >> 4 >= hits[column as usize].depth_q16 {
        return colour;
    }

    // A drawn ray fades out over the pixel to each side of it, which anti-aliases it.
    let nearest_ray = (2 * slope_q14 * FAN_RAYS + map.half_fov_q14) / (2 * map.half_fov_q14);
    let off_slope_q14 = slope_q14.abs_diff((nearest_ray * map.half_fov_q14) / FAN_RAYS);
    let off_ray_px_q8 = ((off_slope_q14 * depth_q4 as u32) >> 10).min(256);
    lerp(colour, RAY_COLOUR, FAN_TINT_Q8 + (((256 - off_ray_px_q8) * RAY_TINT_Q8) >> 8))
}
