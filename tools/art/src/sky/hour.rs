//! The light and the air at one time of day.

use glam::{Vec2, Vec3};

use super::{RADIUS, WIDTH};
use crate::color::Color;
use crate::math::heading;

/// What sets one panorama apart from another. Positions are on the panorama.
pub trait Hour {
    /// The colour straight up.
    const ZENITH: Color;
    /// The colour straight down, which is that of the fog in the levels under this sky.
    const FOG: Color;
    /// The sun or the moon, which casts the shadows.
    const KEY: Light;

    /// The clear air, with nothing in it.
    fn air(&self, p: Vec2) -> Color;
    /// The air with all that lies beyond the clouds.
    fn heavens(&self, p: Vec2) -> Color;
    /// The colour that distance lends to the land in a column.
    fn haze(&self, x: f32) -> Color;
    /// The part of the key light that shows on the land in a column.
    fn key_strength(&self, _x: f32) -> f32 {
        1.0
    }
    /// The light of the open sky on a surface in a column.
    fn skylight(&self, x: f32, normal: Vec3) -> Color;
    /// How cloudy the sky is, from 0 for clear to 1 for half covered.
    fn cloudiness(&self, p: Vec2) -> f32;
    /// The level direction from which the high clouds are lit.
    fn to_cloud_light(&self) -> Vec2;
    /// The colour of a high cloud that gets a part of that light.
    fn cloud(&self, p: Vec2, light: f32) -> Color;
}

/// A distant source of light.
pub struct Light {
    /// Its place on the panorama.
    pub at: Vec2,
    pub color: Color,
}

impl Light {
    /// The unit vector towards it.
    pub fn direction(&self) -> Vec3 {
        heading(self.at.x / WIDTH as f32).extend(self.at.y / RADIUS).normalize()
    }
}
