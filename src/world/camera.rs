//! Where the world is seen from.

use std::ops::RangeInclusive;

use glam::DVec2;

/// A point of view. The renderer clamps each field to its range, which later versions may widen.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// In cells, within the map.
    pub position: DVec2,
    /// 0 looks east and 90 south.
    pub angle_deg: f64,
    /// Shifts the horizon; positive looks up.
    pub pitch_deg: f64,
    /// In cells above the ground. A wall is one cell tall.
    pub eye_height: f64,
}

impl Camera {
    /// The range of [`Self::pitch_deg`].
    pub const PITCH_DEG: RangeInclusive<f64> = -45.0..=45.0;
    /// The range of [`Self::eye_height`].
    pub const EYE_HEIGHT: RangeInclusive<f64> = 0.05..=0.95;

    /// A level camera at half a wall's height.
    pub fn new(x: f64, y: f64, angle_deg: f64) -> Self {
        Self { position: DVec2::new(x, y), angle_deg, pitch_deg: 0.0, eye_height: 0.5 }
    }
}
