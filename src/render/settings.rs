//! The options of one frame: its size, projection, texture filter, debug view and overlay.

use std::ops::RangeInclusive;

use glam::{IVec2, UVec2};
use strum::{Display, EnumString, VariantArray};

use super::Size;
use crate::world::{Atlas, LevelError, Rgb, TextureId};

/// How surfaces are coloured: normally, or in one of the debug views.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Shading {
    /// Surfaces show their textures, with light and fog.
    #[default]
    Textured,
    /// Surfaces are untextured, with one colour for each texture and side.
    Flat,
    /// Surfaces show their depth in grey, and nearer ones are brighter.
    Depth,
    /// Walls show a heat map of the DDA steps that their ray took, from blue through red to yellow.
    #[doc(alias = "heatmap")]
    Steps,
}

/// The texture filtering and anti-aliasing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Filter {
    /// Point sampling: each pixel shows the texel under its centre. This is the classic look.
    Nearest,
    /// Mipmaps with 4-tap anisotropic filtering. Distant surfaces do not shimmer. Magnified texels
    /// stay as crisp as with [`Self::Nearest`], except in the sky, which is filtered bilinearly.
    #[doc(alias("mipmap", "anisotropic"))]
    #[default]
    Mip,
    /// [`Self::Mip`] with 4x rotated-grid supersampling, which anti-aliases every edge at four
    /// times the cost. It is not bilinear filtering.
    #[doc(alias("supersampling", "antialiasing", "SSAA", "RGSS"))]
    Smooth,
}

/// How light reaches the surfaces.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Lighting {
    /// Light comes from a lightmap, whose shadows are soft. Nothing mirrors.
    #[default]
    Baked,
    /// Each pixel sends rays to the sun, to the lights and along its reflection. It wants a GPU.
    #[doc(alias("ray tracing", "shadows", "mirrors"))]
    Traced,
}

/// Which viewports the frame holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumString, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Layout {
    /// The camera's view fills the frame.
    #[default]
    #[strum(serialize = "3d")]
    Scene,
    /// A top-down map with the fan of rays fills the frame.
    Map,
    /// The camera's view and the map are side by side.
    Split,
}

/// How a frame is to be drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// The size of the frame, in pixels.
    pub size: Size,
    /// The horizontal field of view, in degrees. With `None` the vertical field of view is fixed
    /// instead, at the value that gives 90 degrees horizontally in a 16:9 frame (Hor+ scaling).
    pub fov_deg: Option<f64>,
    /// The depth, in cells, at which rays end. Fog thickens towards it, so that nothing pops in.
    #[doc(alias("far plane", "draw distance"))]
    pub view_distance: Option<f64>,
    /// How surfaces are coloured.
    pub shading: Shading,
    /// The texture filtering and anti-aliasing.
    pub filter: Filter,
    /// Which viewports the frame holds.
    pub layout: Layout,
    /// How light reaches the surfaces.
    pub lighting: Lighting,
}

impl Settings {
    /// The range that [`Self::fov_deg`] is clamped to.
    pub const FOV_DEG: RangeInclusive<f64> = 10.0..=150.0;
    /// The range that [`Self::view_distance`] is clamped to.
    pub const VIEW_DISTANCE: RangeInclusive<f64> = 0.1..=6000.0;

    /// Creates the default settings for a frame of the given size.
    pub fn new(size: Size) -> Self {
        Self {
            size,
            fov_deg: None,
            view_distance: None,
            shading: Shading::default(),
            filter: Filter::default(),
            layout: Layout::default(),
            lighting: Lighting::default(),
        }
    }

    /// Returns a copy with another [`Self::size`].
    #[must_use]
    pub const fn with_size(self, size: Size) -> Self {
        Self { size, ..self }
    }

    /// Returns a copy with another [`Self::fov_deg`].
    #[must_use]
    pub const fn with_fov_deg(self, fov_deg: Option<f64>) -> Self {
        Self { fov_deg, ..self }
    }

    /// Returns a copy with another [`Self::view_distance`].
    #[must_use]
    pub const fn with_view_distance(self, view_distance: Option<f64>) -> Self {
        Self { view_distance, ..self }
    }

    /// Returns a copy with another [`Self::shading`].
    #[must_use]
    pub const fn with_shading(self, shading: Shading) -> Self {
        Self { shading, ..self }
    }

    /// Returns a copy with another [`Self::filter`].
    #[must_use]
    pub const fn with_filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Returns a copy with another [`Self::layout`].
    #[must_use]
    pub const fn with_layout(self, layout: Layout) -> Self {
        Self { layout, ..self }
    }

    /// Returns a copy with another [`Self::lighting`].
    #[must_use]
    pub const fn with_lighting(self, lighting: Lighting) -> Self {
        Self { lighting, ..self }
    }
}

/// An overlay quad: a textured rectangle in screen space, drawn over the scene and the map.
#[doc(alias("overlay", "quad", "HUD"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Picture {
    /// Its top left pixel, which may be outside the frame.
    pub corner: IVec2,
    /// Its width and height in pixels. The texture is stretched to fit.
    pub size: UVec2,
    /// A texture of the scene's level.
    pub texture: TextureId,
    /// The animation frame of the texture that it shows.
    pub frame: u32,
    /// A colour that replaces the colours of the texture, as text needs.
    pub fill: Option<Rgb>,
    /// Whether the light at the camera falls on it, as a held weapon needs.
    pub is_lit: bool,
}

impl Picture {
    /// Whether `atlas` holds the picture's texture and frame. A frame leaves out a picture that
    /// names one which does not exist.
    pub fn check(&self, atlas: &Atlas) -> Result<(), LevelError> {
        let texture = atlas.get(self.texture).ok_or(LevelError::ForeignTexture)?;
        let last = texture.pictures().len() - 1;
        LevelError::within(self.frame.into(), 0.0..=last as f64, "a picture's frame")
    }

    /// Creates a quad that shows a texture's first frame, unlit and in its own colours.
    pub fn new(corner: IVec2, size: UVec2, texture: TextureId) -> Self {
        Self { corner, size, texture, frame: 0, fill: None, is_lit: false }
    }

    /// Returns a copy with another [`Self::corner`].
    #[must_use]
    pub const fn with_corner(self, corner: IVec2) -> Self {
        Self { corner, ..self }
    }

    /// Returns a copy with another [`Self::size`].
    #[must_use]
    pub const fn with_size(self, size: UVec2) -> Self {
        Self { size, ..self }
    }

    /// Returns a copy with another [`Self::texture`].
    #[must_use]
    pub const fn with_texture(self, texture: TextureId) -> Self {
        Self { texture, ..self }
    }

    /// Returns a copy with another [`Self::frame`].
    #[must_use]
    pub const fn with_frame(self, frame: u32) -> Self {
        Self { frame, ..self }
    }

    /// Returns a copy with another [`Self::fill`].
    #[must_use]
    pub const fn with_fill(self, fill: Option<Rgb>) -> Self {
        Self { fill, ..self }
    }

    /// Returns a copy with another [`Self::is_lit`].
    #[must_use]
    pub const fn with_lit(self, is_lit: bool) -> Self {
        Self { is_lit, ..self }
    }
}
