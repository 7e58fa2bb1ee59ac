//! The DDA of `world::dda`, for a ray packet: a register of rays from one origin in a flat level.
//!
//! All lanes step together until the last has stopped. One that has stopped keeps a copy of its
//! state and runs on, so that no step has to wait for the load of the step before.

use fearless_simd::prelude::*;
use glam::IVec2;

use super::arch::{U32s, gather};
use super::fixed::{clamp_signed, mul_div, signed};
use super::occupancy::Occupancy;
use super::rays::AxisRays;
use super::sample::pair;
use crate::math::{FAR_Q16, ONE_Q16, ONE_Q28};
use crate::render::plan::pack;
use crate::world::grid::{Block, Grid, SEE_THROUGH, SOLID};

/// The places of a [`Block`]'s fields among its words.
pub const MIN_WORD: u32 = word_of(std::mem::offset_of!(Block, min_q16));
pub const MAX_WORD: u32 = word_of(std::mem::offset_of!(Block, max_q16));
pub const SLIDE_WORD: u32 = word_of(std::mem::offset_of!(Block, slide_q16));
pub const FACES_WORD: u32 = word_of(std::mem::offset_of!(Block, faces));
pub const FLAGS_WORD: u32 = word_of(std::mem::offset_of!(Block, flags));

pub const fn word_of(byte: usize) -> u32 {
    (byte / size_of::<u32>()) as u32
}

/// The word of each lane's cell. A lane outside the map gets that of some other cell.
#[inline(always)]
pub fn cell_words<S: Simd>(grid: &Grid, [x, y]: [U32s<S>; 2]) -> U32s<S> {
    gather(x.token(), &grid.cells, y * grid.size.x + x)
}

/// The index of the first word of the block of the cells that have these words.
#[inline(always)]
pub fn blocks_of<S: Simd>(cell_words: U32s<S>) -> U32s<S> {
    (cell_words & 0xffff) * word_of(size_of::<Block>())
}

/// Loads words of blocks.
#[inline(always)]
pub fn block_words<S: Simd>(grid: &Grid, indices: U32s<S>) -> U32s<S> {
    gather(indices.token(), bytemuck::cast_slice(&grid.blocks), indices)
}

/// A ray in each lane.
pub struct Rays<S: Simd> {
    pub origin_q16: IVec2,
    pub range_q16: u32,
    pub axes: [AxisRays<S>; 2],
}

/// Where each ray met the first face that cannot be seen through, or else where it ended.
pub struct Stops<S: Simd> {
    pub cell: [U32s<S>; 2],
    /// The index of the first word of that cell's block.
    pub block: U32s<S>,
    /// Whether the face's normal lies along y.
    pub is_y: S::mask32s,
    /// The way from the origin to the face, along that normal.
    pub gap_q16: U32s<S>,
    pub depth_q16: U32s<S>,
    /// Whether it is the face of a box that is smaller than its cell.
    pub is_box: S::mask32s,
    pub is_miss: S::mask32s,
    /// Whether any ray has gone through a see-through wall.
    pub has_pane: bool,
}

impl<S: Simd> Rays<S> {
    #[inline(always)]
    pub fn new(origin_q16: IVec2, [x, y]: [U32s<S>; 2], range_q16: u32) -> Self {
        let axes = [AxisRays::new(origin_q16.x, x), AxisRays::new(origin_q16.y, y)];
        Self { origin_q16, range_q16, axes }
    }

    #[inline(always)]
    fn splat(&self, word: u32) -> U32s<S> {
        U32s::<S>::splat(self.axes[0].flip.token(), word)
    }

