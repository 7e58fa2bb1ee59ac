//! The sky: a panorama on a cylinder around the eye, which turns with the view but never moves. The
//! twin of this file is `shaders/sky.wgsl`.
//!
//! Above and below its picture, the sky repeats the first row and the last. A picture that ends on
//! the horizon has no land, and fog shows below it.

use glam::{IVec2, UVec2};

use super::colour::{RGB, TRANSPARENT, over};
use super::edges::{edge_row, horizon_row};
use super::faces::{v_in_row, v_step_q32};
use super::fog::opaque_fog;
use super::light::bilerp;
use super::sample::fetch;
use super::span::span_v;
use crate::math::ONE_Q16;
use crate::render::plan::{Mip, Plan, Span, pack, unpack};

/// Returns where the sky ends among some rows whose rays have met nothing.
#[inline]
pub fn sky_end(plan: &Plan, column: u32, rows: UVec2) -> u32 {
    if plan.view.sky_mip == u32::MAX {
        return rows.x;
    }
    let has_land = plan.view.sky_horizon_q16 < ONE_Q16 as u32;
    if has_land { rows.y } else { horizon_row(plan, column).clamp(rows.x, rows.y) }
}

/// The span of the sky's picture in a column. Without a sky, it is one texel behind opaque fog.
#[inline]
pub fn sky_span(plan: &Plan, column: u32) -> Span {
    let view = &plan.view;
    if view.sky_mip == u32::MAX {
        let mip = Mip { base: 0, size: pack(UVec2::ONE) };
        return Span { mip, fog: opaque_fog(view), ..Span::default() };
    }
    let sky = plan.sky_columns[column as usize];
    let top_q16 = view.eye_z_q16 + view.sky_horizon_q16 as i32;
    let edge = |z_q16| edge_row(plan, column, z_q16, sky.depth_q16);
    let rows = UVec2::new(edge(top_q16), edge(top_q16 - ONE_Q16));
    // The horizon's `v` is a little short, so that it wraps around in none of those rows.
    let horizon_v_q32 = (view.sky_horizon_q16 << 16).wrapping_sub(1).min(u32::MAX - 1);
    let v_step_q32 = v_step_q32(view, sky.depth_q16);
    Span {
        mip: plan.mips[view.sky_mip as usize],
        rows: pack(rows),
        u_and_tap_step_q16: view.angle_q32.wrapping_add(sky.angle_q32) >> 16,
        v_q32: v_in_row(plan, column, rows.x, horizon_v_q32, v_step_q32),
        v_step_q32,
        fog: TRANSPARENT,
        ..Span::default()
    }
}

/// The colour of the sky's span in row `y` of the frame, which may lie above or below its picture.
#[inline(always)]
pub fn sky_colour(plan: &Plan, sky: &Span, y: u32) -> u32 {
    let rows = unpack(sky.rows);
    let v_q16 = match y {
        _ if y < rows.x => 0,
        _ if y < rows.y => span_v(sky, y) >> 16,
        _ => 0xffff,
    };
    over(sky.fog, sky_texel(plan, sky.mip, UVec2::new(sky.u_and_tap_step_q16, v_q16).as_ivec2()))
}

/// The sky's packed colour at a point of its picture, which wraps around in `u` and is clamped in
/// `v`. Its texels are always magnified, so a frame with mipmaps filters them bilinearly.
#[inline(always)]
pub fn sky_texel(plan: &Plan, mip: Mip, uv_q16: IVec2) -> u32 {
    let inside_q16 = IVec2::new(uv_q16.x & 0xffff, uv_q16.y.clamp(0, 0xffff));
    if !plan.features.mips {
        return fetch(plan, mip, inside_q16) & RGB;
    }
    // Half a texel further on lies the last of the four texels whose centres surround the point.
    let size = unpack(mip.size);
    let last_q16 = inside_q16.as_uvec2() * size + 0x8000;
    let last = last_q16 >> 16u32;
    let left = if last.x == 0 { size.x } else { last.x } - 1;
    let right = if last.x == size.x { 0 } else { last.x };
    let upper = mip.base + (last.y.max(1) - 1) * size.x;
    let lower = mip.base + last.y.min(size.y - 1) * size.x;
    let corners = [upper + left, upper + right, lower + left, lower + right];
    bilerp(corners.map(|index| plan.texels[index as usize]), (last_q16 >> 8u32) & 255)
}
