//! The agent of the simple tasks: a small box that walks in steps, and slides along walls.

use glam::IVec2;

use super::rng::Rng;
use crate::math::{ONE_Q16, heading, point_from_q16, point_to_q16};
use crate::world::grid::cells_between;
use crate::world::{Camera, Scene};

/// The actions are to step forward, to turn left and to turn right.
pub const ACTION_SIZES: &[u16] = &[3];
/// A step, in cells.
const STEP: f64 = 0.25;
/// The turns that make a full circle.
const HEADINGS: u32 = 24;
const RADIUS_Q16: i32 = 3 * ONE_Q16 / 16;
/// The agent touches a thing from this far along each axis. It cannot pass one in a corridor.
const REACH_Q16: i32 = ONE_Q16 / 2;

pub struct Walker {
    position_q16: IVec2,
    heading: u32,
}

impl Walker {
    /// Stands in the middle of a cell, and faces any way.
    pub fn new(cell: IVec2, rng: &mut Rng) -> Self {
        Self { position_q16: middle_q16(cell), heading: rng.below(HEADINGS as usize) as u32 }
    }

    /// Takes an action, in a map that has walls all around.
    pub fn act(&mut self, action: u16, scene: &Scene) {
        match action {
            0 => self.step(scene),
            1 => self.heading = (self.heading + HEADINGS - 1) % HEADINGS,
            _ => self.heading = (self.heading + 1) % HEADINGS,
        }
    }

    /// Moves along one axis and then the other, and leaves out either if something is in its way.
    fn step(&mut self, scene: &Scene) {
        let step_q16 = point_to_q16(STEP * heading(self.angle_deg()));
        for axis in IVec2::AXES {
            let moved_q16 = self.position_q16 + step_q16 * axis;
            let mut covered =
                cells_between((moved_q16 - RADIUS_Q16) >> 16, (moved_q16 + RADIUS_Q16) >> 16);
            if !covered.any(|cell| scene.is_blocked(cell)) {
                self.position_q16 = moved_q16;
            }
        }
    }

    /// Whether it is near enough to the middle of a cell to touch what stands there.
    pub fn touches(&self, cell: IVec2) -> bool {
        self.is_within(REACH_Q16, cell)
    }

    /// Whether it is as near to a cell as it can come in steps, if that cell is blocked.
    pub fn is_before(&self, cell: IVec2) -> bool {
        self.is_within(ONE_Q16, cell)
    }

    fn is_within(&self, distance_q16: i32, cell: IVec2) -> bool {
        (self.position_q16 - middle_q16(cell)).abs().max_element() < distance_q16
    }

    pub fn camera(&self) -> Camera {
        let position = point_from_q16(self.position_q16);
        Camera::new(position.x, position.y, self.angle_deg())
    }

    fn angle_deg(&self) -> f64 {
        f64::from(self.heading * (360 / HEADINGS))
    }
}

fn middle_q16(cell: IVec2) -> IVec2 {
    (cell << 16) + ONE_Q16 / 2
}
