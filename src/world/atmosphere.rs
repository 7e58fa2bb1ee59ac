//! The light and the air of a whole level.

use std::ops::RangeInclusive;

use super::{Rgb, Sun, TextureId};

/// The ambient light, the sun, the distance fog and the sky of a whole level.
#[doc(alias("environment", "fog"))]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Atmosphere {
    /// The ambient light, which reaches everywhere. White shows textures in their own colours.
    pub ambient: Rgb,
    /// The brightness of north and south faces relative to east and west faces, from 0 to 1.
    pub side_shade: f64,
    /// The colour of the fog, which is also the colour of everything outside the map.
    pub fog_colour: Rgb,
    /// The depth, in cells, at which the fog hides everything. With `None` there is no fog.
    pub fog_distance: Option<f64>,
    /// A cylindrical panorama of 360 degrees, with square texels. Its left edge is due east and
    /// its bottom edge is the horizon. With `None` the sky has the colour of the fog.
    #[doc(alias = "skybox")]
    pub sky: Option<TextureId>,
    /// The sun or the moon.
    pub sun: Option<Sun>,
    /// The light that a place under the open sky gets besides the ambient light. With `None` it is
    /// half the ambient light if there is a sun, and otherwise black.
    pub sky_light: Option<Rgb>,
    /// How dark corners are, from 0 to 1. It applies to levels that have lights, a sun or sky
    /// light, where it also gives sprites their contact shadows.
    #[doc(alias("ambient occlusion", "AO"))]
    pub occlusion: f64,
}

impl Atmosphere {
    /// The range of [`Self::fog_distance`].
    pub const FOG_DISTANCE: RangeInclusive<f64> = 0.5..=6000.0;

    /// Returns a copy with another [`Self::ambient`].
    #[must_use]
    pub const fn with_ambient(self, ambient: Rgb) -> Self {
        Self { ambient, ..self }
    }

    /// Returns a copy with another [`Self::side_shade`].
    #[must_use]
    pub const fn with_side_shade(self, side_shade: f64) -> Self {
        Self { side_shade, ..self }
    }

    /// Returns a copy with another [`Self::fog_colour`].
    #[must_use]
    pub const fn with_fog_colour(self, fog_colour: Rgb) -> Self {
        Self { fog_colour, ..self }
    }

    /// Returns a copy with another [`Self::fog_distance`].
    #[must_use]
    pub const fn with_fog_distance(self, fog_distance: Option<f64>) -> Self {
        Self { fog_distance, ..self }
    }

    /// Returns a copy with another [`Self::sky`].
    #[must_use]
    pub const fn with_sky(self, sky: Option<TextureId>) -> Self {
        Self { sky, ..self }
    }

    /// Returns a copy with another [`Self::sun`].
    #[must_use]
    pub const fn with_sun(self, sun: Option<Sun>) -> Self {
        Self { sun, ..self }
    }

    /// Returns a copy with another [`Self::sky_light`].
    #[must_use]
    pub const fn with_sky_light(self, sky_light: Option<Rgb>) -> Self {
        Self { sky_light, ..self }
    }

    /// Returns a copy with another [`Self::occlusion`].
    #[must_use]
    pub const fn with_occlusion(self, occlusion: f64) -> Self {
        Self { occlusion, ..self }
    }

    /// The light of the open sky, unless that is black.
    pub(crate) fn light_of_sky(&self) -> Option<Rgb> {
        let with_sun = self.sun.map(|_| self.ambient.map(|channel| channel / 2));
        self.sky_light.or(with_sun).filter(|&light| light != [0; 3])
    }

    /// Whether it has a light that may reach any cell of the map, and so must be baked in all.
    pub(crate) fn has_daylight(&self) -> bool {
        self.sun.is_some() || self.light_of_sky().is_some()
    }
}

impl Default for Atmosphere {
    fn default() -> Self {
        Self {
            ambient: [255; 3],
            side_shade: 0.75,
            fog_colour: [0; 3],
            fog_distance: None,
            sky: None,
            sun: None,
            sky_light: None,
            occlusion: 0.75,
        }
    }
}
