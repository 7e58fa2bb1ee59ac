//! Baking the lightmap, and keeping it up with the scene.
//!
//! A luxel is its indirect light plus the contribution of each source. Those are kept apart, so each
//! change redoes only its own part:
//!
//! | When | This is done again |
//! |---|---|
//! | a light flickers or changes colour | the sums of its luxels |
//! | a light moves | its own shadow rays |
//! | a door, pushwall or lift moves | the shadow rays that cross its way |
//!
//! The luxels always equal those of a fresh bake, so a frame depends on the scene's state and not on
//! its history. The bake uses floating point, but only operations that IEEE 754 rounds exactly, so
//! every platform gets the same luxels. `world::light_tiles` says how they are laid out.

mod colours;
mod direct;
mod emitter;
mod fan;
mod indirect;
mod movers;
mod sites;

use std::collections::HashMap;
use std::ops::Range;

pub(super) use colours::{colour_q8, light_colour_q8};
use direct::Contribution;
use emitter::Emitter;
pub(super) use emitter::source_q16;
use glam::{DVec2, IVec2, UVec3};
use indirect::Indirect;
use movers::{Changes, Motion, Movers};

use super::cores::map_in_parallel;
use crate::limits;
use crate::math::{from_q16, point_in_map_q16, to_q16};
use crate::render::common::colour::{channels, lerp, rolled_off};
use crate::render::common::light::light_at;
use crate::world::Scene;
use crate::world::grid::{Grid, cells_between};
use crate::world::light_tiles::{AMBIENT_TILE, PLANE_LUXELS};
use crate::world::solids::gap_at;
use crate::world::tracked::TrackedVec;

/// Testing a ray against more motions than this takes longer than tracing it.
const MOST_MOTIONS: usize = 6;
/// No shadow point of a cell's luxels is farther than this from its middle along an axis, in cells.
const CELL_SLACK: f64 = 0.51;

#[derive(Debug, Default)]
pub struct Lightmap {
    /// All light, tile after tile.
    pub luxels: TrackedVec<u32>,
    /// The indirect light alone. Unless the tiles cover the map, it has only the ambient tile.
    pub indirect_luxels: TrackedVec<u32>,
    indirect: Indirect,
    /// The level's lights, the scene's flashes and the sun.
    sources: Vec<Source>,
    /// For each tile, the contributions that are not dark, each with the index of its source.
    contributions: Vec<Vec<(usize, Contribution)>>,
    movers: Movers,
    /// The luxels to add up again, by their tile.
    stale: HashMap<u32, Range<usize>>,
}

#[derive(Clone, Debug, Default)]
struct Source {
    /// Its shape, and the revision of the tiles that it reaches. A flash that is out has none.
    emitter: Option<(Emitter, u32)>,
    colour_q8: UVec3,
    /// The tiles that it may contribute to.
    tiles: Vec<u32>,
}

impl Lightmap {
    /// Creates one that has only the ambient light. The first [`Self::update`] bakes the rest.
    pub fn new(scene: &Scene) -> Self {
        let grid = &scene.grid;
        let indirect = Indirect::new(scene);
        let ambient = vec![indirect.ambient_luxel(); tile_luxels(grid)];
        Self {
            luxels: TrackedVec::new(ambient.clone()),
            indirect_luxels: TrackedVec::new(ambient),
            indirect,
            sources: vec![Source::default(); scene.level().lights.len() + limits::FLASHES + 1],
            movers: Movers::new(scene),
            ..Self::default()
        }
    }

    /// Whether the next update bakes all of the scene's light.
    pub fn is_unbaked(&self, scene: &Scene) -> bool {
        scene.light_tiles.count > 1 && self.contributions.is_empty()
    }

