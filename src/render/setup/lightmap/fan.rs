//! Shadow rays in fans. The luxels of a cell stand in stacks, and all rays between a stack and a
//! light lie in one upright plane. So they share one walk of the DDA.

use glam::IVec2;

use super::movers::MOTION_STEP_Q16;
use crate::world::boundaries::Walk;
use crate::world::dda::MISS;
use crate::world::grid::Grid;
use crate::world::solids::ENDLESS_Q16;
use crate::world::trace::{Air, Segment, in_steps};

/// One ray of a fan.
#[derive(Clone, Copy, Debug)]
pub struct FanRay {
    /// The index of the luxel that it serves.
    pub luxel: usize,
    from_z_q16: i32,
    rise_q16: i32,
    /// The air that it is in.
    air: Air,
}

impl FanRay {
    pub fn new(luxel: usize, from_z_q16: i32, to_z_q16: i32) -> Self {
        Self { luxel, from_z_q16, rise_q16: to_z_q16 - from_z_q16, air: Air::OPEN }
    }

    /// Whether nothing lies over the end of a ray that has been traced.
    pub fn ends_under_sky(&self) -> bool {
        self.air.ceiling_q16 == ENDLESS_Q16
    }

    fn height_q16(&self, fraction_q16: u32) -> i32 {
        self.from_z_q16 + ((i64::from(self.rise_q16) * i64::from(fraction_q16)) >> 16) as i32
    }
}

/// Traces rays that all run from one point of the map to another, and removes those that meet
/// something opaque. A solid that holds a ray's start obstructs nothing, and nor does the map's edge.
pub fn retain_unobstructed(grid: &Grid, from_q16: IVec2, to_q16: IVec2, rays: &mut Vec<FanRay>) {
    if rays.is_empty() {
        return;
    }
    let segment = Segment::new(from_q16, to_q16);
    let (mut walk, list) = Walk::start(grid, &segment.ray, i32::MAX);
    for ray in rays.iter_mut() {
        ray.air = Air::around(grid.list(list), ray.from_z_q16, MOTION_STEP_Q16);
    }
    while !rays.is_empty() {
        let boundary = walk.next(grid, &segment.ray, |block| in_steps(block, MOTION_STEP_Q16));
        let hit = boundary.map_or_else(|| walk.dda.miss(&segment.ray), |it| it.hit);
        let fraction_q16 = segment.fraction_q16(hit.depth_q16);
        rays.retain_mut(|ray| {
            let z_q16 = ray.height_q16(fraction_q16);
            if z_q16 < ray.air.floor_q16 || z_q16 >= ray.air.ceiling_q16 {
                return false;
            }
            match boundary {
                Some(boundary) if !boundary.is_pane => {
                    ray.air = Air::around(grid.list(boundary.list), z_q16, MOTION_STEP_Q16);
                    return !ray.air.is_in_solid || hit.face == MISS;
                }
                None if !grid.contains(to_q16 >> 16) => ray.air = Air::OPEN,
                _ => {}
            }
            true
        });
        let is_clear =
            |ray: &FanRay| ray.rise_q16 > 0 && ray.height_q16(fraction_q16) > grid.top_q16;
        if boundary.is_none() || rays.iter().all(is_clear) {
            break;
        }
    }
}
