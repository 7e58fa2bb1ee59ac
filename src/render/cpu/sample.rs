//! Fetching texels, a register of pixels at a time. Coordinates travel as pairs: each lane's word
//! holds the column in its low half and the row in its high half.
//!
//! The texel window. A gather costs about a load for each lane. But at high resolutions a texel is
//! many pixels wide, so a register's pixels show only a few neighbouring texels. These nearly always
//! fit a window that is 4 texels wide and has as many texels as the register has lanes. Loading the
//! window takes one load for each of its rows, and one permute then hands each lane its texel.
//!
//! ```text
//!   corner -> a b . .       The lanes sample along a straight line through the texture, so the
//!             . c d .       column and the row each rise or fall from the first lane to the last.
//!             . . e f       The least column and the least row of those two lanes are therefore
//!             . . . .       the corner of a window that holds every lane, if any window does.
//! ```
//!
//! The argument fails where the texture repeats, or the lanes lie on different walls. So the corner
//! is only a guess: every lane's offset from it is checked, and if one is outside, a gather is used.

use std::ops::Range;

use fearless_simd::prelude::*;
use glam::UVec2;

use super::arch::{U32s, WINDOW_WIDTH, gather, mul_high_halves, permute};
use super::colour::mean_of_four;
use super::strip::{SimdStrip, row_index};
use crate::render::common::strip::STRIP_ROWS;
use crate::render::plan::{Mip, pack};

/// A mip for each lane.
#[derive(Clone, Copy)]
pub struct Mips<S: Simd> {
    pub base: U32s<S>,
    pub size: U32s<S>,
    /// The mip that all lanes have, if they do. Only then can a window be used.
    shared: Option<Mip>,
}

/// The first lane of a register, or the last.
#[derive(Clone, Copy)]
pub enum End {
    First,
    Last,
}

impl<S: Simd> Mips<S> {
    #[inline(always)]
    pub fn new(base: U32s<S>, size: U32s<S>) -> Self {
        let first = Mip { base: base[0], size: size[0] };
        let is_shared = (base.simd_eq(first.base) & size.simd_eq(first.size)).all_true();
        Self { base, size, shared: is_shared.then_some(first) }
    }

    #[inline(always)]
    pub fn splat(simd: S, mip: Mip) -> Self {
        let base = U32s::<S>::splat(simd, mip.base);
        let size = U32s::<S>::splat(simd, mip.size);
        Self { base, size, shared: Some(mip) }
    }

    /// Whether all lanes have one plain colour, so that one tap gives what four would.
    #[inline(always)]
    pub fn are_one_texel(&self) -> bool {
        self.shared.is_some_and(|mip| mip.size == pack(UVec2::ONE))
    }

    /// The column and row of the texels at a pair of texture coordinates.
    #[inline(always)]
    pub fn locate(&self, uv_q16: U32s<S>) -> U32s<S> {
        mul_high_halves(uv_q16.token(), uv_q16, self.size)
    }

    /// The texels at the columns and rows that [`Self::locate`] gave.
    #[inline(always)]
    pub fn fetch(&self, texels: &[u32], at: U32s<S>) -> U32s<S> {
        // Reversing brings the last lane to the first.
        let corner = window_corner::<S>(at, at.reverse())[0];
        if let Some(mip) = self.shared
            && let start = mip.base + (corner >> 16) * (mip.size & 0xffff) + (corner & 0xffff)
            && let Some(fetched) = fetch_from_window::<S>(texels, mip, start, at - corner)
        {
            return fetched;
        }
        self.gather(texels, at)
    }

    #[inline(always)]
    fn gather(&self, texels: &[u32], at: U32s<S>) -> U32s<S> {
        gather(at.token(), texels, self.indices(at))
    }

    #[inline(always)]
    fn indices(&self, at: U32s<S>) -> U32s<S> {
        self.base + (at >> 16) * (self.size & 0xffff) + (at & 0xffff)
    }

