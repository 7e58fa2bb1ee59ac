//! The camera: a pinhole that turns about the vertical axis and pitches by y-shearing.

use std::ops::RangeInclusive;

use glam::DVec2;

/// A point of view. The renderer clamps each field to its range, which later versions may widen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// The position on the map, in cells: x runs east and y runs south.
    pub position: DVec2,
    /// The yaw, in degrees: 0 looks east and 90 looks south.
    #[doc(alias = "yaw")]
    pub angle_deg: f64,
    /// The pitch, in degrees; positive looks up. It is a y-shear and not a rotation: the horizon
    /// moves down the frame by the focal length times the tangent, so walls stay vertical.
    #[doc(alias("y-shear", "shear"))]
    pub pitch_deg: f64,
    /// The height of the eye, in cells. A wall is one cell tall.
    ///
    /// This height is absolute: it counts from the ground at height 0, whichever cell the camera
    /// is in. [`Sprite::lift`](super::Sprite::lift) and [`Light::height`](super::Light::height)
    /// count from the floor of their own cell instead.
    pub eye_height: f64,
}

impl Camera {
    /// The range of [`Self::pitch_deg`].
    pub const PITCH_DEG: RangeInclusive<f64> = -45.0..=45.0;
    /// The range of [`Self::eye_height`].
    pub const EYE_HEIGHT: RangeInclusive<f64> = 0.05..=0.95;

    /// Creates a camera with no pitch, at half the height of a wall.
    pub fn new(x: f64, y: f64, angle_deg: f64) -> Self {
        Self { position: DVec2::new(x, y), angle_deg, pitch_deg: 0.0, eye_height: 0.5 }
    }

    /// Returns a copy with another [`Self::position`].
    #[must_use]
    pub const fn with_position(self, position: DVec2) -> Self {
        Self { position, ..self }
    }

    /// Returns a copy with another [`Self::angle_deg`].
    #[must_use]
    pub const fn with_angle_deg(self, angle_deg: f64) -> Self {
        Self { angle_deg, ..self }
    }

    /// Returns a copy with another [`Self::pitch_deg`].
    #[must_use]
    pub const fn with_pitch_deg(self, pitch_deg: f64) -> Self {
        Self { pitch_deg, ..self }
    }

    /// Returns a copy with another [`Self::eye_height`].
    #[must_use]
    pub const fn with_eye_height(self, eye_height: f64) -> Self {
        Self { eye_height, ..self }
    }
}
