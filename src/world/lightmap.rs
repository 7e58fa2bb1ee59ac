//! The lightmap: which cells have baked light, and which of that light is out of date.
//!
//! A cell within reach of a light has a light tile: a grid of luxels (lightmap texels) on each of a
//! stack of horizontal planes, which lie half a cell apart in each gap between its solids. A flat
//! level has three. All other cells share one tile of the ambient light. Tiles share no
//! luxels, so interpolation never carries light through a wall.
//!
//! Changes to the scene only mark light as dirty. It is baked when a frame next asks for it, so a
//! game that is never drawn never bakes.

use std::collections::HashSet;
use std::sync::{Mutex, OnceLock, PoisonError};

use glam::IVec2;

use super::bake::{ambient_luxel, bake_cell, lights_up, lit_cells, reaches};
use super::grid::Grid;
use super::tracked::TrackedVec;
use super::{Height, Level, Light, Shape, Tile, solids};

/// The luxels along a side of a cell. The outer ones lie on its edges.
pub const LUXELS_ACROSS: u32 = 5;
/// The luxels on one plane of a tile.
pub const PLANE_LUXELS: u32 = LUXELS_ACROSS * LUXELS_ACROSS;
/// In a flat level, a tile has a plane at the floor, one at half height and one at the ceiling.
pub const FLAT_PLANES: u32 = 3;
/// The light that shows a texel in its own colour. A channel holds up to twice as much.
pub const NEUTRAL_LIGHT: u32 = 0x80_8080;
/// The tile of every cell that no light reaches.
const AMBIENT_TILE: u32 = 0;

#[derive(Debug)]
pub struct Lightmap {
    /// The luxels, tile after tile, while none is dirty.
    clean: OnceLock<TrackedVec<u32>>,
    /// The luxels and the work that they wait for, otherwise. The lock lets a frame bake through a
    /// shared reference to the scene.
    dirty: Mutex<Dirty>,
    tile_count: u32,
    free_tiles: Vec<u32>,
}

#[derive(Debug, Default)]
struct Dirty {
    luxels: TrackedVec<u32>,
    /// The cells to bake again.
    cells: HashSet<IVec2>,
    /// The cells in which a box has moved. Whatever they can shadow is to be baked again.
    occluders: HashSet<IVec2>,
}

impl Lightmap {
    /// Gives a tile to each cell that a light reaches, and leaves them all dirty.
    pub fn new(grid: &mut Grid, level: &Level) -> Self {
        let tile_luxels = grid.light_planes * PLANE_LUXELS;
        let ambient = vec![ambient_luxel(level.atmosphere.ambient); tile_luxels as usize];
        let mut lightmap = Self {
            clean: OnceLock::from(TrackedVec::new(ambient)),
            dirty: Mutex::default(),
            tile_count: 1,
            free_tiles: Vec::new(),
        };
        for light in &level.lights {
            lightmap.add_light(grid, level, light);
        }
        lightmap
    }

    /// Marks what a light altered when it was changed from `old` to `new`, which `level` now holds.
    pub fn light_changed(&mut self, grid: &mut Grid, level: &Level, old: &Light, new: &Light) {
        for cell in lit_cells(old) {
            if !grid.contains(cell) || grid.light_tile_at(cell) == AMBIENT_TILE {
                continue;
            }
            if level.lights.iter().any(|light| lights_up(light, cell)) {
                self.dirty_mut().cells.insert(cell);
            } else {
                self.free_tiles.push(grid.light_tile_at(cell));
                grid.set_light_tile(cell, AMBIENT_TILE);
            }
        }
        self.add_light(grid, level, new);
    }

    /// Marks the shadows of the boxes in some cells.
    pub fn occluders_moved(&mut self, cells: impl IntoIterator<Item = IVec2>) {
        self.dirty_mut().occluders.extend(cells);
    }

