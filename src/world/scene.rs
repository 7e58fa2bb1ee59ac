//! A level as it stands now.

use glam::IVec2;

use super::grid::{Block, Grid, SOLID};
use super::lightmap::{Lightmap, MOTION_STEP_Q16};
use super::sprite_index::SpriteIndex;
use super::{Axis, Face, Level, LevelError, Light, Shape, Sprite, Texture, TextureId};
use crate::math::{ONE_Q16, from_q16, to_q16};

/// A sliding door.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Door {
    /// Where it is.
    pub cell: IVec2,
    /// The way through it.
    pub axis: Axis,
    pub(crate) open_q16: i32,
}

impl Door {
    /// From shut (0) to open (1).
    pub fn openness(&self) -> f64 {
        from_q16(self.open_q16)
    }
}

/// A wall that glides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pushwall {
    /// Where it started.
    pub home: IVec2,
    /// The face that was pushed.
    pub pushed: Face,
    pub(crate) travel_q16: i32,
}

impl Pushwall {
    /// How far it has gone.
    pub fn travel_cells(&self) -> f64 {
        from_q16(self.travel_q16)
    }

    /// Its north-west corner.
    pub(crate) fn corner_q16(&self) -> IVec2 {
        (self.home << 16) + self.pushed.inward() * self.travel_q16
    }

    /// The cells under its north-west and south-east corners, which are the same at rest.
    pub(crate) fn cells(&self) -> [IVec2; 2] {
        [self.corner_q16() >> 16, (self.corner_q16() + ONE_Q16 - 1) >> 16]
    }
}

/// A level with the state of all that moves in it. Each change keeps its light up to date.
#[derive(Debug)]
pub struct Scene {
    level: Level,
    doors: Vec<Door>,
    pushwalls: Vec<Pushwall>,
    pub(crate) grid: Grid,
    pub(crate) lightmap: Lightmap,
    pub(crate) sprite_index: SpriteIndex,
    /// The floor and ceiling, if every cell has the same.
    pub(crate) common_flats: Option<[u32; 2]>,
    /// The time that animations show.
    pub tick: u32,
}

impl Scene {
    /// A level at its start, with its doors shut.
    pub fn new(level: Level) -> Result<Self, LevelError> {
        level.check()?;
        let mut grid = Grid::new(&level);
        let (mut doors, mut pushwalls) = (Vec::new(), Vec::new());
        for (cell, tile) in level.cells() {
            match tile.shape {
                Shape::Door(axis) => doors.push(Door { cell, axis, open_q16: 0 }),
                Shape::Pushwall => {
                    pushwalls.push(Pushwall { home: cell, pushed: Face::West, travel_q16: 0 });
                }
                _ => {}
            }
        }
        let flats = grid.blocks[0].flats;
        let common_flats = grid.blocks.iter().all(|block| block.flats == flats).then_some(flats);

        let lightmap = Lightmap::new(&mut grid, &[], level.atmosphere.ambient);
        let sprite_index = SpriteIndex::new(&level);
        let mut scene =
            Self { level, doors, pushwalls, grid, lightmap, sprite_index, common_flats, tick: 0 };
        (0..scene.doors.len()).for_each(|index| scene.place_door(index));
        (0..scene.pushwalls.len()).for_each(|index| scene.place_pushwall(index));
        let Level { lights, atmosphere, .. } = &scene.level;
        scene.lightmap = Lightmap::new(&mut scene.grid, lights, atmosphere.ambient);
        Ok(scene)
    }

    /// The level, with its sprites and lights as they are now.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The doors, row by row from the north.
    pub fn doors(&self) -> &[Door] {
        &self.doors
    }

    /// The pushwalls, row by row from the north.
    pub fn pushwalls(&self) -> &[Pushwall] {
        &self.pushwalls
    }

    /// Slides one of [`Self::doors`], from shut (0) to open (1).
    pub fn set_door(&mut self, index: usize, openness: f64) {
        self.set_door_q16(index, to_q16(openness));
    }

    pub(crate) fn set_door_q16(&mut self, index: usize, open_q16: i32) {
        let Door { cell, open_q16: before_q16, .. } = self.doors[index];
        let open_q16 = open_q16.clamp(0, ONE_Q16);
        self.doors[index].open_q16 = open_q16;
        self.place_door(index);
        if before_q16 / MOTION_STEP_Q16 != open_q16 / MOTION_STEP_Q16 {
            self.lightmap.boxes_moved(&mut self.grid, &self.level.lights, &[cell]);
        }
    }

