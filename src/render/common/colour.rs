//! Arithmetic on 8-bit colours: lighting, and Porter-Duff compositing with premultiplied colour.
//! The twin of this file is `shaders/colour.wgsl`, which works on separate channels.
//!
//! A colour is packed in a word, with red in the low byte. The top byte depends on its use:
//!
//! - In a texel, it runs from transparent (0) through opaque (128) to fully emissive (255).
//! - In a light, it is zero. A channel of 128 shows a texel in its own colour.
//! - In a premultiplied colour, it is the transmittance in 256ths, less one. Such a word stands for
//!   fog or for any number of blended layers: it adds its own colour to what it lets through.

use glam::UVec3;

use crate::world::Texel;

pub const RGB: u32 = 0xff_ffff;
/// Red and blue lie far enough apart to share a multiplication.
pub const RED_BLUE: u32 = 0xff_00ff;
const GREEN: u32 = 0xff00;
pub const OPAQUE: u32 = Texel::OPAQUE;
/// The premultiplied colour that changes nothing behind it.
pub const TRANSPARENT: u32 = 0xff00_0000;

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

/// A transmittance of zero is stored as one 256th, which rounds any colour behind it to black.
#[inline]
pub fn premultiplied(colour: u32, transmittance_q8: u32) -> u32 {
    colour | (transmittance_q8.max(1) - 1) << 24
}

#[inline]
pub fn transmittance_q8(front: u32) -> u32 {
    (front >> 24) + 1
}

/// Whether nothing can be seen through a premultiplied colour.
#[inline]
pub fn is_opaque(front: u32) -> bool {
    front <= RGB
}

/// The "over" operator: the premultiplied `front` over an opaque colour.
#[inline]
pub fn over(front: u32, colour: u32) -> u32 {
    (front & RGB) + scale(colour, transmittance_q8(front))
}

/// The "under" operator, for blending from front to back: adds a layer behind those in `front`.
#[inline]
pub fn under(front: u32, colour: u32, opacity_q7: u32) -> u32 {
    let weight_q8 = (transmittance_q8(front) * opacity_q7) >> 7;
    premultiplied((front & RGB) + scale(colour, weight_q8), transmittance_q8(front) - weight_q8)
}

#[inline]
pub fn opacity_q7(texel: u32) -> u32 {
    (texel >> 24).min(OPAQUE)
}

/// A texel in a light. The more emissive the texel, the nearer to neutral the light is held.
///
/// Light above neutral counts for less the brighter a channel is, so that highlights do not clip.
#[inline]
pub fn lit(texel: u32, light: u32) -> u32 {
    let glow = UVec3::splat((texel >> 24).max(OPAQUE) - OPAQUE);
    let gain_q7 = channels(light).clamp(glow, 255 - glow);
    let excess_q7 = gain_q7.saturating_sub(UVec3::splat(128));
    let gain_q7 = gain_q7 - ((excess_q7 * channels(texel)) >> 8u32);
    packed(((channels(texel) * gain_q7) >> 7u32).min(UVec3::splat(255)))
}

/// Packs a sum of lights. A brightness `b` above one becomes `2 - 1 / b`, and keeps its hue.
#[inline]
pub fn rolled_off(light_q7: UVec3) -> u32 {
    if light_q7.max_element() <= 128 {
        return packed(light_q7);
    }
    let light_q7 = light_q7.min(UVec3::splat(4095));
    let most_q7 = light_q7.max_element();
    let factor_q12 = ((most_q7 - 64) << 20) / (most_q7 * most_q7);
    packed((light_q7 * factor_q12) >> 12u32)
}

#[inline]
pub fn packed(colour: UVec3) -> u32 {
    colour.x | colour.y << 8 | colour.z << 16
}

#[inline]
pub fn channels(colour: u32) -> UVec3 {
    UVec3::new(colour, colour >> 8, colour >> 16) & 255
}

/// The mean of four words, byte by byte and rounded to the nearest. Alternate bytes are summed
/// together, since each then has room to carry.
#[inline]
pub fn mean_of_four(words: [u32; 4]) -> u32 {
    const HALF: u32 = 0x2_0002;
    let even = words.iter().map(|word| word & RED_BLUE).sum::<u32>() + HALF;
    let odd = words.iter().map(|word| (word >> 8) & RED_BLUE).sum::<u32>() + HALF;
    (even >> 2) & RED_BLUE | ((odd >> 2) & RED_BLUE) << 8
}