    /// Bakes whatever is dirty, and returns the luxels.
    pub fn luxels(&self, grid: &Grid, level: &Level) -> &TrackedVec<u32> {
        self.clean.get_or_init(|| {
            let mut dirty = self.dirty.lock().unwrap_or_else(PoisonError::into_inner);
            let Dirty { mut luxels, mut cells, occluders } = std::mem::take(&mut *dirty);
            for light in &level.lights {
                for &occluder in occluders.iter().filter(|&&cell| reaches(light, cell)) {
                    cells.extend(cells_shadowed(light, occluder));
                }
            }
            // A lift moves the planes of its own cells, whether or not it shadows them.
            cells.extend(occluders);
            let tile_luxels = grid.light_planes * PLANE_LUXELS;
            luxels.grow_to((self.tile_count * tile_luxels) as usize, 0);
            for cell in cells.into_iter().filter(|&cell| grid.contains(cell)) {
                let tile = grid.light_tile_at(cell);
                if tile != AMBIENT_TILE {
                    luxels.write((tile * tile_luxels) as usize, &bake_cell(grid, level, cell));
                }
            }
            luxels
        })
    }

    fn add_light(&mut self, grid: &mut Grid, level: &Level, light: &Light) {
        // In a flat level no light falls on any part of a fixed wall's cell.
        let can_be_lit = |tile: &Tile| tile.shape != Shape::Wall || grid.has_heights;
        let cells: Vec<IVec2> =
            lit_cells(light).filter(|&cell| level.tile(cell).is_some_and(can_be_lit)).collect();
        for cell in cells {
            if grid.light_tile_at(cell) == AMBIENT_TILE {
                let tile = self.free_tiles.pop().unwrap_or(self.tile_count);
                self.tile_count = self.tile_count.max(tile + 1);
                grid.set_light_tile(cell, tile);
            }
            self.dirty_mut().cells.insert(cell);
        }
    }

    fn dirty_mut(&mut self) -> &mut Dirty {
        let dirty = self.dirty.get_mut().unwrap_or_else(PoisonError::into_inner);
        if let Some(luxels) = self.clean.take() {
            dirty.luxels = luxels;
        }
        dirty
    }
}

/// The most planes that any cell of a level needs, which is with its lift at the lowest.
pub fn planes_of(level: &Level) -> u32 {
    let top_q16 = level.top().q16();
    let planes = level.tiles().iter().map(|tile| {
        let lowest = tile.lift_height.into_iter().fold(tile.floor_height, Height::min);
        let [.., end] = solids::bare_list(tile, lowest.q16(), top_q16);
        end.light_plane()
    });
    planes.max().unwrap_or(FLAT_PLANES)
}

/// The cells that a box in `occluder` may hide from a light. A ray from the light's cell stays
/// within the rectangle that its two ends span, so the occluder has to lie in that rectangle.
fn cells_shadowed(light: &Light, occluder: IVec2) -> impl Iterator<Item = IVec2> {
    let home = light.position.as_ivec2();
    lit_cells(light).filter(move |&cell| occluder.clamp(cell.min(home), cell.max(home)) == occluder)
}

#[cfg(test)]
mod tests {
    use crate::world::{Atlas, Axis, Level, Light, Scene, Shape, Texel, Texture, Tile};

    #[test]
    fn a_moving_door_bakes_nothing_until_the_light_is_asked_for() {
        let mut atlas = Atlas::default();
        let grey = atlas.add(Texture::plain(Texel::opaque([99; 3]))).unwrap();
        let ground = Tile::open(grey, None);
        let mut level = Level::new(5, 1, atlas, ground).unwrap();
        level.try_set([2, 0].into(), ground.with(Shape::Door(Axis::X), 1, grey)).unwrap();
        level.atmosphere.ambient = [0; 3];
        level.lights.push(Light::new(0.5, 0.5, [255; 3]));
        let mut scene = Scene::new(level).unwrap();

        let shut = scene.luxels().to_vec();
        scene.set_door(0, 1.0);
        assert!(scene.lightmap.clean.get().is_none());
        assert_eq!(*scene.lightmap.dirty.lock().unwrap().luxels, *shut);
        assert_ne!(**scene.luxels(), *shut);
    }
}
