//! The caller's memory that a batch is drawn into: a plane of colours, one of depths and one of ids.

use glam::IVec2;

use super::Side;
use super::common::ids::{
    CEILING_KIND, CELL_BITS, FIRST_WALL_KIND, FLOOR_KIND, KIND_SHIFT, NO_DEPTH, SPRITE_KIND,
};
use crate::math::ONE_Q16;
use crate::world::Face;

/// Where a [`Batch`](super::Batch) puts its pictures. Only the planes that are given are drawn.
///
/// Each plane holds one picture after another, row by row from the top. A pixel's depth and id are
/// those of the nearest surface that is at least half opaque there, be it a sprite or a see-through
/// wall. In a smooth picture they are those of the pixel's first sample.
#[derive(Debug, Default)]
#[doc(alias("G-buffer", "segmentation"))]
pub struct Planes<'a> {
    pub(crate) rgb: Option<&'a mut [u8]>,
    pub(crate) depth: Option<&'a mut [f32]>,
    pub(crate) ids: Option<&'a mut [u32]>,
}

impl<'a> Planes<'a> {
    /// Asks for colours: a byte each of red, green and blue for a pixel.
    #[must_use]
    pub fn with_rgb(self, rgb: &'a mut [u8]) -> Self {
        Self { rgb: Some(rgb), ..self }
    }

    /// Asks for depths, in cells along the direction of view. The sky and the void beyond the map
    /// are infinitely far.
    #[must_use]
    pub fn with_depth(self, depth: &'a mut [f32]) -> Self {
        Self { depth: Some(depth), ..self }
    }

    /// Asks for ids, which [`PixelId::decode`] explains.
    #[must_use]
    pub fn with_ids(self, ids: &'a mut [u32]) -> Self {
        Self { ids: Some(ids), ..self }
    }

    /// Whether depths or ids are wanted. One pass finds both.
    pub(crate) fn has_surfaces(&self) -> bool {
        self.depth.is_some() || self.ids.is_some()
    }

    /// The same planes, for a while.
    #[cfg(any(feature = "environments", all(test, feature = "cli")))]
    pub(crate) fn reborrow(&mut self) -> Planes<'_> {
        Planes {
            rgb: self.rgb.as_deref_mut(),
            depth: self.depth.as_deref_mut(),
            ids: self.ids.as_deref_mut(),
        }
    }

    /// Takes so many pixels off the front of each plane.
    pub(crate) fn split_off(&mut self, pixels: usize) -> Self {
        Self {
            rgb: self.rgb.as_mut().and_then(|it| it.split_off_mut(..3 * pixels)),
            depth: self.depth.as_mut().and_then(|it| it.split_off_mut(..pixels)),
            ids: self.ids.as_mut().and_then(|it| it.split_off_mut(..pixels)),
        }
    }

    /// Stores the ids and the depths of the pixels from `first` on, as far as they are wanted.
    #[inline(always)]
    pub(crate) fn store_surfaces(&mut self, first: usize, ids: &[u32], depths_q16: &[u32]) {
        if let Some(plane) = &mut self.ids {
            plane[first..][..ids.len()].copy_from_slice(ids);
        }
        if let Some(plane) = &mut self.depth {
            for (depth, &depth_q16) in plane[first..].iter_mut().zip(depths_q16) {
                let cells = depth_q16 as f32 / ONE_Q16 as f32;
                *depth = if depth_q16 == NO_DEPTH { f32::INFINITY } else { cells };
            }
        }
    }
}

/// Stores the first three bytes of each pixel.
#[inline(always)]
pub(crate) fn store_rgb(pixels: &[u32], rgb: &mut [u8]) {
    for (bytes, pixel) in rgb.as_chunks_mut::<3>().0.iter_mut().zip(pixels) {
        let [red, green, blue, _] = pixel.to_le_bytes();
        *bytes = [red, green, blue];
    }
}

/// What a pixel shows, according to the plane of ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PixelId {
    /// A side of a solid, a door or a pane in this cell.
    Cell(IVec2, Side),
    /// The sprite with this index in [`Level::sprites`](crate::world::Level::sprites).
    Sprite(usize),
}

impl PixelId {
    /// Decodes an id. The sky and the void have the id 0, and give `None`.
    ///
    /// The top byte of an id is 1 to 4 for a west, east, north or south face, 5 for a floor, 6 for a
    /// ceiling and 7 for a sprite. The other 24 bits are a sprite's index, or `4096 * y + x` of a cell.
    pub fn decode(id: u32) -> Option<Self> {
        let index = id % (1 << KIND_SHIFT);
        let side = match id >> KIND_SHIFT {
            SPRITE_KIND => return Some(Self::Sprite(index as usize)),
            FLOOR_KIND => Side::Floor,
            CEILING_KIND => Side::Ceiling,
            kind => Side::Wall(*Face::ALL.get(kind.checked_sub(FIRST_WALL_KIND)? as usize)?),
        };
        let cell = IVec2::new(index as i32 % (1 << CELL_BITS), index as i32 >> CELL_BITS);
        Some(Self::Cell(cell, side))
    }
}
