//! The colour of each source of light at one moment.

use glam::UVec3;

use super::indirect::brightness;
use crate::world::{Light, Rgb, Scene};

/// A flame keeps each brightness for this many ticks. Flames take turns to change, so that a frame
/// has to add up the light of only a few.
const FLICKER_TICKS: u32 = 5;
/// A flame that is more cells than this from the player burns steadily, for the same reason.
const FLICKER_DISTANCE: f64 = 24.0;

pub fn colour_q8(colour: Rgb, intensity: f64) -> UVec3 {
    (brightness(colour) * intensity * 256.0).round().as_uvec3()
}

/// The colour of a level's light number `index`, with its flicker.
pub fn light_colour_q8(light: &Light, index: usize, scene: &Scene) -> UVec3 {
    let is_near = |player| light.position.distance(player) < FLICKER_DISTANCE;
    let is_flickering = light.flicker > 0.0 && scene.player_position.is_none_or(is_near);
    let dimming = if is_flickering { noise(index as u32, scene.tick) } else { 0.5 };
    colour_q8(light.colour, light.intensity * (1.0 - light.flicker * dimming))
}

/// A value from 0 to 1. Each shares a random number with the one before, so that it wanders.
fn noise(index: u32, tick: u32) -> f64 {
    let step = u64::from(tick.wrapping_add(index) / FLICKER_TICKS);
    let random = |step: u64| fastrand::Rng::with_seed(u64::from(index) << 32 | step).f64();
    random(step).midpoint(random(step + 1))
}
