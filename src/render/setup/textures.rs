//! Packing textures, each with its mip chain, into one array of texels.

use std::sync::{Arc, Weak};

use glam::UVec2;

use super::contact::disc_texels;
use super::mips::{Bitmap, mip_chain};
use crate::render::common::colour::{OPAQUE, RGB};
use crate::render::plan::{FINEST_LOD_TEXELS, LODS, MEAN_LOD, Mip, pack, unpack};
use crate::world::cache::{Identity, WeakIdentity};
use crate::world::tracked::TrackedVec;
use crate::world::{Atlas, Texture, TextureId};

/// The mip level that a picture shows at each level of detail.
pub type Lods = [Mip; LODS as usize];

/// The disc of contact shadows, a level's textures, and the overlay's if that has an atlas of its
/// own. They share one array because the shaders have one binding for texels.
#[derive(Debug, Default)]
pub struct PackedAtlas {
    pub identity: Identity,
    pub texels: TrackedVec<u32>,
    textures: Vec<PackedTexture>,
    /// What was last packed: the level's atlas, its stretched textures and the overlay's atlas.
    level_atlas: WeakIdentity,
    stretched: Vec<TextureId>,
    overlay_atlas: WeakIdentity,
}

#[derive(Debug)]
struct PackedTexture {
    source: Weak<Texture>,
    is_stretched: bool,
    reaches_its_foot: bool,
    /// The levels of detail of each of its pictures.
    pictures: Vec<Lods>,
    /// The index after its last texel.
    end: usize,
}

impl PackedAtlas {
    /// Packs what is not packed yet. Every texture before the first that differs stays in place, so
    /// adding a texture or changing the overlay's atlas costs only their own mip chains.
    pub fn update(&mut self, level: &Atlas, stretched: &[TextureId], overlay: Option<&Atlas>) {
        if self.level_atlas.is(&level.identity)
            && self.stretched == stretched
            && overlay.is_none_or(|atlas| self.overlay_atlas.is(&atlas.identity))
        {
            return;
        }
        self.level_atlas = WeakIdentity::of(&level.identity);
        self.stretched = stretched.to_vec();
        self.overlay_atlas = overlay.map(|it| WeakIdentity::of(&it.identity)).unwrap_or_default();

        let of_level = level.shared().map(|(id, it)| (it, stretched.binary_search(&id).is_ok()));
        let of_overlay = overlay.into_iter().flat_map(Atlas::shared).map(|(_, it)| (it, false));
        let wanted: Vec<(&Arc<Texture>, bool)> = of_level.chain(of_overlay).collect();
        let is_same = |(packed, (texture, is_stretched)): &(&PackedTexture, &(&Arc<_>, bool))| {
            packed.source.as_ptr() == Arc::as_ptr(texture) && packed.is_stretched == *is_stretched
        };
        let kept = self.textures.iter().zip(&wanted).take_while(is_same).count();
        self.textures.truncate(kept);
        match self.textures.last() {
            Some(texture) => self.texels.truncate(texture.end),
            None => self.texels.replace(&disc_texels()),
        }
        for &(texture, is_stretched) in &wanted[kept..] {
            self.append(texture, is_stretched);
        }
    }

    /// Returns `None` for a texture or a picture that does not exist.
    pub fn lods(&self, texture: usize, picture: u32) -> Option<&Lods> {
        self.textures.get(texture)?.pictures.get(picture as usize)
    }

    /// Whether a texture shows anything near its bottom edge, which a hanging lamp's does not.
    pub fn reaches_its_foot(&self, texture: TextureId) -> bool {
        self.textures[texture.0 as usize].reaches_its_foot
    }

    fn append(&mut self, texture: &Arc<Texture>, is_stretched: bool) {
        let size = UVec2::new(texture.width(), texture.height());
        let mut pictures = Vec::new();
        for picture in texture.pictures() {
            let chain = mip_chain(Bitmap { size, texels: picture.into() }, is_stretched);
            pictures.push(self.append_chain(chain));
        }
        // Flat shading shows the first frame's mean in every frame, so that it does not flicker.
        let mean = self.texels[pictures[0][MEAN_LOD as usize].base as usize];
        let mean_mip = self.append_texels(UVec2::ONE, [mean & RGB | OPAQUE << 24]);
        for lods in &mut pictures {
            lods[MEAN_LOD as usize] = mean_mip;
        }
        let source = Arc::downgrade(texture);
        self.textures.push(PackedTexture {
            source,
            is_stretched,
            reaches_its_foot: reaches_its_foot(texture),
            pictures,
            end: self.texels.len(),
        });
    }

    fn append_chain(&mut self, chain: Vec<Bitmap>) -> Lods {
        let mut levels = Vec::new();
        for bitmap in chain {
            levels.push(self.append_texels(bitmap.size, bitmap.texels.iter().map(|texel| texel.0)));
        }
        std::array::from_fn(|lod| {
            // 181/128 is the square root of two, so that a size which is no power of two goes to the
            // nearest level of detail.
            let most_texels = ((FINEST_LOD_TEXELS * 181 / 128) >> lod).max(1);
            let fitting = levels.iter().find(|mip| unpack(mip.size).max_element() <= most_texels);
            *fitting.expect("the chain ends in one texel")
        })
    }

    fn append_texels(&mut self, size: UVec2, texels: impl IntoIterator<Item = u32>) -> Mip {
        let base = self.texels.len();
        self.texels.extend(texels);
        Mip { base: base as u32, size: pack(size) }
    }
}

/// Whether the lowest eighth of any picture has a texel that is not transparent.
fn reaches_its_foot(texture: &Texture) -> bool {
    let count = (texture.width() * texture.height().div_ceil(8)) as usize;
    let mut lowest = texture.pictures().flat_map(|picture| picture.iter().rev().take(count));
    lowest.any(|texel| texel.opacity() > 0)
}
