//! Fog, and the debug views that take its place. Twin of `shaders/fog.wgsl`.

use super::colour::{lerp, new_veil, scale};
use crate::math::mul_div;
use crate::render::Shading;
use crate::render::plan::View;

/// The veil over a surface at a depth, which is also darkened to `shade_q8`.
#[inline]
pub fn fog_at(view: &View, depth_q16: u32, shade_q8: u32) -> u32 {
    if view.shading == Shading::Depth as u32 {
        // Half as bright at four cells.
        return new_veil(0x01_0101 * ((255 << 18) / (depth_q16 + (1 << 18))), 0);
    }
    // Fog thickens fast at first and ends without an edge.
    let left_q12 = 4096 - mul_div(depth_q16, 4096, view.fog_distance_q16).min(4096);
    let clear_q8 =
        if view.fog_distance_q16 == u32::MAX { 256 } else { (left_q12 * left_q12) >> 16 };
    new_veil(scale(view.fog_colour, 256 - clear_q8), (clear_q8 * shade_q8) >> 8)
}

/// A veil that runs from blue through red to yellow, which is half way at 16 steps.
pub fn heat(steps: u32) -> u32 {
    let heat_q9 = (512 * steps) / (steps + 16);
    if heat_q9 < 256 {
        return new_veil(lerp(0x80_1000, 0x30_30e0, heat_q9), 0);
    }
    new_veil(lerp(0x30_30e0, 0x80_ffff, heat_q9 - 256), 0)
}
