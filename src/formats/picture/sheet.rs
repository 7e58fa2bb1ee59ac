//! Sprite sheets, which are how textures lie in picture files.

use std::ops::Range;

use glam::UVec2;
use image::{DynamicImage, GenericImageView, GrayImage, Luma, RgbaImage};

use super::{PictureError, PictureFile, Scaling};
use crate::world::{LevelError, Texel, Texture};

/// How a sprite sheet is cut: animation frames run across it, and viewing angles down it.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub frames: u32,
    pub views: u32,
}

impl Layout {
    pub const SINGLE: Self = Self { frames: 1, views: 1 };

    /// The number of pictures across the sheet and down it.
    pub(super) fn pictures(self) -> UVec2 {
        UVec2::new(self.frames, self.views).max(UVec2::ONE)
    }
}

/// A sprite sheet: the pictures of one texture, side by side as in their file.
pub struct Sheet {
    /// It has 8 bits to a channel, and is either RGB or RGBA.
    pub colours: DynamicImage,
    pub glow: Option<GrayImage>,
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
        let glow_at = |x, y| Luma([at(x, y).glow()]);
        Self {
            colours: RgbaImage::from_fn(across, down, |x, y| at(x, y).rgba().into()).into(),
            glow: glows.then(|| GrayImage::from_fn(across, down, glow_at)),
            layout,
        }
    }

    /// Decodes a sheet, unless it is too large for a level even when it is scaled down.
    pub fn decode<'a>(
        file: impl Into<PictureFile<'a>>,
        layout: Layout,
    ) -> Result<Self, PictureError> {
        let file = file.into();
        let scaling = Scaling::to_fit(file.sheet_size(layout)?, layout);
        LevelError::check_texels(scaling.to.element_product() as usize)?;
        let colours = match file.decode(layout)? {
            rgb @ DynamicImage::ImageRgb8(_) => rgb,
            other => other.into_rgba8().into(),
        };
        Ok(Self { colours, glow: None, layout })
    }

    /// Takes each texel's glow from the brightness of a picture of the same size.
    pub fn with_glow_mask<'a>(
        self,
        file: impl Into<PictureFile<'a>>,
    ) -> Result<Self, PictureError> {
        let glow = file.into().decode(self.layout)?;
        let mask = (glow.width(), glow.height());
        let picture = self.colours.dimensions();
        if mask != picture {
            return Err(PictureError::Mask { mask, picture });
        }
        if !glow.color().has_alpha() {
            return Ok(Self { glow: Some(glow.into_luma8()), ..self });
        }
        let glow = glow.into_luma_alpha8();
        let over_black = |x, y| {
            let [luma, alpha] = glow.get_pixel(x, y).0;
            Luma([scale(luma, alpha)])
        };
        Ok(Self { glow: Some(GrayImage::from_fn(mask.0, mask.1, over_black)), ..self })
    }

    pub fn scaling(&self) -> Scaling {
        Scaling::to_fit(self.colours.dimensions().into(), self.layout)
    }

    /// Cuts the sheet into the frames and views of a texture, at the size of [`Self::scaling`].
    pub fn cut(&self) -> Result<Texture, LevelError> {
        match &self.colours {
            DynamicImage::ImageRgb8(picture) => {
                self.cut_pixels(picture.as_chunks().0, |[red, green, blue]| [red, green, blue, 255])
            }
            other => self.cut_pixels(other.as_bytes().as_chunks().0, |rgba| rgba),
        }
    }

    fn cut_pixels<const CHANNELS: usize>(
        &self,
        pixels: &[[u8; CHANNELS]],
        to_rgba: impl Fn([u8; CHANNELS]) -> [u8; 4] + Copy,
    ) -> Result<Texture, LevelError> {
        let (width, height) = self.colours.dimensions();
        let no_glow = vec![0; width as usize];
        // A sky has millions of texels, and this way of reading them is vectorised.
        let row = |columns: Range<u32>, y: u32| {
            let first = (y * width + columns.start) as usize;
            let glows = self.glow.as_ref().map_or(&no_glow[..], |mask| &mask.as_raw()[first..]);
            let texels = pixels[first..][..columns.len()].iter().zip(glows);
            texels.map(move |(&pixel, &glow)| Texel::new(to_rgba(pixel), glow))
        };
        let scaling = self.scaling();
        if scaling.to == UVec2::new(width, height) {
            return Texture::from_rows(width, height, self.layout.frames, self.layout.views, row);
        }
        scaling.cut(|x, y| row(x..x + 1, y).next().expect("the row has that column"))
    }
}

/// Multiplies two 8-bit channels, in which 255 stands for 1, and rounds to the nearest.
pub fn scale(value: u8, by: u8) -> u8 {
    ((u32::from(value) * u32::from(by) + 127) / 255) as u8
}
