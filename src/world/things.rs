//! What a level holds besides its cells: billboard sprites, point lights, and fog and sky.

use std::ops::RangeInclusive;

use glam::DVec2;

use super::gameplay::EntityKind;
use super::{Atlas, Rgb, TextureId};
use crate::limits;

/// A billboard: an upright, textured quad that is always parallel to the image plane.
#[doc(alias = "billboard")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// The position of its centre on the map, in cells.
    pub position: DVec2,
    /// Its texture, which may have several animation frames and eight views.
    pub texture: TextureId,
    /// Its height in cells. Its width follows from the texture, whose texels stay square.
    pub scale: f64,
    /// The height of its bottom edge, in cells, above what it stands on.
    pub lift: f64,
    /// The absolute height of what it stands on, in cells. With `None` it stands on the ground of
    /// its cell, and rides along if that is a lift.
    pub z: Option<f64>,
    /// The direction that it faces, in degrees: 0 is east and 90 is south. The angle selects the
    /// view if the texture has eight, and has no effect otherwise.
    pub angle_deg: f64,
    /// Whether the player collides with it.
    pub solid: bool,
    /// The animation frame that it shows. A number past the end shows the last frame. With `None`,
    /// its texture's animation plays.
    pub frame: Option<u32>,
    /// Whether it is drawn.
    pub visible: bool,
    /// The kind of game entity that it stands for. Scenery has none.
    pub(crate) entity: Option<EntityKind>,
}

impl Sprite {
    /// The range of [`Self::scale`].
    pub const SCALE: RangeInclusive<f64> = 0.01..=8.0;
    /// The range of [`Self::lift`].
    pub const LIFT: RangeInclusive<f64> = -8.0..=8.0;

    /// Creates a sprite that is one cell tall, stands on the ground and is not solid.
    pub fn new(x: f64, y: f64, texture: TextureId) -> Self {
        Self {
            position: DVec2::new(x, y),
            texture,
            scale: 1.0,
            lift: 0.0,
            z: None,
            angle_deg: 0.0,
            solid: false,
            frame: None,
            visible: true,
            entity: None,
        }
    }

    /// Returns a copy with another [`Self::position`].
    #[must_use]
    pub const fn with_position(self, position: DVec2) -> Self {
        Self { position, ..self }
    }

    /// Returns a copy with another [`Self::texture`].
    #[must_use]
    pub const fn with_texture(self, texture: TextureId) -> Self {
        Self { texture, ..self }
    }

    /// Returns a copy with another [`Self::scale`].
    #[must_use]
    pub const fn with_scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    /// Returns a copy with another [`Self::lift`].
    #[must_use]
    pub const fn with_lift(self, lift: f64) -> Self {
        Self { lift, ..self }
    }

    /// Returns a copy with another [`Self::z`].
    #[must_use]
    pub const fn with_z(self, z: Option<f64>) -> Self {
        Self { z, ..self }
    }

    /// Returns a copy with another [`Self::angle_deg`].
    #[must_use]
    pub const fn with_angle_deg(self, angle_deg: f64) -> Self {
        Self { angle_deg, ..self }
    }

    /// Returns a copy with another [`Self::solid`].
    #[must_use]
    pub const fn with_solid(self, solid: bool) -> Self {
        Self { solid, ..self }
    }

    /// Returns a copy with another [`Self::frame`].
    #[must_use]
    pub const fn with_frame(self, frame: Option<u32>) -> Self {
        Self { frame, ..self }
    }

    /// Returns a copy with another [`Self::visible`].
    #[must_use]
    pub const fn with_visible(self, visible: bool) -> Self {
        Self { visible, ..self }
    }

    /// Returns the width of the billboard, in cells.
    pub(crate) fn width(&self, atlas: &Atlas) -> f64 {
        let texture = &atlas[self.texture];
        self.scale * f64::from(texture.width()) / f64::from(texture.height())
    }
}

/// A point light. Walls, doors and slabs cast shadows from it, which are baked into a lightmap.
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
        Self { position, height: 0.5, z: None, colour, intensity: 1.0, radius: 5.0 }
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
}

/// The ambient light, the distance fog and the sky of a whole level.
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
}

impl Default for Atmosphere {
    fn default() -> Self {
        Self {
            ambient: [255; 3],
            side_shade: 0.75,
            fog_colour: [0; 3],
            fog_distance: None,
            sky: None,
        }
    }
}