    /// Fetches a run of one or more rows, and hands each to `take`.
    ///
    /// Finding a window's corner row by row would move it from a vector to a scalar register each
    /// time, which is slow. So the corners of all rows are found first: `corner_uv` gives their
    /// texture coordinates, with a lane for each row from a given one on. `next_uv` is then called
    /// for each row in turn, and gives a lane for each column. The closures count rows from the
    /// strip's top, so that the compiler can see that each is in range and step through memory.
    #[inline(always)]
    pub fn fetch_rows(
        &self,
        strip: &SimdStrip<S>,
        rows: Range<u32>,
        corner_uv: impl Fn(usize) -> U32s<S>,
        mut next_uv: impl FnMut(usize) -> U32s<S>,
        mut take: impl FnMut(usize, U32s<S>),
    ) {
        let texels: &[u32] = strip.plan.texels;
        let rows = row_index(rows.start)..row_index(rows.end - 1) + 1;
        let Some(mip) = self.shared else {
            for row in rows {
                strip.prefetch_row(row);
                take(row, self.gather(texels, self.locate(next_uv(row))));
            }
            return;
        };

        let mut corners = [0; STRIP_ROWS as usize];
        let mut starts = [0; STRIP_ROWS as usize];
        for first_row in (0..STRIP_ROWS as usize).step_by(U32s::<S>::LEN) {
            let corner = self.locate(corner_uv(first_row));
            corner.store_slice(&mut corners[first_row..][..U32s::<S>::LEN]);
            self.indices(corner).store_slice(&mut starts[first_row..][..U32s::<S>::LEN]);
        }
        for row in rows {
            strip.prefetch_row(row);
            let at = self.locate(next_uv(row));
            let fetched = match fetch_from_window::<S>(texels, mip, starts[row], at - corners[row])
            {
                Some(fetched) => fetched,
                None => self.gather(texels, at),
            };
            take(row, fetched);
        }
    }

    /// Anisotropic filtering: the mean of four taps, at -3, -1, 1 and 3 tap steps. A lane whose step
    /// is zero gets its one texel four times.
    #[inline(always)]
    pub fn four_taps(&self, texels: &[u32], uv_q16: U32s<S>, tap_step_q16: U32s<S>) -> U32s<S> {
        let uv_q16: S::u16s = uv_q16.bitcast();
        let near: S::u16s = tap_step_q16.bitcast();
        let far = near + near + near;
        mean_of_four::<S>([
            self.fetch(texels, self.locate((uv_q16 - far).bitcast())),
            self.fetch(texels, self.locate((uv_q16 - near).bitcast())),
            self.fetch(texels, self.locate((uv_q16 + near).bitcast())),
            self.fetch(texels, self.locate((uv_q16 + far).bitcast())),
        ])
    }
}

/// The least column and the least row of two texels, or of two pairs of texture coordinates.
#[inline(always)]
pub fn window_corner<S: Simd>(a: U32s<S>, b: U32s<S>) -> U32s<S> {
    a.bitcast::<S::u16s>().min(b.bitcast::<S::u16s>()).bitcast()
}

/// Returns the texels at `offsets` from the one at index `start`, if the window holds them all.
#[inline(always)]
fn fetch_from_window<S: Simd>(
    texels: &[u32],
    mip: Mip,
    start: u32,
    offsets: U32s<S>,
) -> Option<U32s<S>> {
    let height = U32s::<S>::LEN / WINDOW_WIDTH;
    let stride = (mip.size & 0xffff) as usize;
    // Both sides are powers of two, so an offset is outside if it has any other bit. One that is
    // negative has wrapped around, and has such bits too.
    let outside = !((WINDOW_WIDTH - 1) | (height - 1) << 16) as u32;
    let window =
        texels.get(start as usize..start as usize + (height - 1) * stride + WINDOW_WIDTH)?;
    // With four lanes, a window would save nothing.
    if height == 1 || !(offsets & outside).simd_eq(0).all_true() {
        return None;
    }
    // One dot product makes `column + row * 4`.
    let weights = U32s::<S>::splat(offsets.token(), 1 | (WINDOW_WIDTH as u32) << 16);
    let indices = offsets.bitcast::<S::i16s>().pairwise_dot_product(weights.bitcast::<S::i16s>());
    Some(permute(offsets.token(), window, stride, indices.bitcast()))
}

/// Copies the lane at one end of a register to all lanes.
#[inline(always)]
pub fn broadcast<S: Simd>(words: U32s<S>, end: End) -> U32s<S> {
    let lane = match end {
        End::First => 0,
        End::Last => U32s::<S>::LEN - 1,
    };
    U32s::<S>::splat(words.token(), words[lane])
}

/// Makes a pair of the low halves of two words.
#[inline(always)]
pub fn pair<S: Simd>(low: U32s<S>, high: U32s<S>) -> U32s<S> {
    low & 0xffff | high << 16
}
