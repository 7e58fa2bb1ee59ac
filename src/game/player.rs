//! The player's movement: turning, walking, crouching and head bob, in fixed point.
//!
//! Lengths are in Q16 cells. Angles are binary angles in Q32 turns, which wrap around by integer
//! overflow.

use glam::{IVec2, UVec2};

use super::{Input, Look};
use crate::math::{ONE_Q16, from_q16, heading, point_in_map_q16, point_to_q16, to_q16};
use crate::world::dda::Ray;
use crate::world::{Camera, TICKS_PER_SECOND};

/// The value of an [`Input`] axis at full deflection.
const FULL_AXIS: i32 = 127;
pub const EIGHTH_TURN_Q32: i32 = 1 << 29;
/// The step of one tick, at three and a half cells a second. Running doubles it.
const WALK_Q16: i32 = 7 * ONE_Q16 / 2 / TICKS_PER_SECOND as i32;
/// The turn of one tick, at three eighths of a turn a second. Running adds half.
const TURN_Q32: i32 = 3 * EIGHTH_TURN_Q32 / TICKS_PER_SECOND as i32;
/// Looking up and down is drawn by y-shearing, which distorts steeper views too much.
const MAX_PITCH_Q32: i32 = EIGHTH_TURN_Q32;
/// How far the eye drops in a full crouch.
const CROUCH_Q16: i32 = ONE_Q16 / 5;
/// The amplitude of the head bob.
const BOB_Q16: i32 = ONE_Q16 / 80;
/// Crouching and head bob fade in and out over this many ticks.
pub const EASE_TICKS: i32 = 12;
/// How far away a door or a wall can be used: from anywhere in the cell before it, and a bit more.
const USE_RANGE_Q16: u32 = 7 * ONE_Q16 as u32 / 4;
/// A dead player's eye falls this far in each tick, which brings it down in about half a second.
const FALL_STEP_Q16: i32 = ONE_Q16 / 100;
/// The height at which a dead player's eye comes to rest.
const DEAD_EYE_Q16: i32 = ONE_Q16 / 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Player {
    pub position_q16: IVec2,
    pub angle_q32: u32,
    pub pitch_q32: i32,
    /// The height of the eye, before crouching and head bob.
    pub standing_eye_q16: i32,
    /// How far the crouch has faded in, from 0 to [`EASE_TICKS`].
    pub crouch_ticks: i32,
    /// How far the head bob has faded in, from 0 to [`EASE_TICKS`].
    pub bob_ticks: i32,
    /// The phase of the head bob, in turns.
    pub stride_q32: u32,
}

impl Player {
    pub fn new(start: &Camera, map_size: UVec2) -> Self {
        let to_q32 = |angle_deg: f64| (angle_deg / 360.0 * 2f64.powi(32)).round() as i64;
        Self {
            position_q16: point_in_map_q16(start.position, map_size),
            angle_q32: to_q32(start.angle_deg % 360.0) as u32,
            pitch_q32: (to_q32(start.pitch_deg) as i32).clamp(-MAX_PITCH_Q32, MAX_PITCH_Q32),
            standing_eye_q16: to_q16(start.eye_height).clamp(0, ONE_Q16),
            crouch_ticks: 0,
            bob_ticks: 0,
            stride_q32: 0,
        }
    }

    /// Applies mouse movement, which is in Q16 turns.
    pub fn look(&mut self, look: Look) {
        self.rotate(i32::from(look.right) << 16, i32::from(look.up) << 16);
    }

    /// Turns and crouches, and returns the step in Q16 that the player takes if nothing blocks it.
    pub fn steer(&mut self, input: &Input) -> IVec2 {
        let turn_q32 = if input.run { TURN_Q32 * 3 / 2 } else { TURN_Q32 };
        let tilt_q32 = TURN_Q32 / 2;
        self.rotate(
            turn_q32 / FULL_AXIS * i32::from(input.turn),
            tilt_q32 / FULL_AXIS * i32::from(input.tilt),
        );
        self.crouch_ticks = ease(self.crouch_ticks, input.crouch);

        let mut speed_q16 = WALK_Q16;
        if input.run {
            speed_q16 *= 2;
        }
        if input.crouch {
            speed_q16 /= 2;
        }
        let stick = IVec2::new(input.forward.into(), input.strafe.into());
        // A stick longer than one full axis is normalised, so that a diagonal is no faster.
        let full_length = stick.length_squared().isqrt().max(FULL_AXIS);
        let step_q32 = direction_q16(self.angle_q32).rotate(stick * speed_q16 / full_length);
        step_q32 / ONE_Q16
    }

