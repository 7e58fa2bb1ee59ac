//! Reading textures and light. Twin of `shaders/sample.wgsl`.

use glam::IVec2;

use super::colour::{average, behind, lerp, lit};
use crate::render::Shading;
use crate::render::plan::{FLAT_CLASS, Features, MIP_CLASSES, Mip, Plan, Span, View, unpack};
use crate::world::lightmap::{LATTICE_SIDE, LATTICE_WORDS, PATCH_WORDS};

pub const FLOOR: u32 = 0;
pub const CEILING: u32 = 1;
pub const HALF_HEIGHT: u32 = 2;

/// The mip class whose texels are nearest in size to a pixel that is this many cells across.
#[inline(always)]
pub fn class_of(view: &View, features: Features, footprint_q16: u32) -> u32 {
    if view.shading == Shading::Flat as u32 {
        return FLAT_CLASS;
    }
    if !features.mips {
        return 0;
    }
    // 181/128 is the root of two, which rounds the logarithm.
    ((footprint_q16.min(0x10000) * 181) >> 7).clamp(64, 0x10000).ilog2() - 6
}

#[inline(always)]
pub fn mip_of(plan: &Plan, texture: u32, mip_class: u32) -> Mip {
    plan.mips[(texture * MIP_CLASSES + mip_class) as usize]
}

/// The texture repeats.
#[inline(always)]
pub fn fetch(plan: &Plan, mip: Mip, uv_q16: IVec2) -> u32 {
    let size = unpack(mip.size);
    let texel = ((uv_q16.as_uvec2() & 0xffff) * size) >> 16u32;
    plan.texels[(mip.base + texel.y * size.x + texel.x) as usize]
}

/// A pixel that lies long on a surface takes four taps along itself, an eighth of its length being
/// `spread_q16`. That keeps the surface sharp across the pixel, where a mip level alone would blur.
#[inline(always)]
pub fn sample(plan: &Plan, mip: Mip, uv_q16: IVec2, spread_q16: IVec2) -> u32 {
    if !plan.features.mips || spread_q16 == IVec2::ZERO {
        return fetch(plan, mip, uv_q16);
    }
    average([-3, -1, 1, 3].map(|eighths| fetch(plan, mip, uv_q16 + eighths * spread_q16)))
}

/// The light at a point in the cell that has this word.
#[inline(always)]
pub fn light_at(lightmap: &[u32], word: u32, point_q16: IVec2, lattice: u32) -> u32 {
    let square = (point_q16.as_uvec2() >> 14u32) & 3;
    let weight_q8 = (point_q16.as_uvec2() >> 6u32) & 255;
    let north =
        (word >> 16) * PATCH_WORDS + lattice * LATTICE_WORDS + square.y * LATTICE_SIDE + square.x;
    let (north, south) = (north as usize, (north + LATTICE_SIDE) as usize);
    lerp(
        lerp(lightmap[north], lightmap[north + 1], weight_q8.x),
        lerp(lightmap[south], lightmap[south + 1], weight_q8.x),
        weight_q8.y,
    )
}

/// The texel of a span in one of its rows.
#[inline(always)]
pub fn span_texel(plan: &Plan, span: &Span, v_q32: u32) -> u32 {
    let [u_q16, spread_q16] = unpack(span.u_and_spread_q16).as_ivec2().to_array();
    sample(plan, span.mip, IVec2::new(u_q16, (v_q32 >> 16) as i32), IVec2::new(spread_q16, 0))
}

#[inline(always)]
pub fn span_v(span: &Span, y: u32) -> u32 {
    span.v_q32.wrapping_add((y - unpack(span.rows).x).wrapping_mul(span.v_step_q32))
}

/// That texel, lit and fogged. The light runs down the span on a parabola.
#[inline(always)]
pub fn span_colour(plan: &Plan, span: &Span, v_q32: u32, texel: u32) -> u32 {
    if !plan.features.lights {
        return behind(span.fog, texel);
    }
    let v_q8 = v_q32 >> 24;
    let upper = lerp(span.light[0], span.light[1], v_q8);
    let lower = lerp(span.light[1], span.light[2], v_q8);
    behind(span.fog, lit(texel, lerp(upper, lower, v_q8)))
}
