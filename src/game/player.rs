//! The player's movement: turning, walking, crouching and head bob, in fixed point. Climbing,
//! jumping and falling are in `gravity`.
//!
//! Lengths are in Q16 cells. Angles are binary angles in Q32 turns, which wrap around by integer
//! overflow.

use glam::{IVec2, IVec3};

use super::collision::{Bounds, PLAYER_RADIUS_Q16};
use super::place::{CROUCHING_HEIGHT_Q16, Place, STANDING_HEIGHT_Q16};
use super::{Input, Look};
use crate::math::{ONE_Q16, from_q16, heading, point_in_map_q16, point_to_q16, to_q16};
use crate::world::dda::Ray;
use crate::world::{Camera, Height, Scene, TICKS_PER_SECOND};

/// The value of an [`Input`] axis at full deflection.
const FULL_AXIS: i32 = 127;
pub const EIGHTH_TURN_Q32: i32 = 1 << 29;
/// The step of one tick, at three and a half cells a second.
const WALK_Q16: i32 = 7 * ONE_Q16 / 2 / TICKS_PER_SECOND as i32;
/// The step of one tick at a run.
pub const RUN_Q16: i32 = 2 * WALK_Q16;
/// No step of one tick is this long.
pub const REACH_Q16: i32 = 3 * WALK_Q16;
/// The turn of one tick, at three eighths of a turn a second. Running adds half.
const TURN_Q32: i32 = 3 * EIGHTH_TURN_Q32 / TICKS_PER_SECOND as i32;
/// Looking up and down is drawn by y-shearing, which distorts steeper views too much.
const MAX_PITCH_Q32: i32 = EIGHTH_TURN_Q32;
/// How far the eye drops in a full crouch.
const CROUCH_Q16: i32 = ONE_Q16 / 5;
/// The amplitude of the head bob.
const BOB_Q16: i32 = ONE_Q16 / 80;
/// The eye keeps this far from floors and ceilings, which is more than the head bobs.
pub const EYE_MARGIN_Q16: i32 = ONE_Q16 / 16;
/// Crouching and head bob fade in and out over this many ticks.
pub const EASE_TICKS: i32 = 12;
/// How far away a door or a wall can be used: from anywhere in the cell before it, and a bit more.
const USE_RANGE_Q16: u32 = 7 * ONE_Q16 as u32 / 4;
/// A dead player's eye falls this far in each tick, which brings it down in about half a second.
const COLLAPSE_STEP_Q16: i32 = ONE_Q16 / 100;
/// The height at which a dead player's eye comes to rest.
const DEAD_EYE_Q16: i32 = ONE_Q16 / 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Player {
    pub position_q16: IVec2,
    /// The height of the feet.
    pub z_q16: i32,
    /// How far the feet rise in the next tick. It is negative in a fall, and 0 on a floor.
    pub rise_q16: i32,
    /// The feet take a stair at once, and the eye follows. This is how far above its place it is.
    pub eye_lag_q16: i32,
    pub angle_q32: u32,
    pub pitch_q32: i32,
    /// The height of the eye above the feet, before crouching and head bob.
    pub standing_eye_q16: i32,
    /// How far the crouch has faded in, from 0 to [`EASE_TICKS`].
    pub crouch_ticks: i32,
    /// How far the head bob has faded in, from 0 to [`EASE_TICKS`].
    pub bob_ticks: i32,
    /// The phase of the head bob, in turns.
    pub stride_q32: u32,
}

impl Player {
    /// Puts a player at a camera's pose. One who would be in the ground or in a slab stands on it
    /// instead, and one under a low ceiling crouches.
    pub fn new(start: &Camera, scene: &Scene) -> Self {
        let to_q32 = |angle_deg: f64| (angle_deg / 360.0 * 2f64.powi(32)).round() as i64;
        let (lowest, highest) = Height::CELLS.into_inner();
        let mut player = Self {
            position_q16: point_in_map_q16(start.position, scene.grid.size),
            z_q16: to_q16(start.floor_height.clamp(lowest, highest)),
            rise_q16: 0,
            eye_lag_q16: 0,
            angle_q32: to_q32(start.angle_deg % 360.0) as u32,
            pitch_q32: (to_q32(start.pitch_deg) as i32).clamp(-MAX_PITCH_Q32, MAX_PITCH_Q32),
            standing_eye_q16: to_q16(start.eye_height).clamp(0, ONE_Q16),
            crouch_ticks: 0,
            bob_ticks: 0,
            stride_q32: 0,
        };
        let place = Place::with_room(scene, player.cell(), player.z_q16);
        let [floor_q16, ceiling_q16] = [place.floor_q16(scene), place.ceiling_q16(scene)];
        while player.height_q16() > ceiling_q16 - floor_q16 && player.crouch_ticks < EASE_TICKS {
            player.crouch_ticks += 1;
        }
        player.z_q16 = player.z_q16.min(ceiling_q16 - player.height_q16()).max(floor_q16);
        player
    }

    /// Applies mouse movement, which is in Q16 turns.
    pub fn look(&mut self, look: Look) {
        self.rotate(i32::from(look.right) << 16, i32::from(look.up) << 16);
    }

