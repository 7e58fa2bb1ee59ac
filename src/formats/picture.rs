//! Decodes PNG, BMP and PNM files, and cuts sprite sheets into textures. An image's size is checked
//! against the limits before its pixels are decoded.

use std::io::Cursor;

use glam::UVec2;
use image::{DynamicImage, ImageDecoder, ImageReader, RgbaImage};

use crate::limits;
use crate::world::{LevelError, Texel, Texture};

/// Why a picture cannot be used.
#[derive(Debug, thiserror::Error)]
pub(super) enum PictureError {
    #[error("it is not a PNG, BMP or PNM picture")]
    Format,
    #[error(transparent)]
    Damaged(#[from] image::ImageError),
    #[error(transparent)]
    Size(#[from] LevelError),
    #[error("the picture is {width}x{height}; each side must be 1 to {}", limits::MAP_SIDE)]
    Large { width: u32, height: u32 },
    #[error("the glow mask is {}x{}, the picture {}x{}", mask.0, mask.1, picture.0, picture.1)]
    Mask { mask: (u32, u32), picture: (u32, u32) },
}

/// How a sprite sheet is cut: animation frames run across it, and viewing angles down it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub frames: u32,
    pub views: u32,
}

impl Layout {
    pub const SINGLE: Self = Self { frames: 1, views: 1 };
}

/// A sprite sheet: the pictures of one texture, side by side as in their file.
pub(super) struct Sheet {
    pub colours: RgbaImage,
    pub glow: Option<image::GrayImage>,
    layout: Layout,
}

impl Sheet {
    /// Lays out the pictures of a texture. The sheet has a glow mask only if some texel glows.
    pub fn of(texture: &Texture) -> Self {
        let pictures: Vec<_> = texture.pictures().collect();
        let (width, height) = (texture.width(), texture.height());
        let layout = Layout { frames: texture.frames(), views: texture.views() };
        let at = |x: u32, y: u32| {
            pictures[(y / height * layout.frames + x / width) as usize]
                [(y % height * width + x % width) as usize]
        };
        let (across, down) = (width * layout.frames, height * layout.views);
        let glows = pictures.iter().copied().flatten().any(|texel| texel.glow() > 0);
        let glow_at = |x, y| image::Luma([at(x, y).glow()]);
        Self {
            colours: RgbaImage::from_fn(across, down, |x, y| at(x, y).rgba().into()),
            glow: glows.then(|| image::GrayImage::from_fn(across, down, glow_at)),
            layout,
        }
    }

    pub fn decode(bytes: &[u8], layout: Layout) -> Result<Self, PictureError> {
        Ok(Self { colours: decode(bytes, layout)?.into_rgba8(), glow: None, layout })
    }

    /// Takes each texel's glow from the brightness of a picture of the same size.
    pub fn with_glow_mask(self, bytes: &[u8]) -> Result<Self, PictureError> {
        let glow = decode(bytes, self.layout)?.into_luma_alpha8();
        let mask = glow.dimensions();
        let picture = self.colours.dimensions();
        if mask != picture {
            return Err(PictureError::Mask { mask, picture });
        }
        let over_black = |x, y| {
            let [luma, alpha] = glow.get_pixel(x, y).0;
            image::Luma([scale(luma, alpha)])
        };
        Ok(Self { glow: Some(image::GrayImage::from_fn(mask.0, mask.1, over_black)), ..self })
    }

    /// Cuts the sheet into the frames and views of a texture.
    pub fn cut(&self) -> Result<Texture, LevelError> {
        let (width, height) = self.colours.dimensions();
        Texture::from_sheet(width, height, self.layout.frames, self.layout.views, |x, y| {
            let glow = self.glow.as_ref().map_or(0, |mask| mask.get_pixel(x, y).0[0]);
            Texel::new(self.colours.get_pixel(x, y).0, glow)
        })
    }
}

/// Multiplies two 8-bit channels, in which 255 stands for 1, and rounds to the nearest.
pub(super) fn scale(value: u8, by: u8) -> u8 {
    ((u32::from(value) * u32::from(by) + 127) / 255) as u8
}

/// Reads a picture's header, so that its size can be checked before its pixels are decoded.
pub(super) fn open(bytes: &[u8]) -> Result<impl ImageDecoder, PictureError> {
    let format = image::guess_format(bytes).ok().filter(|format| format.reading_enabled());
    let format = format.ok_or(PictureError::Format)?;
    Ok(ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?)
}

/// Reads the size of a picture, which must be no larger than a map may be.
pub(super) fn map_size(bytes: &[u8]) -> Result<UVec2, PictureError> {
    let (width, height) = open(bytes)?.dimensions();
    if width.min(height) == 0 || width.max(height) > limits::MAP_SIDE {
        return Err(PictureError::Large { width, height });
    }
    Ok(UVec2::new(width, height))
}

/// Decodes a picture that is no larger than a map may be, at the depth of its file.
pub(super) fn decode_map(bytes: &[u8]) -> Result<DynamicImage, PictureError> {
    map_size(bytes)?;
    Ok(DynamicImage::from_decoder(open(bytes)?)?)
}

/// Decodes a picture that is no larger than a map may be, to eight bits.
pub(super) fn decode_large(bytes: &[u8]) -> Result<RgbaImage, PictureError> {
    decode_map(bytes).map(DynamicImage::into_rgba8)
}

/// Decodes a sprite sheet, unless one of its pictures or all of them together are too large.
fn decode(bytes: &[u8], layout: Layout) -> Result<DynamicImage, PictureError> {
    let decoder = open(bytes)?;
    let (sheet_width, sheet_height) = decoder.dimensions();
    let width = sheet_width / layout.frames.max(1);
    let height = sheet_height / layout.views.max(1);
    if width.max(height) > Texture::longest_side(width, height) {
        return Err(LevelError::TextureSize { width, height }.into());
    }
    let texels = (sheet_width as usize).saturating_mul(sheet_height as usize);
    LevelError::at_most(texels, limits::ATLAS_TEXELS, "texels")?;
    Ok(DynamicImage::from_decoder(decoder)?)
}
