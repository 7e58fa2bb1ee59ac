//! Colours, texels and textures.

pub(crate) mod box_filter;

use std::ops::Range;

use super::{LevelError, TICKS_PER_SECOND};
use crate::limits;
use crate::math::{ONE_Q16, from_q16, to_q16};

/// Red, green and blue, as they are displayed (sRGB).
pub type Rgb = [u8; 3];

/// A colour as the shaders hold it: red in the low byte.
pub(crate) fn pack_rgb([red, green, blue]: Rgb) -> u32 {
    u32::from_le_bytes([red, green, blue, 0])
}

/// A colour with an opacity or a glow.
///
/// Both share the top byte, since only an opaque texel can glow: it runs from clear (0) through
/// opaque (128) to shining at its own colour in any light (255).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texel(pub(crate) u32);

impl Texel {
    pub(crate) const OPAQUE: u32 = 128;

    /// An opaque texel that does not glow.
    pub fn opaque([red, green, blue]: Rgb) -> Self {
        Self::new([red, green, blue, 255], 0)
    }

    /// A texel from a colour with straight alpha. `glow` counts only where alpha is 255.
    pub fn new([red, green, blue, alpha]: [u8; 4], glow: u8) -> Self {
        let top = if alpha == 255 { 128 + glow / 2 } else { alpha / 2 };
        Self(u32::from_le_bytes([red, green, blue, top]))
    }

    /// The colour with straight alpha. With [`Self::glow`], it gives this texel back.
    pub fn rgba(self) -> [u8; 4] {
        let [red, green, blue, top] = self.0.to_le_bytes();
        [red, green, blue, top.saturating_mul(2)]
    }

    /// How much the texel shines, from 0 to 254: its emission.
    #[doc(alias("emission", "emissive"))]
    pub fn glow(self) -> u8 {
        self.0.to_le_bytes()[3].saturating_sub(128) * 2
    }

    /// From 0 to [`Self::OPAQUE`].
    pub(crate) fn opacity(self) -> u32 {
        (self.0 >> 24).min(Self::OPAQUE)
    }
}

/// One picture, or several of one size: the frames of an animation, each from one or eight sides.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Texture {
    width: u32,
    height: u32,
    frames: u32,
    views: u32,
    fps: u32,
    pub(crate) traits: Traits,
    /// Picture after picture: all frames of the first view, then of the second.
    texels: Vec<Texel>,
}

/// What a texture is like besides its texels. Each field is a part of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Traits {
    pub reflect_q16: u32,
    pub ripple_q16: u32,
    pub horizon_q16: u32,
}

impl Traits {
    pub const DEFAULT: Self = Self { reflect_q16: 0, ripple_q16: 0, horizon_q16: ONE_Q16 as u32 };
}

/// The nearest part of one. NaN counts as zero.
fn part_q16(part: f64) -> u32 {
    to_q16(part).clamp(0, ONE_Q16) as u32
}

impl Texture {
    /// A texture of one colour.
    pub fn plain(texel: Texel) -> Self {
        Self {
            width: 1,
            height: 1,
            frames: 1,
            views: 1,
            fps: 0,
            traits: Traits::DEFAULT,
            texels: vec![texel],
        }
    }

    /// One picture, from its texel at each column and row.
    pub fn from_fn(
        width: u32,
        height: u32,
        texel_at: impl Fn(u32, u32) -> Texel,
    ) -> Result<Self, LevelError> {
        Self::from_sheet(width, height, 1, 1, texel_at)
    }

    /// Cuts a sheet into `frames` side by side and `views` (1 or 8) from top to bottom.
    ///
    /// View 0 shows a sprite from the front, 2 looking to the left, 4 from behind.
    pub fn from_sheet(
        sheet_width: u32,
        sheet_height: u32,
        frames: u32,
        views: u32,
        texel_at: impl Fn(u32, u32) -> Texel,
    ) -> Result<Self, LevelError> {
        let texel_at = &texel_at;
        let row = |columns: Range<u32>, y| columns.map(move |x| texel_at(x, y));
        Self::from_rows(sheet_width, sheet_height, frames, views, row)
    }

    /// Like [`Self::from_sheet`], from the texels in some columns of a row, which is much faster.
    pub(crate) fn from_rows<Row: Iterator<Item = Texel>>(
        sheet_width: u32,
        sheet_height: u32,
        frames: u32,
        views: u32,
        row: impl Fn(Range<u32>, u32) -> Row,
    ) -> Result<Self, LevelError> {
        let divides = |side: u32, parts: u32| side > 0 && side.is_multiple_of(parts);
        if !(divides(sheet_width, frames) && divides(sheet_height, views) && matches!(views, 1 | 8))
        {
            return Err(LevelError::Sheet {
                width: sheet_width,
                height: sheet_height,
                frames,
                views,
            });
        }
        let (width, height) = (sheet_width / frames, sheet_height / views);
        if width.max(height) > Self::longest_side(width, height) {
            return Err(LevelError::TextureSize { width, height });
        }
        let count = (sheet_width as usize).saturating_mul(sheet_height as usize);
        LevelError::check_texels(count)?;

        let mut texels = Vec::with_capacity(count);
        for picture in 0..frames * views {
            let (left, top) = (picture % frames * width, picture / frames * height);
            for y in top..top + height {
                texels.extend(row(left..left + width, y));
            }
        }
        Ok(Self { width, height, frames, views, fps: 0, traits: Traits::DEFAULT, texels })
    }

