//! The cast: one DDA for each column, whose hits are projected into spans. The twin of this file is
//! `shaders/cast.wgsl`.
//!
//! Doors, faces, jambs, levels of detail and the sky are all resolved here, once for a column, so
//! that the pixel loops know only spans.

use glam::{IVec2, UVec2};

use super::colour::TRANSPARENT;
use super::fog::{fog_at, heat, opaque_fog};
use super::light::{CEILING, FLOOR, HALF_HEIGHT, SQUARE_SHIFT, light_at};
use super::sample::{LONGEST_FOOTPRINT_Q16, lod_of, mip_of, tap_step_q16};
use crate::limits::PANES;
use crate::math::{ONE_Q16, ONE_Q28, Q16_FROM_Q3, mul_div};
use crate::render::Shading;
use crate::render::plan::{Plan, Span, pack, unpack};
use crate::world::dda::{Hit, Ray, traverse};
use crate::world::grid::{Block, JAMBS, SOLID};

/// What closes the view of one column.
#[derive(Clone, Copy, Debug)]
pub struct Cast {
    pub hit: Hit,
    pub wall: Span,
}

/// Rays are evenly spaced on the camera plane, not in angle, so straight walls stay straight. They
/// are not normalised: each advances one cell along the direction of view for one cell of depth.
#[inline]
pub fn column_ray(plan: &Plan, column: u32) -> Ray {
    let view = &plan.view;
    let x_q3 = plan.features.sample_q3(column).x as i32;
    // Whole half steps lead to the pixel's centre, and quarters of one from there to the sample.
    let half_steps = 2 * (x_q3 >> 3) + 1 - view.viewport_px.x as i32;
    let direction_q28 = view.forward_q28
        + half_steps * view.half_step_q28
        + ((x_q3 & 7) - 4) * (view.half_step_q28 >> 2);
    Ray::new(view.origin_q16, direction_q28, view.range_q16)
}

/// Follows a column's ray to its first opaque wall. `panes` becomes the see-through walls before
/// that, from near to far.
pub fn cast_column(plan: &Plan, column: u32, panes: &mut Vec<Span>) -> Cast {
    let ray = column_ray(plan, column);
    panes.clear();
    let opaque = traverse(plan.grid, &ray, |dda, block| {
        let hit = dda.intersect_block(&ray, block)?;
        let wall = wall_span(plan, column, &ray, &hit, block);
        if !block.is_see_through() {
            return Some(Cast { hit, wall });
        }
        if panes.len() < PANES {
            panes.push(wall);
        }
        None
    });
    let mut cast = opaque.unwrap_or_else(|dda| {
        let hit = dda.miss(&ray);
        Cast { hit, wall: void_span(plan, column, hit.depth_q16) }
    });
    if plan.view.shading == Shading::Steps as u32 {
        cast.wall.fog = heat(cast.hit.steps);
    }
    cast
}

/// Projects something one cell tall, of which `above_q16` is above the eye, to its rows and its `v`.
///
/// The edge rule. Take a plane `H` from the eye's height, the focal length `f`, and a sample `k`
/// from the horizon. `cast_row` sees the plane there at a depth of `floor(H * f / k)`. Here, a wall
/// at depth `D` is given the samples with `k <= floor(H * f / D)`. For integers,
///
/// ```text
/// k <= floor(H * f / D)   <=>   k * D <= H * f   <=>   D <= floor(H * f / k)
/// ```
///
/// So the wall gets exactly the samples in which the plane is no nearer than it. No row is left out
/// or painted twice, and no floor is ever sampled inside a wall.
#[inline]
fn project(plan: &Plan, column: u32, depth_q16: u32, above_q16: u32) -> Span {
    let view = &plan.view;
    // Measured from this column's sample in row 0, the sample in row `y` is at `8 * y`.
    let horizon_q3 = view.horizon_q3 - plan.features.sample_q3(column).y as i32;
    let to_px_q3 =
        |cells_q16| (mul_div(cells_q16, view.focal_q16, depth_q16) >> Q16_FROM_Q3) as i32;
    let top_q3 = horizon_q3 - to_px_q3(above_q16);
    let bottom_q3 = horizon_q3 + to_px_q3(ONE_Q16 as u32 - above_q16);
    // Both edges are inclusive: the top rounds up, and the end is one past the bottom rounded down.
    let edges = IVec2::new((top_q3 + 7) >> 3, (bottom_q3 >> 3) + 1);
    let rows = edges.clamp(IVec2::ZERO, IVec2::splat(view.viewport_px.y as i32));

    // A row covers `depth / f` cells. `u32::MAX` stands for one, which makes the step a little
    // short, so that `v` never wraps around in the last row.
    let v_step_q32 = mul_div(depth_q16, u32::MAX, view.focal_q16);
    let first_from_horizon_q3 = 8 * rows.x - horizon_q3;
    let v_offset_q32 = mul_div(first_from_horizon_q3.unsigned_abs(), v_step_q32, 8);
    // On the horizon, `v` is `above`. It is shifted in two steps so that one whole cell saturates.
    let horizon_v_q32 = (above_q16 << 15).min(0x7fff_ffff) << 1;
    let v_q32 = if first_from_horizon_q3 < 0 {
        horizon_v_q32.wrapping_sub(v_offset_q32)
    } else {
        horizon_v_q32.wrapping_add(v_offset_q32)
    };
    Span { rows: pack(rows.as_uvec2()), depth_q16, v_q32, v_step_q32, ..Span::default() }
}