    /// Follows the rays as `first_opaque_hit` does.
    #[inline(always)]
    pub fn first_opaque_hits(&self, grid: &Grid) -> Stops<S> {
        let none = S::mask32s::splat(self.splat(0).token(), false);
        let mut dda = Dda::start(grid, self);
        let is_backward = [self.axes[0].flip[0] != 0, self.axes[1].flip[0] != 0];
        let occupancy = Occupancy::new(none.token(), grid, self.origin_q16 >> 16, is_backward);
        let home = grid.block_at(self.origin_q16 >> 16);
        let mut block = blocks_of::<S>(self.splat(grid.cell_word(self.origin_q16 >> 16)));
        let mut flags = self.splat(home.flags);
        // A solid cell that the rays start in is not hit.
        let mut is_at_box = !home.is_empty() && home.flags & SOLID == 0;
        let mut pending = !none;
        let mut is_box = none;
        let mut box_gap_q16 = self.splat(0);
        let mut has_pane = false;
        while pending.any_true() {
            if is_at_box {
                let (is_hit, is_y, gap_q16) = self.intersect_boxes(grid, dda.cell(), block);
                let is_pane = (flags & SEE_THROUGH).simd_ne(0);
                has_pane |= (pending & is_hit & is_pane).any_true();
                let is_stopped = pending & is_hit & !is_pane;
                dda.is_y = is_stopped & is_y | !is_stopped & dda.is_y;
                box_gap_q16 = is_stopped.select(gap_q16, box_gap_q16);
                is_box |= is_stopped;
                pending &= !is_stopped;
            }
            dda.advance(&occupancy, self, pending);
            block = blocks_of::<S>(cell_words::<S>(grid, dda.cell()));
            flags = block_words::<S>(grid, block + FLAGS_WORD);
            pending &= !dda.has_ended() & (flags & SOLID).simd_eq(0);
            is_at_box = true;
        }

        let cell = dda.cell();
        // A ray that goes backwards enters a cell by its far side.
        let side_x_q16 = self.ahead_q16(0, (cell[0] - self.axes[0].flip) << 16);
        let side_y_q16 = self.ahead_q16(1, (cell[1] - self.axes[1].flip) << 16);
        let gap_q16 = is_box.select(box_gap_q16, dda.is_y.select(side_y_q16, side_x_q16));
        let depth_q16 = self.depth_q16(dda.is_y, gap_q16);
        Stops {
            cell,
            block,
            is_y: dda.is_y,
            gap_q16,
            depth_q16: depth_q16.min(self.range_q16),
            is_box,
            is_miss: dda.has_ended() | depth_q16.simd_ge(self.range_q16),
            has_pane,
        }
    }

    /// The signed way from the origin to a coordinate, in the direction of each ray.
    #[inline(always)]
    fn ahead_q16(&self, axis: usize, at_q16: U32s<S>) -> U32s<S> {
        self.axes[axis].along(at_q16 - self.origin_q16[axis] as u32)
    }

    /// The part of each direction that lies along the normal of a face.
    #[inline(always)]
    pub fn facing_q28(&self, is_y: S::mask32s) -> U32s<S> {
        is_y.select(self.axes[1].abs_direction_q28, self.axes[0].abs_direction_q28)
    }

    #[inline(always)]
    fn depth_q16(&self, is_y: S::mask32s, gap_q16: U32s<S>) -> U32s<S> {
        mul_div::<S>(gap_q16, self.splat(ONE_Q28), self.facing_q28(is_y))
    }

    /// The way that each ray goes along a face while it crosses the gap to that face.
    #[inline(always)]
    pub fn aside_q16(&self, is_y: S::mask32s, gap_q16: U32s<S>) -> U32s<S> {
        mul_div::<S>(gap_q16, self.facing_q28(!is_y), self.facing_q28(is_y)).min(FAR_Q16)
    }

    /// Returns which rays hit the box in their cell, whether on a face along y, and the gap to it.
    #[inline(always)]
    fn intersect_boxes(
        &self,
        grid: &Grid,
        cell: [U32s<S>; 2],
        block: U32s<S>,
    ) -> (S::mask32s, S::mask32s, U32s<S>) {
        let mut near_q16 = [self.splat(0); 2];
        let mut size_q16 = [self.splat(0); 2];
        for axis in 0..2 {
            let min_q16 = block_words::<S>(grid, block + MIN_WORD + axis as u32);
            let max_q16 = block_words::<S>(grid, block + MAX_WORD + axis as u32);
            let within_q16 = self.axes[axis].flip.simd_eq(0).select(min_q16, max_q16);
            near_q16[axis] = self.ahead_q16(axis, (cell[axis] << 16) + within_q16);
            size_q16[axis] = max_q16 - min_q16;
        }
        // A ray enters a box through one of the two faces that meet at its near corner.
        let mut enters = [S::mask32s::splat(block.token(), false); 2];
        for axis in 0..2 {
            let is_y = S::mask32s::splat(block.token(), axis == 1);
            let along_q16 = self.aside_q16(is_y, near_q16[axis]) - near_q16[1 - axis];
            let is_ahead = signed::<S>(near_q16[axis]).simd_ge(0);
            enters[axis] = is_ahead & along_q16.simd_lt(size_q16[1 - axis]);
        }
        let gap_q16 = enters[1].select(near_q16[1], near_q16[0]);
        let is_in_range = self.depth_q16(enters[1], gap_q16).simd_lt(self.range_q16);
        ((enters[0] | enters[1]) & is_in_range, enters[1], gap_q16)
    }
}

