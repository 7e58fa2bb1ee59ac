//! What a level holds beside its cells: sprites, lights and air.

use std::ops::RangeInclusive;

use glam::DVec2;

use super::gameplay::EntityKind;
use super::{Atlas, Rgb, TextureId};
use crate::limits;

/// An upright picture that always turns to the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// Where it stands.
    pub position: DVec2,
    /// Its pictures.
    pub texture: TextureId,
    /// Its height in cells. Its width follows, with square texels.
    pub scale: f64,
    /// Cells from the floor to its bottom edge.
    pub lift: f64,
    /// Where it looks, if its texture has eight views.
    pub angle_deg: f64,
    /// Whether the player bumps into it.
    pub solid: bool,
    /// The one frame that it shows. Without one, its texture's animation plays.
    pub frame: Option<u32>,
    /// Whether it is drawn.
    pub visible: bool,
    /// What it is to the game, if more than scenery.
    pub(crate) entity: Option<EntityKind>,
}

impl Sprite {
    /// The range of [`Self::scale`].
    pub const SCALE: RangeInclusive<f64> = 0.01..=8.0;
    /// The range of [`Self::lift`].
    pub const LIFT: RangeInclusive<f64> = -8.0..=8.0;

    /// As tall as a wall, standing on the floor, in nobody's way.
    pub fn new(x: f64, y: f64, texture: TextureId) -> Self {
        let position = DVec2::new(x, y);
        let (scale, lift, angle_deg) = (1.0, 0.0, 0.0);
        Self {
            position,
            texture,
            scale,
            lift,
            angle_deg,
            solid: false,
            frame: None,
            visible: true,
            entity: None,
        }
    }

    /// In cells.
    pub(crate) fn width(&self, atlas: &Atlas) -> f64 {
        let texture = &atlas[self.texture];
        self.scale * f64::from(texture.width()) / f64::from(texture.height())
    }
}

/// A point of light that walls and doors block.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Where it is.
    pub position: DVec2,
    /// In cells above the ground, from 0 to 1.
    pub height: f64,
    /// Its colour.
    pub colour: Rgb,
    /// At 1, a white light shows what touches it in its own colours.
    pub intensity: f64,
    /// Cells to where it has faded to nothing.
    pub radius: f64,
}

impl Light {
    /// The range of [`Self::intensity`].
    pub const INTENSITY: RangeInclusive<f64> = 0.0..=16.0;
    /// The range of [`Self::radius`].
    pub const RADIUS: RangeInclusive<f64> = 0.1..=limits::LIGHT_RADIUS;

    /// A light at eye height that fills a room.
    pub fn new(x: f64, y: f64, colour: Rgb) -> Self {
        Self { position: DVec2::new(x, y), height: 0.5, colour, intensity: 1.0, radius: 5.0 }
    }
}

/// The light and air of a whole level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Atmosphere {
    /// The light where no other reaches. White shows textures in their own colours.
    pub ambient: Rgb,
    /// How bright north and south faces are beside the others, from 0 to 1.
    pub side_shade: f64,
    /// The colour of the distance, and of what lies outside the map.
    pub fog_colour: Rgb,
    /// Cells to where fog hides everything; `None` is clear air.
    pub fog_distance: Option<f64>,
    /// A panorama of 360 degrees from east, with square texels, standing on the horizon.
    /// Without one the sky has the colour of the fog.
    pub sky: Option<TextureId>,
}

impl Atmosphere {
    /// The range of [`Self::fog_distance`].
    pub const FOG_DISTANCE: RangeInclusive<f64> = 0.5..=6000.0;
}

impl Default for Atmosphere {
    fn default() -> Self {
        let fog_colour = [0; 3];
        Self { ambient: [255; 3], side_shade: 0.75, fog_colour, fog_distance: None, sky: None }
    }
}
