//! Reading the occupancy bitmap for a ray packet.
//!
//! A gather for each step would take most of the DDA's time. But the rays start in one cell and go
//! nearly one way, so their first steps stay within a few words of the bitmap. Those are kept in a
//! register, from which one permute hands each lane its word.

use fearless_simd::prelude::*;
use glam::{IVec2, UVec2};

use super::arch::{U32s, WINDOW_WIDTH, gather, permute};
use crate::render::plan::pack;
use crate::world::grid::Grid;

/// The cells across and down a word of the bitmap.
const WORD_CELLS: UVec2 = UVec2::new(8, 4);
/// The window is this many words tall, and as wide as then fills a register.
const WINDOW_ROWS: u32 = 4;

pub struct Occupancy<'a, S: Simd> {
    words: &'a [u32],
    words_across: u32,
    /// The words of the window, row by row, and the pair of its first cell.
    window: U32s<S>,
    corner: S::u16s,
}

impl<'a, S: Simd> Occupancy<'a, S> {
    const WINDOW: UVec2 = UVec2::new(U32s::<S>::LEN as u32 / WINDOW_ROWS, WINDOW_ROWS);

    /// Lays the window ahead of a cell, on each axis.
    #[inline(always)]
    pub fn new(simd: S, grid: &'a Grid, home: IVec2, is_backward: [bool; 2]) -> Self {
        let behind = UVec2::select(is_backward.into(), Self::WINDOW - 1, UVec2::ZERO);
        let first = (home.as_uvec2() / WORD_CELLS).saturating_sub(behind);
        let words_across = grid.size.x.div_ceil(WORD_CELLS.x);
        let columns = U32s::<S>::from_fn(simd, |lane| lane as u32 % Self::WINDOW.x) + first.x;
        let rows = U32s::<S>::from_fn(simd, |lane| lane as u32 / Self::WINDOW.x) + first.y;
        Self {
            words: &grid.occupancy,
            words_across,
            window: gather(simd, &grid.occupancy, rows * words_across + columns),
            corner: U32s::<S>::splat(simd, pack(first * WORD_CELLS)).bitcast(),
        }
    }

    /// Returns 1 for each occupied cell and 0 for each free one. A cell is given as a pair, and one
    /// that is outside the map may be either.
    #[inline(always)]
    pub fn bits_at(&self, cells: U32s<S>) -> U32s<S> {
        let simd = cells.token();
        let offsets: U32s<S> = (cells.bitcast::<S::u16s>() - self.corner).bitcast();
        // The window's sides are powers of two, so an offset is outside if it has any other bit.
        let words = if (offsets & !pack(Self::WINDOW * WORD_CELLS - 1)).simd_eq(0).all_true() {
            let indices = word_indices::<S>(offsets, Self::WINDOW.x);
            permute(simd, self.window.as_slice(), WINDOW_WIDTH, indices)
        } else {
            gather(simd, self.words, word_indices::<S>(cells, self.words_across))
        };
        (words >> row_major::<S>(cells & pack(WORD_CELLS - 1), WORD_CELLS.x)) & 1
    }
}

/// The index of each cell's word, in a bitmap that is so many words wide.
#[inline(always)]
fn word_indices<S: Simd>(cells: U32s<S>, words_across: u32) -> U32s<S> {
    // Rounded down to its word's first cell, x counts eighths of words and y quarters of rows.
    row_major::<S>(cells & !pack(WORD_CELLS - 1), 2 * words_across) >> 3
}

/// Returns `x + y * stride` for each pair, which is one dot product.
#[inline(always)]
fn row_major<S: Simd>(pairs: U32s<S>, stride: u32) -> U32s<S> {
    let weights: S::i16s = U32s::<S>::splat(pairs.token(), 1 | stride << 16).bitcast();
    pairs.bitcast::<S::i16s>().pairwise_dot_product(weights).bitcast()
}
