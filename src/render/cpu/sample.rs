//! The reference's reading of textures, a register of pixels at a time.
//!
//! Each word holds a pair: across in the low half and down in the high one.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::arch::{WINDOW_WIDTH, Words, gather, mul_high_halves, pick};
use super::colour::average;
use super::tile::{Pixels, Tile, slot};
use crate::render::plan::Mip;
use crate::render::reference::paint::STRIP_ROWS;

/// A mip for each lane.
#[derive(Clone, Copy)]
pub struct Mips<S: Simd> {
    pub base: Words<S>,
    pub size: Words<S>,
    /// The one that all lanes have, if they do.
    pub shared: Option<Mip>,
}

impl<S: Simd> Mips<S> {
    #[inline(always)]
    pub fn new(base: Words<S>, size: Words<S>) -> Self {
        let first = Mip { base: base[0], size: size[0] };
        let is_shared = (base.simd_eq(first.base) & size.simd_eq(first.size)).all_true();
        Self { base, size, shared: is_shared.then_some(first) }
    }

    #[inline(always)]
    pub fn splat(simd: S, mip: Mip) -> Self {
        let [base, size] = [Words::<S>::splat(simd, mip.base), Words::<S>::splat(simd, mip.size)];
        Self { base, size, shared: Some(mip) }
    }

    /// The column and row of the texels at `uv_q16`.
    #[inline(always)]
    pub fn locate(&self, uv_q16: Words<S>) -> Words<S> {
        mul_high_halves(uv_q16.token(), uv_q16, self.size)
    }

    #[inline(always)]
    pub fn fetch(&self, texels: &[u32], at: Words<S>) -> Words<S> {
        self.fetch_near(texels, at, window_corner::<S>(at)[0])
    }

    /// At high resolutions neighbouring pixels show neighbouring texels, so that a small window
    /// from `corner` on nearly always holds them all.
    #[inline(always)]
    fn fetch_near(&self, texels: &[u32], at: Words<S>, corner: u32) -> Words<S> {
        let (simd, window_height) = (at.token(), Words::<S>::LEN / WINDOW_WIDTH);
        if let Some(mip) = self.shared.filter(|_| window_height > 1) {
            let within = at - corner;
            let outside = !((WINDOW_WIDTH - 1) | (window_height - 1) << 16) as u32;
            let stride = (mip.size & 0xffff) as usize;
            let start =
                mip.base as usize + (corner >> 16) as usize * stride + (corner & 0xffff) as usize;
            let end = start + (window_height - 1) * stride + WINDOW_WIDTH;
            if let Some(window) = texels.get(start..end)
                && (within & outside).simd_eq(0).all_true()
            {
                return pick(simd, window, stride, within | within >> 14);
            }
        }
        gather(simd, texels, self.base + (at >> 16) * (self.size & 0xffff) + (at & 0xffff))
    }

    /// Fetches a run of rows, first finding all their texels and then reading them. Two short
    /// chains of dependent instructions let the processor overlap far more rows than one long one.
    #[inline(always)]
    pub fn fetch_rows(
        &self,
        tile: &Tile<S>,
        rows: Range<u32>,
        scratch: &mut Pixels<S>,
        uv_q16: impl Fn(u32) -> Words<S>,
        mut take: impl FnMut(u32, Words<S>),
    ) {
        let mut corners = [0; STRIP_ROWS as usize];
        for y in rows.clone() {
            let at = self.locate(uv_q16(y));
            (scratch[slot(y)], corners[slot(y)]) = (at, window_corner::<S>(at)[0]);
            tile.prefetch(y);
        }
        let texels: &[u32] = tile.plan.texels;
        for y in rows {
            take(y, self.fetch_near(texels, scratch[slot(y)], corners[slot(y)]));
        }
    }

    /// The mean of four taps. A lane without a spread gets its one texel four times.
    #[inline(always)]
    pub fn taps(&self, texels: &[u32], uv_q16: Words<S>, spread_q16: Words<S>) -> Words<S> {
        let (uv_q16, near): (S::u16s, S::u16s) = (uv_q16.bitcast(), spread_q16.bitcast());
        let far = near + near + near;
        average::<S>([
            self.fetch(texels, self.locate((uv_q16 - far).bitcast())),
            self.fetch(texels, self.locate((uv_q16 - near).bitcast())),
            self.fetch(texels, self.locate((uv_q16 + near).bitcast())),
            self.fetch(texels, self.locate((uv_q16 + far).bitcast())),
        ])
    }
}

/// In the first lane, the least column and row of the first and last lanes. The others lie on a
/// line between those two, unless the texture repeats there.
#[inline(always)]
fn window_corner<S: Simd>(at: Words<S>) -> Words<S> {
    at.bitcast::<S::u16s>().min(at.reverse().bitcast::<S::u16s>()).bitcast()
}

/// The low halves of two words as a pair.
#[inline(always)]
pub fn pair<S: Simd>(across: Words<S>, down: Words<S>) -> Words<S> {
    across & 0xffff | down << 16
}
