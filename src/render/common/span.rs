//! Shading one row of a span, be it a wall, a see-through wall, a sprite or the overlay. The twin
//! of this file is `shaders/span.wgsl`.

use glam::{IVec2, UVec2};

use super::colour::{lit, over};
use super::light::bilerp;
use super::sample::sample;
use crate::render::plan::{Plan, Span, unpack};

/// The texture coordinate `v` in row `y` of the frame.
#[inline(always)]
pub fn span_v(span: &Span, y: u32) -> u32 {
    span.v_q32.wrapping_add((y - unpack(span.rows).x).wrapping_mul(span.v_step_q32))
}

#[inline(always)]
pub fn span_texel(plan: &Plan, span: &Span, v_q32: u32) -> u32 {
    let [u_q16, tap_step_q16] = unpack(span.u_and_tap_step_q16).as_ivec2().to_array();
    sample(plan, span.mip, IVec2::new(u_q16, (v_q32 >> 16) as i32), IVec2::new(tap_step_q16, 0))
}

/// A span's texel, lit and fogged.
#[inline(always)]
pub fn span_colour(plan: &Plan, span: &Span, v_q32: u32, texel: u32) -> u32 {
    if !plan.features.lights {
        return over(span.fog, texel);
    }
    // The light runs down the span on a quadratic Bezier curve. The middle light is its control
    // point, so half way down the weights are 1/4, 1/2 and 1/4. De Casteljau's two rounds of
    // interpolation are a bilinear one, with the control point in two corners.
    let [top, middle, bottom] = span.light;
    let light = bilerp([top, middle, middle, bottom], UVec2::splat(v_q32 >> 24));
    over(span.fog, lit(texel, light))
}