#[inline]
fn wall_span(plan: &Plan, column: u32, ray: &Ray, hit: &Hit, block: &Block) -> Span {
    let Plan { ref view, features, grid, .. } = *plan;
    let axis = (hit.face >> 1) as usize;
    let solid = block.flags & SOLID != 0;

    // Light and jambs come from the air in front of the face. For a solid block that is the next
    // cell. A thinner box has luxels behind it too, so step back by a square of them.
    let corner_q16: IVec2 = hit.cell << 16;
    let step_back_q16 = if solid { 1 } else { 1 << SQUARE_SHIFT };
    let mut front_q16 = hit.point_q16.clamp(corner_q16, corner_q16 + 0xffff);
    front_q16[axis] = hit.point_q16[axis] - ray.sign[axis] * step_back_q16;
    front_q16 = front_q16.clamp(IVec2::ZERO, (grid.size << 16u32).as_ivec2() - 1);
    let front_word = grid.cell_word(front_q16 >> 16);
    let front = grid.block_of(front_word);
    let is_jamb = solid && front.flags & (JAMBS << axis) != 0;
    let texture = if is_jamb { front } else { block }.faces[hit.face as usize];

    let mut span = project(plan, column, hit.depth_q16, ONE_Q16 as u32 - view.eye_height_q16);
    // A sample's footprint is as tall as its depth makes it, and longer the more the ray grazes.
    let height_q16 = span.v_step_q32 >> (16 + u32::from(features.smooth));
    let facing_q28 = ray.abs_direction_q28[axis];
    let length_q16 = mul_div(height_q16, ONE_Q28, facing_q28).min(LONGEST_FOOTPRINT_Q16);
    // Flat shading would fill a grate's holes with its mean colour, so a pane keeps its texture.
    let keeps_holes = view.shading == Shading::Flat as u32 && block.is_see_through();
    let lod = if keeps_holes { 0 } else { lod_of(view, features, height_q16.max(length_q16 / 4)) };
    span.mip = mip_of(plan, texture, lod);
    let tap_step_q16 = tap_step_q16(features, length_q16, unpack(span.mip.size).x);
    span.u_and_tap_step_q16 = pack(UVec2::new(hit.u_q16, tap_step_q16));
    span.fog = fog_at(view, hit.depth_q16, if axis == 1 { view.side_shade_q8 } else { 256 });
    if features.lights {
        let planes = [CEILING, HALF_HEIGHT, FLOOR];
        span.light = planes.map(|plane| light_at(plan.lightmap, front_word, front_q16, plane));
    }
    span
}

/// Where a ray hit nothing, a wall of fog closes the view. Under a sky it ends at the horizon.
fn void_span(plan: &Plan, column: u32, depth_q16: u32) -> Span {
    let view = &plan.view;
    let mut span = project(plan, column, depth_q16, ONE_Q16 as u32 - view.eye_height_q16);
    if view.sky_mip != u32::MAX {
        let horizon = (view.horizon_q3 - plan.features.sample_q3(column).y as i32 + 7) >> 3;
        let rows = unpack(span.rows);
        span.rows = pack(rows.with_x(horizon.clamp(rows.x as i32, rows.y as i32) as u32));
    }
    span.fog = opaque_fog(view);
    span
}

/// The sky is a cylinder around the eye that stands on the horizon. Without one, fog shows.
#[inline]
pub fn sky_span(plan: &Plan, column: u32) -> Span {
    let view = &plan.view;
    if view.sky_mip == u32::MAX {
        return Span { fog: opaque_fog(view), ..Span::default() };
    }
    let sky = plan.sky_columns[column as usize];
    Span {
        mip: plan.mips[view.sky_mip as usize],
        u_and_tap_step_q16: view.angle_q32.wrapping_add(sky.angle_q32) >> 16,
        fog: TRANSPARENT,
        ..project(plan, column, sky.depth_q16, ONE_Q16 as u32)
    }
}