    /// Moves the player, and advances the head bob by the distance covered.
    pub fn step_to(&mut self, position_q16: IVec2) {
        let moved_q16 = (position_q16 - self.position_q16).length_squared().isqrt() as u32;
        self.position_q16 = position_q16;
        // The head bobs once in two cells, so 2^17 in Q16 cells must become 2^32 in Q32 turns.
        self.stride_q32 = self.stride_q32.wrapping_add(moved_q16 << 15);
        self.bob_ticks = ease(self.bob_ticks, moved_q16 > 0);
    }

    /// Runs one tick of a dead player's fall to the floor.
    pub fn fall(&mut self) {
        self.standing_eye_q16 = (self.standing_eye_q16 - FALL_STEP_Q16).max(DEAD_EYE_Q16);
        self.crouch_ticks = ease(self.crouch_ticks, false);
        self.bob_ticks = ease(self.bob_ticks, false);
    }

    pub fn without_bob(self) -> Self {
        Self { bob_ticks: 0, ..self }
    }

    pub fn cell(&self) -> IVec2 {
        self.position_q16 >> 16
    }

    /// Whether a point is within 45 degrees of straight ahead.
    pub fn faces(&self, point_q16: IVec2) -> bool {
        let offset_q16 = (point_q16 - self.position_q16).as_i64vec2();
        let forward_q16 = direction_q16(self.angle_q32).as_i64vec2();
        offset_q16.dot(forward_q16) > offset_q16.perp_dot(forward_q16).abs()
    }

    /// Returns the ray that finds what the use key acts on.
    pub fn use_ray(&self) -> Ray {
        Ray::new(self.position_q16, direction_q28(self.angle_q32), USE_RANGE_Q16)
    }

    /// Returns the camera at a `fraction` of the way from this player to the `next`.
    pub fn camera_towards(&self, next: &Self, fraction: f64) -> Camera {
        let lerp = |from: f64, to: f64| from + (to - from) * fraction;
        let position_q16 =
            self.position_q16.as_dvec2().lerp(next.position_q16.as_dvec2(), fraction);
        // As a signed number, the difference of two binary angles is the shorter way round.
        let turned_q32 = next.angle_q32.wrapping_sub(self.angle_q32) as i32;
        Camera {
            position: position_q16 / f64::from(ONE_Q16),
            angle_deg: degrees(f64::from(self.angle_q32) + f64::from(turned_q32) * fraction),
            pitch_deg: degrees(lerp(self.pitch_q32.into(), next.pitch_q32.into())),
            eye_height: lerp(from_q16(self.eye_q16()), from_q16(next.eye_q16())),
            floor_height: 0.0,
        }
    }

    fn rotate(&mut self, right_q32: i32, up_q32: i32) {
        self.angle_q32 = self.angle_q32.wrapping_add_signed(right_q32);
        self.pitch_q32 = self.pitch_q32.saturating_add(up_q32).clamp(-MAX_PITCH_Q32, MAX_PITCH_Q32);
    }

    fn eye_q16(&self) -> i32 {
        let bob_q16 = (direction_q16(self.stride_q32).y * BOB_Q16) >> 16;
        self.standing_eye_q16
            + (bob_q16 * self.bob_ticks - CROUCH_Q16 * self.crouch_ticks) / EASE_TICKS
    }
}

/// Fades an effect in or out by one tick.
fn ease(ticks: i32, is_on: bool) -> i32 {
    let change = if is_on { 1 } else { -1 };
    (ticks + change).clamp(0, EASE_TICKS)
}

fn degrees(angle_q32: f64) -> f64 {
    angle_q32 * 360.0 / 2f64.powi(32)
}

/// Returns the cosine and the sine of an angle. They are computed in floating point, but
/// [`heading`] gives the same bits on every platform, so this is as deterministic as a table.
pub fn direction_q16(angle_q32: u32) -> IVec2 {
    point_to_q16(heading(degrees(angle_q32.into())))
}

/// Returns [`direction_q16`] in the precision that a [`Ray`] takes.
pub fn direction_q28(angle_q32: u32) -> IVec2 {
    direction_q16(angle_q32) << (28 - 16)
}
