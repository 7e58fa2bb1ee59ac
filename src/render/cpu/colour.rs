//! The reference's arithmetic on colours, a register of pixels at a time.
//!
//! The top byte of a result means nothing, except in a veil.

use fearless_simd::prelude::*;

use super::arch::Words;
use crate::render::reference::colour::{OPAQUE, RED_BLUE, RGB};

/// Colours with 16 bits to a channel, which leaves room for a product.
#[derive(Clone, Copy)]
pub struct Wide<S: Simd> {
    red_blue: S::u16s,
    green_top: S::u16s,
}

/// The low half of each word, in both halves.
#[inline(always)]
pub fn both_halves<S: Simd>(words: Words<S>) -> S::u16s {
    (words | words << 16).bitcast()
}

impl<S: Simd> Wide<S> {
    #[inline(always)]
    pub fn new(colours: Words<S>) -> Self {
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
    pub fn lit(texels: Words<S>, light: Self) -> Self {
        let glow = both_halves::<S>((texels >> 24).max(OPAQUE) - OPAQUE);
        let (texels, limit) = (Self::new(texels), glow ^ 255);
        Self {
            red_blue: ((texels.red_blue * light.red_blue.max(glow).min(limit)) >> 7).min(255),
            green_top: ((texels.green_top * light.green_top.max(glow).min(limit)) >> 7).min(255),
        }
    }

    #[inline(always)]
    fn scale(self, weight_q8: S::u16s) -> Words<S> {
        ((self.red_blue * weight_q8) >> 8 | (self.green_top * weight_q8) & 0xff00).bitcast()
    }
}

/// Veils, ready to be laid over many colours.
#[derive(Clone, Copy)]
pub struct Veils<S: Simd> {
    pub colour: Words<S>,
    pub through_q8: S::u16s,
}

impl<S: Simd> Veils<S> {
    #[inline(always)]
    pub fn new(veils: Words<S>) -> Self {
        Self { colour: veils, through_q8: both_halves::<S>((veils >> 24) + 1) }
    }

    /// The reference's `behind`.
    #[inline(always)]
    pub fn over(self, colours: Wide<S>) -> Words<S> {
        self.colour + colours.scale(self.through_q8)
    }
}

#[inline(always)]
pub fn thicken<S: Simd>(veils: Words<S>, colours: Words<S>, opacity_q7: Words<S>) -> Words<S> {
    let through_q8 = (veils >> 24) + 1;
    let weight_q8 = (through_q8 * opacity_q7) >> 7;
    let added = Wide::<S>::new(colours).scale(both_halves::<S>(weight_q8));
    (veils + added) & RGB | ((through_q8 - weight_q8).max(1) - 1) << 24
}

#[inline(always)]
pub fn average<S: Simd>([a, b, c, d]: [Words<S>; 4]) -> Words<S> {
    let [a, b, c, d] = [Wide::<S>::new(a), Wide::new(b), Wide::new(c), Wide::new(d)];
    let red_blue: Words<S> =
        ((a.red_blue + b.red_blue + c.red_blue + d.red_blue + 2) >> 2).bitcast();
    let green_top: Words<S> =
        ((a.green_top + b.green_top + c.green_top + d.green_top + 2) << 6).bitcast();
    red_blue | green_top & !RED_BLUE
}
