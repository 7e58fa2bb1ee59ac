//! Projection: the row in which a height appears at a depth. Every border between two surfaces in a
//! column comes from [`edge_q3`], so neighbours share one number and leave no crack. The twin of
//! this file is `shaders/edges.wgsl`.

use crate::math::{Q16_FROM_Q3, mul_div};
use crate::render::plan::{Features, Plan, View};

/// The place down the frame from which rays pass below a height at a depth.
///
/// The edge rule. Take a plane `H` from the eye's height, the focal length `f`, and a sample `k`
/// from the horizon. The sample meets the plane at a depth of `floor(H * f / k)`, and `rows` never
/// gives it a greater one. Here, what stands at depth `D` is given the samples with
/// `k <= floor(H * f / D)`. For integers,
///
/// ```text
/// k <= floor(H * f / D)   <=>   k * D <= H * f   <=>   D <= floor(H * f / k)
/// ```
///
/// So a wall gets exactly the samples in which the plane is no nearer than it. No row is left out
/// or painted twice, and no floor is ever sampled inside a wall.
#[inline]
pub fn edge_q3(view: &View, z_q16: i32, depth_q16: u32) -> u32 {
    let above_eye_q16 = z_q16 - view.eye_z_q16;
    let from_horizon_q3 =
        (mul_div(above_eye_q16.unsigned_abs(), view.focal_q16, depth_q16) >> Q16_FROM_Q3) as i32;
    let offset_q3 = if above_eye_q16 > 0 { -from_horizon_q3 } else { from_horizon_q3 + 1 };
    in_frame_q3(view, view.horizon_q3 + offset_q3)
}

/// The first row of a column whose ray passes below a height at a depth.
#[inline]
pub fn edge_row(plan: &Plan, column: u32, z_q16: i32, depth_q16: u32) -> u32 {
    row_from(plan.features, column, edge_q3(&plan.view, z_q16, depth_q16))
}

/// The first row of a column whose ray does not rise.
#[inline]
pub fn horizon_row(plan: &Plan, column: u32) -> u32 {
    row_from(plan.features, column, in_frame_q3(&plan.view, plan.view.horizon_q3))
}

/// The first row of a column whose sample is at or below a place in the frame.
#[inline]
pub fn row_from(features: Features, column: u32, y_q3: u32) -> u32 {
    (y_q3 + 7 - features.sample_q3(column).y) >> 3
}

/// How far below the horizon a column samples a row.
#[inline]
pub fn below_horizon_q3(plan: &Plan, column: u32, y: u32) -> i32 {
    (8 * y + plan.features.sample_q3(column).y) as i32 - plan.view.horizon_q3
}

#[inline]
fn in_frame_q3(view: &View, y_q3: i32) -> u32 {
    y_q3.clamp(0, 8 * view.viewport_px.y as i32) as u32
}