/// The state of the traversal. Its fields are those of the scalar one, but each cell is a pair of x
/// and y, whose halves wrap around on their own.
struct Dda<S: Simd> {
    cell: U32s<S>,
    end: U32s<S>,
    error: U32s<S>,
    is_y: S::mask32s,
}

impl<S: Simd> Dda<S> {
    #[inline(always)]
    fn start(grid: &Grid, rays: &Rays<S>) -> Self {
        let [mut end, mut high, mut low] = [[rays.splat(0); 2]; 3];
        for axis in 0..2 {
            let own = &rays.axes[axis];
            let last_q16 = own.point_at(rays.range_q16, rays.splat(0)) + own.sign() + own.sign();
            let last: U32s<S> = (signed::<S>(last_q16) >> 16).bitcast();
            let limits = [rays.splat(u32::MAX), rays.splat(grid.size[axis])];
            end[axis] = clamp_signed::<S>(last + own.sign(), limits[0], limits[1]);

            // Each term of the error has 46 bits, so it is made in two halves.
            let fraction_q16 = rays.origin_q16[axis] as u32 & 0xffff;
            let forward_gap_q16 = rays.splat(ONE_Q16 as u32 - fraction_q16);
            let gap_q16 = own.flip.simd_eq(0).select(forward_gap_q16, rays.splat(fraction_q16));
            let other_q28 = rays.axes[1 - axis].abs_direction_q28;
            let lower = gap_q16 * (other_q28 & 0xffff);
            high[axis] = gap_q16 * (other_q28 >> 16) + (lower >> 16);
            low[axis] = lower & 0xffff;
        }
        let borrow = (low[0] - low[1]) >> 31;
        Self {
            cell: rays.splat(pack(rays.origin_q16.as_uvec2() >> 16u32)),
            end: pair::<S>(end[0], end[1]),
            error: high[0] - high[1] - borrow,
            is_y: S::mask32s::splat(borrow.token(), false),
        }
    }

    /// The x and the y of each lane's cell.
    #[inline(always)]
    fn cell(&self) -> [U32s<S>; 2] {
        [(signed::<S>(self.cell << 16) >> 16).bitcast(), (signed::<S>(self.cell) >> 16).bitcast()]
    }

    /// Has bits set in the lanes whose cell is in the last column or the last row.
    #[inline(always)]
    fn end_bits(&self, cell: U32s<S>) -> U32s<S> {
        cell.bitcast::<S::u16s>().simd_eq(self.end.bitcast::<S::u16s>()).to_vector().bitcast()
    }

    #[inline(always)]
    fn has_ended(&self) -> S::mask32s {
        self.end_bits(self.cell).simd_ne(0)
    }

    /// Steps some lanes on to their next occupied cell, or to their end.
    #[inline(always)]
    fn advance(&mut self, occupancy: &Occupancy<S>, rays: &Rays<S>, lanes: S::mask32s) {
        let [along_x, along_y] = &rays.axes;
        let (step_x, step_y) = (along_x.sign() & 0xffff, along_y.sign() << 16);
        let (gain_x, gain_y) =
            (along_y.abs_direction_q28, rays.splat(0) - along_x.abs_direction_q28);
        let (mut cell, mut error) = (self.cell, self.error);
        // The error before a lane's last step says which way that step went.
        let mut error_before = error;
        let mut active = lanes;
        while active.any_true() {
            error_before = active.select(error, error_before);
            let is_x = signed::<S>(error).simd_lt(0);
            error += is_x.select(gain_x, gain_y);
            let step: S::u16s = is_x.select(step_x, step_y).bitcast();
            cell = (cell.bitcast::<S::u16s>() + step).bitcast();
            self.cell = active.select(cell, self.cell);
            active &= (occupancy.bits_at(cell) | self.end_bits(cell)).simd_eq(0);
        }
        let is_x = signed::<S>(error_before).simd_lt(0);
        self.error = lanes.select(error_before + is_x.select(gain_x, gain_y), self.error);
        self.is_y = lanes & !is_x | !lanes & self.is_y;
    }
}
