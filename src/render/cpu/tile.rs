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

/// A [`Row`] with what follows from it, so that each word can be loaded straight into all lanes.
pub struct TileRow {
    pub depth_q16: u32,
    pub mip_class: u32,
    pub spread_q16: u32,
    /// The two parts that `reach` cuts the depth into.
    pub depth_low_high: u32,
    pub depth_high_twice: u32,
    fog: u32,
    fog_through_twice: u32,
}

impl TileRow {
    fn new(Row { depth_q16, fog, mip_class, spread_q16 }: Row) -> Self {
        let (high, low) = (depth_q16 >> 14, depth_q16 & 0x3fff);
        let (depth_low_high, depth_high_twice) = (low | high << 16, high * 0x1_0001);
        let fog_through_twice = ((fog >> 24) + 1) * 0x1_0001;
        Self {
            depth_q16,
            mip_class,
            spread_q16,
            depth_low_high,
            depth_high_twice,
            fog,
            fog_through_twice,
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
    table: &'a [TileRow; STRIP_ROWS as usize],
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
    pub fn row(&self, y: u32) -> &TileRow {
        &self.table[slot(y)]
    }

    #[inline(always)]
    pub fn fog(&self, y: u32) -> Veils<S> {
        let row = self.row(y);
        Veils {
            colour: self.splat(row.fog),
            through_q8: self.splat(row.fog_through_twice).bitcast(),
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
        for (side, rows) in
            [(CEILING, start..end.min(all_wall.start)), (FLOOR, start.max(all_wall.end)..end)]
        {
            if !rows.is_empty() {
                flats::paint(self, side, rows, pixels, scratch);
            }
        }
        let wall_rows = start.max(any_wall.start)..end.min(any_wall.end);
        if !wall_rows.is_empty() {
            Spans::load(self, &self.group.wall).paint(self, wall_rows, pixels, scratch);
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
    let mut samples = [[Words::<S>::splat(simd, 0); STRIP_ROWS as usize]; 4];
    let tables: [[TileRow; _]; 4] = from_fn(|sample| {
        let index = |row: usize| ((top as usize + row) << shift) + sample;
        from_fn(|row| TileRow::new(plan.rows[index(row).min(plan.rows.len() - 1)]))
    });
    let mut scratch = samples[0];

    for x in (0..plan.view.scene_width).step_by(lanes) {
        for sample in 0..1 << shift {
            let group = &groups[((x as usize / GROUP_WIDTH) << shift) + sample as usize];
            let tile = Tile {
                simd,
                plan,
                group,
                x,
                sample,
                rows: rows.clone(),
                table: &tables[sample as usize],
                band,
                width,
            };
            tile.paint(&mut samples[sample as usize], &mut scratch);
        }
        if plan.features.smooth {
            let [first, second, third, fourth] = &mut samples;
            for (row, pixels) in first.iter_mut().enumerate() {
                *pixels = average::<S>([*pixels, second[row], third[row], fourth[row]]);
            }
        }

        let (x, count) = (x as usize, (plan.view.scene_width - x) as usize);
        for (row, colours) in band.chunks_exact_mut(width).zip(&samples[0]) {
            let colours = *colours | !RGB;
            if count >= lanes {
                colours.store_slice(&mut row[x..x + lanes]);
            } else {
                row[x..x + count].copy_from_slice(&colours.as_slice()[..count]);
            }
        }
    }
}
