//! An exact walk of a ray through the grid, in 32-bit integers. Twin of `shaders/walk.wgsl`.
//!
//! With `s` the distances to the next grid line on each axis and `v` the ray's speeds along them,
//! the ray crosses a vertical line next exactly when `s.x * v.y - s.y * v.x < 0`. A step changes
//! that by a whole multiple of 65,536, so its low 16 bits never matter and the rest fits an `i32`.
//! The loop neither divides nor gathers error. It steps along one axis at a time (y first at an
//! exact corner), so no ray slips between walls that touch diagonally.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, UVec2};

use super::grid::{Block, Grid, SOLID};
use crate::math::{FAR_Q16, ONE_Q16, ONE_Q28, mul_div, reach};

/// In place of a face, where a ray hit nothing.
pub const MISS: u32 = 4;

#[derive(Clone, Copy, Debug)]
pub struct Ray {
    pub origin_q16: IVec2,
    /// Cells covered along each axis for one unit of depth.
    pub speed_q28: UVec2,
    /// -1 or 1 on each axis.
    pub sign: IVec2,
    /// The ray sees only what is nearer than this depth.
    pub range_q16: u32,
}

impl Ray {
    #[inline]
    pub fn new(origin_q16: IVec2, direction_q28: IVec2, range_q16: u32) -> Self {
        let sign = direction_q28 >> 31 | 1;
        Self { origin_q16, speed_q28: direction_q28.abs().as_uvec2(), sign, range_q16 }
    }

    /// Rounded towards the origin.
    #[inline]
    pub fn point_at(&self, depth_q16: u32) -> IVec2 {
        self.origin_q16 + self.sign * reach(self.speed_q28, depth_q16).as_ivec2()
    }
}

/// Where a ray ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Hit {
    pub cell: IVec2,
    /// Rounded towards the ray's origin.
    pub point_q16: IVec2,
    /// Twice the axis, plus one if the ray went backwards along it; or [`MISS`].
    pub face: u32,
    pub depth_q16: u32,
    /// Across the face's texture, from left to right for someone who faces it.
    pub u_q16: u32,
    /// Grid lines crossed.
    pub steps: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Walk {
    pub cell: IVec2,
    /// The first column and row that are outside the map or out of range.
    end: IVec2,
    /// Negative when the next line is a vertical one.
    error: i32,
    /// The axis of the last step.
    axis: usize,
    steps: u32,
}

impl Walk {
    /// Starts in the origin's cell, which must be inside the map.
    #[inline]
    pub fn start(grid: &Grid, ray: &Ray) -> Self {
        let backwards = ray.sign.cmplt(IVec2::ZERO);
        let fraction_q16 = ray.origin_q16 & 0xffff;
        let gap_q16 = IVec2::select(backwards, fraction_q16, ONE_Q16 - fraction_q16).as_i64vec2();
        let speed_q28 = ray.speed_q28.as_i64vec2();
        let error = ((gap_q16.x * speed_q28.y - gap_q16.y * speed_q28.x) >> 16) as i32;

        // Two units make up for what `point_at` may fall short.
        let last: IVec2 = (ray.point_at(ray.range_q16) + 2 * ray.sign) >> 16;
        let end = (last + ray.sign).clamp(IVec2::NEG_ONE, grid.size.as_ivec2());
        Self { cell: ray.origin_q16 >> 16, end, error, axis: 0, steps: 0 }
    }

    /// Steps on to the next cell that holds a box. False if the ray ends first.
    #[inline]
    pub fn advance(&mut self, grid: &Grid, ray: &Ray) -> bool {
        loop {
            if self.error < 0 {
                self.cell.x += ray.sign.x;
                self.error += ray.speed_q28.y as i32;
                self.axis = 0;
            } else {
                self.cell.y += ray.sign.y;
                self.error -= ray.speed_q28.x as i32;
                self.axis = 1;
            }
            self.steps += 1;
            let ended = self.cell.cmpeq(self.end).any();
            if ended || grid.is_stop(self.cell) {
                return !ended;
            }
        }
    }

    /// What the ray hits of `block`, which stands in the walk's cell. A solid cell that the ray
    /// starts in is not hit.
    #[inline(always)]
    pub fn strike(&self, ray: &Ray, block: &Block) -> Option<Hit> {
        let corner_q16: IVec2 = self.cell << 16;
        let (min_q16, max_q16) = (corner_q16 + block.min_q16, corner_q16 + block.max_q16);
        let backwards = ray.sign.cmplt(IVec2::ZERO);
        let near_q16 = IVec2::select(backwards, max_q16, min_q16);

        let mut hit = if block.flags & SOLID != 0 {
            // The walk knows the face exactly; a rounded point might not.
            (self.steps > 0).then(|| self.cross(ray, self.axis, near_q16))
        } else {
            [1, 0].into_iter().find_map(|axis| {
                let hit = self.cross(ray, axis, near_q16);
                let ahead = (near_q16 - ray.origin_q16)[axis] * ray.sign[axis] >= 0;
                let along_q16 = (hit.point_q16 - near_q16)[1 - axis] * ray.sign[1 - axis];
                (ahead && along_q16 >= 0 && along_q16 < (max_q16 - min_q16)[1 - axis])
                    .then_some(hit)
            })
        }?;

        let on_face_q16 = hit.point_q16.min(max_q16 - 1).max(min_q16) - block.slide_q16;
        let along_q16 = (on_face_q16[1 - (hit.face >> 1) as usize] & 0xffff) as u32;
        // East and north faces read against their axis.
        let reversed = hit.face == 1 || hit.face == 2;
        hit.u_q16 = if reversed { (0x10000 - along_q16).min(0xffff) } else { along_q16 };
        (hit.depth_q16 < ray.range_q16).then_some(hit)
    }

    /// The hit of a ray that has ended: its depth is where it left the map or its range.
    #[inline]
    pub fn miss(&self, ray: &Ray) -> Hit {
        let entry_q16 = (self.cell - (ray.sign >> 31)) << 16;
        let depth_q16 = self.cross(ray, self.axis, entry_q16).depth_q16.min(ray.range_q16);
        Hit { face: MISS, depth_q16, steps: self.steps, ..Hit::zeroed() }
    }

    /// Where the ray meets the line through `point_q16` that lies across `axis`.
    #[inline]
    fn cross(&self, ray: &Ray, axis: usize, mut point_q16: IVec2) -> Hit {
        let other = 1 - axis;
        let gap_q16 = (point_q16 - ray.origin_q16)[axis].unsigned_abs();
        let aside_q16 = mul_div(gap_q16, ray.speed_q28[other], ray.speed_q28[axis]).min(FAR_Q16);
        point_q16[other] = ray.origin_q16[other] + ray.sign[other] * aside_q16 as i32;
        Hit {
            cell: self.cell,
            point_q16,
            face: 2 * axis as u32 + u32::from(ray.sign[axis] < 0),
            depth_q16: mul_div(gap_q16, ONE_Q28, ray.speed_q28[axis]),
            u_q16: 0,
            steps: self.steps,
        }
    }
}
