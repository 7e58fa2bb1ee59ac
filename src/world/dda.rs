//! Grid traversal: the DDA of Amanatides and Woo, made exact with Bresenham's error term.
//!
//! In a flat level, pictures, scans, light, sight and shots all find their walls through
//! [`traverse`]. With heights, `boundaries` drives the same DDA. The twin of this file is
//! `shaders/dda.wgsl`.
//!
//! Let `s` be the distances from the ray's origin to the next grid line on each axis, and `d` its
//! absolute direction. The usual DDA steps in x when `s.x / d.x < s.y / d.y`. Multiplying out
//! removes the divisions, and with them the infinity of a ray that runs along an axis:
//!
//! ```text
//! error = s.x * d.y - s.y * d.x        step in x if error < 0, and otherwise in y
//! ```
//!
//! A step adds one cell, which is 65,536, to one of the distances. It therefore never changes the
//! low 16 bits of `error`, and the rest fits an `i32`. The loop accumulates no rounding. It steps
//! along one axis at a time, y first at an exact corner, so no ray slips between two walls that
//! touch diagonally.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, UVec2};

use super::grid::{Block, Grid, SOLID};
use crate::math::{FAR_Q16, ONE_Q16, ONE_Q28, mul_div, mul_q28};

/// The value of [`Hit::face`] for a ray that hit nothing.
pub const MISS: u32 = 4;

/// A ray on the map. Its parameter is called depth, since for a camera's ray it is the distance
/// along the direction of view.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin_q16: IVec2,
    /// The cells that it covers along each axis for one unit of depth.
    pub abs_direction_q28: UVec2,
    /// The sign of its direction on each axis: -1 or 1.
    pub sign: IVec2,
    /// The ray hits only what is nearer than this depth.
    pub range_q16: u32,
}

impl Ray {
    #[inline]
    pub fn new(origin_q16: IVec2, direction_q28: IVec2, range_q16: u32) -> Self {
        let sign = direction_q28 >> 31 | 1;
        Self { origin_q16, abs_direction_q28: direction_q28.abs().as_uvec2(), sign, range_q16 }
    }

    /// The way that the ray covers in so much depth, rounded towards zero.
    #[inline]
    pub fn offset_at(&self, depth_q16: u32) -> IVec2 {
        self.sign * mul_q28(self.abs_direction_q28, depth_q16).as_ivec2()
    }

    /// The point at a depth, rounded towards the origin.
    #[inline]
    pub fn point_at(&self, depth_q16: u32) -> IVec2 {
        self.origin_q16 + self.offset_at(depth_q16)
    }
}

/// Where a ray met a face, or where it ended without meeting one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Hit {
    pub cell: IVec2,
    /// The point on the face, rounded towards the ray's origin.
    pub point_q16: IVec2,
    /// Twice the axis, plus one if the ray went backwards along it; or [`MISS`].
    pub face: u32,
    pub depth_q16: u32,
    /// The place across the face's texture, from left to right for someone who faces it.
    pub u_q16: u32,
    /// The number of grid lines that the ray crossed.
    pub steps: u32,
}

/// Shows `visit` each block with a box along a ray, from near to far, until it returns a value.
///
/// If the ray leaves the map or its range first, the error is the DDA as it ended, whose
/// [`Dda::miss`] says where. The ray's origin must be inside the map.
#[inline(always)]
pub fn traverse<T>(
    grid: &Grid,
    ray: &Ray,
    mut visit: impl FnMut(&Dda, &Block) -> Option<T>,
) -> Result<T, Dda> {
    let mut dda = Dda::start(grid, ray);
    loop {
        let block = grid.block_at(dda.cell);
        if !block.is_empty()
            && let Some(found) = visit(&dda, block)
        {
            return Ok(found);
        }
        if !dda.advance(grid, ray, false) {
            return Err(dda);
        }
    }
}

/// The first face along a ray that cannot be seen through. The error is that of [`traverse`].
#[inline]
pub fn first_opaque_hit(grid: &Grid, ray: &Ray) -> Result<Hit, Dda> {
    traverse(
        grid,
        ray,
        |dda, block| {
            if block.is_see_through() { None } else { dda.intersect_block(ray, block) }
        },
    )
}

/// The state of one ray's traversal.
#[derive(Clone, Copy, Debug)]
pub struct Dda {
    /// The cell that the ray is in.
    pub cell: IVec2,
    /// The first column and the first row that are outside the map or out of range.
    end: IVec2,
    /// The error term, which is negative when the next step is in x.
    error: i32,
    /// The axis of the last step.
    axis: usize,
    pub steps: u32,
}

