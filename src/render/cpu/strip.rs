//! The unit of work: a strip of 32 rows, in as many neighbouring columns as a register has lanes.
//! It is painted a row at a time, so each row is one register.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::arch::{U32s, prefetch};
use super::packet::RayPacket;
use super::pieces::{Lanes, PACKET_WIDTH};
use super::rays::AxisRays;
use crate::render::Plan;
use crate::render::common::strip::STRIP_ROWS;

/// A register for each row of a strip.
pub type Pixels<S> = [U32s<S>; STRIP_ROWS as usize];

/// The place in [`Pixels`] of row `y` of the frame.
#[inline(always)]
pub fn row_index(y: u32) -> usize {
    (y % STRIP_ROWS) as usize
}

/// A range of rows for each lane.
#[derive(Clone, Copy)]
pub struct LaneRows<S: Simd> {
    pub tops: U32s<S>,
    /// The row after the last.
    pub bottoms: U32s<S>,
}

impl<S: Simd> LaneRows<S> {
    #[inline(always)]
    pub fn load(strip: &SimdStrip<S>, rows: &Lanes) -> Self {
        let rows = strip.load(rows);
        Self { tops: rows & 0xffff, bottoms: rows >> 16 }
    }

    #[inline(always)]
    pub fn covers(&self, y: u32) -> S::mask32s {
        self.tops.simd_le(y) & self.bottoms.simd_gt(y)
    }

    /// Whether every lane has all of some rows, so that they need no mask.
    #[inline(always)]
    pub fn cover_all(&self, rows: &Range<u32>) -> bool {
        (self.tops.simd_le(rows.start) & self.bottoms.simd_ge(rows.end)).all_true()
    }

    /// Each lane's rows within the strip as a mask, in which the strip's first row is the lowest bit.
    #[inline(always)]
    pub fn bits(&self, strip: &SimdStrip<S>) -> U32s<S> {
        bits_from(strip, self.tops) & !bits_from(strip, self.bottoms)
    }
}

/// The bits of the strip's rows from each lane's `y` on.
#[inline(always)]
fn bits_from<S: Simd>(strip: &SimdStrip<S>, y: U32s<S>) -> U32s<S> {
    let row = y.max(strip.rows.start) - strip.rows.start;
    let bits = strip.splat(u32::MAX) << (row & (STRIP_ROWS - 1));
    row.simd_lt(STRIP_ROWS).select(bits, strip.splat(0))
}

/// The memory of a strip that will be stored soon, which is only prefetched and need not exist.
#[derive(Clone, Copy, Default)]
pub struct Upcoming {
    pub first: *const u8,
    pub row_bytes: usize,
}

/// Where a strip lies, and what its painters read.
pub struct SimdStrip<'a, S: Simd> {
    pub simd: S,
    pub plan: &'a Plan<'a>,
    pub packet: &'a RayPacket,
    /// The pixel of the first lane.
    pub x: u32,
    /// Which of each pixel's samples it takes.
    pub sample: u32,
    pub rows: Range<u32>,
    pub upcoming: Upcoming,
}

impl<S: Simd> SimdStrip<'_, S> {
    /// Loads the strip's own columns of one of its packet's fields.
    #[inline(always)]
    pub fn load(&self, field: &Lanes) -> U32s<S> {
        // The rounding changes nothing, but shows the compiler that the slice is in range.
        let first_lane = (self.x as usize % PACKET_WIDTH) / U32s::<S>::LEN * U32s::<S>::LEN;
        U32s::<S>::from_slice(self.simd, &field[first_lane..][..U32s::<S>::LEN])
    }

    #[inline(always)]
    pub fn splat(&self, word: u32) -> U32s<S> {
        U32s::<S>::splat(self.simd, word)
    }

    /// Its rays, along x and along y.
    #[inline(always)]
    pub fn rays(&self) -> [AxisRays<S>; 2] {
        let origin_q16 = self.plan.view.origin_q16;
        let [x, y] = &self.packet.direction_q28;
        [AxisRays::new(origin_q16.x, self.load(x)), AxisRays::new(origin_q16.y, self.load(y))]
    }

    /// The rows from the first that any lane has a bit for, to the last.
    #[inline(always)]
    pub fn rows_in(&self, row_bits: U32s<S>) -> Range<u32> {
        let mut any_lane = 0;
        for bits in row_bits.as_slice() {
            any_lane |= bits;
        }
        let end = u32::BITS - any_lane.leading_zeros();
        self.rows.start + any_lane.trailing_zeros()..self.rows.start + end
    }

    /// Prefetches a row of the upcoming strip. Each pixel loop calls this, so that the
    /// requests are spread through the painting.
    #[inline(always)]
    pub fn prefetch(&self, y: u32) {
        self.prefetch_row(row_index(y));
    }

    /// Prefetches as [`Self::prefetch`] does, in a row that is counted from the strip's top.
    #[inline(always)]
    pub fn prefetch_row(&self, row: usize) {
        prefetch(self.simd, self.upcoming.first, row * self.upcoming.row_bytes);
    }
}