    /// Moves one of [`Self::pushwalls`] away from its home. False, and nothing moves, if it would
    /// come to lie outside the map or in a cell that holds something else.
    pub fn set_pushwall(&mut self, index: usize, pushed: Face, travel_cells: f64) -> bool {
        self.set_pushwall_q16(index, pushed, to_q16(travel_cells))
    }

    pub(crate) fn set_pushwall_q16(&mut self, index: usize, pushed: Face, travel_q16: i32) -> bool {
        let old = self.pushwalls[index];
        let new = Pushwall { pushed, travel_q16: travel_q16.clamp(0, 1 << 28), ..old };
        if !new.cells().iter().all(|cell| old.cells().contains(cell) || self.is_vacant(*cell)) {
            return false;
        }
        for cell in old.cells() {
            self.grid.place(cell, self.resting_block(cell));
        }
        self.pushwalls[index] = new;
        self.place_pushwall(index);
        let step = |wall: Pushwall| (wall.corner_q16() / MOTION_STEP_Q16, wall.cells());
        if step(old) != step(new) {
            let cells = [old.cells(), new.cells()].concat();
            self.lightmap.boxes_moved(&mut self.grid, &self.level.lights, &cells);
        }
        true
    }

    /// Replaces one of the level's lights.
    pub fn set_light(&mut self, index: usize, light: Light) -> Result<(), LevelError> {
        let mut lights = self.level.lights.clone();
        let old = std::mem::replace(&mut lights[index], light);
        self.level.check_lights(&lights)?;
        self.lightmap.light_changed(&mut self.grid, &lights, &old, &light);
        self.level.lights = lights;
        Ok(())
    }

    /// Replaces one of the level's sprites.
    pub fn set_sprite(&mut self, index: usize, sprite: Sprite) -> Result<(), LevelError> {
        self.level.check_sprite(&sprite)?;
        self.sprite_index.update(&self.level, index, &sprite);
        self.level.sprites[index] = sprite;
        Ok(())
    }

    /// Adds to the level's textures. The next frame prepares them all again.
    pub fn add_texture(&mut self, texture: Texture) -> Result<TextureId, LevelError> {
        self.level.atlas.add(texture)
    }

    /// The index of the door in a cell.
    pub(crate) fn door_in(&self, cell: IVec2) -> Option<usize> {
        self.doors.binary_search_by_key(&(cell.y, cell.x), |door| (door.cell.y, door.cell.x)).ok()
    }

    /// Tells this scene from every other.
    pub(crate) fn id(&self) -> u64 {
        self.grid.cells.id()
    }

    /// Whether a cell is inside the map and holds no wall, pane or door, open or shut.
    pub(crate) fn is_vacant(&self, cell: IVec2) -> bool {
        let is_floor = |shape| matches!(shape, Shape::Open | Shape::Pushwall);
        self.level.tile(cell).is_some_and(|tile| is_floor(tile.shape)) && !self.is_blocked(cell)
    }

    /// Whether a wall, a pane or any part of a door is in a cell now. The rules ask this, and not
    /// the occupancy bitmap, which only says where a ray has to look.
    pub(crate) fn is_blocked(&self, cell: IVec2) -> bool {
        !self.grid.block_at(cell).is_empty()
    }

    fn resting_block(&self, cell: IVec2) -> usize {
        self.level.tile_id(cell).expect("movers stay inside the map").0.into()
    }

    fn place_door(&mut self, index: usize) {
        let Door { cell, axis, open_q16 } = self.doors[index];
        let mut block = self.grid.blocks[self.resting_block(cell)];
        let across = 1 - axis as usize;
        (block.min_q16[across], block.slide_q16[across]) = (open_q16, open_q16);
        let slot = self.level.tiles().len() + index;
        self.grid.blocks.set(slot, block);
        self.grid.place(cell, slot);
    }

    fn place_pushwall(&mut self, index: usize) {
        let wall = self.pushwalls[index];
        let first_slot = self.level.tiles().len() + self.doors.len() + 2 * index;
        let slide_q16 = wall.corner_q16() & 0xffff;
        for (slot, cell) in (first_slot..).zip(wall.cells()) {
            let corner_q16: IVec2 = wall.corner_q16() - (cell << 16);
            let block = Block {
                min_q16: corner_q16.max(IVec2::ZERO),
                max_q16: corner_q16.min(IVec2::ZERO) + ONE_Q16,
                slide_q16,
                flats: self.grid.blocks[self.resting_block(cell)].flats,
                flags: if slide_q16 == IVec2::ZERO { SOLID } else { 0 },
                ..self.grid.blocks[self.resting_block(wall.home)]
            };
            self.grid.blocks.set(slot, block);
            self.grid.place(cell, slot);
        }
    }
}