    /// The most texels along the longer side of a picture of these proportions.
    pub(crate) fn longest_side(width: u32, height: u32) -> u32 {
        if width / 2 >= height { limits::PANORAMA_WIDTH } else { limits::TEXTURE_SIDE }
    }

    /// Plays the frames in a loop, at `fps` frames a second.
    #[must_use]
    pub fn animated(self, fps: u32) -> Self {
        Self { fps, ..self }
    }

    /// Returns it with another [`Self::reflect`], which is clamped to its range.
    #[must_use]
    pub fn with_reflect(mut self, reflect: f64) -> Self {
        self.traits.reflect_q16 = part_q16(reflect);
        self
    }

    /// Returns it with another [`Self::ripple`], which is clamped to its range.
    #[must_use]
    pub fn with_ripple(mut self, ripple: f64) -> Self {
        self.traits.ripple_q16 = part_q16(ripple);
        self
    }

    /// Returns it with another [`Self::horizon`], which is clamped to its range.
    #[must_use]
    pub fn with_horizon(mut self, horizon: f64) -> Self {
        self.traits.horizon_q16 = part_q16(horizon);
        self
    }

    /// Passes every texel through `change`.
    #[must_use]
    pub fn map(mut self, change: impl Fn(Texel) -> Texel) -> Self {
        for texel in &mut self.texels {
            *texel = change(*texel);
        }
        self
    }

    /// Flips each picture from left to right.
    pub(crate) fn mirrored(mut self) -> Self {
        self.texels.chunks_mut(self.width as usize).for_each(<[Texel]>::reverse);
        self
    }

    /// Single pictures of one size as the frames of one texture; `None` if their sizes differ.
    pub(crate) fn join(pictures: &[Self], fps: u32) -> Option<Self> {
        let Self { width, height, traits, .. } = *pictures.first()?;
        let texels = pictures.iter().flat_map(|picture| &picture.texels).copied();
        let frames = pictures.len() as u32;
        let is_alike = |picture: &Self| (picture.width, picture.height) == (width, height);
        let fps = if frames > 1 { fps.min(TICKS_PER_SECOND) } else { 0 };
        (pictures.iter().all(is_alike)).then(|| Self {
            width,
            height,
            frames,
            views: 1,
            fps,
            traits,
            texels: texels.collect(),
        })
    }

    /// Composites the texture over black, for a wall or a floor, which nothing shows through.
    pub(crate) fn flattened(self) -> Self {
        self.map(|texel| {
            let [red, green, blue, _] = texel.rgba().map(u32::from);
            Texel::opaque([red, green, blue].map(|it| (it * texel.opacity() / Texel::OPAQUE) as u8))
        })
    }

    /// Texels across one picture.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Texels down one picture.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Pictures in the animation.
    pub fn frames(&self) -> u32 {
        self.frames
    }

    /// Sides that it can be seen from: 1 or 8.
    pub fn views(&self) -> u32 {
        self.views
    }

    /// Frames a second; 0 stands still.
    pub fn fps(&self) -> u32 {
        self.fps
    }

    /// How much a wall, floor or ceiling of it mirrors in traced light, from 0 to 1.
    #[doc(alias("reflectance", "mirror"))]
    pub fn reflect(&self) -> f64 {
        from_q16(self.traits.reflect_q16)
    }

    /// How much waves distort what it mirrors, from 0 to 1.
    pub fn ripple(&self) -> f64 {
        from_q16(self.traits.ripple_q16)
    }

    /// Where the horizon lies when it is a sky, from 0 at its top edge to 1 at its bottom edge.
    pub fn horizon(&self) -> f64 {
        from_q16(self.traits.horizon_q16)
    }

    /// The texels of each picture, row by row: all frames of the first view, then of the second.
    pub fn pictures(&self) -> impl ExactSizeIterator<Item = &[Texel]> {
        self.texels.chunks((self.width * self.height) as usize)
    }

    /// Whether the two are equal but for their traits.
    pub(crate) fn looks_like(&self, other: &Self) -> bool {
        let shape = |it: &Self| [it.width, it.height, it.frames, it.views, it.fps];
        shape(self) == shape(other) && self.texels == other.texels
    }

    pub(crate) fn texel_count(&self) -> usize {
        self.texels.len()
    }

    pub(crate) fn frame_at(&self, tick: u32) -> u32 {
        let frame = u64::from(tick) * u64::from(self.fps) / u64::from(TICKS_PER_SECOND);
        (frame % u64::from(self.frames)) as u32
    }

    pub(crate) fn is_opaque(&self) -> bool {
        self.texels.iter().all(|texel| texel.opacity() == Texel::OPAQUE)
    }
}
