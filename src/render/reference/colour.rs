//! Arithmetic on colours packed in a word. Twin of `shaders/colour.wgsl`.

use glam::UVec3;

use crate::world::Texel;

pub const RGB: u32 = 0xff_ffff;
pub const RED_BLUE: u32 = 0xff_00ff;
pub const GREEN: u32 = 0xff00;
pub const OPAQUE: u32 = Texel::OPAQUE;
/// The veil that changes nothing.
pub const CLEAR: u32 = 0xff00_0000;

/// Red and blue lie far enough apart to share a multiplication.
#[inline]
pub fn scale(colour: u32, weight_q8: u32) -> u32 {
    let red_blue = (colour & RED_BLUE) * weight_q8;
    let green = (colour & GREEN) * weight_q8;
    (red_blue >> 8) & RED_BLUE | (green >> 8) & GREEN
}

#[inline]
pub fn lerp(a: u32, b: u32, weight_q8: u32) -> u32 {
    let red_blue = (a & RED_BLUE) * (256 - weight_q8) + (b & RED_BLUE) * weight_q8;
    let green = (a & GREEN) * (256 - weight_q8) + (b & GREEN) * weight_q8;
    (red_blue >> 8) & RED_BLUE | (green >> 8) & GREEN
}

/// A veil is what fog or see-through layers do to the colour behind them: they let a part of it
/// through (the top byte, plus one, in 256ths) and add a colour of their own.
#[inline]
pub fn new_veil(colour: u32, through_q8: u32) -> u32 {
    colour | (through_q8.max(1) - 1) << 24
}

#[inline]
pub fn behind(veil: u32, colour: u32) -> u32 {
    (veil & RGB) + scale(colour, (veil >> 24) + 1)
}

/// Adds a layer behind those that a veil already holds.
#[inline]
pub fn thicken(veil: u32, colour: u32, opacity_q7: u32) -> u32 {
    let through_q8 = (veil >> 24) + 1;
    let weight_q8 = (through_q8 * opacity_q7) >> 7;
    new_veil((veil & RGB) + scale(colour, weight_q8), through_q8 - weight_q8)
}

#[inline]
pub fn opacity(texel: u32) -> u32 {
    (texel >> 24).min(OPAQUE)
}

/// A texel in a light. The more it glows, the less the light can darken or bleach it.
#[inline]
pub fn lit(texel: u32, light: u32) -> u32 {
    let glow = UVec3::splat((texel >> 24).max(OPAQUE) - OPAQUE);
    let gain_q7 = channels(light).clamp(glow, 255 - glow);
    let product = ((channels(texel) * gain_q7) >> 7u32).min(UVec3::splat(255));
    product.x | product.y << 8 | product.z << 16
}

#[inline]
fn channels(colour: u32) -> UVec3 {
    UVec3::new(colour, colour >> 8, colour >> 16) & 255
}

/// Of all four bytes, rounded.
#[inline]
pub fn average(words: [u32; 4]) -> u32 {
    let even = words.iter().map(|word| word & RED_BLUE).sum::<u32>() + 0x2_0002;
    let odd = words.iter().map(|word| (word >> 8) & RED_BLUE).sum::<u32>() + 0x2_0002;
    (even >> 2) & RED_BLUE | ((odd >> 2) & RED_BLUE) << 8
}
