//! The arithmetic of `common::colour`, a register of pixels at a time.
//!
//! Channels are widened to 16 bits, since that leaves room for a product and vector units multiply
//! 16-bit lanes fastest. The top byte of a result means nothing, except in a premultiplied colour.

use fearless_simd::prelude::*;

use super::arch::{U32s, scale_low_bytes};
use crate::render::common::colour::{OPAQUE, RED_BLUE, RGB};

/// Colours with 16 bits to a channel, in two registers. A lane of each holds two of the channels.
#[derive(Clone, Copy)]
pub struct Colour16<S: Simd> {
    red_blue: S::u16s,
    green_top: S::u16s,
}

/// Copies the low half of each word to its high half, so that it weighs both channels of a lane.
#[inline(always)]
pub fn both_halves<S: Simd>(words: U32s<S>) -> S::u16s {
    (words | words << 16).bitcast()
}

impl<S: Simd> Colour16<S> {
    #[inline(always)]
    pub fn new(colours: U32s<S>) -> Self {
        let halves: S::u16s = colours.bitcast();
        Self { red_blue: halves & 0xff, green_top: halves >> 8 }
    }

    #[inline(always)]
    pub fn lerp(self, other: Self, weight_q8: S::u16s) -> Self {
        let rest_q8 = S::u16s::splat(weight_q8.token(), 256) - weight_q8;
        Self {
            red_blue: (self.red_blue * rest_q8 + other.red_blue * weight_q8) >> 8,
            green_top: (self.green_top * rest_q8 + other.green_top * weight_q8) >> 8,
        }
    }

    #[inline(always)]
    pub fn lit(texels: U32s<S>, light: Self) -> Self {
        let glow = both_halves::<S>((texels >> 24).max(OPAQUE) - OPAQUE);
        // This is `255 - glow`.
        let limit = glow ^ 255;
        let texels = Self::new(texels);
        Self {
            red_blue: Self::amplify(texels.red_blue, light.red_blue.max(glow).min(limit)),
            green_top: Self::amplify(texels.green_top, light.green_top.max(glow).min(limit)),
        }
    }

    #[inline(always)]
    fn amplify(channels: S::u16s, gain_q7: S::u16s) -> S::u16s {
        let excess_q7 = gain_q7.max(128) - 128;
        ((channels * (gain_q7 - ((excess_q7 * channels) >> 8))) >> 7).min(255)
    }

    #[inline(always)]
    pub fn packed(self) -> U32s<S> {
        (self.red_blue | self.green_top << 8).bitcast()
    }

    /// Scales the colours, and packs them into bytes again.
    #[inline(always)]
    pub fn scale(self, weight_q8: S::u16s) -> U32s<S> {
        ((self.red_blue * weight_q8) >> 8 | (self.green_top * weight_q8) & 0xff00).bitcast()
    }
}

/// Two colours, made ready to be interpolated many times. With wrapping arithmetic,
/// `a * (256 - weight) + b * weight` is `a * 256 + (b - a) * weight`, which saves a multiply.
#[derive(Clone, Copy)]
pub struct Gradient<S: Simd> {
    start_q8: Colour16<S>,
    change: Colour16<S>,
}

impl<S: Simd> Gradient<S> {
    #[inline(always)]
    pub fn new(start: U32s<S>, end: U32s<S>) -> Self {
        let start = Colour16::<S>::new(start);
        let end = Colour16::<S>::new(end);
        Self {
            start_q8: Colour16 { red_blue: start.red_blue << 8, green_top: start.green_top << 8 },
            change: Colour16 {
                red_blue: end.red_blue - start.red_blue,
                green_top: end.green_top - start.green_top,
            },
        }
    }

    #[inline(always)]
    pub fn at(&self, weight_q8: S::u16s) -> Colour16<S> {
        Colour16 {
            red_blue: (self.start_q8.red_blue + self.change.red_blue * weight_q8) >> 8,
            green_top: (self.start_q8.green_top + self.change.green_top * weight_q8) >> 8,
        }
    }
}

/// Premultiplied colours, such as fog, unpacked once to be laid over many rows.
#[derive(Clone, Copy)]
pub struct Premultiplied<S: Simd> {
    pub colour: U32s<S>,
    pub transmittance_q8: S::u16s,
}

impl<S: Simd> Premultiplied<S> {
    #[inline(always)]
    pub fn new(layers: U32s<S>) -> Self {
        Self { colour: layers, transmittance_q8: both_halves::<S>((layers >> 24) + 1) }
    }

    /// The "over" operator.
    #[inline(always)]
    pub fn over(self, colours: Colour16<S>) -> U32s<S> {
        self.colour + colours.scale(self.transmittance_q8)
    }

    /// The same for colours that are still packed, in one instruction less than unpacking takes.
    #[inline(always)]
    pub fn over_packed(self, colours: U32s<S>) -> U32s<S> {
        let halves: S::u16s = colours.bitcast();
        let red_blue = scale_low_bytes::<S>(halves, self.transmittance_q8);
        let green_top = ((halves >> 8) * self.transmittance_q8) & 0xff00;
        self.colour + (red_blue | green_top).bitcast::<U32s<S>>()
    }
}

/// The "under" operator: adds a layer behind those that are blended already.
#[inline(always)]
pub fn under<S: Simd>(layers: U32s<S>, colours: U32s<S>, opacity_q7: U32s<S>) -> U32s<S> {
    let transmittance_q8 = (layers >> 24) + 1;
    let weight_q8 = (transmittance_q8 * opacity_q7) >> 7;
    let added = Colour16::<S>::new(colours).scale(both_halves::<S>(weight_q8));
    (layers + added) & RGB | ((transmittance_q8 - weight_q8).max(1) - 1) << 24
}

/// The mean of four words, byte by byte and rounded to the nearest.
#[inline(always)]
pub fn mean_of_four<S: Simd>([a, b, c, d]: [U32s<S>; 4]) -> U32s<S> {
    let [a, b, c, d] =
        [Colour16::<S>::new(a), Colour16::new(b), Colour16::new(c), Colour16::new(d)];
    let red_blue: U32s<S> =
        ((a.red_blue + b.red_blue + c.red_blue + d.red_blue + 2) >> 2).bitcast();
    // Shifting left by 6 divides by four and moves the result to the high byte.
    let green_top: U32s<S> =
        ((a.green_top + b.green_top + c.green_top + d.green_top + 2) << 6).bitcast();
    red_blue | green_top & !RED_BLUE
}
