//! Distance fog, and the debug views that take its place. Each is a premultiplied colour to lay
//! over a surface. The twin of this file is `shaders/fog.wgsl`.

use super::colour::{lerp, premultiplied, scale};
use crate::math::mul_div;
use crate::render::Shading;
use crate::render::plan::View;
use crate::world::texture::pack_rgb;

/// The depth view is half as bright at four cells, which suits rooms and halls alike.
const HALF_BRIGHT_Q16: u32 = 4 << 16;
/// The heat map is half way along its colours at this many steps of the DDA.
const HALF_HEAT_STEPS: u32 = 16;

/// The fog in front of a surface at a depth. It also darkens that surface to `shade_q8`.
#[inline]
pub fn fog_at(view: &View, depth_q16: u32, shade_q8: u32) -> u32 {
    fog_after(view, depth_q16, mul_div(depth_q16, 4096, view.fog_distance_q16), shade_q8)
}

/// The same, for a caller who knows which part of the fog distance that depth is.
#[inline]
pub fn fog_after(view: &View, depth_q16: u32, part_q12: u32, shade_q8: u32) -> u32 {
    if view.shading == Shading::Depth as u32 {
        let grey = (255 * HALF_BRIGHT_Q16) / (depth_q16 + HALF_BRIGHT_Q16);
        return premultiplied(pack_rgb([grey as u8; 3]), 0);
    }
    // Transmittance is `(1 - depth / fog distance)` squared. Like exponential fog it falls fast at
    // first, but it reaches zero, and does so without an edge.
    let left_q12 = 4096 - part_q12.min(4096);
    let clear_q8 =
        if view.fog_distance_q16 == u32::MAX { 256 } else { (left_q12 * left_q12) >> 16 };
    premultiplied(scale(view.fog_colour, 256 - clear_q8), (clear_q8 * shade_q8) >> 8)
}

/// Fog that hides whatever is behind it.
#[inline]
pub fn opaque_fog(view: &View) -> u32 {
    premultiplied(view.fog_colour, 0)
}

/// An opaque colour that runs from blue through red to yellow as the steps of the DDA grow.
pub fn heat(steps: u32) -> u32 {
    let [blue, red, yellow] = [[0, 16, 128], [224, 48, 48], [255, 255, 128]].map(pack_rgb);
    let heat_q9 = (512 * steps) / (steps + HALF_HEAT_STEPS);
    if heat_q9 < 256 {
        return premultiplied(lerp(blue, red, heat_q9), 0);
    }
    premultiplied(lerp(red, yellow, heat_q9 - 256), 0)
}
