//! How a frame is to be drawn.

use std::ops::RangeInclusive;

use glam::{IVec2, UVec2};
use strum::{Display, EnumString, VariantArray};

use super::Size;
use crate::world::{Rgb, TextureId};

/// What surfaces show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Shading {
    /// Textures, light and fog.
    #[default]
    Textured,
    /// One colour for each texture and side.
    Flat,
    /// Grey, brighter the nearer.
    Depth,
    /// Walls from blue through red to yellow, by the steps that their ray took.
    Steps,
}

/// How texels become pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Filter {
    /// The texel under the pixel's centre: the classic look.
    Nearest,
    /// As crisp up close, and free of shimmer far away.
    #[default]
    Mip,
    /// `Mip` with four samples to a pixel, which smooths every edge at four times the cost.
    Smooth,
}

/// What the frame shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Layout {
    /// The camera's view.
    #[default]
    #[strum(serialize = "3d")]
    Scene,
    /// The map from above, with the fan of rays.
    Map,
    /// Both, side by side.
    Split,
}

/// How a frame is to be drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Its size.
    pub size: Size,
    /// The horizontal field of view. Without one, the vertical field is that of 90 degrees at 16:9.
    pub fov_deg: Option<f64>,
    /// Cells to where rays end, in fog.
    pub view_distance: Option<f64>,
    /// What surfaces show.
    pub shading: Shading,
    /// How texels become pixels.
    pub filter: Filter,
    /// What the frame shows.
    pub layout: Layout,
}

impl Settings {
    /// The range that [`Self::fov_deg`] is clamped to.
    pub const FOV_DEG: RangeInclusive<f64> = 10.0..=150.0;
    /// The range that [`Self::view_distance`] is clamped to.
    pub const VIEW_DISTANCE: RangeInclusive<f64> = 0.1..=6000.0;

    /// The default settings at a size.
    pub fn new(size: Size) -> Self {
        Self {
            size,
            fov_deg: None,
            view_distance: None,
            shading: Shading::default(),
            filter: Filter::default(),
            layout: Layout::default(),
        }
    }
}

/// A picture of the 2D layer, which lies over the scene and the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// Its top left pixel, which may be outside the frame.
    pub corner: IVec2,
    /// The pixels that it is stretched over.
    pub size: UVec2,
    /// A texture of the scene's level.
    pub texture: TextureId,
    /// Which of that texture's frames.
    pub frame: u32,
    /// One colour in place of the texture's own, as for text.
    pub fill: Option<Rgb>,
    /// Whether the light at the camera falls on it, as for a weapon in hand.
    pub is_lit: bool,
}

impl Picture {
    /// A texture's first frame, in its own colours.
    pub fn new(corner: IVec2, size: UVec2, texture: TextureId) -> Self {
        Self { corner, size, texture, frame: 0, fill: None, is_lit: false }
    }
}
