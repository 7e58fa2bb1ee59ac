//! The unit of work: a strip of rows, in as many columns as a register holds.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::arch::{Words, prefetch};
use super::colour::{Veils, Wide, average};
use super::columns::{Field, GROUP_WIDTH, Group};
use super::spans::Spans;
use super::{flats, layers};
use crate::render::plan::Plan;
use crate::render::reference::colour::RGB;
use crate::render::reference::paint::STRIP_ROWS;

/// A register for each row of a strip.
pub type Pixels<S> = [Words<S>; STRIP_ROWS as usize];

/// A row's place in [`Pixels`].
#[inline(always)]
pub fn slot(y: u32) -> usize {
    (y % STRIP_ROWS) as usize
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

    /// Floor and ceiling go first, in whole registers, and the wall over them.
    #[inline(always)]
    fn paint(&self, pixels: &mut Pixels<S>, veils: &mut Pixels<S>) {
        let wall_rows = self.load(&self.group.wall.rows);
        let (tops, bottoms) = (wall_rows & 0xffff, wall_rows >> 16);
        let (ceiling_end, floor_start) = (tops.reduce_max(), bottoms.reduce_min());
        flats::paint(
            self,
            self.rows.start..self.rows.end.min(ceiling_end.min(self.horizon())),
            pixels,
        );
        flats::paint(
            self,
            self.rows.start.max(floor_start.max(self.horizon()))..self.rows.end,
            pixels,
        );
        if (tops.simd_lt(self.rows.end) & bottoms.simd_gt(self.rows.start)).any_true() {
            Spans::load(self, &self.group.wall).paint(self, pixels);
        }
        if self.plan.features.layers && layers::blend(self, veils) {
            for y in self.rows.clone() {
                pixels[slot(y)] = Veils::<S>::new(veils[slot(y)]).over(Wide::new(pixels[slot(y)]));
            }
        }
    }

    /// The first row that is not above the horizon.
    #[inline(always)]
    pub fn horizon(&self) -> u32 {
        let sample_q3 = self.plan.features.sample_q3(self.sample).y as i32;
        ((self.plan.view.horizon_q3 - sample_q3 + 7) >> 3).max(0) as u32
    }
}

/// Paints the scene's part of `band`, the rows of a strip from `top` on.
#[inline(always)]
pub fn paint_band<S: Simd>(simd: S, plan: &Plan, groups: &[Group], top: u32, band: &mut [u32]) {
    /// Pixels ahead of the stores at which their cache lines are asked for.
    const PREFETCH_PX: usize = 32;
    let (lanes, width) = (Words::<S>::LEN, plan.view.frame_size.x as usize);
    let rows = top..top + (band.len() / width) as u32;
    let shift = plan.features.sample_shift();
    let mut samples = [[Words::<S>::splat(simd, 0); STRIP_ROWS as usize]; 4];
    let mut veils = samples[0];

    for x in (0..plan.view.scene_width).step_by(lanes) {
        for sample in 0..1 << shift {
            let group = &groups[((x as usize / GROUP_WIDTH) << shift) + sample as usize];
            let tile = Tile { simd, plan, group, x, sample, rows: rows.clone() };
            tile.paint(&mut samples[sample as usize], &mut veils);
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
            prefetch(simd, row, x + PREFETCH_PX);
            if count >= lanes {
                colours.store_slice(&mut row[x..x + lanes]);
            } else {
                row[x..x + count].copy_from_slice(&colours.as_slice()[..count]);
            }
        }
    }
}
