//! How the player answers to input.

use glam::{IVec2, UVec2};
use serde::{Deserialize, Serialize};

use crate::math::{ONE_Q16, from_q16, heading, point_in_map_q16, point_to_q16, to_q16};
use crate::world::dda::Ray;
use crate::world::{Camera, Scene, TICKS_PER_SECOND};

const TICKS: i32 = TICKS_PER_SECOND as i32;
/// Three and a half cells a second. Running doubles it.
const WALK_Q16: i32 = 7 * ONE_Q16 / 2 / TICKS;
/// Three eighths of a turn a second. Running adds half.
const TURN_Q32: i32 = (3 << 29) / TICKS;
const MAX_PITCH_Q32: i32 = 1 << 29;
const CROUCH_Q16: i32 = ONE_Q16 / 5;
const BOB_Q16: i32 = ONE_Q16 / 80;
/// Crouching and bobbing set in and die away over this many ticks.
const EASE_TICKS: i32 = 12;
const ARM_Q16: u32 = 7 * ONE_Q16 as u32 / 4;

/// A turn of the head, in 65,536ths of a circle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Look {
    /// To the right.
    pub right: i16,
    /// Upwards.
    pub up: i16,
}

/// All that the player asks for in one tick. An axis runs from -127 to 127.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Input {
    /// Walks forward.
    pub forward: i8,
    /// Walks to the right.
    pub strafe: i8,
    /// Turns right.
    pub turn: i8,
    /// Looks up.
    pub tilt: i8,
    /// The mouse's movement since the last tick.
    pub look: Look,
    /// Walks and turns faster.
    pub run: bool,
    /// Lowers the eye.
    pub crouch: bool,
    /// Opens the door or pushes the wall ahead.
    pub activate: bool,
    pub(crate) fire: bool,
    /// Chooses a weapon, from 1.
    pub(crate) weapon: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    pub position_q16: IVec2,
    pub angle_q32: u32,
    pitch_q32: i32,
    pub standing_eye_q16: i32,
    /// From 0 to [`EASE_TICKS`], as is `bobbing`.
    crouching: i32,
    bobbing: i32,
    /// Where the head is in its bob, in turns.
    stride_q32: u32,
}

impl Player {
    pub fn new(start: &Camera, map_size: UVec2) -> Self {
        let to_q32 = |angle_deg: f64| (angle_deg / 360.0 * 2f64.powi(32)).round() as i64;
        Self {
            position_q16: point_in_map_q16(start.position, map_size),
            angle_q32: to_q32(start.angle_deg % 360.0) as u32,
            pitch_q32: (to_q32(start.pitch_deg) as i32).clamp(-MAX_PITCH_Q32, MAX_PITCH_Q32),
            standing_eye_q16: to_q16(start.eye_height).clamp(0, ONE_Q16),
            crouching: 0,
            bobbing: 0,
            stride_q32: 0,
        }
    }

    pub fn look(&mut self, look: Look) {
        self.rotate(i32::from(look.right) << 16, i32::from(look.up) << 16);
    }

    /// Turns and crouches, and returns the step that the player would like to take.
    pub fn steer(&mut self, input: &Input) -> IVec2 {
        let turn_q32 = if input.run { TURN_Q32 * 3 / 2 } else { TURN_Q32 };
        self.rotate(turn_q32 / 127 * i32::from(input.turn), TURN_Q32 / 254 * i32::from(input.tilt));
        self.crouching = ease(self.crouching, input.crouch);

        let stick = IVec2::new(input.forward.into(), input.strafe.into());
        // A diagonal is no faster.
        let full = stick.length_squared().isqrt().max(127);
        let speed_q16 = WALK_Q16 << u32::from(input.run) >> u32::from(input.crouch);
        let step_q32 = direction_q16(self.angle_q32).rotate(stick * speed_q16 / full);
        step_q32 / ONE_Q16
    }

    pub fn step_to(&mut self, position_q16: IVec2) {
        let moved_q16 = (position_q16 - self.position_q16).length_squared().isqrt() as u32;
        self.position_q16 = position_q16;
        // One bob to two cells.
        self.stride_q32 = self.stride_q32.wrapping_add(moved_q16 << 15);
        self.bobbing = ease(self.bobbing, moved_q16 > 0);
    }

    /// One tick of falling to the floor.
    pub fn fall(&mut self) {
        self.standing_eye_q16 = (self.standing_eye_q16 - ONE_Q16 / 100).max(ONE_Q16 / 10);
        self.crouching = ease(self.crouching, false);
        self.bobbing = ease(self.bobbing, false);
    }

    pub fn without_bob(self) -> Self {
        Self { bobbing: 0, ..self }
    }

    /// To the right, from -1 to 1, in step with the bob.
    pub fn sway(&self) -> f64 {
        from_q16(direction_q16(self.stride_q32).x * self.bobbing / EASE_TICKS)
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

    pub fn is_valid(&self, scene: &Scene) -> bool {
        scene.grid.contains(self.cell())
            && (0..=ONE_Q16).contains(&self.standing_eye_q16)
            && [self.crouching, self.bobbing].iter().all(|ticks| (0..=EASE_TICKS).contains(ticks))
    }

    /// The ray straight ahead, as far as the player can reach.
    pub fn use_ray(&self) -> Ray {
        Ray::new(self.position_q16, direction_q16(self.angle_q32) << 12, ARM_Q16)
    }

    pub fn camera_towards(&self, next: &Self, fraction: f64) -> Camera {
        let between = |from: f64, to: f64| from + (to - from) * fraction;
        let turned_q32 = next.angle_q32.wrapping_sub(self.angle_q32) as i32;
        Camera {
            position: self.position_q16.as_dvec2().lerp(next.position_q16.as_dvec2(), fraction)
                / 65536.0,
            angle_deg: degrees(f64::from(self.angle_q32) + f64::from(turned_q32) * fraction),
            pitch_deg: degrees(between(self.pitch_q32.into(), next.pitch_q32.into())),
            eye_height: between(from_q16(self.eye_q16()), from_q16(next.eye_q16())),
        }
    }

    fn rotate(&mut self, right_q32: i32, up_q32: i32) {
        self.angle_q32 = self.angle_q32.wrapping_add_signed(right_q32);
        self.pitch_q32 = self.pitch_q32.saturating_add(up_q32).clamp(-MAX_PITCH_Q32, MAX_PITCH_Q32);
    }

    fn eye_q16(&self) -> i32 {
        let bob_q16 = (direction_q16(self.stride_q32).y * BOB_Q16) >> 16;
        self.standing_eye_q16 + (bob_q16 * self.bobbing - CROUCH_Q16 * self.crouching) / EASE_TICKS
    }
}

fn ease(amount: i32, is_on: bool) -> i32 {
    (amount + if is_on { 1 } else { -1 }).clamp(0, EASE_TICKS)
}

fn degrees(angle_q32: f64) -> f64 {
    angle_q32 * 360.0 / 2f64.powi(32)
}

/// In effect a table of sines: `heading` gives the same bits on every platform.
pub fn direction_q16(angle_q32: u32) -> IVec2 {
    point_to_q16(heading(degrees(angle_q32.into())))
}
