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
    /// The height of the eye above [`Self::floor_height`], in cells.
    pub eye_height: f64,
    /// The height of what the camera stands on, in cells. It does not follow the ground by itself:
    /// see [`Level::floor_height`](super::Level::floor_height).
    pub floor_height: f64,
}

impl Camera {
    /// The range of [`Self::pitch_deg`].
    pub const PITCH_DEG: RangeInclusive<f64> = -45.0..=45.0;
    /// The range of [`Self::eye_height`].
    pub const EYE_HEIGHT: RangeInclusive<f64> = 0.05..=0.95;

    /// The range of [`Self::floor_height`]. An eye can be at any height that a level has.
    pub const FLOOR_HEIGHT: RangeInclusive<f64> = -65.0..=65.0;

    /// Creates a camera with no pitch, whose eye is half a cell above a height of 0.
    pub fn new(x: f64, y: f64, angle_deg: f64) -> Self {
        let position = DVec2::new(x, y);
        Self { position, angle_deg, pitch_deg: 0.0, eye_height: 0.5, floor_height: 0.0 }
    }

    /// The absolute height of the eye, in cells.
    pub fn z(&self) -> f64 {
        self.floor_height + self.eye_height
    }

    /// Returns a copy whose [`Self::floor_height`] puts the eye at an absolute height.
    #[must_use]
    pub const fn with_z(self, z: f64) -> Self {
        Self { floor_height: z - self.eye_height, ..self }
    }

    /// Returns a copy with another [`Self::floor_height`].
    #[must_use]
    pub const fn with_floor_height(self, floor_height: f64) -> Self {
        Self { floor_height, ..self }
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
