//! What can be wrong with a level.

use std::ops::RangeInclusive;

use glam::{DVec2, UVec2};

use super::Height;
use crate::limits;

/// Why a level cannot be built.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum LevelError {
    #[error("the map is {width}x{height} cells; each side must be 1 to {}", limits::MAP_SIDE)]
    #[non_exhaustive]
    MapSize { width: u32, height: u32 },
    #[error(
        "the texture is {width}x{height}; the limit is {0}x{0}, or {1} across if it is at least \
         twice as wide as it is tall, so scale it down",
        limits::TEXTURE_SIDE,
        limits::PANORAMA_WIDTH
    )]
    #[non_exhaustive]
    TextureSize { width: u32, height: u32 },
    #[error(
        "a picture of {width}x{height} cannot be cut into {frames} frames across \
         and {views} views down (there must be 1 or 8 views)"
    )]
    #[non_exhaustive]
    Sheet { width: u32, height: u32, frames: u32, views: u32 },
    #[error("the level has {count} {what}; the limit is {limit}{}", remedy_for_too_many(what))]
    #[non_exhaustive]
    TooMany { what: &'static str, count: usize, limit: usize },
    #[error("{what} is {value}; it must be from {} to {}", range.start(), range.end())]
    #[non_exhaustive]
    OutOfRange { what: &'static str, value: f64, range: RangeInclusive<f64> },
    #[error("{what} at {},{} is outside the {}x{} map", at.x, at.y, size.x, size.y)]
    #[non_exhaustive]
    OutsideMap { what: &'static str, at: DVec2, size: UVec2 },
    #[error("a texture belongs to another level")]
    ForeignTexture,
    #[error("there is no {what} {index}; the level has {count}")]
    #[non_exhaustive]
    NoSuchItem { what: &'static str, index: usize, count: usize },
    #[error("a pushwall cannot leave the map, or enter a cell that holds something else")]
    PushwallBlocked,
    #[error("a slab's top is at {top:?}; it must be above its bottom, which is at {bottom:?}")]
    #[non_exhaustive]
    ThinSlab { bottom: Height, top: Height },
    #[error("two slabs overlap at a height of {at:?}")]
    #[non_exhaustive]
    SlabsOverlap { at: Height },
    #[error("only an open cell can be a lift")]
    LiftNotOpen,
    #[error("a lift reaches a height of {lift:?}, but there is a slab or a ceiling at {solid:?}")]
    #[non_exhaustive]
    LiftBlocked { lift: Height, solid: Height },
}

/// What [`LevelError::TooMany`] calls the texels of all textures.
const TEXELS: &str = "texels";

/// Nobody adds texels one by one, so only their message has to say how to have fewer.
fn remedy_for_too_many(what: &str) -> &'static str {
    if what == TEXELS { "; use fewer or smaller pictures" } else { "" }
}

impl LevelError {
    pub(crate) fn check_texels(count: usize) -> Result<(), Self> {
        Self::at_most(count, limits::ATLAS_TEXELS, TEXELS)
    }

    pub(crate) fn at_most(count: usize, limit: usize, what: &'static str) -> Result<(), Self> {
        if count <= limit { Ok(()) } else { Err(Self::TooMany { what, count, limit }) }
    }

    pub(crate) fn index_in<T>(items: &[T], index: usize, what: &'static str) -> Result<(), Self> {
        let count = items.len();
        if index < count { Ok(()) } else { Err(Self::NoSuchItem { what, index, count }) }
    }

    pub(crate) fn within(
        value: f64,
        range: RangeInclusive<f64>,
        what: &'static str,
    ) -> Result<(), Self> {
        if range.contains(&value) { Ok(()) } else { Err(Self::OutOfRange { what, value, range }) }
    }
}
