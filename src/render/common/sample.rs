//! Texture sampling: nearest texels from mipmaps, with 4-tap anisotropic filtering. The twin of
//! this file is `shaders/sample.wgsl`.
//!
//! A pixel's footprint is the patch of surface that it covers. On a slanted surface the footprint
//! is long and thin. One tap would need a mip level as coarse as its length, which blurs. Four taps
//! along it can use a level that is four times as fine.

use glam::IVec2;

use super::colour::mean_of_four;
use crate::render::Shading;
use crate::render::plan::{Features, LODS, MEAN_LOD, Mip, Plan, View, unpack};

/// A footprint counts as at most four cells long. Beyond that the texture is one colour anyway.
pub const LONGEST_FOOTPRINT_Q16: u32 = 4 << 16;
/// A footprint of up to one and a half texels takes a single tap.
pub const ONE_TAP_TEXELS_Q16: u32 = 3 << 15;

/// The level of detail whose texels are nearest in size to a footprint of so many cells.
#[inline(always)]
pub fn lod_of(view: &View, features: Features, footprint_q16: u32) -> u32 {
    if view.shading == Shading::Flat as u32 {
        return MEAN_LOD;
    }
    if !features.mips {
        return 0;
    }
    // A texel of LOD 0 is 1/8192 of a cell, which is 2 to the 3rd in Q16. 181/128 is the square
    // root of two, which rounds the logarithm to the nearest.
    ((footprint_q16.min(0x10000) * 181) >> 7).clamp(1 << 3, 0x10000).ilog2() - 3
}

/// An eighth of a footprint's length, or zero if one tap is enough on a mip level of that size.
#[inline(always)]
pub fn tap_step_q16(features: Features, length_q16: u32, texels_across: u32) -> u32 {
    let is_anisotropic = features.mips && length_q16 * texels_across > ONE_TAP_TEXELS_Q16;
    if is_anisotropic { length_q16 / 8 } else { 0 }
}

#[inline(always)]
pub fn mip_of(plan: &Plan, texture: u32, lod: u32) -> Mip {
    plan.mips[(texture * LODS + lod) as usize]
}

/// The texel under a point. The texture repeats, so only the fractions of `uv_q16` matter.
#[inline(always)]
pub fn fetch(plan: &Plan, mip: Mip, uv_q16: IVec2) -> u32 {
    let size = unpack(mip.size);
    let texel = ((uv_q16.as_uvec2() & 0xffff) * size) >> 16u32;
    plan.texels[(mip.base + texel.y * size.x + texel.x) as usize]
}

/// The mean of four taps, at -3, -1, 1 and 3 tap steps: the middles of the footprint's quarters.
/// Where the step is zero, one tap gives the same.
#[inline(always)]
pub fn sample(plan: &Plan, mip: Mip, uv_q16: IVec2, tap_step_q16: IVec2) -> u32 {
    if !plan.features.mips || tap_step_q16 == IVec2::ZERO {
        return fetch(plan, mip, uv_q16);
    }
    mean_of_four([-3, -1, 1, 3].map(|steps| fetch(plan, mip, uv_q16 + steps * tap_step_q16)))
}
