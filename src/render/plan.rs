//! What setup hands to a backend. Twin of `shaders/plan.wgsl`.
//!
//! Everything here is an integer, so whatever draws from a plan draws the same frame.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, UVec2};

use super::Size;
use crate::limits;
use crate::world::grid::Grid;
use crate::world::table::Table;

/// Columns of samples in the widest smooth frame.
pub const MAX_COLUMNS: usize = 4 * limits::FRAME_WIDTH as usize;
/// Rows of samples in the tallest smooth frame.
pub const MAX_ROWS: usize = 4 * limits::FRAME_HEIGHT as usize;
pub const MAX_BILLBOARDS: usize = limits::SPRITES + limits::OVERLAY_PICTURES;
pub const MAX_MIPS: usize = limits::TEXTURES * MIP_CLASSES as usize;
/// Class `n` of a texture is its mip level with about `1024 >> n` texels across, at most.
pub const MIP_CLASSES: u32 = 12;
/// The last class is the one colour of flat shading.
pub const FLAT_CLASS: u32 = MIP_CLASSES - 1;

/// The parts of the renderer that a frame needs. Leaving out the others changes no pixel.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Features {
    /// Sprites, see-through walls or a 2D layer.
    pub layers: bool,
    /// Floors or ceilings that differ from cell to cell, or a sky.
    pub flats: bool,
    /// Any light but plain white.
    pub lights: bool,
    /// Mip levels, and taps along long pixels.
    pub mips: bool,
    /// Four samples to a pixel.
    pub smooth: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct View {
    pub origin_q16: IVec2,
    /// The direction of view, of length one.
    pub forward_q28: IVec2,
    /// From one ray to the next, halved.
    pub half_step_q28: IVec2,
    pub map_size: UVec2,
    pub frame_size: UVec2,
    /// The textures of floor and ceiling, without [`Features::flats`].
    pub common_flats: UVec2,
    /// The point of the world at the top left of the map pane.
    pub map_corner_q16: IVec2,
    /// The camera, in pixels from there.
    pub map_camera_q2: IVec2,
    /// Cells to a pixel of the map pane.
    pub map_scale_q16: u32,
    /// The tangent of half the field of view.
    pub half_fov_q14: u32,
    /// Pixels that the rays are spread over.
    pub cast_width: u32,
    /// Pixels at the left that show the scene. The rest show the map.
    pub scene_width: u32,
    /// Pixels from the top.
    pub horizon_q3: i32,
    /// Pixels that a cell covers at a depth of one.
    pub focal_q16: u32,
    pub eye_q16: u32,
    pub range_q16: u32,
    /// The direction of view, in turns from east.
    pub angle_q32: u32,
    /// The sky's index among the mips, or `u32::MAX`.
    pub sky_mip: u32,
    /// A [`Shading`](super::Shading).
    pub shading: u32,
    pub side_shade_q8: u32,
    pub fog_colour: u32,
    /// `u32::MAX` in clear air.
    pub fog_distance_q16: u32,
    /// The logarithm of a bin's side in pixels.
    pub bin_shift: u32,
    pub bins_across: u32,
}

/// One level of one picture, stored row by row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Mip {
    /// Its first texel.
    pub base: u32,
    /// Width and height, [`pack`]ed.
    pub size: u32,
}

/// What all floor or ceiling samples in one row share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Row {
    pub depth_q16: u32,
    /// A veil.
    pub fog: u32,
    pub mip_class: u32,
    /// An eighth of the depth that a pixel covers, or zero where one tap is enough.
    pub spread_q16: u32,
}

/// Where a column meets the sky.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Bearing {
    /// Turns to the right of the direction of view.
    pub angle_q32: u32,
    /// The depth at which a wall would look as tall as the sky does.
    pub depth_q16: u32,
}

/// A sprite or a picture of the 2D layer, placed on the frame and cut to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub struct Billboard {
    pub mip: Mip,
    /// Zero in the 2D layer.
    pub depth_q16: u32,
    /// The first eighth of a pixel covered and the one after the last, [`pack`]ed.
    pub columns_q3: u32,
    pub rows_q3: u32,
    /// At the first eighth; the steps are per eighth.
    pub u_q32: u32,
    pub u_step_q32: u32,
    pub v_q32: u32,
    pub v_step_q32: u32,
    /// A veil.
    pub fog: u32,
    /// At the top, the middle and the bottom.
    pub light: [u32; 3],
    pub padding: u32,
}

/// A run of rows in one column that shows one column of a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Span {
    pub mip: Mip,
    /// The first and the one after the last, [`pack`]ed.
    pub rows: u32,
    pub depth_q16: u32,
    /// `u`, and an eighth of a pixel's width in it (zero where one tap is enough), [`pack`]ed.
    pub u_and_spread_q16: u32,
    /// In the first row; the step is per row.
    pub v_q32: u32,
    pub v_step_q32: u32,
    /// A veil.
    pub fog: u32,
    /// At the top, the middle and the bottom of the texture.
    pub light: [u32; 3],
    pub padding: u32,
}

/// One frame, ready for any backend to draw. [`Setup`](super::Setup) makes it.
#[derive(Clone, Copy, Debug)]
pub struct Plan<'a> {
    pub(crate) view: View,
    pub(crate) features: Features,
    pub(crate) grid: &'a Grid,
    pub(crate) lightmap: &'a Table<u32>,
    /// [`MIP_CLASSES`] for each texture, showing the current frame of its animation.
    pub(crate) mips: &'a Table<Mip>,
    pub(crate) texels: &'a Table<u32>,
    /// For each row of pixels, one for each sample.
    pub(crate) rows: &'a Table<Row>,
    pub(crate) bearings: &'a Table<Bearing>,
    /// From front to back.
    pub(crate) billboards: &'a Table<Billboard>,
    /// Where in this table each bin's list of billboards starts, where the last ends, and then
    /// the lists.
    pub(crate) bins: &'a Table<u32>,
    /// The longest of those lists.
    pub(crate) fullest_bin: u32,
}

impl Plan<'_> {
    /// The size of the frame.
    pub fn size(&self) -> Size {
        Size(self.view.frame_size)
    }

    pub(crate) fn cast_columns(&self) -> u32 {
        self.view.cast_width << self.features.sample_shift()
    }
}

impl Features {
    /// A pixel has one column of samples, or four when smooth: the logarithm of their count.
    #[inline]
    pub fn sample_shift(self) -> u32 {
        if self.smooth { 2 } else { 0 }
    }

    /// Where a column samples the top row of pixels, in eighths of a pixel. Four samples lie on a
    /// rotated grid, so that each has an x and a y of its own.
    #[inline]
    pub fn sample_q3(self, column: u32) -> UVec2 {
        if self.smooth {
            return UVec2::new(2 * column + 1, (0x5173 >> (4 * (column & 3))) & 7);
        }
        UVec2::new(8 * column + 4, 4)
    }
}

#[inline]
pub fn unpack(halves: u32) -> UVec2 {
    UVec2::new(halves & 0xffff, halves >> 16)
}

/// Two 16-bit numbers in a word, the first in the low half.
#[inline]
pub fn pack(pair: UVec2) -> u32 {
    pair.x | pair.y << 16
}
