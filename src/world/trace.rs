//! A straight line through the solids, in three dimensions and in exact integers. Sight and shots
//! ask where it is first obstructed, and the shadow rays of baked light are made of the same parts.

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::boundaries::Walk;
use super::dda::{MISS, Ray};
use super::grid::{Block, Grid};
use super::solids::{ENDLESS_Q16, HANGS_FROM_TOP, IS_BOX, Solid, SolidList};
use crate::math::ONE_Q16;

/// Returns the fraction of the way at which a line first meets something opaque. `from_q16` must be
/// inside the map. A solid that holds it obstructs nothing, and nor does the map's edge.
pub fn first_obstruction_q16(grid: &Grid, from_q16: IVec3, to_q16: IVec3) -> Option<u32> {
    let segment = Segment::new(from_q16.xy(), to_q16.xy());
    let (ray, offset_q16) = (segment.ray, to_q16 - from_q16);
    let height_at = |fraction_q16: u32| {
        from_q16.z + ((i64::from(offset_q16.z) * i64::from(fraction_q16)) >> 16) as i32
    };
    let fraction_at = |z_q16: i32| {
        let rise_q32 = i64::from(z_q16 - from_q16.z) << 16;
        rise_q32.checked_div(offset_q16.z.into()).unwrap_or(0) as u32
    };

    let (mut walk, list) = Walk::start(grid, &ray, from_q16.z);
    let mut air = Air::around(grid.list(list), from_q16.z, 1);
    loop {
        let boundary = walk.next(grid, &ray, |block| *block);
        let depth_q16 = boundary.map_or_else(|| walk.dda.miss(&ray), |it| it.hit).depth_q16;
        let fraction_q16 = segment.fraction_q16(depth_q16);
        let z_q16 = height_at(fraction_q16);
        if z_q16 < air.floor_q16 {
            return Some(fraction_at(air.floor_q16));
        }
        if z_q16 >= air.ceiling_q16 {
            return Some(fraction_at(air.ceiling_q16));
        }
        let boundary = boundary?;
        if !boundary.is_pane {
            air = Air::around(grid.list(boundary.list), z_q16, 1);
            if air.is_in_solid && boundary.hit.face != MISS {
                return Some(fraction_q16);
            }
        }
    }
}

/// The way between two points of the map, as a ray for the DDA.
pub struct Segment {
    pub ray: Ray,
    /// The ray arrives at a depth of two to this power, in cells.
    shift: u32,
}

impl Segment {
    /// The direction is the offset over a power of two, so it is exact and needs no square root.
    /// The range takes in the end, so a point in a door's plane is behind that door from both sides.
    #[inline]
    pub fn new(from_q16: IVec2, to_q16: IVec2) -> Self {
        let offset_q16 = to_q16 - from_q16;
        let reach_cells = (offset_q16.abs().max_element() >> 16) as u32 + 1;
        let shift = reach_cells.next_power_of_two().ilog2().min(12);
        let range_q16 = ((ONE_Q16 as u32) << shift) + 1;
        Self { ray: Ray::new(from_q16, offset_q16 << (12 - shift), range_q16), shift }
    }

    /// The part of the way that the ray has covered at a depth.
    #[inline]
    pub fn fraction_q16(&self, depth_q16: u32) -> u32 {
        (depth_q16 >> self.shift).min(ONE_Q16 as u32)
    }
}

/// Rounds a box down to whole steps of motion.
pub fn in_steps(block: &Block, step_q16: i32) -> Block {
    Block { min_q16: block.min_q16 & -step_q16, max_q16: block.max_q16 & -step_q16, ..*block }
}

/// The top of a solid, which for a lift is rounded down to whole steps of motion.
pub fn top_in_steps_q16(solid: &Solid, step_q16: i32) -> i32 {
    let is_lift = solid.side & (HANGS_FROM_TOP | IS_BOX) == HANGS_FROM_TOP;
    if is_lift { solid.top_q16 & -step_q16 } else { solid.top_q16 }
}

/// The nearest surfaces below and above a height, leaving out any solid that holds it.
#[derive(Clone, Copy, Debug)]
pub struct Air {
    pub floor_q16: i32,
    pub ceiling_q16: i32,
    pub is_in_solid: bool,
}

impl Air {
    pub const OPEN: Self =
        Self { floor_q16: -ENDLESS_Q16, ceiling_q16: ENDLESS_Q16, is_in_solid: false };

    /// A lift counts as rounded down to steps of `step_q16`, which is a power of two.
    #[inline]
    pub fn around(list: &SolidList, z_q16: i32, step_q16: i32) -> Self {
        let mut air = Self::OPEN;
        for solid in list {
            let top_q16 = top_in_steps_q16(solid, step_q16);
            if top_q16 <= z_q16 {
                air.floor_q16 = top_q16;
            } else if solid.bottom_q16 <= z_q16 {
                air.is_in_solid = true;
            } else {
                air.ceiling_q16 = solid.bottom_q16;
                break;
            }
        }
        air
    }
}
