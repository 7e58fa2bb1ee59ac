//! From a column's ray to its spans. Twin of `shaders/cast.wgsl`.
//!
//! Doors, faces, jambs, mip levels and the sky all end here: painting knows only spans.

use glam::{IVec2, UVec2};

use super::colour::{CLEAR, new_veil};
use super::fog::{fog_at, heat};
use super::sample::{CEILING, FLOOR, HALF_HEIGHT, class_of, light_at, mip_of};
use crate::limits::PANES;
use crate::math::{ONE_Q16, ONE_Q28, mul_div};
use crate::render::Shading;
use crate::render::plan::{Plan, Span, pack, unpack};
use crate::world::dda::{Hit, Ray, traverse};
use crate::world::grid::{JAMBS, SEE_THROUGH, SOLID};

/// All that one ray found.
#[derive(Clone, Debug)]
pub struct Cast {
    pub hit: Hit,
    pub wall: Span,
    pub sky: Span,
    /// See-through walls, from near to far.
    pub panes: Vec<Span>,
}

/// Rays are evenly spaced on the camera plane, not in angle, so straight walls stay straight.
#[inline]
pub fn column_ray(plan: &Plan, column: u32) -> Ray {
    let view = &plan.view;
    let x_q3 = plan.features.sample_q3(column).x as i32;
    let half_steps = 2 * (x_q3 >> 3) + 1 - view.cast_width as i32;
    let direction_q28 = view.forward_q28
        + half_steps * view.half_step_q28
        + ((x_q3 & 7) - 4) * (view.half_step_q28 >> 2);
    Ray::new(view.origin_q16, direction_q28, view.range_q16)
}

pub fn cast_column(plan: &Plan, column: u32) -> Cast {
    let ray = column_ray(plan, column);
    let mut panes = Vec::new();
    let opaque = traverse(plan.grid, &ray, |dda, block| {
        let hit = dda.intersect_block(&ray, block)?;
        let wall = wall_span(plan, column, &ray, &hit);
        if block.is_see_through() && panes.len() < PANES {
            panes.push(wall);
        }
        (!block.is_see_through()).then_some((hit, wall))
    });
    let (hit, mut wall) = opaque.unwrap_or_else(|dda| {
        let hit = dda.miss(&ray);
        (hit, void_span(plan, column, hit.depth_q16))
    });
    if plan.view.shading == Shading::Steps as u32 {
        wall.fog = heat(hit.steps);
    }
    Cast { hit, wall, sky: sky_span(plan, column), panes }
}

/// The rows and `v` of something one cell tall, of which `above_q16` is above the eye.
///
/// A row belongs to it unless setup's depth for that row is nearer. Both sides round the same
/// quotient, so no gap or overlap is possible, and no floor is ever sampled inside a wall.
#[inline]
fn project(plan: &Plan, column: u32, depth_q16: u32, above_q16: u32) -> Span {
    let view = &plan.view;
    let horizon_q3 = view.horizon_q3 - plan.features.sample_q3(column).y as i32;
    let rise_q3 = (mul_div(above_q16, view.focal_q16, depth_q16) >> 13) as i32;
    let drop_q3 = (mul_div(ONE_Q16 as u32 - above_q16, view.focal_q16, depth_q16) >> 13) as i32;
    let edges: IVec2 = IVec2::new(horizon_q3 - rise_q3 + 7, horizon_q3 + drop_q3 + 8) >> 3;
    let rows = edges.clamp(IVec2::ZERO, IVec2::splat(view.frame_size.y as i32));

    // The step is just short, so that `v` never wraps in the last row.
    let v_step_q32 = mul_div(depth_q16, u32::MAX, view.focal_q16);
    let below_q3 = 8 * rows.x - horizon_q3;
    let v_offset_q32 = mul_div(below_q3.unsigned_abs(), v_step_q32, 8);
    let eye_q32 = (above_q16 << 15).min(0x7fff_ffff) << 1;
    let v_q32 = if below_q3 < 0 {
        eye_q32.wrapping_sub(v_offset_q32)
    } else {
        eye_q32.wrapping_add(v_offset_q32)
    };
    Span { rows: pack(rows.as_uvec2()), depth_q16, v_q32, v_step_q32, ..Span::default() }
}

