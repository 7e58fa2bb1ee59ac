//! Screen-space binning, as in a tiled renderer: each square of the frame lists the billboards that
//! touch it, so that a pixel pays only for those near it.

use std::ops::Range;

use glam::UVec2;

use crate::limits::{FRAME_HEIGHT, FRAME_WIDTH};
use crate::render::plan::{Billboard, View, unpack};
use crate::world::tracked::TrackedVec;

/// Bins start at 64 pixels, which is as wide as a workgroup. No strip with layers is taller.
const SMALLEST_SHIFT: u32 = 6;
/// Bins double in size until their lists have no more entries than this, so no billboard is ever
/// dropped for want of room. It is several times the most billboards that a frame can have.
const MAX_ENTRIES: usize = 1 << 17;
const MAX_BINS: u32 =
    FRAME_WIDTH.div_ceil(1 << SMALLEST_SHIFT) * FRAME_HEIGHT.div_ceil(1 << SMALLEST_SHIFT);
pub const MAX_BIN_WORDS: usize = MAX_BINS as usize + 1 + MAX_ENTRIES;

#[derive(Debug, Default)]
pub struct Bins {
    /// For each bin, the index in this table at which its list starts; then the end of the last
    /// list; then the lists, which hold indices of billboards in ascending order.
    pub words: TrackedVec<u32>,
    /// The length of the longest list.
    pub fullest: u32,
    scratch: Vec<u32>,
}

impl Bins {
    /// Bins the billboards, and tells `view` the size of the bins.
    pub fn update(&mut self, view: &mut View, frame_px: UVec2, billboards: &[Billboard]) {
        let entries =
            |shift| billboards.iter().map(|it| Extent::of(it, shift).area()).sum::<usize>();
        let mut shift = SMALLEST_SHIFT;
        while entries(shift) > MAX_ENTRIES {
            shift += 1;
        }
        let bins = ((frame_px - 1) >> shift) + 1;
        view.bin_shift = shift;
        view.bins_across = bins.x;

        let extents = billboards.iter().map(|it| Extent::of(it, shift));
        self.fullest = sort_into_bins(&mut self.scratch, bins, extents);
        self.words.replace(&self.scratch);
    }
}

/// Fills `words` with a list for each bin of the rectangles that touch it, as in [`Bins::words`].
/// Returns the length of the longest.
pub fn sort_into_bins(
    words: &mut Vec<u32>,
    bins: UVec2,
    extents: impl DoubleEndedIterator<Item = Extent> + ExactSizeIterator + Clone,
) -> u32 {
    // This is a counting sort. Each bin's word first holds the length of its list.
    words.clear();
    words.resize(bins.element_product() as usize + 1, 0);
    for row in extents.clone().flat_map(|extent| extent.rows(bins.x)) {
        for length in &mut words[row] {
            *length += 1;
        }
    }
    let fullest = words.iter().copied().max().unwrap_or(0);

    // A prefix sum turns the lengths into the ends of the lists.
    let mut end = words.len() as u32;
    for word in words.iter_mut() {
        end += *word;
        *word = end;
    }

    // Filling the lists from their ends leaves each word at the start of its list.
    words.resize(end as usize, 0);
    for (index, extent) in extents.enumerate().rev() {
        for bin in extent.rows(bins.x).flatten() {
            words[bin] -= 1;
            let entry = words[bin] as usize;
            words[entry] = index as u32;
        }
    }
    fullest
}

/// A rectangle of bins.
#[derive(Clone, Copy)]
pub struct Extent {
    pub first: UVec2,
    /// The bin after the last on each axis.
    pub end: UVec2,
}

impl Extent {
    /// The bins that a billboard touches.
    fn of(billboard: &Billboard, shift: u32) -> Self {
        let columns_q3 = unpack(billboard.columns_q3);
        let rows_q3 = unpack(billboard.rows_q3);
        let first = UVec2::new(columns_q3.x, rows_q3.x) >> (3 + shift);
        let last = (UVec2::new(columns_q3.y, rows_q3.y) - 1) >> (3 + shift);
        Self { first, end: last + 1 }
    }

    pub fn area(self) -> usize {
        (self.end - self.first).element_product() as usize
    }

    /// The indices of its bins, row by row.
    fn rows(self, bins_across: u32) -> impl Iterator<Item = Range<usize>> {
        (self.first.y..self.end.y).map(move |y| {
            (y * bins_across + self.first.x) as usize..(y * bins_across + self.end.x) as usize
        })
    }
}
