//! The textures of a level.

use std::ops::Index;
use std::sync::Arc;

use super::{LevelError, Texture};
use crate::limits;

/// A texture's place in its [`Atlas`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TextureId(pub(crate) u32);

/// The textures of a level. A clone shares their texels.
#[derive(Clone, Debug, Default)]
pub struct Atlas {
    textures: Vec<Arc<Texture>>,
    texel_count: usize,
}

impl Atlas {
    /// Adds a texture, unless that would take the atlas past its limits.
    pub fn add(&mut self, texture: Texture) -> Result<TextureId, LevelError> {
        let texel_count = self.texel_count + texture.texel_count();
        LevelError::at_most(self.textures.len() + 1, limits::TEXTURES, "textures")?;
        LevelError::at_most(texel_count, limits::ATLAS_TEXELS, "texels")?;
        self.texel_count = texel_count;
        self.textures.push(Arc::new(texture));
        Ok(TextureId(self.textures.len() as u32 - 1))
    }

    /// Every texture, in the order of adding.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (TextureId, &Texture)> {
        let numbered = self.textures.iter().enumerate();
        numbered.map(|(index, texture)| (TextureId(index as u32), &**texture))
    }

    pub(crate) fn check(&self, id: TextureId) -> Result<(), LevelError> {
        self.textures.get(id.0 as usize).map(drop).ok_or(LevelError::ForeignTexture)
    }
}

impl Index<TextureId> for Atlas {
    type Output = Texture;

    fn index(&self, id: TextureId) -> &Texture {
        &self.textures[id.0 as usize]
    }
}