    /// Catches up with the scene. No camera has a part in that, so one lightmap serves them all.
    pub fn update(&mut self, scene: &Scene) {
        let tiles = scene.light_tiles.count as usize;
        if tiles == 1 {
            return;
        }
        if self.is_unbaked(scene) && scene.light_tiles.covers_map {
            let cells = cells_between(IVec2::ZERO, scene.grid.size.as_ivec2() - 1);
            self.bake_indirect(&scene.grid, &Vec::from_iter(cells));
        }
        self.luxels.grow_to(tiles * tile_luxels(&scene.grid), self.indirect.ambient_luxel());
        self.contributions.resize_with(tiles, Vec::new);

        // Sources that have changed go first, since their tiles may be other cells' by now.
        let mut moved = Vec::new();
        for (index, source) in sources_of(scene).enumerate() {
            if source.emitter != self.sources[index].emitter {
                self.remove_light_of(index);
                moved.push((index, source));
            } else if source.colour_q8 != self.sources[index].colour_q8 {
                self.recolour(index, source.colour_q8);
            }
        }
        let changes = self.movers.follow(scene);
        self.follow_movers(scene, &changes);
        self.add_light_of(&scene.grid, moved);
        self.add_up(&scene.grid);
    }

    /// The light at the top, middle and bottom of something upright that stands at the height
    /// `base`, interpolated between the planes in the gap there.
    pub fn upright(&self, grid: &Grid, at: DVec2, base: f64, lift: f64, height: f64) -> [u32; 3] {
        let point_q16 = point_in_map_q16(at, grid.size);
        let gap = gap_at(grid.bare_list(point_q16 >> 16), to_q16(base));
        let halves = gap.last_plane - gap.first_plane;
        let light_on = |half| light_at(grid, &self.luxels, point_q16, gap.first_plane + half);
        [1.0, 0.5, 0.0].map(|part| {
            let above_first = base - from_q16(gap.base_q16()) + lift + part * height;
            let halves_q8 = ((above_first * 512.0) as u32).min(halves << 8);
            let half = (halves_q8 >> 8).min(halves - 1);
            lerp(light_on(half), light_on(half + 1), halves_q8 - (half << 8))
        })
    }

    fn bake_indirect(&mut self, grid: &Grid, cells: &[IVec2]) {
        let tiles = map_in_parallel(cells, |&cell| self.indirect.bake(grid, cell));
        for (&cell, luxels) in cells.iter().zip(tiles) {
            let tile = grid.light_tile_at(cell);
            self.indirect_luxels.write(tile as usize * luxels.len(), &luxels);
            self.mark(tile, 0..luxels.len());
        }
    }

    fn add_light_of(&mut self, grid: &Grid, sources: Vec<(usize, Source)>) {
        let mut jobs = Vec::new();
        for (index, mut source) in sources {
            let cells = source.emitter.iter().flat_map(|(emitter, _)| emitter.cells(grid));
            for cell in cells.filter(|&cell| grid.light_tile_at(cell) != AMBIENT_TILE) {
                source.tiles.push(grid.light_tile_at(cell));
                jobs.push((index, cell));
            }
            self.sources[index] = source;
        }
        let traced = map_in_parallel(&jobs, |&(index, cell)| {
            Contribution::new(grid, &self.sources[index].emitter.as_ref()?.0, cell)
        });
        for ((index, cell), contribution) in jobs.into_iter().zip(traced) {
            self.replace(grid.light_tile_at(cell), index, contribution);
        }
    }

    fn remove_light_of(&mut self, index: usize) {
        for tile in std::mem::take(&mut self.sources[index]).tiles {
            self.replace(tile, index, None);
        }
    }

    fn recolour(&mut self, index: usize, colour_q8: UVec3) {
        self.sources[index].colour_q8 = colour_q8;
        for tile in self.sources[index].tiles.clone() {
            if let Some(contribution) = self.contribution(tile, index) {
                self.mark(tile, contribution.luxels());
            }
        }
    }

