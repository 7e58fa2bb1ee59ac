//! What setup derives from a level once: the features that it needs, its table of mips and its
//! lightmap.

use std::collections::BTreeSet;

use glam::UVec2;

use super::lightmap::Lightmap;
use super::textures::PackedAtlas;
use crate::render::plan::{Features, LODS, Mip};
use crate::world::cache::WeakIdentity;
use crate::world::grid::Block;
use crate::world::solids::SKY;
use crate::world::tracked::TrackedVec;
use crate::world::{Scene, TextureId, Tile};

#[derive(Debug, Default)]
pub struct LevelTables {
    /// The scene that these are for.
    pub scene: WeakIdentity,
    /// These go by the level and not by what is in view, so that pipelines seldom change.
    pub features: Features,
    /// The floor and the ceiling of the first tile, which without flats are those of every cell.
    pub common_flats: UVec2,
    /// The longest side of any floor's or ceiling's texture.
    pub largest_flat_texels: u32,
    /// The textures that are not square, yet cover a square face or floor, in ascending order.
    pub stretched: Vec<TextureId>,
    /// The animated textures that backends look up in `mips`. A billboard brings its own mip.
    animated: Vec<TextureId>,
    /// The levels of detail of each texture, in the current frame of its animation.
    pub mips: TrackedVec<Mip>,
    pub lightmap: Lightmap,
}

impl LevelTables {
    /// Starts anew, unless the tables are this scene's already.
    pub fn update(&mut self, scene: &Scene) {
        if self.scene.is(&scene.grid.identity) {
            return;
        }
        let level = scene.level();
        let atlas = &level.atlas;
        let has_heights = scene.grid.has_heights;
        // With heights, a wall with no texture for its top shows that of its west face there.
        let walls = level.tiles().iter().filter(|tile| has_heights && tile.shape.is_solid());
        let wall_tops = walls.map(|tile| tile.roof.unwrap_or(tile.faces[0]));
        let flats = level.tiles().iter().flat_map(Tile::flat_textures).chain(wall_tops);
        let on_cells: BTreeSet<TextureId> = level.tiles().iter().flat_map(Tile::textures).collect();
        let is_oblong = |&id: &TextureId| atlas[id].width() != atlas[id].height();
        let looked_up = on_cells.iter().copied().chain(level.atmosphere.sky);

        let blocks = &scene.grid.blocks;
        let flats_of = |tile: &Tile| [tile.floor.0, tile.ceiling.map_or(SKY, |id| id.0)];
        let common_flats = flats_of(&level.tiles()[0]);
        let features = Features {
            layers: blocks.iter().any(Block::is_see_through) || !level.sprites.is_empty(),
            flats: has_heights
                || level.tiles().iter().any(|tile| flats_of(tile) != common_flats)
                || common_flats.contains(&SKY)
                || level.atmosphere.sky.is_some(),
            heights: has_heights,
            lights: level.has_lightmap() || level.atmosphere.ambient != [255; 3],
            traced: level.has_lightmap() || on_cells.iter().any(|&id| atlas[id].reflect() > 0.0),
            ..Features::NONE
        };
        let longer_side = |id: TextureId| atlas[id].width().max(atlas[id].height());
        *self = Self {
            scene: WeakIdentity::of(&scene.grid.identity),
            features,
            common_flats: common_flats.into(),
            largest_flat_texels: flats.map(longer_side).max().unwrap_or(1),
            stretched: on_cells.iter().copied().filter(is_oblong).collect(),
            animated: looked_up.filter(|&id| atlas[id].frames() > 1).collect(),
            mips: TrackedVec::default(),
            lightmap: Lightmap::new(scene),
        };
    }

    /// Fills the table on the first call, and points each animation at its current frame.
    pub fn update_mips(&mut self, scene: &Scene, textures: &PackedAtlas) {
        let atlas = &scene.level().atlas;
        let lods = |id: TextureId, frame: u32| {
            textures.lods(id.0 as usize, frame).expect("the level's textures have been packed")
        };
        if self.mips.is_empty() {
            self.mips = TrackedVec::new(atlas.iter().flat_map(|(id, _)| *lods(id, 0)).collect());
        }
        for &id in &self.animated {
            self.mips.write((id.0 * LODS) as usize, lods(id, atlas[id].frame_at(scene.tick)));
        }
    }
}
