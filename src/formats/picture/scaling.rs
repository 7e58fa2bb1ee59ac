//! Scales down pictures that are too large for a texture, such as a phone's photos.

use std::fmt::Display;

use glam::UVec2;

use super::Layout;
use crate::formats::error::quoted;
use crate::world::texture::box_filter::mean_under;
use crate::world::{LevelError, Texel, Texture};

/// The size of a sprite sheet, and the size at which its pictures fit a texture.
#[derive(Clone, Copy, Debug)]
pub struct Scaling {
    from: UVec2,
    pub to: UVec2,
    layout: Layout,
}

impl Scaling {
    /// Keeps the pictures' proportions. A sheet that cannot be cut keeps its size, so that cutting
    /// refuses it.
    pub fn to_fit(from: UVec2, layout: Layout) -> Self {
        let picture = from / layout.pictures();
        let longest = Texture::longest_side(picture.x, picture.y);
        if picture.max_element() <= longest || picture * layout.pictures() != from {
            return Self { from, to: from, layout };
        }
        // Rounding down keeps a panorama twice as wide as it is tall.
        let fitted = picture.as_u64vec2() * u64::from(longest) / u64::from(picture.max_element());
        // A side of nothing stays so, and any other keeps a texel.
        let fitted = fitted.as_uvec2().max(picture.min(UVec2::ONE));
        Self { from, to: fitted * layout.pictures(), layout }
    }

    /// What to tell the user, if the sheet of that name is scaled down at all.
    pub fn warning(self, name: impl Display) -> Option<String> {
        let Self { from, to, .. } = self;
        (to != from).then(|| {
            format!(
                "{} is {}x{}, so it is scaled down to {}x{}; save it at that size to load it faster",
                quoted(name), from.x, from.y, to.x, to.y
            )
        })
    }

    /// Cuts the sheet into a texture. Its pictures' edges stay on the edges of texels, so none
    /// bleeds into the next.
    pub fn cut(self, texel_at: impl Fn(u32, u32) -> Texel) -> Result<Texture, LevelError> {
        let Self { from, to, layout: Layout { frames, views } } = self;
        if to == from {
            return Texture::from_sheet(to.x, to.y, frames, views, texel_at);
        }
        let filtered = |x, y| mean_under(UVec2::new(x, y), to, from, &texel_at);
        Texture::from_sheet(to.x, to.y, frames, views, filtered)
    }
}
