//! Sprites: the upright pictures that stand among the cells of a level.

use std::ops::RangeInclusive;

use glam::DVec2;

use super::gameplay::EntityKind;
use super::triggers::TagId;
use super::{Atlas, Texture, TextureId};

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
    /// The name by which the level's triggers know it.
    pub(crate) tag: Option<TagId>,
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
            tag: None,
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

    /// Returns the frame of its texture that it shows at a time.
    pub(crate) fn frame_at(&self, texture: &Texture, tick: u32) -> u32 {
        self.frame.unwrap_or_else(|| texture.frame_at(tick)).min(texture.frames() - 1)
    }

    /// Returns the width of the billboard, in cells.
    pub(crate) fn width(&self, atlas: &Atlas) -> f64 {
        let texture = &atlas[self.texture];
        self.scale * f64::from(texture.width()) / f64::from(texture.height())
    }
}
