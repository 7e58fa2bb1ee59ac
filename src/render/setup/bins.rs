//! Sorting billboards into squares of the frame, so that a pixel pays only for those near it.

use glam::UVec2;

use crate::limits::{FRAME_HEIGHT, FRAME_WIDTH};
use crate::render::plan::{Billboard, View, unpack};
use crate::world::table::Table;

/// Bins start as wide as a workgroup, and no strip is taller.
const SMALLEST_SHIFT: u32 = 6;
/// Bins grow until their lists fit this, so no billboard is dropped for want of room.
const MAX_ENTRIES: usize = 1 << 17;
pub const MAX_BIN_WORDS: usize = (FRAME_WIDTH.div_ceil(1 << SMALLEST_SHIFT)
    * FRAME_HEIGHT.div_ceil(1 << SMALLEST_SHIFT)) as usize
    + 1
    + MAX_ENTRIES;

#[derive(Debug, Default)]
pub struct Bins {
    pub table: Table<u32>,
    pub fullest: u32,
    words: Vec<u32>,
}

impl Bins {
    pub fn update(&mut self, view: &mut View, billboards: &[Billboard]) {
        let entries = |shift| -> usize {
            let area = |(first, end): (UVec2, UVec2)| (end - first).element_product() as usize;
            billboards.iter().map(|billboard| area(extent(billboard, shift))).sum()
        };
        let mut shift = SMALLEST_SHIFT;
        while entries(shift) > MAX_ENTRIES {
            shift += 1;
        }
        let bins = ((view.frame_size - 1) >> shift) + 1;
        (view.bin_shift, view.bins_across) = (shift, bins.x);
        let rows_of_bins = |billboard| {
            let (first, end) = extent(billboard, shift);
            (first.y..end.y)
                .map(move |y| (y * bins.x + first.x) as usize..(y * bins.x + end.x) as usize)
        };

        // A counting sort. Each bin's word holds its count, then its end, and at last its start.
        let words = &mut self.words;
        words.clear();
        words.resize(bins.element_product() as usize + 1, 0);
        for row in billboards.iter().flat_map(rows_of_bins) {
            words[row].iter_mut().for_each(|count| *count += 1);
        }
        self.fullest = words.iter().copied().max().unwrap_or(0);
        let mut end = words.len() as u32;
        for word in words.iter_mut() {
            end += *word;
            *word = end;
        }
        words.resize(end as usize, 0);
        for (index, billboard) in billboards.iter().enumerate().rev() {
            for bin in rows_of_bins(billboard).flatten() {
                words[bin] -= 1;
                let entry = words[bin] as usize;
                words[entry] = index as u32;
            }
        }
        self.table.replace(words);
    }
}

/// The first bin that a billboard touches on each axis, and the one after the last.
fn extent(billboard: &Billboard, shift: u32) -> (UVec2, UVec2) {
    let (columns_q3, rows_q3) = (unpack(billboard.columns_q3), unpack(billboard.rows_q3));
    let first = UVec2::new(columns_q3.x, rows_q3.x) >> (3 + shift);
    let last = (UVec2::new(columns_q3.y, rows_q3.y) - 1) >> (3 + shift);
    (first, last + 1)
}
