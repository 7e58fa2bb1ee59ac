//! The sources of direct light: point lights and the sun.

use std::ops::RangeInclusive;

use glam::{DVec2, DVec3, IVec2};

use super::Rgb;
use super::grid::cells_between;
use crate::limits;
use crate::math::heading;

/// A point light. Walls, doors and slabs cast shadows from it. In traced light, grates and sprites
/// do too.
#[doc(alias = "point light")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Its position on the map, in cells.
    pub position: DVec2,
    /// Its height in cells, above what it stands on.
    pub height: f64,
    /// The absolute height of what it stands on, in cells. With `None` that is the ground of its
    /// cell, with any lift at its start.
    pub z: Option<f64>,
    /// Its colour.
    pub colour: Rgb,
    /// Its brightness. At 1, a white light shows a surface right beside it in the colours of that
    /// surface's texture.
    pub intensity: f64,
    /// The distance, in cells, at which it has faded to nothing.
    pub radius: f64,
    /// How far its brightness wavers, as a flame's does, from 0 (steady) to 1 (down to nothing).
    /// It follows [`Scene::tick`](super::Scene::tick).
    pub flicker: f64,
}

impl Light {
    /// The range of [`Self::height`].
    pub const HEIGHT: RangeInclusive<f64> = 0.0..=64.0;
    /// The range of [`Self::intensity`].
    pub const INTENSITY: RangeInclusive<f64> = 0.0..=16.0;
    /// The range of [`Self::radius`].
    pub const RADIUS: RangeInclusive<f64> = 0.1..=limits::LIGHT_RADIUS;

    /// Creates a light half a cell above the ground, with a radius that fills a room.
    pub fn new(x: f64, y: f64, colour: Rgb) -> Self {
        let position = DVec2::new(x, y);
        Self { position, height: 0.5, z: None, colour, intensity: 1.0, radius: 5.0, flicker: 0.0 }
    }

    /// Returns a copy with another [`Self::position`].
    #[must_use]
    pub const fn with_position(self, position: DVec2) -> Self {
        Self { position, ..self }
    }

    /// Returns a copy with another [`Self::height`].
    #[must_use]
    pub const fn with_height(self, height: f64) -> Self {
        Self { height, ..self }
    }

    /// Returns a copy with another [`Self::z`].
    #[must_use]
    pub const fn with_z(self, z: Option<f64>) -> Self {
        Self { z, ..self }
    }

    /// Returns a copy with another [`Self::colour`].
    #[must_use]
    pub const fn with_colour(self, colour: Rgb) -> Self {
        Self { colour, ..self }
    }

    /// Returns a copy with another [`Self::intensity`].
    #[must_use]
    pub const fn with_intensity(self, intensity: f64) -> Self {
        Self { intensity, ..self }
    }

    /// Returns a copy with another [`Self::radius`].
    #[must_use]
    pub const fn with_radius(self, radius: f64) -> Self {
        Self { radius, ..self }
    }

    /// Returns a copy with another [`Self::flicker`].
    #[must_use]
    pub const fn with_flicker(self, flicker: f64) -> Self {
        Self { flicker, ..self }
    }

    /// Whether any point of a cell is within its radius.
    pub(crate) fn reaches(&self, cell: IVec2) -> bool {
        let nearest = self.position.clamp(cell.as_dvec2(), cell.as_dvec2() + 1.0);
        nearest.distance_squared(self.position) < self.radius * self.radius
    }

    /// The cells that it reaches, some of which may be outside the map.
    pub(crate) fn cells(&self) -> impl Iterator<Item = IVec2> {
        let min = (self.position - self.radius).floor().as_ivec2();
        let max = (self.position + self.radius).floor().as_ivec2();
        cells_between(min, max).filter(|&cell| self.reaches(cell))
    }
}

/// The sun or the moon: a light that is endlessly far away. Solids and sprites cast shadows from it,
/// but the edge of the map does not.
#[doc(alias("directional light", "moon"))]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sun {
    /// The direction towards it, in degrees: 0 is east and 90 is south.
    pub angle_deg: f64,
    /// Its angle above the horizon, in degrees.
    pub elevation_deg: f64,
    /// Its colour.
    pub colour: Rgb,
    /// Its brightness. At 1, a white sun shows a surface that faces it in the colours of that
    /// surface's texture.
    pub intensity: f64,
}

impl Sun {
    /// The range of [`Self::elevation_deg`].
    pub const ELEVATION_DEG: RangeInclusive<f64> = 1.0..=90.0;

    /// Creates a white sun of intensity 1.
    pub fn new(angle_deg: f64, elevation_deg: f64) -> Self {
        Self { angle_deg, elevation_deg, colour: [255; 3], intensity: 1.0 }
    }

    /// Returns a copy with another [`Self::colour`].
    #[must_use]
    pub const fn with_colour(self, colour: Rgb) -> Self {
        Self { colour, ..self }
    }

    /// Returns a copy with another [`Self::intensity`].
    #[must_use]
    pub const fn with_intensity(self, intensity: f64) -> Self {
        Self { intensity, ..self }
    }

    /// The unit vector towards it.
    pub(crate) fn direction(&self) -> DVec3 {
        let upwards = heading(self.elevation_deg);
        (heading(self.angle_deg) * upwards.x).extend(upwards.y)
    }
}
