//! The layout of the lightmap: which cells have baked light, and where it is kept.
//!
//! A lit cell has a light tile: a grid of luxels (lightmap texels) on each of a stack of horizontal
//! planes, which lie half a cell apart in each gap between its solids. A flat level has three. All
//! other cells share one tile of the ambient light. Tiles share no luxels, so interpolation never
//! carries light through a wall. Setup bakes the luxels, so a game that is never drawn has none.

use glam::IVec2;

use super::grid::{Grid, cells_between};
use super::{Height, Level, Light, Shape, Tile, solids};

/// The luxels along a side of a cell. The outer ones lie on its edges.
pub const LUXELS_ACROSS: u32 = 5;
/// The luxels on one plane of a tile.
pub const PLANE_LUXELS: u32 = LUXELS_ACROSS * LUXELS_ACROSS;
/// In a flat level, a tile has a plane at the floor, one at half height and one at the ceiling.
pub const FLAT_PLANES: u32 = 3;
/// The light that shows a texel in its own colour. A channel holds up to twice as much.
pub const NEUTRAL_LIGHT: u32 = 0x80_8080;
/// The tile of every cell that has none of its own.
pub const AMBIENT_TILE: u32 = 0;

#[derive(Debug)]
pub struct LightTiles {
    /// Whether every cell has a tile for good. In a map that is too large for that, only the cells
    /// that a point light reaches have one.
    pub covers_map: bool,
    /// The number of tiles, in use or free.
    pub count: u32,
    /// For each light, how often its cells have been given tiles anew.
    pub revisions: Vec<u32>,
    free: Vec<u32>,
}

impl LightTiles {
    /// Points each lit cell of `grid` at a tile.
    pub fn new(grid: &mut Grid, level: &Level) -> Self {
        let mut tiles = Self {
            covers_map: level.has_lightmap() && level.fits_lightmap(),
            count: 1,
            revisions: vec![0; level.lights.len()],
            free: Vec::new(),
        };
        if tiles.covers_map {
            cells_between(IVec2::ZERO, grid.size.as_ivec2() - 1)
                .for_each(|cell| tiles.allocate(grid, cell));
        } else {
            level.lights.iter().for_each(|light| tiles.allocate_around(grid, level, light));
        }
        tiles
    }

    /// Follows one of the level's lights, which was `old` before.
    pub fn follow_light(&mut self, grid: &mut Grid, level: &Level, index: usize, old: &Light) {
        let new = &level.lights[index];
        if self.covers_map || (old.position, old.radius) == (new.position, new.radius) {
            return;
        }
        for cell in old.cells().filter(|&cell| level.tile(cell).is_some()) {
            let tile = grid.light_tile_at(cell);
            if tile != AMBIENT_TILE && !level.lights.iter().any(|light| light.reaches(cell)) {
                self.free.push(tile);
                grid.set_light_tile(cell, AMBIENT_TILE);
            }
        }
        self.allocate_around(grid, level, new);
        self.revisions[index] = self.revisions[index].wrapping_add(1);
    }

    fn allocate_around(&mut self, grid: &mut Grid, level: &Level, light: &Light) {
        // In a flat level a light falls on no part of a fixed wall's cell.
        let has_heights = grid.has_heights;
        let can_be_lit = |tile: &Tile| tile.shape != Shape::Wall || has_heights;
        for cell in light.cells().filter(|&cell| level.tile(cell).is_some_and(can_be_lit)) {
            self.allocate(grid, cell);
        }
    }

    fn allocate(&mut self, grid: &mut Grid, cell: IVec2) {
        if grid.light_tile_at(cell) == AMBIENT_TILE {
            let tile = self.free.pop().unwrap_or(self.count);
            self.count = self.count.max(tile + 1);
            grid.set_light_tile(cell, tile);
        }
    }
}

/// The most planes that any cell of a level needs, which is with its lift at the lowest.
pub fn planes_of(level: &Level) -> u32 {
    if !level.has_heights() {
        return FLAT_PLANES;
    }
    let top_q16 = level.top().q16();
    let planes = level.tiles().iter().map(|tile| {
        let lowest = tile.lift_height.into_iter().fold(tile.floor_height, Height::min);
        let [.., end] = solids::bare_list(tile, lowest.q16(), top_q16);
        end.light_plane()
    });
    planes.max().unwrap_or(FLAT_PLANES)
}
