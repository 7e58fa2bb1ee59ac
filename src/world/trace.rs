//! A straight line through the solids, in three dimensions and in exact integers. Sight, shots and
//! the shadows of baked light all ask where it is first obstructed.

use glam::{IVec3, Vec3Swizzles};

use super::boundaries::Walk;
use super::dda::{MISS, Ray};
use super::grid::{Block, Grid};
use super::solids::{ENDLESS_Q16, HANGS_FROM_TOP, IS_BOX, Solid, SolidList};
use crate::math::ONE_Q16;

/// Returns the fraction of the way at which a line first meets something opaque. `from_q16` must be
/// inside the map. A solid that holds it obstructs nothing, and nor does the map's edge.
pub fn first_obstruction_q16(grid: &Grid, from_q16: IVec3, to_q16: IVec3) -> Option<u32> {
    first_obstruction_in_steps_q16(grid, from_q16, to_q16, 1)
}

/// The same, with doors, pushwalls and lifts rounded down to steps of a power of two.
pub fn first_obstruction_in_steps_q16(
    grid: &Grid,
    from_q16: IVec3,
    to_q16: IVec3,
    step_q16: i32,
) -> Option<u32> {
    // The direction is the offset over a power of two, so it is exact and needs no square root.
    // The ray then arrives at a depth of just that many cells.
    let offset_q16 = to_q16 - from_q16;
    let reach_cells = (offset_q16.xy().abs().max_element() >> 16) as u32 + 1;
    let shift = reach_cells.next_power_of_two().ilog2().min(12);
    let end_q16 = (ONE_Q16 as u32) << shift;
    let ray = Ray::new(from_q16.xy(), offset_q16.xy() << (12 - shift), end_q16 + 1);
    let height_at = |fraction_q16: u32| {
        from_q16.z + ((i64::from(offset_q16.z) * i64::from(fraction_q16)) >> 16) as i32
    };
    let fraction_at = |z_q16: i32| {
        let rise_q32 = i64::from(z_q16 - from_q16.z) << 16;
        rise_q32.checked_div(offset_q16.z.into()).unwrap_or(0) as u32
    };

    let (mut walk, list) = Walk::start(grid, &ray, from_q16.z);
    let mut air = Air::around(grid.list(list), from_q16.z, step_q16);
    loop {
        let boundary = walk.next(grid, &ray, |block| in_steps(block, step_q16));
        let depth_q16 = boundary.map_or_else(|| walk.dda.miss(&ray), |it| it.hit).depth_q16;
        let fraction_q16 = depth_q16.min(end_q16) >> shift;
        let z_q16 = height_at(fraction_q16);
        if z_q16 < air.floor_q16 {
            return Some(fraction_at(air.floor_q16));
        }
        if z_q16 >= air.ceiling_q16 {
            return Some(fraction_at(air.ceiling_q16));
        }
        let boundary = boundary?;
        if !boundary.is_pane {
            air = Air::around(grid.list(boundary.list), z_q16, step_q16);
            if air.is_in_solid && boundary.hit.face != MISS {
                return Some(fraction_q16);
            }
        }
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
struct Air {
    floor_q16: i32,
    ceiling_q16: i32,
    is_in_solid: bool,
}

impl Air {
    #[inline]
    fn around(list: &SolidList, z_q16: i32, step_q16: i32) -> Self {
        let mut air =
            Self { floor_q16: -ENDLESS_Q16, ceiling_q16: ENDLESS_Q16, is_in_solid: false };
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
