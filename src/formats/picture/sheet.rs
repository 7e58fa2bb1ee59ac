//! Sprite sheets, which are how textures lie in picture files.

use std::ops::Range;

use glam::UVec2;
use image::{GrayImage, Luma, RgbaImage};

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
    pub colours: RgbaImage,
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
            colours: RgbaImage::from_fn(across, down, |x, y| at(x, y).rgba().into()),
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
        Ok(Self { colours: file.decode(layout)?.into_rgba8(), glow: None, layout })
    }

    /// Takes each texel's glow from the brightness of a picture of the same size.
    pub fn with_glow_mask<'a>(
        self,
        file: impl Into<PictureFile<'a>>,
    ) -> Result<Self, PictureError> {
        let glow = file.into().decode(self.layout)?.into_luma_alpha8();
        let mask = glow.dimensions();
        let picture = self.colours.dimensions();
        if mask != picture {
            return Err(PictureError::Mask { mask, picture });
        }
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
        let scaling = self.scaling();
        let (width, height) = self.colours.dimensions();
        if self.glow.is_none() && scaling.to == UVec2::new(width, height) {
            // A sky has millions of texels, and this way of reading them is vectorised.
            let (pixels, _) = self.colours.as_chunks();
            let row = |columns: Range<u32>, y: u32| {
                let row = &pixels[(y * width + columns.start) as usize..][..columns.len()];
                row.iter().map(|&rgba| Texel::new(rgba, 0))
            };
            return Texture::from_rows(width, height, self.layout.frames, self.layout.views, row);
        }
        scaling.cut(|x, y| {
            let glow = self.glow.as_ref().map_or(0, |mask| mask.get_pixel(x, y).0[0]);
            Texel::new(self.colours.get_pixel(x, y).0, glow)
        })
    }
}

/// Multiplies two 8-bit channels, in which 255 stands for 1, and rounds to the nearest.
pub fn scale(value: u8, by: u8) -> u8 {
    ((u32::from(value) * u32::from(by) + 127) / 255) as u8
}
