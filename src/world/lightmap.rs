//! The lightmap: which cells have baked light, and which of that light is out of date.
//!
//! A cell within reach of a light has a light tile: a grid of luxels (lightmap texels) on each of
//! three horizontal planes. All other cells share one tile of the ambient light. Tiles share no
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
use super::{Level, Light, Shape};

/// The luxels along a side of a cell. The outer ones lie on its edges.
pub const LUXELS_ACROSS: u32 = 5;
/// The luxels on one plane of a tile.
pub const PLANE_LUXELS: u32 = LUXELS_ACROSS * LUXELS_ACROSS;
/// A tile has a plane at the floor, one at the ceiling and one at half height, in that order.
pub const LIGHT_TILE_LUXELS: u32 = 3 * PLANE_LUXELS;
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
        let ambient = vec![ambient_luxel(level.atmosphere.ambient); LIGHT_TILE_LUXELS as usize];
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
            luxels.grow_to((self.tile_count * LIGHT_TILE_LUXELS) as usize, 0);
            for cell in cells.into_iter().filter(|&cell| grid.contains(cell)) {
                let tile = grid.light_tile_at(cell);
                if tile != AMBIENT_TILE {
                    let first = (tile * LIGHT_TILE_LUXELS) as usize;
                    luxels.write(first, &bake_cell(grid, level, cell));
                }
            }
            luxels
        })
    }

    fn add_light(&mut self, grid: &mut Grid, level: &Level, light: &Light) {
        // Nothing is ever drawn inside a fixed wall, but a pushwall may leave its cell.
        let can_open = |&cell: &IVec2| level.tile(cell).is_some_and(|it| it.shape != Shape::Wall);
        for cell in lit_cells(light).filter(can_open) {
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
