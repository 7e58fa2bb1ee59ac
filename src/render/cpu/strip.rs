//! The unit of work: a strip of 32 rows, in as many neighbouring columns as a register has lanes.
//! It is painted a row at a time, so each row is one register.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::prelude::*;

use super::arch::{U32s, prefetch};
use super::colour::Premultiplied;
use super::packet::{Lanes, PACKET_WIDTH, RayPacket};
use crate::render::Plan;
use crate::render::common::colour::transmittance_q8;
use crate::render::common::rows::{Row, cast_row};
use crate::render::common::strip::STRIP_ROWS;

/// The frame is prefetched three cache lines ahead, which hides the wait for memory.
const PREFETCH_PX: usize = 3 * PACKET_WIDTH;

/// A register for each row of a strip.
pub type Pixels<S> = [U32s<S>; STRIP_ROWS as usize];

/// The place in [`Pixels`] of row `y` of the frame.
#[inline(always)]
pub fn row_index(y: u32) -> usize {
    (y % STRIP_ROWS) as usize
}

/// The [`Row`]s of a band, with what follows from them in words that can be broadcast to all lanes
/// straight from memory. "Twice" means the same 16-bit number in both halves of a word.
pub struct RowTable {
    rows: [Row; STRIP_ROWS as usize],
    /// The pair of the low and the high part that `mul_q28` cuts the depth into.
    pub depth_low_high: [u32; STRIP_ROWS as usize],
    pub depth_high_twice: [u32; STRIP_ROWS as usize],
    fog: [u32; STRIP_ROWS as usize],
    fog_transmittance_twice: [u32; STRIP_ROWS as usize],
}

impl RowTable {
    /// The table for one sample of each pixel, in the band from `top` on.
    pub fn new(plan: &Plan, top: u32, sample: u32) -> Self {
        const TWICE: u32 = 0x1_0001;
        let shift = plan.features.sample_shift();
        let rows = from_fn(|row| cast_row(plan, ((top + row as u32) << shift) + sample));
        Self {
            rows,
            depth_low_high: rows.map(|row| row.depth_q16 & 0x3fff | row.depth_q16 >> 14 << 16),
            depth_high_twice: rows.map(|row| (row.depth_q16 >> 14) * TWICE),
            fog: rows.map(|row| row.fog),
            fog_transmittance_twice: rows.map(|row| transmittance_q8(row.fog) * TWICE),
        }
    }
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
    pub table: &'a RowTable,
    /// Its rows of the frame, which it only prefetches, and their length.
    pub band: &'a [u32],
    pub band_width: usize,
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

    #[inline(always)]
    pub fn row(&self, y: u32) -> &Row {
        &self.table.rows[row_index(y)]
    }

    /// The fog over the floor or ceiling in a row.
    #[inline(always)]
    pub fn fog(&self, y: u32) -> Premultiplied<S> {
        Premultiplied {
            colour: self.splat(self.table.fog[row_index(y)]),
            transmittance_q8: self
                .splat(self.table.fog_transmittance_twice[row_index(y)])
                .bitcast(),
        }
    }

    /// Prefetches the frame a little to the right in a row. Each pixel loop calls this, so that the
    /// requests are spread through the painting.
    #[inline(always)]
    pub fn prefetch(&self, y: u32) {
        let index = row_index(y) * self.band_width + self.x as usize + PREFETCH_PX;
        prefetch(self.simd, self.band, index);
    }
}
