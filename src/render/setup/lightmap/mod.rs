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
use sites::Sites;

use crate::limits;
use crate::math::{from_q16, point_in_map_q16, to_q16};
use crate::render::common::colour::{channels, lerp, rolled_off};
use crate::render::common::light::light_at;
use crate::world::Scene;
use crate::world::grid::{Grid, cells_between};
use crate::world::light_tiles::{AMBIENT_TILE, PLANE_LUXELS};
use crate::world::solids::gap_at;
use crate::world::tracked::TrackedVec;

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
    /// Bakes the indirect light. The first [`Self::update`] adds the rest.
    pub fn new(scene: &Scene) -> Self {
        let grid = &scene.grid;
        let indirect = Indirect::new(scene);
        let ambient = vec![indirect.ambient_luxel(); tile_luxels(grid)];
        let mut lightmap = Self {
            luxels: TrackedVec::new(ambient.clone()),
            indirect_luxels: TrackedVec::new(ambient),
            indirect,
            sources: vec![Source::default(); scene.level().lights.len() + limits::FLASHES + 1],
            movers: Movers::new(scene),
            ..Self::default()
        };
        if scene.light_tiles.covers_map {
            for cell in cells_between(IVec2::ZERO, grid.size.as_ivec2() - 1) {
                lightmap.bake_indirect(grid, cell);
            }
        }
        lightmap
    }

    /// Catches up with the scene, as it looks from a place.
    pub fn update(&mut self, scene: &Scene, camera: DVec2) {
        let tiles = scene.light_tiles.count as usize;
        if tiles == 1 {
            return;
        }
        self.luxels.grow_to(tiles * tile_luxels(&scene.grid), self.indirect.ambient_luxel());
        self.contributions.resize_with(tiles, Vec::new);

        // Sources that have changed go first, since their tiles may be other cells' by now.
        let mut moved = Vec::new();
        for (index, source) in sources_of(scene, camera).enumerate() {
            if source.emitter != self.sources[index].emitter {
                self.remove_light_of(index);
                moved.push((index, source));
            } else if source.colour_q8 != self.sources[index].colour_q8 {
                self.recolour(index, source.colour_q8);
            }
        }
        let changes = self.movers.follow(scene);
        self.follow_movers(scene, &changes);
        for (index, source) in moved {
            self.add_light_of(&scene.grid, index, source);
        }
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

    fn bake_indirect(&mut self, grid: &Grid, cell: IVec2) {
        let tile = grid.light_tile_at(cell);
        let luxels = self.indirect.bake(grid, cell);
        self.indirect_luxels.write(tile as usize * luxels.len(), &luxels);
        self.mark(tile, 0..luxels.len());
    }

    fn add_light_of(&mut self, grid: &Grid, index: usize, mut source: Source) {
        if let Some((emitter, _)) = &source.emitter {
            for cell in emitter.cells(grid) {
                self.trace(grid, index, emitter, cell, None);
                source.tiles.push(grid.light_tile_at(cell));
            }
        }
        self.sources[index] = source;
    }

    fn remove_light_of(&mut self, index: usize) {
        for tile in std::mem::take(&mut self.sources[index]).tiles {
            if let Some(contribution) = self.take(tile, index) {
                self.mark(tile, contribution.luxels());
            }
        }
    }

    fn recolour(&mut self, index: usize, colour_q8: UVec3) {
        self.sources[index].colour_q8 = colour_q8;
        for tile in self.sources[index].tiles.clone() {
            let own = self.contributions[tile as usize].iter().find(|(source, _)| *source == index);
            if let Some((_, contribution)) = own {
                self.mark(tile, contribution.luxels());
            }
        }
    }

    fn follow_movers(&mut self, scene: &Scene, changes: &Changes) {
        let grid = &scene.grid;
        if changes.motions.is_empty() {
            return;
        }
        let reshaped = changes.reshaped.iter().copied().filter(|&cell| grid.contains(cell));
        if scene.light_tiles.covers_map {
            reshaped.clone().for_each(|cell| self.bake_indirect(grid, cell));
        }
        for index in 0..self.sources.len() {
            let Some((emitter, _)) = self.sources[index].emitter else { continue };
            for cell in reshaped.clone().filter(|&cell| emitter.reaches(cell)) {
                self.trace(grid, index, &emitter, cell, None);
            }
            let is_near = |motion: &&Motion| emitter.may_reach(&motion.swept);
            let motions: Vec<Motion> = changes.motions.iter().filter(is_near).copied().collect();
            if motions.is_empty() {
                continue;
            }
            for cell in emitter.cells(grid) {
                let middle = cell.as_dvec2() + 0.5;
                if motions.iter().any(|it| emitter.may_cross(middle, CELL_SLACK, &it.swept)) {
                    self.trace(grid, index, &emitter, cell, Some(&motions));
                }
            }
        }
    }

    /// Traces a source's shadow rays to a cell: those that some motions affect, or else all.
    fn trace(
        &mut self,
        grid: &Grid,
        index: usize,
        emitter: &Emitter,
        cell: IVec2,
        motions: Option<&[Motion]>,
    ) {
        let tile = grid.light_tile_at(cell);
        if tile == AMBIENT_TILE {
            return;
        }
        let mut kept = self.take(tile, index);
        if let Some(outdated) = kept.take_if(|_| motions.is_none()) {
            self.mark(tile, outdated.luxels());
        }
        let sites = Sites::new(grid, cell, |z_q16| emitter.reaches_height(z_q16));
        let Some(mut contribution) = kept.or_else(|| Contribution::dark(&sites)) else { return };
        if contribution.trace(grid, emitter, &sites, motions) {
            self.mark(tile, contribution.luxels());
        }
        if !contribution.is_dark() {
            self.contributions[tile as usize].push((index, contribution));
        }
    }

    fn take(&mut self, tile: u32, index: usize) -> Option<Contribution> {
        let contributions = &mut self.contributions[tile as usize];
        let place = contributions.iter().position(|(source, _)| *source == index)?;
        Some(contributions.swap_remove(place).1)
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
fn sources_of(scene: &Scene, camera: DVec2) -> impl Iterator<Item = Source> {
    let source = |emitter, revision, colour_q8| Source {
        emitter: Some((emitter, revision)),
        colour_q8,
        tiles: Vec::new(),
    };
    let level = scene.level();
    let lights = level.lights.iter().zip(&scene.light_tiles.revisions).enumerate();
    let lights = lights.map(move |(index, (light, &revision))| {
        let colour_q8 = light_colour_q8(light, index, scene.tick, camera);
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