    fn follow_movers(&mut self, scene: &Scene, changes: &Changes) {
        let grid = &scene.grid;
        if changes.motions.is_empty() {
            return;
        }
        let has_tile =
            |&cell: &IVec2| grid.contains(cell) && grid.light_tile_at(cell) != AMBIENT_TILE;
        let reshaped = Vec::from_iter(changes.reshaped.iter().copied().filter(has_tile));
        if scene.light_tiles.covers_map {
            self.bake_indirect(grid, &reshaped);
        }
        for index in 0..self.sources.len() {
            let Some((emitter, _)) = self.sources[index].emitter else { continue };
            for &cell in &reshaped {
                self.replace(
                    grid.light_tile_at(cell),
                    index,
                    Contribution::new(grid, &emitter, cell),
                );
            }
            let is_near = |motion: &&Motion| emitter.may_reach(&motion.swept);
            let motions: Vec<Motion> = changes.motions.iter().filter(is_near).copied().collect();
            if motions.is_empty() {
                continue;
            }
            let may_change = |cell: &IVec2| {
                let middle = cell.as_dvec2() + 0.5;
                motions.iter().any(|it| emitter.may_cross(middle, CELL_SLACK, &it.swept))
            };
            let few_motions = (motions.len() <= MOST_MOTIONS).then_some(&motions[..]);
            for cell in emitter.cells(grid).into_iter().filter(may_change).filter(has_tile) {
                let tile = grid.light_tile_at(cell);
                let before = self.contribution(tile, index);
                let after = Contribution::after(before, grid, &emitter, cell, few_motions);
                if after.as_ref() != before {
                    self.replace(tile, index, after);
                }
            }
        }
    }

    fn contribution(&self, tile: u32, index: usize) -> Option<&Contribution> {
        let own = self.contributions[tile as usize].iter().find(|(source, _)| *source == index);
        own.map(|(_, contribution)| contribution)
    }

    /// Replaces what a source contributes to a tile.
    fn replace(&mut self, tile: u32, index: usize, new: Option<Contribution>) {
        let old = self.contribution(tile, index).map(Contribution::luxels);
        for luxels in old.into_iter().chain(new.as_ref().map(Contribution::luxels)) {
            self.mark(tile, luxels);
        }
        let contributions = &mut self.contributions[tile as usize];
        contributions.retain(|(source, _)| *source != index);
        contributions.extend(new.map(|contribution| (index, contribution)));
    }

    fn mark(&mut self, tile: u32, luxels: Range<usize>) {
        let stale = self.stale.entry(tile).or_insert(luxels.clone());
        *stale = stale.start.min(luxels.start)..stale.end.max(luxels.end);
    }

    /// Adds up the light of the stale luxels. The sums are integers, so their order does not matter.
    fn add_up(&mut self, grid: &Grid) {
        let mut sums_q16 = Vec::new();
        let mut luxels = Vec::new();
        for (tile, stale) in std::mem::take(&mut self.stale) {
            let first = tile as usize * tile_luxels(grid) + stale.start;
            let indirect = self.indirect_luxels.get(first..first + stale.len());
            let indirect = indirect.unwrap_or(&self.indirect_luxels[..stale.len()]);
            sums_q16.clear();
            sums_q16.extend(indirect.iter().map(|&luxel| channels(luxel) << 9));
            for (index, contribution) in &self.contributions[tile as usize] {
                contribution.add_to(&mut sums_q16, stale.start, self.sources[*index].colour_q8);
            }
            luxels.clear();
            luxels.extend(sums_q16.iter().map(|&sum_q16| rolled_off((sum_q16 + 256) >> 9)));
            self.luxels.write(first, &luxels);
        }
    }
}

fn tile_luxels(grid: &Grid) -> usize {
    (grid.light_planes * PLANE_LUXELS) as usize
}

/// The scene's sources as they are now, with no tiles yet.
fn sources_of(scene: &Scene) -> impl Iterator<Item = Source> {
    let source = |emitter, revision, colour_q8| Source {
        emitter: Some((emitter, revision)),
        colour_q8,
        tiles: Vec::new(),
    };
    let level = scene.level();
    let lights = level.lights.iter().zip(&scene.light_tiles.revisions).enumerate();
    let lights = lights.map(move |(index, (light, &revision))| {
        let colour_q8 = light_colour_q8(light, index, scene);
        source(Emitter::point(scene, light), revision, colour_q8)
    });
    let flashes = (0..limits::FLASHES).map(move |index| {
        scene.flashes().get(index).map_or_else(Source::default, |flash| {
            source(Emitter::point(scene, flash), 0, colour_q8(flash.colour, flash.intensity))
        })
    });
    let sun = level.atmosphere.sun;
    let sun = sun.map(|sun| source(Emitter::sun(&sun), 0, colour_q8(sun.colour, sun.intensity)));
    lights.chain(flashes).chain(sun)
}

#[cfg(test)]
mod tests;
