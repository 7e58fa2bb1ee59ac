//! The levels and the atlases of a batch, each kind laid end to end in one table of words.
//!
//! The tables are laid out anew for each batch. One that lands where it lay before is copied only as
//! far as it has changed, so a batch of the same scenes uploads little.

use std::collections::HashMap;

use bytemuck::Pod;

use super::resources::WORD;
use crate::render::Plan;
use crate::world::tracked::{TrackedVec, Version};

#[derive(Debug, Default)]
pub struct Arena {
    pub words: TrackedVec<u32>,
    /// The first word and the version of each table that `words` holds, in their order.
    tables: Vec<(usize, Version)>,
    /// The number of those that belong to the present layout, and the word after their last.
    count: usize,
    end: usize,
}

impl Arena {
    fn restart(&mut self) {
        // Tables beyond the last layout's end may have been written over by it.
        self.tables.truncate(self.count);
        (self.count, self.end) = (0, 0);
    }

    /// Appends a table, and returns the index of its first word.
    fn push<T: Pod + PartialEq>(&mut self, table: &TrackedVec<T>) -> u32 {
        let start = self.end;
        if self.count == self.tables.len() {
            self.tables.push((start, Version::default()));
        }
        let (old_start, version) =
            std::mem::replace(&mut self.tables[self.count], (start, table.version()));
        let since = if old_start == start { version } else { Version::default() };
        for range in table.changed_since(since) {
            let first = start + range.start * size_of::<T>() / WORD;
            self.words.write(first, bytemuck::cast_slice(&table[range]));
        }
        self.count += 1;
        self.end += size_of_val(&table[..]) / WORD;
        start as u32
    }
}

/// Where the tables of a scene start: the first three among the levels, and the last among the atlases.
#[derive(Clone, Copy, Debug)]
pub struct ScenePlace {
    pub level_words: u32,
    pub blocks: u32,
    pub mips: u32,
    pub texels: u32,
}

#[derive(Debug, Default)]
pub struct SceneArenas {
    pub levels: Arena,
    pub atlases: Arena,
    /// What has been placed so far, by the key of its identity.
    scene_places: HashMap<usize, ScenePlace>,
    atlas_places: HashMap<usize, u32>,
}

impl SceneArenas {
    pub fn restart(&mut self) {
        self.levels.restart();
        self.atlases.restart();
        self.scene_places.clear();
        self.atlas_places.clear();
    }

    /// The bytes that the levels would take with a plan's among them.
    pub fn level_bytes_with(&self, plan: &Plan) -> usize {
        let Plan { grid, mips, lightmap, .. } = *plan;
        let own = size_of_val(&grid.blocks[..])
            + size_of_val(&grid.solids[..])
            + size_of_val(&mips[..])
            + WORD * (grid.occupancy.len() + grid.cells.len() + lightmap.len());
        let is_placed = self.scene_places.contains_key(&grid.identity.key());
        WORD * self.levels.end + if is_placed { 0 } else { own }
    }

    /// Returns the place of a plan's scene, after adding it if it is new.
    pub fn place(&mut self, plan: &Plan) -> ScenePlace {
        let Self { levels, atlases, scene_places, atlas_places } = self;
        *scene_places.entry(plan.grid.identity.key()).or_insert_with(|| {
            // These four follow one another as `GridLayout` expects.
            let level_words = levels.push(&plan.grid.occupancy);
            levels.push(&plan.grid.cells);
            levels.push(&plan.grid.solids);
            levels.push(plan.lightmap);
            let texels = atlas_places.entry(plan.textures_identity.key());
            ScenePlace {
                level_words,
                blocks: levels.push(&plan.grid.blocks),
                mips: levels.push(plan.mips),
                texels: *texels.or_insert_with(|| atlases.push(plan.texels)),
            }
        })
    }
}

#[cfg(test)]
#[test]
fn an_arena_holds_its_tables_whatever_it_held_before() {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut tables: [TrackedVec<u32>; 4] = Default::default();
    let mut arena = Arena::default();
    for _ in 0..3000 {
        let table = &mut tables[rng.usize(..4)];
        let items = vec![rng.u32(..); 200 * rng.usize(1..4)];
        if rng.bool() {
            table.replace(&items)
        } else {
            table.write(0, &items[..1])
        }
        let chosen = Vec::from_iter(tables.iter().filter(|_| rng.u8(..8) > 0));
        arena.restart();
        let starts = Vec::from_iter(chosen.iter().map(|table| arena.push(table) as usize));
        for (table, start) in chosen.into_iter().zip(starts) {
            assert_eq!(arena.words[start..][..table.len()], table[..]);
        }
    }
}
