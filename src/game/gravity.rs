//! The player's movement up and down: stairs, jumps and falls, and an eye that follows smoothly.

use glam::{IVec2, Vec3Swizzles};

use super::collision::{Clearance, Surroundings};
use super::place::STEP_HEIGHT_Q16;
use super::player::{EYE_MARGIN_Q16, Player};
use crate::math::{ONE_Q16, to_q16};
use crate::world::Height;

/// What a fall gains in each tick, which is about 9.6 cells a second squared.
const GRAVITY_Q16: i32 = 128;
/// A jump rises for 22 ticks, by just under half a cell. With a step at its top, it reaches a ledge
/// of three quarters of a cell, but not the top of a flat level's wall.
pub const JUMP_Q16: i32 = 22 * GRAVITY_Q16;
/// The terminal velocity, in cells for each tick.
pub const MAX_FALL_Q16: i32 = ONE_Q16 / 2;
/// In each tick, the eye makes up its lag divided by this, and at least [`MIN_CATCH_UP_Q16`].
const CATCH_UP_DIVISOR: i32 = 8;
const MIN_CATCH_UP_Q16: i32 = ONE_Q16 / 256;

/// Returns the highest that the feet can be above where a jump began, once it has lasted this long.
#[cfg(any(feature = "cli", fuzzing))]
pub fn jump_height_q16(least_ticks: i32) -> i32 {
    let ticks = least_ticks.max(JUMP_Q16 / GRAVITY_Q16);
    ticks * JUMP_Q16 - ticks * (ticks - 1) / 2 * GRAVITY_Q16
}

impl Player {
    /// Runs one tick of movement: a step on the map, and then a jump, a fall or a stair.
    pub fn advance(&mut self, surroundings: &Surroundings, step_q16: IVec2, wants_jump: bool) {
        let floor_q16 = surroundings.clearance(&self.body()).floor_q16;
        let was_standing = self.z_q16 == floor_q16 && self.rise_q16 <= 0;
        self.catch_up();

        let moved_q16 = surroundings.slide(&self.body(), step_q16);
        self.step_by(moved_q16.xy());
        if moved_q16.z > 0 {
            self.take_stair(moved_q16.z);
        }
        let clearance = surroundings.clearance(&self.body());
        let drop_q16 = self.z_q16 - clearance.floor_q16;
        if was_standing && wants_jump {
            self.rise_q16 = JUMP_Q16;
        } else if was_standing && drop_q16 <= STEP_HEIGHT_Q16 {
            self.take_stair(-drop_q16);
        }
        self.fly(clearance);
        self.keep_eye_within(clearance);
    }

    /// Runs one tick of flight, as a cheat allows it. `climb` is 1 to rise, -1 to sink, or 0.
    pub fn hover(&mut self, surroundings: &Surroundings, step_q16: IVec2, climb: i32) {
        self.catch_up();
        let moved_q16 = surroundings.slide(&self.body(), step_q16);
        self.step_by(moved_q16.xy());
        self.take_stair(moved_q16.z);
        self.bob_ticks = 0;
        let mut clearance = surroundings.clearance(&self.body());
        clearance.ceiling_q16 = clearance.ceiling_q16.min(to_q16(*Height::CELLS.end()));
        self.rise_q16 = climb * JUMP_Q16;
        self.fly(clearance);
        self.rise_q16 = 0;
        self.keep_eye_within(clearance);
    }

    /// Moves the feet up or down at once, and leaves the eye behind.
    fn take_stair(&mut self, rise_q16: i32) {
        self.z_q16 += rise_q16;
        self.eye_lag_q16 -= rise_q16;
        self.rise_q16 = 0;
    }

    /// Moves the feet by their velocity, as far as the floor or the ceiling. Those are the nearest
    /// at any distance, so no speed can tunnel through one.
    fn fly(&mut self, Clearance { floor_q16, ceiling_q16 }: Clearance) {
        let headroom_q16 = (ceiling_q16 - self.body().max_q16.z).max(0);
        self.rise_q16 = self.rise_q16.min(headroom_q16);
        self.z_q16 = (self.z_q16 + self.rise_q16).max(floor_q16);
        let has_landed = self.z_q16 == floor_q16;
        self.rise_q16 =
            if has_landed { 0 } else { (self.rise_q16 - GRAVITY_Q16).max(-MAX_FALL_Q16) };
    }

    fn catch_up(&mut self) {
        let step_q16 = (self.eye_lag_q16.abs() / CATCH_UP_DIVISOR).max(MIN_CATCH_UP_Q16);
        self.eye_lag_q16 -= self.eye_lag_q16.clamp(-step_q16, step_q16);
    }

    /// Shortens a lag that would leave the eye in a stair or in the ceiling.
    pub fn keep_eye_within(&mut self, clearance: Clearance) {
        let eye_q16 = self.eye_q16().z;
        let lowest_q16 = (self.z_q16 + EYE_MARGIN_Q16 - eye_q16).min(0);
        let highest_q16 = (clearance.ceiling_q16 - EYE_MARGIN_Q16 - eye_q16).clamp(0, ONE_Q16);
        self.eye_lag_q16 = self.eye_lag_q16.clamp(lowest_q16, highest_q16);
    }
}
