//! The unit of work: a strip of rows, in as many columns as a register holds.

use std::array::from_fn;
use std::ops::Range;

use fearless_simd::prelude::*;

use super::arch::{Words, prefetch};
use super::colour::{Veils, Wide, average};
use super::columns::{Field, GROUP_WIDTH, Group};
use super::spans::Spans;
use super::{flats, layers};
use crate::render::plan::{Plan, Row};
use crate::render::reference::colour::RGB;
use crate::render::reference::paint::STRIP_ROWS;
use crate::render::reference::sample::{CEILING, FLOOR};

/// A register for each row of a strip.
pub type Pixels<S> = [Words<S>; STRIP_ROWS as usize];

/// A row's place in [`Pixels`].
#[inline(always)]
pub fn slot(y: u32) -> usize {
    (y % STRIP_ROWS) as usize
}

/// A strip's [`Row`]s, with what follows from them in words that can be loaded straight into lanes.
pub struct RowTable {
    rows: [Row; STRIP_ROWS as usize],
    /// The two parts that `reach` cuts the depth into.
    pub depth_low_high: [u32; STRIP_ROWS as usize],
    pub depth_high_twice: [u32; STRIP_ROWS as usize],
    fog: [u32; STRIP_ROWS as usize],
    fog_through_twice: [u32; STRIP_ROWS as usize],
}

impl RowTable {
    fn new(rows: [Row; STRIP_ROWS as usize]) -> Self {
        Self {
            rows,
            depth_low_high: rows.map(|row| row.depth_q16 & 0x3fff | row.depth_q16 >> 14 << 16),
            depth_high_twice: rows.map(|row| (row.depth_q16 >> 14) * 0x1_0001),
            fog: rows.map(|row| row.fog),
            fog_through_twice: rows.map(|row| ((row.fog >> 24) + 1) * 0x1_0001),
        }
    }
}

pub struct Tile<'a, S: Simd> {
    pub simd: S,
    pub plan: &'a Plan<'a>,
    pub group: &'a Group,
    /// The pixel of the first lane.
    pub x: u32,
    /// Which of each pixel's samples.
    pub sample: u32,
    pub rows: Range<u32>,
    /// Their entries of the row table.
    pub table: &'a RowTable,
    /// Those rows of the frame.
    band: &'a [u32],
    width: usize,
}

impl<S: Simd> Tile<'_, S> {
    #[inline(always)]
    pub fn load(&self, field: &Field) -> Words<S> {
        let first_lane = (self.x as usize % GROUP_WIDTH) / Words::<S>::LEN * Words::<S>::LEN;
        Words::<S>::from_slice(self.simd, &field[first_lane..][..Words::<S>::LEN])
    }

    #[inline(always)]
    pub fn splat(&self, word: u32) -> Words<S> {
        Words::<S>::splat(self.simd, word)
    }

    #[inline(always)]
    pub fn row(&self, y: u32) -> &Row {
        &self.table.rows[slot(y)]
    }

    #[inline(always)]
    pub fn fog(&self, y: u32) -> Veils<S> {
        Veils {
            colour: self.splat(self.table.fog[slot(y)]),
            through_q8: self.splat(self.table.fog_through_twice[slot(y)]).bitcast(),
        }
    }

    /// Asks for the frame's memory a little to the right. Spread through the painting, the wait
    /// for it costs nothing.
    #[inline(always)]
    pub fn prefetch(&self, y: u32) {
        const AHEAD_PX: usize = 48;
        prefetch(self.simd, self.band, slot(y) * self.width + self.x as usize + AHEAD_PX);
    }

    /// Floor and ceiling go first, in whole registers, and the wall over them.
    #[inline(always)]
    fn paint(&self, pixels: &mut Pixels<S>, scratch: &mut Pixels<S>) {
        let Range { start, end } = self.rows;
        let Group { all_wall, any_wall, .. } = self.group;
        for side in FLOOR..CEILING + 1 {
            let rows = match side {
                FLOOR => start.max(all_wall.end)..end,
                _ => start..end.min(all_wall.start),
            };
            if !rows.is_empty() {
                flats::paint(self, side, rows, pixels);
            }
        }
        let wall_rows = start.max(any_wall.start)..end.min(any_wall.end);
        if !wall_rows.is_empty() {
            Spans::load(self, &self.group.wall).paint(self, wall_rows, pixels);
        }
        if self.plan.features.layers && layers::blend(self, scratch) {
            for y in start..end {
                pixels[slot(y)] =
                    Veils::<S>::new(scratch[slot(y)]).over(Wide::new(pixels[slot(y)]));
            }
        }
    }
}

/// Paints the scene's part of `band`, the rows of a strip from `top` on.
#[inline(always)]
pub fn paint_band<S: Simd>(simd: S, plan: &Plan, groups: &[Group], top: u32, band: &mut [u32]) {
    let (lanes, width) = (Words::<S>::LEN, plan.view.frame_size.x as usize);
    let rows = top..top + (band.len() / width) as u32;
    let shift = plan.features.sample_shift();
    let tables: [RowTable; 4] = from_fn(|sample| {
        let index = |row: usize| ((top as usize + row) << shift) + sample;
        RowTable::new(from_fn(|row| plan.rows[index(row).min(plan.rows.len() - 1)]))
    });
    let mut scratch = [Words::<S>::splat(simd, 0); STRIP_ROWS as usize];
    // A group is up to four registers wide, and a pixel has up to three samples after its first.
    let (mut parts, mut others) = ([scratch; 4], [scratch; 3]);
    let parts = &mut parts[..GROUP_WIDTH / lanes];

    let lefts = (0..plan.view.scene_width as usize).step_by(GROUP_WIDTH);
    for (left, samples) in lefts.zip(groups.chunks(1 << shift)) {
        let count = (plan.view.scene_width as usize - left).min(GROUP_WIDTH);
        for (part, first) in parts.iter_mut().enumerate().take(count.div_ceil(lanes)) {
            for (sample, group) in (0..).zip(samples) {
                let (x, table) = ((left + part * lanes) as u32, &tables[sample as usize]);
                let tile =
                    Tile { simd, plan, group, x, sample, rows: rows.clone(), table, band, width };
                let pixels =
                    if sample == 0 { &mut *first } else { &mut others[sample as usize - 1] };
                tile.paint(pixels, &mut scratch);
            }
            if plan.features.smooth {
                for (row, pixels) in first.iter_mut().enumerate() {
                    *pixels =
                        average::<S>([*pixels, others[0][row], others[1][row], others[2][row]]);
                }
            }
        }

        // Whole lines of the cache at once: a strip's rows may all fall in the same few sets.
        for (row, pixels) in (0..STRIP_ROWS as usize).zip(band.chunks_exact_mut(width)) {
            if count == GROUP_WIDTH {
                let line = pixels[left..left + GROUP_WIDTH].chunks_exact_mut(lanes);
                for (words, part) in line.zip(&*parts) {
                    (part[row] | !RGB).store_slice(words);
                }
            } else {
                for (x, pixel) in pixels[left..left + count].iter_mut().enumerate() {
                    *pixel = parts[x / lanes][row][x % lanes] | !RGB;
                }
            }
        }
    }
}
