//! The reference's reading of textures, a register of pixels at a time.
//!
//! Each word holds a pair: across in the low half and down in the high one.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::arch::{WINDOW_WIDTH, Words, gather, mul_high_halves, pick};
use super::colour::average;
use super::tile::{Tile, slot};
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
        let corner = least::<S>(at, at.reverse())[0];
        if let Some(mip) = self.shared
            && let start = mip.base + (corner >> 16) * (mip.size & 0xffff) + (corner & 0xffff)
            && let Some(picked) = pick_near::<S>(texels, mip, start, at - corner)
        {
            return picked;
        }
        self.gather(texels, at)
    }

    #[inline(always)]
    fn gather(&self, texels: &[u32], at: Words<S>) -> Words<S> {
        gather(at.token(), texels, self.indices(at))
    }

    #[inline(always)]
    fn indices(&self, at: Words<S>) -> Words<S> {
        self.base + (at >> 16) * (self.size & 0xffff) + (at & 0xffff)
    }

    /// Fetches a run of rows. `across` gives the coordinates of one row. `down` gives those of the
    /// first and the last column, with a lane for each row from a slot on, so that the windows of
    /// many rows are found at once.
    #[inline(always)]
    pub fn fetch_rows(
        &self,
        tile: &Tile<S>,
        rows: Range<u32>,
        across: impl Fn(u32) -> Words<S>,
        down: impl Fn(usize) -> [Words<S>; 2],
        mut take: impl FnMut(u32, Words<S>),
    ) {
        let texels: &[u32] = tile.plan.texels;
        let Some(mip) = self.shared else {
            for y in rows {
                tile.prefetch(y);
                take(y, self.gather(texels, self.locate(across(y))));
            }
            return;
        };

        let [mut corners, mut starts] = [[0; STRIP_ROWS as usize]; 2];
        for first in (0..STRIP_ROWS as usize).step_by(Words::<S>::LEN) {
            let [left, right] = down(first);
            let corner = least::<S>(self.locate(left), self.locate(right));
            corner.store_slice(&mut corners[first..][..Words::<S>::LEN]);
            self.indices(corner).store_slice(&mut starts[first..][..Words::<S>::LEN]);
        }
        // Counted so that the compiler can see that each row's slot is in range.
        let top = rows.start / STRIP_ROWS * STRIP_ROWS;
        for row in slot(rows.start)..((rows.end - top) as usize).min(STRIP_ROWS as usize) {
            let y = top | row as u32;
            tile.prefetch(y);
            let at = self.locate(across(y));
            let fetched = match pick_near::<S>(texels, mip, starts[row], at - corners[row]) {
                Some(picked) => picked,
                None => self.gather(texels, at),
            };
            take(y, fetched);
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

/// The least column and row of two texels: the corner of a window for those between them, unless
/// the texture repeats there.
#[inline(always)]
fn least<S: Simd>(a: Words<S>, b: Words<S>) -> Words<S> {
    a.bitcast::<S::u16s>().min(b.bitcast::<S::u16s>()).bitcast()
}

/// The first lane, or the last, in all lanes.
#[inline(always)]
pub fn spread_end<S: Simd>(words: Words<S>, is_last: bool) -> Words<S> {
    Words::<S>::splat(words.token(), words[if is_last { Words::<S>::LEN - 1 } else { 0 }])
}

/// The texels at `offsets` from the one at `start`, if a small window holds them all. At high
/// resolutions it nearly always does, since neighbouring pixels show neighbouring texels.
#[inline(always)]
fn pick_near<S: Simd>(texels: &[u32], mip: Mip, start: u32, offsets: Words<S>) -> Option<Words<S>> {
    let (height, stride) = (Words::<S>::LEN / WINDOW_WIDTH, (mip.size & 0xffff) as usize);
    let outside = !((WINDOW_WIDTH - 1) | (height - 1) << 16) as u32;
    let window =
        texels.get(start as usize..start as usize + (height - 1) * stride + WINDOW_WIDTH)?;
    if height == 1 || !(offsets & outside).simd_eq(0).all_true() {
        return None;
    }
    Some(pick(offsets.token(), window, stride, offsets | offsets >> 14))
}

/// The low halves of two words as a pair.
#[inline(always)]
pub fn pair<S: Simd>(across: Words<S>, down: Words<S>) -> Words<S> {
    across & 0xffff | down << 16
}
