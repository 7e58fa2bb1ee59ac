//! The textures of a level. Setup packs them, with their mipmaps, into one array of texels.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Index;
use std::sync::Arc;
use std::sync::atomic::{self, AtomicU32};

use super::cache::Identity;
use super::{LevelError, Texture};
use crate::limits;

/// A texture's place in its [`Atlas`].
///
/// Ids compare, and index an atlas, by their place alone. [`Atlas::get`] also notices an id that
/// another atlas gave out.
#[derive(Clone, Copy)]
pub struct TextureId(pub(crate) u32, Serial);

impl TextureId {
    /// A filler for places that hold no texture.
    pub(super) const FILLER: Self = Self(0, 0);
}

/// Counts the textures that have been added to any atlas.
type Serial = u32;

/// The textures of a level. A clone shares their texels.
#[derive(Clone, Debug, Default)]
pub struct Atlas {
    textures: Vec<(TextureId, Arc<Texture>)>,
    texel_count: usize,
    picture_count: usize,
    /// Clones share it until one of them gains a texture.
    pub(crate) identity: Identity,
}

impl Atlas {
    /// Adds a texture, unless that would take the atlas past its limits.
    pub fn add(&mut self, texture: Texture) -> Result<TextureId, LevelError> {
        static NEXT_SERIAL: AtomicU32 = AtomicU32::new(0);
        let texel_count = self.texel_count + texture.texel_count();
        let picture_count = self.picture_count + texture.pictures().len();
        LevelError::at_most(self.textures.len() + 1, limits::TEXTURES, "textures")?;
        LevelError::check_texels(texel_count)?;
        LevelError::at_most(picture_count, limits::ATLAS_PICTURES, "frames and views")?;
        let serial = NEXT_SERIAL.fetch_add(1, atomic::Ordering::Relaxed);
        let id = TextureId(self.textures.len() as u32, serial);
        self.textures.push((id, Arc::new(texture)));
        self.texel_count = texel_count;
        self.picture_count = picture_count;
        self.identity = Identity::default();
        Ok(id)
    }

    /// Returns the texture that `id` was given for, or `None` if that is not in this atlas.
    pub fn get(&self, id: TextureId) -> Option<&Texture> {
        let (own_id, texture) = self.textures.get(id.0 as usize)?;
        (own_id.1 == id.1).then_some(texture)
    }

    /// Every texture, in the order in which they were added.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (TextureId, &Texture)> {
        self.shared().map(|(id, texture)| (id, &**texture))
    }

    pub(crate) fn shared(&self) -> impl ExactSizeIterator<Item = (TextureId, &Arc<Texture>)> {
        self.textures.iter().map(|(id, texture)| (*id, texture))
    }

    /// Whether both hold equal textures in the same order.
    pub(crate) fn has_textures_of(&self, other: &Self) -> bool {
        self.identity == other.identity
            || self.shared().map(|(_, it)| it).eq(other.shared().map(|(_, it)| it))
    }

    /// Checks only that `id` is in range, since programs may use one id for two like atlases.
    pub(crate) fn check(&self, id: TextureId) -> Result<(), LevelError> {
        if (id.0 as usize) < self.textures.len() { Ok(()) } else { Err(LevelError::ForeignTexture) }
    }
}

impl Index<TextureId> for Atlas {
    type Output = Texture;

    fn index(&self, id: TextureId) -> &Texture {
        &self.textures[id.0 as usize].1
    }
}

impl fmt::Debug for TextureId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_tuple("TextureId").field(&self.0).finish()
    }
}

impl PartialEq for TextureId {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl Eq for TextureId {}

impl PartialOrd for TextureId {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for TextureId {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl Hash for TextureId {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}
