//! The memory that a band is stored in: a frame's words, or the three bytes for a pixel of a batch.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::arch::U32s;
use super::pieces::PACKET_WIDTH;
use super::strip::{Pixels, Upcoming};
use crate::render::common::colour::RGB;
use crate::render::common::strip::STRIP_ROWS;

/// A frame is prefetched three cache lines ahead, which hides the wait for memory.
const PREFETCH_PX: usize = 3 * PACKET_WIDTH;
/// A shuffle is quickest within a block of 16 bytes, which holds so many pixels.
const BLOCK_PX: usize = 4;

/// The rows of one band.
pub enum Target<'a> {
    Words(&'a mut [u32]),
    Rgb(&'a mut [u8]),
}

impl Target<'_> {
    #[inline(always)]
    pub fn pixels(&self) -> usize {
        match self {
            Self::Words(words) => words.len(),
            Self::Rgb(bytes) => bytes.len() / 3,
        }
    }

    /// What the strip at `x` prefetches. A batch's rows are too short to look ahead in, so there it is
    /// the same strip of the next band, which after a picture's last band is in the next picture.
    #[inline(always)]
    pub fn upcoming(&self, x: usize, width: usize) -> Upcoming {
        let (first, pixel_bytes) = match self {
            Self::Words(words) => (words.as_ptr().wrapping_add(PREFETCH_PX).cast(), 4),
            Self::Rgb(bytes) => (bytes.as_ptr_range().end, 3),
        };
        Upcoming { first: first.wrapping_add(x * pixel_bytes), row_bytes: width * pixel_bytes }
    }

    /// Copies the strips of one packet to their `columns`.
    ///
    /// It writes each row's part whole before the next. A band's rows may all fall in the same few sets
    /// of the cache, so a line that was half written would be evicted before its other half came.
    #[inline(always)]
    pub fn store<S: Simd>(&mut self, strips: &[Pixels<S>], columns: Range<usize>, width: usize) {
        let lanes = U32s::<S>::LEN;
        let rows = 0..STRIP_ROWS as usize;
        match self {
            Self::Words(words) if columns.len() == PACKET_WIDTH => {
                for (row, pixels) in rows.zip(words.chunks_exact_mut(width)) {
                    let line = pixels[columns.start..][..PACKET_WIDTH].chunks_exact_mut(lanes);
                    for (words, strip) in line.zip(strips) {
                        (strip[row] | !RGB).store_slice(words);
                    }
                }
            }
            Self::Rgb(bytes) if columns.len() == PACKET_WIDTH => {
                for (row, pixels) in rows.zip(bytes.chunks_exact_mut(3 * width)) {
                    store_rgb::<S>(
                        strips,
                        row,
                        &mut pixels[3 * columns.start..][..3 * PACKET_WIDTH],
                    );
                }
            }
            _ => {
                for (row, first) in rows.zip((0..self.pixels()).step_by(width)) {
                    for (x, column) in columns.clone().enumerate() {
                        self.set(first + column, strips[x / lanes][row][x % lanes]);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn set(&mut self, pixel: usize, colour: u32) {
        match self {
            Self::Words(words) => words[pixel] = colour | !RGB,
            Self::Rgb(bytes) => bytes[3 * pixel..][..3].copy_from_slice(&colour.to_le_bytes()[..3]),
        }
    }
}

/// Stores one row of a packet's strips without the fourth byte of each pixel.
#[inline(always)]
fn store_rgb<S: Simd>(strips: &[Pixels<S>], row: usize, line: &mut [u8]) {
    let lanes = U32s::<S>::LEN;
    let order = S::u8s::from_fn(strips[0][0].token(), |byte| ((byte % 16 * 4 / 3) % 16) as u8);
    for x in (0..PACKET_WIDTH).step_by(BLOCK_PX) {
        let packed = strips[x / lanes][row].bitcast::<S::u8s>().swizzle_dyn_within_blocks(order);
        // All blocks but the last are stored whole, and the next overwrites their spare bytes.
        let length = if x + BLOCK_PX < PACKET_WIDTH { 4 * BLOCK_PX } else { 3 * BLOCK_PX };
        line[3 * x..][..length].copy_from_slice(&packed.as_slice()[4 * (x % lanes)..][..length]);
    }
}