impl Dda {
    /// Starts in the origin's cell, which must be inside the map.
    #[inline]
    pub fn start(grid: &Grid, ray: &Ray) -> Self {
        let backwards = ray.sign.cmplt(IVec2::ZERO);
        let fraction_q16 = ray.origin_q16 & 0xffff;
        let gap_q16 = IVec2::select(backwards, fraction_q16, ONE_Q16 - fraction_q16).as_i64vec2();
        let direction_q28 = ray.abs_direction_q28.as_i64vec2();
        let error = ((gap_q16.x * direction_q28.y - gap_q16.y * direction_q28.x) >> 16) as i32;

        // `point_at` may fall two units short, which must not cost the ray its last cell.
        let last: IVec2 = (ray.point_at(ray.range_q16) + 2 * ray.sign) >> 16;
        let end = (last + ray.sign).clamp(IVec2::NEG_ONE, grid.size.as_ivec2());
        Self { cell: ray.origin_q16 >> 16, end, error, axis: 0, steps: 0 }
    }

    /// Steps on to the next occupied cell, or just to the next cell. Returns false if the ray ends
    /// first.
    #[inline]
    pub fn advance(&mut self, grid: &Grid, ray: &Ray, is_one_step: bool) -> bool {
        loop {
            if self.error < 0 {
                self.cell.x += ray.sign.x;
                self.error += ray.abs_direction_q28.y as i32;
                self.axis = 0;
            } else {
                self.cell.y += ray.sign.y;
                self.error -= ray.abs_direction_q28.x as i32;
                self.axis = 1;
            }
            self.steps += 1;
            let ended = self.cell.cmpeq(self.end).any();
            if ended || is_one_step || grid.is_occupied(self.cell) {
                return !ended;
            }
        }
    }

    /// Intersects the ray with the box of `block`, which stands in the current cell. A solid cell
    /// that the ray starts in is not hit.
    #[inline(always)]
    pub fn intersect_block(&self, ray: &Ray, block: &Block) -> Option<Hit> {
        let corner_q16: IVec2 = self.cell << 16;
        let min_q16 = corner_q16 + block.min_q16;
        let max_q16 = corner_q16 + block.max_q16;
        let backwards = ray.sign.cmplt(IVec2::ZERO);
        let near_q16 = IVec2::select(backwards, max_q16, min_q16);

        let mut hit = if block.flags & SOLID != 0 {
            // The last step names the face exactly, where a rounded point might not.
            (self.steps > 0).then(|| self.intersect_plane(ray, self.axis, near_q16))
        } else {
            // A ray enters a box through one of the two faces that meet at its near corner.
            [1, 0].into_iter().find_map(|axis| {
                let hit = self.intersect_plane(ray, axis, near_q16);
                let ahead = (near_q16 - ray.origin_q16)[axis] * ray.sign[axis] >= 0;
                let along_q16 = (hit.point_q16 - near_q16)[1 - axis] * ray.sign[1 - axis];
                (ahead && along_q16 >= 0 && along_q16 < (max_q16 - min_q16)[1 - axis])
                    .then_some(hit)
            })
        }?;

        hit.u_q16 = u_q16(hit.point_q16.min(max_q16 - 1).max(min_q16) - block.slide_q16, hit.face);
        (hit.depth_q16 < ray.range_q16).then_some(hit)
    }

    /// The hit on the side of the current cell that the last step crossed.
    #[inline]
    pub fn intersect_cell(&self, ray: &Ray) -> Hit {
        let corner_q16: IVec2 = self.cell << 16;
        let hit = self.intersect_plane(ray, self.axis, (self.cell - (ray.sign >> 31)) << 16);
        Hit { u_q16: u_q16(hit.point_q16.clamp(corner_q16, corner_q16 + 0xffff), hit.face), ..hit }
    }

    /// The record of a ray that hit nothing. Its depth is where it left the map or its range.
    #[inline]
    pub fn miss(&self, ray: &Ray) -> Hit {
        let depth_q16 = self.intersect_cell(ray).depth_q16.min(ray.range_q16);
        Hit { face: MISS, depth_q16, steps: self.steps, ..Hit::default() }
    }

    /// Intersects the ray with the upright plane through `point_q16` whose normal is `axis`.
    #[inline]
    fn intersect_plane(&self, ray: &Ray, axis: usize, mut point_q16: IVec2) -> Hit {
        let other = 1 - axis;
        let direction_q28 = ray.abs_direction_q28;
        let gap_q16 = (point_q16 - ray.origin_q16)[axis].unsigned_abs();
        let aside_q16 = mul_div(gap_q16, direction_q28[other], direction_q28[axis]).min(FAR_Q16);
        point_q16[other] = ray.origin_q16[other] + ray.sign[other] * aside_q16 as i32;
        Hit {
            cell: self.cell,
            point_q16,
            face: 2 * axis as u32 + u32::from(ray.sign[axis] < 0),
            depth_q16: mul_div(gap_q16, ONE_Q28, direction_q28[axis]),
            u_q16: 0,
            steps: self.steps,
        }
    }
}

/// The place across a face's texture of a point on that face.
#[inline]
fn u_q16(point_q16: IVec2, face: u32) -> u32 {
    let along_q16 = (point_q16[1 - (face >> 1) as usize] & 0xffff) as u32;
    // On east and north faces, left to right runs against the axis.
    let reversed = face == 1 || face == 2;
    if reversed { (0x10000 - along_q16).min(0xffff) } else { along_q16 }
}
