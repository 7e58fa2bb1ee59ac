//! Decodes picture files, and cuts sprite sheets into textures. A picture's size is checked against
//! the limits before its pixels are decoded.

mod file;
mod jpeg;
mod scaling;
mod sheet;
#[cfg(test)]
mod tests;

pub(super) use file::PictureFile;
pub(super) use scaling::Scaling;
pub(super) use sheet::{Layout, Sheet, scale};

use crate::limits::{MAP_SIDE, PICTURE_PIXELS, PICTURE_SIDE};
use crate::world::LevelError;

/// Why a picture cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum PictureError {
    #[error("it is not a PNG, JPEG, GIF, WebP, TGA, BMP or PNM picture; save it as one of those")]
    Format,
    #[error("it is damaged or of a rare kind; save it again, for example as a PNG ({0})")]
    Damaged(#[from] image::ImageError),
    #[error("the file ends before its picture does; copy or save it again")]
    Truncated,
    #[error(transparent)]
    Texture(#[from] LevelError),
    #[error(
        "the picture is {width}x{height}; scale it down to at most {PICTURE_SIDE} pixels on a side \
         and {PICTURE_PIXELS} in all"
    )]
    Large { width: u32, height: u32 },
    #[error(
        "the picture is {width}x{height}; each side must be 1 to {MAP_SIDE}, so crop or scale it"
    )]
    MapSize { width: u32, height: u32 },
    #[error(
        "the glow mask is {}x{}; make it {}x{}, as the picture is",
        mask.0, mask.1, picture.0, picture.1
    )]
    Mask { mask: (u32, u32), picture: (u32, u32) },
}
