//! Packing a level's textures and their mip levels into one array.

use std::collections::BTreeSet;

use glam::UVec2;

use super::mips::Bitmap;
use crate::render::plan::{FLAT_CLASS, MIP_CLASSES, Mip, pack, unpack};
use crate::render::reference::colour::{OPAQUE, RGB};
use crate::world::table::Table;
use crate::world::{Atlas, Level, TextureId};

type Classes = [Mip; MIP_CLASSES as usize];

#[derive(Debug, Default)]
pub struct Textures {
    pub texels: Table<u32>,
    /// The classes of each texture's current frame.
    pub mips: Table<Mip>,
    /// The most texels along a side of any floor or ceiling.
    pub largest_flat: u32,
    /// The classes of every picture, by texture.
    pictures: Vec<Vec<Classes>>,
    /// The animations that the cast and the painter look up. Setup looks up the sprites' own.
    animated: Vec<TextureId>,
}

impl Textures {
    pub fn new(level: &Level) -> Self {
        let flats =
            level.tiles().iter().flat_map(|tile| tile.ceiling.into_iter().chain([tile.floor]));
        let faces = level.tiles().iter().flat_map(|tile| tile.faces);
        let on_cells: BTreeSet<TextureId> = flats.clone().chain(faces).collect();

        let mut texels = Vec::new();
        let mut pictures = Vec::new();
        for (id, texture) in level.atlas.iter() {
            let size = UVec2::new(texture.width(), texture.height());
            let mut classes: Vec<Classes> = (texture.pictures())
                .map(|picture| Bitmap { size, texels: picture.to_vec() })
                .map(|bitmap| pack_chain(mip_chain(bitmap, on_cells.contains(&id)), &mut texels))
                .collect();
            // The flat colour is the mean of the first frame, so that it does not flicker.
            let mean = texels[classes[0][FLAT_CLASS as usize].base as usize];
            let flat = Mip { base: texels.len() as u32, size: pack(UVec2::ONE) };
            texels.push(mean & RGB | OPAQUE << 24);
            classes.iter_mut().for_each(|picture| picture[FLAT_CLASS as usize] = flat);
            pictures.push(classes);
        }

        let side = |id: TextureId| level.atlas[id].width().max(level.atlas[id].height());
        let looked_up = on_cells.into_iter().chain(level.atmosphere.sky);
        Self {
            texels: Table::new(texels),
            mips: Table::new(pictures.iter().flat_map(|classes| classes[0]).collect()),
            largest_flat: flats.map(side).max().unwrap_or(1),
            animated: looked_up.filter(|&id| level.atlas[id].frames() > 1).collect(),
            pictures,
        }
    }

    pub fn animate(&mut self, atlas: &Atlas, tick: u32) {
        for &id in &self.animated {
            let classes = &self.pictures[id.0 as usize][atlas[id].frame_at(tick) as usize];
            self.mips.write((id.0 * MIP_CLASSES) as usize, classes);
        }
    }

    /// `None` for a texture or a picture that the level does not have.
    pub fn mip(&self, texture: TextureId, picture: u32, class: u32) -> Option<Mip> {
        Some(self.pictures.get(texture.0 as usize)?.get(picture as usize)?[class as usize])
    }
}

/// Halves a picture down to one texel. One that is stretched over a square keeps its shorter side
/// until the longer has come down to it.
fn mip_chain(picture: Bitmap, is_stretched: bool) -> Vec<Bitmap> {
    let mut chain = vec![picture];
    while let Some(last) = chain.last().filter(|last| last.size != UVec2::ONE) {
        let half = (last.size + 1) / 2;
        let size =
            if is_stretched { last.size.min(UVec2::splat(half.max_element())) } else { half };
        chain.push(last.shrunk(size));
    }
    for level in (1..chain.len()).rev() {
        let (larger, smaller) = chain.split_at_mut(level);
        larger[level - 1].bleed_from(&smaller[0]);
    }
    chain
}

fn pack_chain(chain: Vec<Bitmap>, texels: &mut Vec<u32>) -> Classes {
    let levels: Vec<Mip> = (chain.into_iter())
        .map(|bitmap| {
            let base = texels.len() as u32;
            texels.extend(bitmap.texels.iter().map(|texel| texel.0));
            Mip { base, size: pack(bitmap.size) }
        })
        .collect();
    std::array::from_fn(|class| {
        // The root of two above the class's own size, so that odd sizes go to the nearest class.
        let most_texels = (1448 >> class).max(1);
        let fitting = levels.iter().find(|mip| unpack(mip.size).max_element() <= most_texels);
        *fitting.expect("the chain ends in one texel")
    })
}