#[inline]
fn wall_span(plan: &Plan, column: u32, ray: &Ray, hit: &Hit) -> Span {
    let Plan { view, features, grid, .. } = plan;
    let axis = (hit.face >> 1) as usize;
    let block = grid.block_at(hit.cell);
    let solid = block.flags & SOLID != 0;

    // Light and jambs come from the air in front of the face. A box within a cell has light
    // samples behind it too, so step back to the row of them that is in front.
    let corner_q16: IVec2 = hit.cell << 16;
    let mut front_q16 = hit.point_q16.clamp(corner_q16, corner_q16 + 0xffff);
    front_q16[axis] = hit.point_q16[axis] - ray.sign[axis] * if solid { 1 } else { ONE_Q16 / 4 };
    front_q16 = front_q16.clamp(IVec2::ZERO, (view.map_size << 16u32).as_ivec2() - 1);
    let front = grid.cell_word(front_q16 >> 16);
    let front_block = &grid.blocks[(front & 0xffff) as usize];
    let is_jamb = solid && front_block.flags & (JAMBS << axis) != 0;
    let texture = if is_jamb { front_block } else { block }.faces[hit.face as usize];

    let mut span = project(plan, column, hit.depth_q16, ONE_Q16 as u32 - view.eye_q16);
    // A pixel's footprint is as tall as its depth makes it, and wider the more the ray grazes.
    let tall_q16 = span.v_step_q32 >> (16 + u32::from(features.smooth));
    let wide_q16 = mul_div(tall_q16, ONE_Q28, ray.abs_direction_q28[axis]).min(4 << 16);
    let keeps_holes = view.shading == Shading::Flat as u32 && block.flags & SEE_THROUGH != 0;
    let class = if keeps_holes { 0 } else { class_of(view, *features, tall_q16.max(wide_q16 / 4)) };
    span.mip = mip_of(plan, texture, class);
    let is_long = features.mips && wide_q16 * unpack(span.mip.size).x > 3 << 15;
    span.u_and_spread_q16 = pack(UVec2::new(hit.u_q16, if is_long { wide_q16 / 8 } else { 0 }));
    span.fog = fog_at(view, hit.depth_q16, if axis == 1 { view.side_shade_q8 } else { 256 });
    if features.lights {
        let lattices = [CEILING, HALF_HEIGHT, FLOOR];
        span.light = lattices.map(|lattice| light_at(plan.lightmap, front, front_q16, lattice));
    }
    span
}

/// Where a ray hit nothing, a wall of fog closes the view. Under a sky it ends at the horizon.
fn void_span(plan: &Plan, column: u32, depth_q16: u32) -> Span {
    let view = &plan.view;
    let mut span = project(plan, column, depth_q16, ONE_Q16 as u32 - view.eye_q16);
    if view.sky_mip != u32::MAX {
        let horizon = (view.horizon_q3 - plan.features.sample_q3(column).y as i32 + 7) >> 3;
        let rows = unpack(span.rows);
        span.rows = pack(rows.with_x(horizon.clamp(rows.x as i32, rows.y as i32) as u32));
    }
    span.fog = new_veil(view.fog_colour, 0);
    span
}

/// The sky is a cylinder around the eye that stands on the horizon.
#[inline]
fn sky_span(plan: &Plan, column: u32) -> Span {
    let view = &plan.view;
    if view.sky_mip == u32::MAX {
        return Span { fog: new_veil(view.fog_colour, 0), ..Span::default() };
    }
    let bearing = plan.bearings[column as usize];
    Span {
        mip: plan.mips[view.sky_mip as usize],
        u_and_spread_q16: view.angle_q32.wrapping_add(bearing.angle_q32) >> 16,
        fog: CLEAR,
        ..project(plan, column, bearing.depth_q16, ONE_Q16 as u32)
    }
}
