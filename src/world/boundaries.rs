//! Following a ray through cells of different heights. The twin of this file is
//! `shaders/boundaries.wgsl`.
//!
//! Seen from above, the ray passes through regions, in each of which one list of solids holds. A
//! boundary is where it enters a cell whose solids may differ, or enters or leaves the footprint of
//! a door or of a moving pushwall. The DDA skips all level ground between those.

use glam::IVec2;

use super::dda::{Dda, Hit, MISS, Ray};
use super::grid::{Block, Grid, SOLID};
use super::solids::{BLOCK_SOLIDS, IS_BOX, LIST_SOLIDS, Solid};
use crate::math::{ONE_Q28, mul_div};

/// A place at which the solids around a ray change, or at which it crosses a pane.
#[derive(Clone, Copy, Debug)]
pub struct Boundary {
    /// Where the ray crosses it. Where a ray leaves a box there is only a depth, and the face
    /// is [`MISS`].
    pub hit: Hit,
    /// The index in the grid's solids of the list that holds beyond it.
    pub list: usize,
    /// Whether it is a side of a cell, and not of a box within one.
    pub is_on_cell: bool,
    /// Whether it is a see-through box, which changes nothing about the solids.
    pub is_pane: bool,
}

/// Where the ray is within its cell, in relation to the box there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Before,
    Inside,
    Past,
}

/// A ray's way from boundary to boundary.
#[derive(Clone, Copy, Debug)]
pub struct Walk {
    pub dda: Dda,
    stage: Stage,
}

impl Walk {
    /// Starts a ray at a height, and returns the list that it starts in. A box that holds the
    /// origin does not stop the ray.
    #[inline]
    pub fn start(grid: &Grid, ray: &Ray, z_q16: i32) -> (Self, usize) {
        let dda = Dda::start(grid, ray);
        let index = grid.block_index(dda.cell);
        let block = &grid.blocks[index];
        let within_q16 = ray.origin_q16 & 0xffff;
        let is_in_footprint =
            within_q16.cmpge(block.min_q16).all() && within_q16.cmplt(block.max_q16).all();
        let is_in_box = block.heights_q16.x <= z_q16 && z_q16 < block.heights_q16.y;
        let is_boxed = is_in_footprint && !is_in_box;
        let is_partial = block.flags & SOLID == 0;
        let stage = if is_boxed && is_partial { Stage::Inside } else { Stage::Before };
        (Self { dda, stage }, list_of(index, is_boxed))
    }

    /// Goes on to the next boundary, or returns `None` where the ray leaves the map or its range.
    /// `as_seen` may move a block's box, as light does.
    #[inline(always)]
    pub fn next(
        &mut self,
        grid: &Grid,
        ray: &Ray,
        as_seen: impl Fn(&Block) -> Block,
    ) -> Option<Boundary> {
        loop {
            let index = grid.block_index(self.dda.cell);
            let block = &grid.blocks[index];
            let is_solid = block.flags & SOLID != 0;
            let stage = std::mem::replace(&mut self.stage, Stage::Past);
            let boundary = match stage {
                Stage::Before if !is_solid && !block.is_empty() => {
                    let Some(hit) = self.dda.intersect_block(ray, &as_seen(block)) else {
                        continue;
                    };
                    let is_pane = block.is_see_through();
                    if !is_pane {
                        self.stage = Stage::Inside;
                    }
                    Boundary { hit, list: list_of(index, !is_pane), is_on_cell: false, is_pane }
                }
                Stage::Inside => {
                    let depth_q16 = exit_depth_q16(self.dda.cell, ray, &as_seen(block));
                    let hit = Hit { face: MISS, depth_q16, ..Hit::default() };
                    Boundary { hit, list: list_of(index, false), is_on_cell: false, is_pane: false }
                }
                _ => {
                    // The occupancy bitmap does not say where a wall ends, or a solid that holds
                    // the origin.
                    if !self.dda.advance(grid, ray, is_solid || self.dda.steps == 0) {
                        return None;
                    }
                    self.stage = Stage::Before;
                    let index = grid.block_index(self.dda.cell);
                    let is_solid = grid.blocks[index].flags & SOLID != 0;
                    let hit = self.dda.intersect_cell(ray);
                    Boundary {
                        hit,
                        list: list_of(index, is_solid),
                        is_on_cell: true,
                        is_pane: false,
                    }
                }
            };
            if boundary.hit.depth_q16 < ray.range_q16 {
                return Some(boundary);
            }
        }
    }
}

/// The index of one of a block's two lists.
#[inline]
pub fn list_of(block: usize, is_boxed: bool) -> usize {
    block * BLOCK_SOLIDS + if is_boxed { LIST_SOLIDS } else { 0 }
}

/// Whether a level ray at a height is stopped at a boundary. Within a cell only its box can do that,
/// since any other solid would have stopped the ray at the cell's side, or else holds its origin.
#[inline]
pub fn stops_level_ray(grid: &Grid, boundary: &Boundary, z_q16: i32) -> bool {
    let mut solids = grid.list(boundary.list).iter().take_while(|it| it.bottom_q16 <= z_q16);
    let stops =
        |solid: &Solid| solid.holds(z_q16) && (boundary.is_on_cell || solid.side & IS_BOX != 0);
    !boundary.is_pane && boundary.hit.face != MISS && solids.any(stops)
}

/// Where a level ray at a height is stopped, or else where it ends.
#[inline]
pub fn level_hit(grid: &Grid, ray: &Ray, z_q16: i32) -> Hit {
    let (mut walk, _) = Walk::start(grid, ray, z_q16);
    while let Some(boundary) = walk.next(grid, ray, |block| *block) {
        if stops_level_ray(grid, &boundary, z_q16) {
            return boundary.hit;
        }
    }
    walk.dda.miss(ray)
}

/// The depth at which a ray leaves the footprint of a box.
#[inline]
fn exit_depth_q16(cell: IVec2, ray: &Ray, block: &Block) -> u32 {
    let far_q16 = IVec2::select(ray.sign.cmplt(IVec2::ZERO), block.min_q16, block.max_q16);
    let gap_q16 = ((cell << 16i32) + far_q16 - ray.origin_q16).abs().as_uvec2();
    let depth_q16 = |axis: usize| mul_div(gap_q16[axis], ONE_Q28, ray.abs_direction_q28[axis]);
    depth_q16(0).min(depth_q16(1))
}