    /// Turns and crouches, and returns the step in Q16 that the player takes if nothing blocks it.
    /// The player stands up only as far as the ceiling allows.
    pub fn steer(&mut self, input: &Input, ceiling_q16: i32) -> IVec2 {
        let turn_q32 = if input.run { TURN_Q32 * 3 / 2 } else { TURN_Q32 };
        let tilt_q32 = TURN_Q32 / 2;
        self.rotate(
            turn_q32 / FULL_AXIS * i32::from(input.turn),
            tilt_q32 / FULL_AXIS * i32::from(input.tilt),
        );
        let eased = Self { crouch_ticks: ease(self.crouch_ticks, input.crouch), ..*self };
        let is_held_down = !input.crouch && eased.body().max_q16.z > ceiling_q16;
        if !is_held_down {
            *self = eased;
        }

        let mut speed_q16 = if input.run { RUN_Q16 } else { WALK_Q16 };
        if input.crouch || is_held_down {
            speed_q16 /= 2;
        }
        let stick = IVec2::new(input.forward.into(), input.strafe.into());
        // A stick longer than one full axis is normalised, so that a diagonal is no faster.
        let full_length = stick.length_squared().isqrt().max(FULL_AXIS);
        let step_q32 = direction_q16(self.angle_q32).rotate(stick * speed_q16 / full_length);
        step_q32 / ONE_Q16
    }

    /// Moves the player on the map, and advances the head bob by the distance covered.
    pub fn step_by(&mut self, step_q16: IVec2) {
        let moved_q16 = step_q16.length_squared().isqrt() as u32;
        self.position_q16 += step_q16;
        // The head bobs once in two cells, so 2^17 in Q16 cells must become 2^32 in Q32 turns.
        self.stride_q32 = self.stride_q32.wrapping_add(moved_q16 << 15);
        self.bob_ticks = ease(self.bob_ticks, moved_q16 > 0);
    }

    /// Runs one tick of a dead player's collapse to the floor.
    pub fn collapse(&mut self) {
        self.standing_eye_q16 = (self.standing_eye_q16 - COLLAPSE_STEP_Q16).max(DEAD_EYE_Q16);
        self.crouch_ticks = ease(self.crouch_ticks, false);
    }

    pub fn without_bob(self) -> Self {
        Self { bob_ticks: 0, ..self }
    }

    pub fn cell(&self) -> IVec2 {
        self.position_q16 >> 16
    }

    pub fn feet_q16(&self) -> IVec3 {
        self.position_q16.extend(self.z_q16)
    }

    /// Returns the point from which the player sees and shoots. Head bob and lag are only for show.
    pub fn eye_q16(&self) -> IVec3 {
        let height_q16 = self.without_bob().eye_height_q16().max(EYE_MARGIN_Q16);
        self.position_q16.extend(self.z_q16 + height_q16)
    }

    /// Returns the headroom that the player needs now. A level that raises the eye makes the player
    /// taller, but never too tall for a flat level's ceiling.
    pub fn height_q16(&self) -> i32 {
        let crouch_q16 =
            (STANDING_HEIGHT_Q16 - CROUCHING_HEIGHT_Q16) * self.crouch_ticks / EASE_TICKS;
        let over_eye_q16 = (self.without_bob().eye_height_q16() + EYE_MARGIN_Q16).min(ONE_Q16);
        (STANDING_HEIGHT_Q16 - crouch_q16).max(over_eye_q16)
    }

    pub fn body(&self) -> Bounds {
        Bounds::of_body(self.feet_q16(), PLAYER_RADIUS_Q16, self.height_q16())
    }

    /// Returns the place that the player stands in, or is above. On the brink of a ledge, that is
    /// the ledge, even if the player's middle is already past it.
    pub fn place(&self, scene: &Scene) -> Place {
        let middle = Place::at(scene, self.cell(), self.z_q16);
        let cells = self.body().cells().filter(|&cell| scene.grid.contains(cell));
        let underfoot = cells.map(|cell| Place::at(scene, cell, self.z_q16));
        let is_floor = |place: &Place| place.floor_q16(scene) <= self.z_q16;
        // Of several that are as high, the last one wins.
        let highest = underfoot.filter(is_floor).chain([middle]);
        highest.max_by_key(|place| place.floor_q16(scene)).unwrap_or(middle)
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
            eye_height: lerp(from_q16(self.eye_height_q16()), from_q16(next.eye_height_q16())),
            floor_height: lerp(
                from_q16(self.z_q16 + self.eye_lag_q16),
                from_q16(next.z_q16 + next.eye_lag_q16),
            ),
        }
    }

    fn rotate(&mut self, right_q32: i32, up_q32: i32) {
        self.angle_q32 = self.angle_q32.wrapping_add_signed(right_q32);
        self.pitch_q32 = self.pitch_q32.saturating_add(up_q32).clamp(-MAX_PITCH_Q32, MAX_PITCH_Q32);
    }

    fn eye_height_q16(&self) -> i32 {
        let bob_q16 = match self.bob_ticks {
            0 => 0,
            _ => (direction_q16(self.stride_q32).y * BOB_Q16) >> 16,
        };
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
