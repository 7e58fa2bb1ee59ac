//! The cast: one DDA for each column, whose hits are projected into runs. In a flat level the first
//! opaque wall closes the view, and this file does all. With heights, `openings` takes over. The
//! twin of this file is `shaders/cast.wgsl`.

use glam::UVec2;

use super::edges::edge_row;
use super::faces::{FaceSlice, horizon_v_q32, is_jamb, v_in_row, void_span};
use super::openings::cast_through_openings;
use super::runs::{Column, Flat, OPEN_SKY, Wall};
use super::sky::sky_end;
use crate::limits::PANES;
use crate::math::ONE_Q16;
use crate::render::plan::{Plan, Span, pack, unpack};
use crate::world::dda::{Hit, Ray, traverse};
use crate::world::grid::{Block, SOLID};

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

/// Casts a column's ray into `found`, whose lists are used again so that nothing is allocated.
#[inline]
pub fn cast_column(plan: &Plan, column: u32, found: &mut Column) {
    let ray = column_ray(plan, column);
    found.walls.clear();
    found.flats.clear();
    found.panes.clear();
    found.most_openings = 1;
    if plan.features.heights {
        cast_through_openings(plan, column, &ray, found);
    } else {
        cast_in_storey(plan, column, &ray, found);
    }
}

/// Follows a ray to its first opaque wall, which has the ceiling above it and the floor below.
#[inline]
fn cast_in_storey(plan: &Plan, column: u32, ray: &Ray, found: &mut Column) {
    let opaque = traverse(plan.grid, ray, |dda, block| {
        let hit = dda.intersect_block(ray, block)?;
        let span = storey_span(plan, column, ray, &hit, block);
        if !block.is_see_through() {
            return Some((hit, span));
        }
        if found.panes.len() < PANES {
            found.panes.push(span);
        }
        None
    });
    let (hit, mut span) = opaque.unwrap_or_else(|dda| {
        let hit = dda.miss(ray);
        (hit, void_span(&plan.view, storey_rows(plan, column, hit.depth_q16), hit.steps))
    });
    let rows = unpack(span.rows);
    found.flats.push(Flat::ceiling(UVec2::new(0, rows.x)));
    found.flats.push(Flat::floor(UVec2::new(rows.y, plan.view.viewport_px.y)));
    if opaque.is_err() && plan.view.sky_mip != u32::MAX {
        let void_top = sky_end(plan, column, rows);
        found.flats.push(Flat { slot: OPEN_SKY, ..Flat::ceiling(rows.with_y(void_top)) });
        span.rows = pack(rows.with_x(void_top));
    }
    found.walls.push(Wall::new(span, &hit));
    found.hit = hit;
}

/// The rows between the ceiling and the floor at a depth.
#[inline]
fn storey_rows(plan: &Plan, column: u32, depth_q16: u32) -> UVec2 {
    UVec2::new(edge_row(plan, column, ONE_Q16, depth_q16), edge_row(plan, column, 0, depth_q16))
}

/// The span of a box that reaches from the floor to the ceiling.
#[inline]
fn storey_span(plan: &Plan, column: u32, ray: &Ray, hit: &Hit, block: &Block) -> Span {
    let slice = FaceSlice::new(plan, ray, hit, block.flags & SOLID != 0, block.is_see_through());
    let front = plan.grid.block_of(slice.front_word);
    let texture =
        if is_jamb(block, front, hit.face) { front } else { block }.faces[hit.face as usize];
    let rows = storey_rows(plan, column, hit.depth_q16);
    let horizon_v_q32 = horizon_v_q32(&plan.view, ONE_Q16);
    Span {
        rows: pack(rows),
        v_q32: v_in_row(plan, column, rows.x, horizon_v_q32, slice.v_step_q32),
        // The three planes of a flat level's light lie at its ceiling, half way down and at its floor.
        ..slice.span(plan, hit, texture, [2, 1, 0])
    }
}
