//! The data of a frame, which setup hands to a backend. The twin of this file is
//! `shaders/plan.wgsl`.
//!
//! Everything here is an integer, so whatever draws from a plan draws the same frame. Lengths in
//! the world are in cells, and lengths on the screen in pixels. A "pair" is two 16-bit numbers in
//! one word, the first in the low half.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, UVec2};

use super::tracing::{Tracing, TracingTables};
use super::{Filter, Lighting, Shading, Size};
use crate::limits;
use crate::math::ONE_Q16;
use crate::world::cache::Identity;
use crate::world::grid::Grid;
use crate::world::tracked::TrackedVec;

/// The columns of samples in the widest supersampled frame.
pub const MAX_COLUMNS: usize = 4 * limits::FRAME_WIDTH as usize;
/// The rows of samples in the tallest supersampled frame.
pub const MAX_ROWS: usize = 4 * limits::FRAME_HEIGHT as usize;
/// Level of detail `n` of any texture is its mip level of about `FINEST_LOD_TEXELS >> n` texels
/// across, or the texture itself if that is smaller. One number then serves textures of every size.
pub const FINEST_LOD_TEXELS: u32 = limits::PANORAMA_WIDTH;
/// There is a level of detail for each size down to one texel, and then [`MEAN_LOD`].
pub const LODS: u32 = FINEST_LOD_TEXELS.ilog2() + 2;
/// The last level of detail is the texture's mean colour, for flat shading.
pub const MEAN_LOD: u32 = LODS - 1;
pub const MAX_MIPS: usize = limits::TEXTURES * LODS as usize;

/// The parts of the renderer that a frame needs. A GPU has a pipeline for each combination.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Features {
    /// The frame has sprites, see-through walls or an overlay.
    pub layers: bool,
    /// Floors and ceilings, which DOOM calls flats, differ from cell to cell, or there is a sky.
    pub flats: bool,
    /// The level or the eye leaves the one storey from 0 to 1. It implies [`Self::flats`].
    pub heights: bool,
    /// Some light is not plain white.
    pub lights: bool,
    /// Textures are filtered with mipmaps and anisotropic taps.
    pub mips: bool,
    /// Each pixel is supersampled four times.
    pub smooth: bool,
    /// Light is traced, by a painter of its own. It implies all features but the two of filtering.
    pub traced: bool,
}

/// The camera, and the settings of its picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct View {
    pub origin_q16: IVec2,
    /// The direction of view, of length one.
    pub forward_q28: IVec2,
    /// Half of the step along the camera plane from one pixel's ray to the next.
    pub half_step_q28: IVec2,
    /// The pixels that the camera's picture covers, from the frame's top left corner.
    pub viewport_px: UVec2,
    /// The textures of every floor and of every ceiling, when [`Features::flats`] is off.
    pub common_flats: UVec2,
    /// The horizon, in pixels from the top. Pitch moves it, which shears the picture in y.
    pub horizon_q3: i32,
    /// The focal length: the pixels that one cell covers at a depth of one cell.
    pub focal_q16: u32,
    /// The absolute height of the eye.
    pub eye_z_q16: i32,
    /// The depth at which rays end.
    pub range_q16: u32,
    /// The direction of view, in turns from east towards south.
    pub angle_q32: u32,
    /// The sky's index in [`Plan::mips`], or `u32::MAX` if there is no sky.
    pub sky_mip: u32,
    /// A [`Shading`](super::Shading).
    pub shading: u32,
    /// The brightness of north and south faces, where one is that of the others.
    pub side_shade_q8: u32,
    pub fog_colour: u32,
    /// The depth at which fog hides everything, or `u32::MAX` in clear air.
    pub fog_distance_q16: u32,
    /// The longest side of any floor's or ceiling's texture.
    pub largest_flat_texels: u32,
    /// The base 2 logarithm of a bin's side in pixels.
    pub bin_shift: u32,
    /// The number of bins in one row of them.
    pub bins_across: u32,
    /// Where the horizon lies in the sky's picture, from 0 at its top edge to 1 at its bottom edge.
    pub sky_horizon_q16: u32,
    /// It is all zero unless light is traced.
    pub tracing: Tracing,
}

