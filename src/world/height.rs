//! Heights as a level stores them, and the slabs that a cell can hold between its floor and its
//! ceiling.

use std::fmt;
use std::ops::{Deref, RangeInclusive};

use super::{LevelError, TextureId};
use crate::limits;

/// An absolute height in cells, upwards, kept to a 256th of a cell.
#[doc(alias("z", "elevation"))]
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Height {
    z_q8: i16,
}

impl Height {
    /// The range of a height, in cells.
    pub const CELLS: RangeInclusive<f64> = -64.0..=64.0;
    /// The height of a flat level's floor.
    pub const ZERO: Self = Self { z_q8: 0 };
    /// The height of a flat level's walls and ceiling.
    pub const ONE: Self = Self { z_q8: 256 };

    /// Rounds so many cells to the nearest height.
    pub fn new(cells: f64) -> Result<Self, LevelError> {
        LevelError::within(cells, Self::CELLS, "a height")?;
        Ok(Self { z_q8: (cells * 256.0).round() as i16 })
    }

    /// Returns the height in cells.
    pub fn cells(self) -> f64 {
        f64::from(self.z_q8) / 256.0
    }

    pub(crate) fn q16(self) -> i32 {
        i32::from(self.z_q8) << 8
    }
}

impl fmt::Debug for Height {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.cells().fmt(formatter)
    }
}

/// A solid that fills a cell between two heights: a part of a bridge, a balcony or an upper floor.
#[doc(alias("3D floor", "bridge"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Slab {
    /// The height of its underside.
    pub bottom: Height,
    /// The height of its top.
    pub top: Height,
    /// The texture of its four sides.
    pub texture: TextureId,
    /// The texture of its top, which is the floor of what lies above it.
    pub floor: TextureId,
    /// The texture of its underside, which is the ceiling of what lies below it.
    pub ceiling: TextureId,
}

impl Slab {
    /// Creates a slab with one texture all round.
    pub fn new(bottom: Height, top: Height, texture: TextureId) -> Self {
        Self { bottom, top, texture, floor: texture, ceiling: texture }
    }

    /// Returns a copy with another [`Self::floor`].
    #[must_use]
    pub const fn with_floor(self, floor: TextureId) -> Self {
        Self { floor, ..self }
    }

    /// Returns a copy with another [`Self::ceiling`].
    #[must_use]
    pub const fn with_ceiling(self, ceiling: TextureId) -> Self {
        Self { ceiling, ..self }
    }
}

/// The slabs of a tile, from the lowest up. It dereferences to a slice of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Slabs {
    count: u8,
    /// Those past `count` are always the same, so that equal lists compare as equal.
    slabs: [Slab; limits::SLABS],
}

impl Slabs {
    /// Sorts some slabs. Each must have a thickness, and no two may overlap, though they may touch.
    pub fn new(slabs: &[Slab]) -> Result<Self, LevelError> {
        LevelError::at_most(slabs.len(), limits::SLABS, "slabs in one cell")?;
        let mut list = Self { count: slabs.len() as u8, ..Self::default() };
        let sorted = &mut list.slabs[..slabs.len()];
        sorted.copy_from_slice(slabs);
        sorted.sort_by_key(|slab| slab.bottom);
        if let Some(slab) = sorted.iter().find(|slab| slab.top <= slab.bottom) {
            return Err(LevelError::ThinSlab { bottom: slab.bottom, top: slab.top });
        }
        if let Some([_, upper]) = sorted.array_windows().find(|[a, b]| b.bottom < a.top) {
            return Err(LevelError::SlabsOverlap { at: upper.bottom });
        }
        Ok(list)
    }
}

impl Default for Slabs {
    fn default() -> Self {
        Self { count: 0, slabs: [Slab::new(Height::ZERO, Height::ZERO, TextureId::FILLER); _] }
    }
}

impl Deref for Slabs {
    type Target = [Slab];

    fn deref(&self) -> &[Slab] {
        &self.slabs[..self.count.into()]
    }
}

impl fmt::Debug for Slabs {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(formatter)
    }
}