/// The viewport of the top-down map, which is as tall as the frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct MapView {
    /// The point of the world at its top left corner.
    pub corner_q16: IVec2,
    /// The camera, in pixels from that corner.
    pub camera_q2: IVec2,
    /// The cells that one pixel covers.
    pub scale_q16: u32,
    /// The tangent of half the camera's horizontal field of view.
    pub half_fov_q14: u32,
    /// Its first column of pixels.
    pub left_px: u32,
    /// The column after its last.
    pub right_px: u32,
}

/// A camera in fixed point. Its fields are those of a [`View`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct RayBasis {
    pub origin_q16: IVec2,
    pub forward_q28: IVec2,
    pub half_step_q28: IVec2,
    pub eye_z_q16: i32,
    pub padding: u32,
}

/// One mip level of one picture, stored row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Mip {
    /// The index of its first texel.
    pub base: u32,
    /// Its width and height in texels, as a pair.
    pub size: u32,
}

/// Where a column meets the cylinder of the sky.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct SkyColumn {
    /// The turns from the direction of view to the column's ray, towards the right.
    pub angle_q32: u32,
    /// The depth at which a wall would look as tall as the sky's picture does.
    pub depth_q16: u32,
}

/// A sprite or an overlay quad, projected and clipped to a rectangle of the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Billboard {
    pub mip: Mip,
    /// Its depth, which is zero in the overlay.
    pub depth_q16: u32,
    /// Its left and right edges, as a pair. A sample on the left edge is inside.
    pub columns_q3: u32,
    /// Its top and bottom edges, as a pair. A sample on the top edge is inside.
    pub rows_q3: u32,
    /// The texture coordinates are those of its top left corner, and each step is for an eighth of
    /// a pixel.
    pub u_q32: u32,
    pub u_step_q32: u32,
    pub v_q32: u32,
    pub v_step_q32: u32,
    /// The fog in front of it, premultiplied.
    pub fog: u32,
    /// The light at its top, middle and bottom.
    pub light: [u32; 3],
    /// The edges at its depth of a flat level's ceiling and floor, as a pair.
    pub storey_rows_q3: u32,
    /// The id of its sprite. A contact shadow and the overlay have none.
    pub id: u32,
}

/// A vertical run of samples that shows one column of a texture. DOOM calls this a column or a
/// post, and keeps the word "span" for horizontal runs, which gridcast does not have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub mip: Mip,
    /// Its first row and the row after its last, as a pair.
    pub rows: u32,
    pub depth_q16: u32,
    /// The pair of `u` and the anisotropic tap step along `u`, which is zero where one tap is enough.
    pub u_and_tap_step_q16: u32,
    /// `v` in its first row.
    pub v_q32: u32,
    /// The step of `v` for each row.
    pub v_step_q32: u32,
    /// The fog in front of it, premultiplied.
    pub fog: u32,
    /// The light at the texture's top, middle and bottom. In traced light an opaque face needs none,
    /// and the first word is the pair of its face and its texture.
    pub light: [u32; 3],
    /// The id of its wall or its sprite.
    pub id: u32,
}

/// The data of one frame, ready for any backend to draw. [`Setup`](super::Setup) makes it.
#[doc(alias("frame data", "draw list"))]
#[derive(Clone, Copy, Debug)]
pub struct Plan<'a> {
    pub(crate) size: Size,
    pub(crate) features: Features,
    /// The features that the level itself has, whatever the settings and the overlay.
    pub(crate) level_features: Features,
    /// The lighting that was asked for, which a debug view or a level with nothing to trace ignores.
    pub(crate) lighting: Lighting,

    // The textures.
    pub(crate) textures_identity: &'a Identity,
    pub(crate) texels: &'a TrackedVec<u32>,

    // The level.
    pub(crate) grid: &'a Grid,
    pub(crate) lightmap: &'a TrackedVec<u32>,
    /// The same without the sun and the point lights, for traced light to add those to.
    pub(crate) indirect_lightmap: &'a TrackedVec<u32>,
    /// The [`LODS`] of each texture, in the current frame of its animation.
    pub(crate) mips: &'a TrackedVec<Mip>,

    // The view.
    pub(crate) view_identity: &'a Identity,
    pub(crate) view: View,
    pub(crate) map: Option<MapView>,
    pub(crate) sky_columns: &'a TrackedVec<SkyColumn>,
    /// These are sorted from front to back.
    pub(crate) billboards: &'a TrackedVec<Billboard>,
    /// For each bin, the index in this table at which its list starts; then the end of the last
    /// list; then the lists, which hold indices of billboards.
    pub(crate) bins: &'a TrackedVec<u32>,
    /// The length of the longest of those lists.
    pub(crate) fullest_bin: u32,
    pub(crate) tracing: &'a TracingTables,
}

impl Plan<'_> {
    /// The size of the frame.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Has a flat level drawn by the code for heights, which must give the same frame.
    #[doc(hidden)]
    #[must_use]
    pub fn with_heights_path(self) -> Self {
        Self { features: self.features.with_heights(), ..self }
    }

    /// The pixels at the left of the frame that show the camera's picture. The map has the rest.
    pub(crate) fn scene_width(&self) -> u32 {
        self.map.map_or(self.size.width(), |map| map.left_px)
    }

    pub(crate) fn cast_columns(&self) -> u32 {
        self.view.viewport_px.x << self.features.sample_shift()
    }

    pub(crate) fn cast_rows(&self) -> u32 {
        self.view.viewport_px.y << self.features.sample_shift()
    }
}

impl Features {
    pub const NONE: Self = Self {
        layers: false,
        flats: false,
        heights: false,
        lights: false,
        mips: false,
        smooth: false,
        traced: false,
    };

    pub fn with_heights(self) -> Self {
        Self { heights: true, flats: true, ..self }
    }

    /// The features of a frame of a level that has these.
    pub fn of_frame(
        self,
        shading: Shading,
        filter: Filter,
        lighting: Lighting,
        has_overlay: bool,
    ) -> Self {
        let is_textured = shading == Shading::Textured;
        let traced = self.traced && is_textured && lighting == Lighting::Traced;
        Self {
            layers: self.layers || has_overlay || traced,
            flats: self.flats || traced,
            heights: self.heights || traced,
            lights: (self.lights && is_textured) || traced,
            mips: is_textured && filter != Filter::Nearest,
            smooth: filter == Filter::Smooth,
            traced,
        }
    }

    /// The base 2 logarithm of the number of samples in a pixel. Each sample has a column of its
    /// own, so "column" in the renderer means a column of samples, and "x" a column of pixels.
    #[inline]
    pub fn sample_shift(self) -> u32 {
        if self.smooth { 2 } else { 0 }
    }

    /// Where a column samples the top row of pixels. Without supersampling, that is a pixel's
    /// centre. With it, the samples lie on the usual rotated grid, at (1, 3), (3, 7), (5, 1) and
    /// (7, 5) eighths.
    #[inline]
    pub fn sample_q3(self, column: u32) -> UVec2 {
        if self.smooth {
            return UVec2::new(2 * column + 1, [3, 7, 1, 5][column as usize % 4]);
        }
        UVec2::new(8 * column + 4, 4)
    }
}

/// Whether an eye at this height sees a flat level as one storey, between its floor and its ceiling.
pub fn is_in_storey(eye_z_q16: i32) -> bool {
    (0..ONE_Q16).contains(&eye_z_q16)
}

#[inline]
pub fn unpack(pair: u32) -> UVec2 {
    UVec2::new(pair & 0xffff, pair >> 16)
}

#[inline]
pub fn pack(halves: UVec2) -> u32 {
    halves.x | halves.y << 16
}
