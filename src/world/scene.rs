//! A level as it stands now: where its doors, pushwalls, lifts, sprites and lights are. The scene
//! keeps the grid, the sprite index and the light tiles in step with them.

use glam::{DVec2, IVec2};

use super::grid::{Block, Grid, SOLID};
use super::lifts::{Lift, lifts_of};
use super::light_tiles::LightTiles;
use super::solids::{self, BLOCK_SOLIDS, Solid, SolidList};
use super::sprite_index::SpriteIndex;
use super::{
    Axis, Face, Level, LevelError, Light, Shape, Sprite, Texture, TextureId, Tile, TileId,
};
use crate::limits;
use crate::math::{ONE_Q16, from_q16, point_in_map_q16, to_q16};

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

/// A secret wall that glides away when it is pushed, as in Wolfenstein 3D.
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

/// A level with the state of all that moves in it. Its light follows each change, and is baked
/// when a frame is next planned.
#[derive(Debug)]
pub struct Scene {
    level: Level,
    doors: Vec<Door>,
    pushwalls: Vec<Pushwall>,
    lifts: Vec<Lift>,
    /// Whether the map is one storey between the heights 0 and 1, wherever its lights hang.
    pub(crate) has_flat_map: bool,
    pub(crate) grid: Grid,
    pub(crate) light_tiles: LightTiles,
    flashes: Vec<Light>,
    /// Where the player is, if a game is played here. Only flames near that place flicker.
    pub(crate) player_position: Option<DVec2>,
    pub(crate) sprite_index: SpriteIndex,
    /// The time that animations show.
    pub tick: u32,
}

impl Scene {
    /// A level at its start, with its doors shut.
    pub fn new(level: Level) -> Result<Self, LevelError> {
        level.check()?;
        let mut grid = Grid::new(&level);
        let mut doors = Vec::new();
        let mut pushwalls = Vec::new();
        for (cell, tile) in level.cells() {
            match tile.shape {
                Shape::Door(axis) => doors.push(Door { cell, axis, open_q16: 0 }),
                Shape::Pushwall => {
                    pushwalls.push(Pushwall { home: cell, pushed: Face::West, travel_q16: 0 });
                }
                _ => {}
            }
        }

        let light_tiles = LightTiles::new(&mut grid, &level);
        let sprite_index = SpriteIndex::new(&level);
        let lifts = lifts_of(&level);
        let has_flat_map = level.tiles().iter().all(Tile::is_flat);
        let mut scene = Self {
            level,
            doors,
            pushwalls,
            lifts,
            has_flat_map,
            grid,
            light_tiles,
            flashes: Vec::new(),
            player_position: None,
            sprite_index,
            tick: 0,
        };
        for index in 0..scene.doors.len() {
            scene.place_door(index);
        }
        for index in 0..scene.pushwalls.len() {
            scene.place_pushwall(index);
        }
        for index in 0..scene.lifts.len() {
            scene.place_lift(index);
        }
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

    /// The lifts, row by row from the north.
    pub fn lifts(&self) -> &[Lift] {
        &self.lifts
    }

    /// The height of the ground at a place, with any lift where it is now. A place outside the map
    /// counts as the nearest inside it.
    pub fn floor_height(&self, position: DVec2) -> f64 {
        let cell = point_in_map_q16(position, self.grid.size) >> 16;
        from_q16(self.grid.bare_list(cell)[0].top_q16)
    }

    /// Moves the floor of one of [`Self::lifts`] to a height in cells, or to the nearer of its ends.
    pub fn set_lift(&mut self, index: usize, floor_height: f64) -> Result<(), LevelError> {
        LevelError::index_in(&self.lifts, index, "lift")?;
        self.set_lift_q16(index, to_q16(floor_height));
        Ok(())
    }

    pub(crate) fn set_lift_q16(&mut self, index: usize, floor_q16: i32) {
        let lift = &mut self.lifts[index];
        let [start, end] = lift.ends;
        lift.floor_q16 = floor_q16.clamp(start.min(end).q16(), start.max(end).q16());
        self.place_lift(index);
    }

    /// Like [`Self::set_door`], but a door that does not exist is an error.
    pub fn try_set_door(&mut self, index: usize, openness: f64) -> Result<(), LevelError> {
        LevelError::index_in(&self.doors, index, "door")?;
        self.set_door(index, openness);
        Ok(())
    }

    /// Slides one of [`Self::doors`], from shut (0) to open (1).
    ///
    /// # Panics
    /// If there is no such door.
    pub fn set_door(&mut self, index: usize, openness: f64) {
        self.set_door_q16(index, to_q16(openness));
    }

    pub(crate) fn set_door_q16(&mut self, index: usize, open_q16: i32) {
        self.doors[index].open_q16 = open_q16.clamp(0, ONE_Q16);
        self.place_door(index);
    }

    /// Like [`Self::set_pushwall`], but a pushwall that does not exist or cannot move is an error.
    pub fn try_set_pushwall(
        &mut self,
        index: usize,
        pushed: Face,
        travel_cells: f64,
    ) -> Result<(), LevelError> {
        LevelError::index_in(&self.pushwalls, index, "pushwall")?;
        let has_moved = self.set_pushwall(index, pushed, travel_cells);
        if has_moved { Ok(()) } else { Err(LevelError::PushwallBlocked) }
    }

    /// Moves one of [`Self::pushwalls`] away from its home. Returns false, and moves nothing, if it
    /// would come to lie outside the map, in a cell that holds something else, or in one that has
    /// no floor at its height or no room for it.
    ///
    /// # Panics
    /// If there is no such pushwall.
    pub fn set_pushwall(&mut self, index: usize, pushed: Face, travel_cells: f64) -> bool {
        self.set_pushwall_q16(index, pushed, to_q16(travel_cells))
    }

    pub(crate) fn set_pushwall_q16(&mut self, index: usize, pushed: Face, travel_q16: i32) -> bool {
        let old = self.pushwalls[index];
        let longest_q16 = limits::MAP_SIDE as i32 * ONE_Q16;
        let new = Pushwall { pushed, travel_q16: travel_q16.clamp(0, longest_q16), ..old };
        let has_room = |cell| self.is_vacant(cell) && self.fits_in(old.home, cell);
        if !new.cells().iter().all(|cell| old.cells().contains(cell) || has_room(*cell)) {
            return false;
        }
        for cell in old.cells() {
            self.grid.place(cell, self.resting_block(cell));
        }
        self.pushwalls[index] = new;
        self.place_pushwall(index);
        true
    }

    /// Gives a cell another of the level's tiles, which must differ only in its opaque textures.
    /// A lift is one tile, so all of its cells change together.
    pub(crate) fn retexture(&mut self, cell: IVec2, tile: TileId) {
        if let Some(lift) = self.lift_in(cell) {
            for cell in &self.lifts[lift].cells {
                self.level.set(cell.x as u32, cell.y as u32, tile);
            }
            return self.place_lift(lift);
        }
        self.level.set(cell.x as u32, cell.y as u32, tile);
        self.grid.place(cell, tile.0.into());
        if let Some(door) = self.door_in(cell) {
            self.place_door(door);
        }
        for index in 0..self.pushwalls.len() {
            let wall = self.pushwalls[index];
            if wall.home == cell || wall.cells().contains(&cell) {
                self.place_pushwall(index);
            }
        }
    }

    /// Replaces one of the level's lights.
    pub fn set_light(&mut self, index: usize, light: Light) -> Result<(), LevelError> {
        LevelError::index_in(&self.level.lights, index, "light")?;
        let old = self.level.lights[index];
        let mut lights = self.level.lights.clone();
        lights[index] = light;
        self.level.check_lights(&lights)?;
        self.level.lights = lights;
        self.light_tiles.follow_light(&mut self.grid, &self.level, index, &old);
        Ok(())
    }

    /// The height of what a sprite stands on.
    pub(crate) fn base_of(&self, sprite: &Sprite) -> f64 {
        sprite.z.unwrap_or_else(|| self.floor_height(sprite.position))
    }

    /// The brief lights that shine besides the level's own.
    pub(crate) fn flashes(&self) -> &[Light] {
        &self.flashes
    }

    /// Replaces the flashes, which must be inside the map. They show only where every cell has a
    /// light tile, so a level with no lightmap pays nothing for them.
    pub(crate) fn set_flashes(&mut self, flashes: impl IntoIterator<Item = Light>) {
        let count = if self.light_tiles.covers_map { limits::FLASHES } else { 0 };
        self.flashes.clear();
        self.flashes.extend(flashes.into_iter().take(count));
    }

    /// Replaces one of the level's sprites.
    pub fn set_sprite(&mut self, index: usize, sprite: Sprite) -> Result<(), LevelError> {
        LevelError::index_in(&self.level.sprites, index, "sprite")?;
        self.level.check_sprite(&sprite)?;
        self.sprite_index.update(&self.level, index, &sprite);
        self.level.sprites[index] = sprite;
        Ok(())
    }

    /// Adds to the level's textures.
    pub fn add_texture(&mut self, texture: Texture) -> Result<TextureId, LevelError> {
        self.level.atlas.add(texture)
    }

    /// The index of the door in a cell.
    pub(crate) fn door_in(&self, cell: IVec2) -> Option<usize> {
        self.doors.binary_search_by_key(&(cell.y, cell.x), |door| (door.cell.y, door.cell.x)).ok()
    }

    /// The index of the lift in a cell, which must be inside the map.
    pub(crate) fn lift_in(&self, cell: IVec2) -> Option<usize> {
        self.grid.block_index(cell).checked_sub(self.first_lift_block())
    }

    /// Takes the identity of a scene that is about to be dropped, if both are of clones of one level.
    /// Setup then only brings that scene's light up to date, and does not bake it anew.
    #[cfg(any(feature = "environments", all(test, feature = "cli")))]
    pub(crate) fn take_over_from(&mut self, earlier: &Self) {
        if self.level.atlas.identity == earlier.level.atlas.identity {
            self.grid.identity = earlier.grid.identity.clone();
        }
    }

    /// The grid as it was before anything moved.
    pub(crate) fn grid_at_start(&self) -> Grid {
        Self::new(self.level.clone()).expect("every change to the level has been checked").grid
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

    /// Whether the box of the tile at `home` can stand in another cell.
    fn fits_in(&self, home: IVec2, cell: IVec2) -> bool {
        let solid = self.resting_box(home);
        let gap = solids::gap_at(self.grid.bare_list(cell), solid.bottom_q16);
        let is_lift = self.level.tile(cell).is_some_and(|tile| tile.lift_height.is_some());
        !is_lift && gap.floor_q16 == solid.bottom_q16 && gap.ceiling_q16 >= solid.top_q16
    }

    /// The block of a cell's own tile. Those of the doors, the pushwalls and the lifts follow the
    /// tiles'.
    fn resting_block(&self, cell: IVec2) -> usize {
        self.level.tile_id(cell).expect("movers stay inside the map").0.into()
    }

    fn first_lift_block(&self) -> usize {
        self.level.tiles().len() + self.doors.len() + 2 * self.pushwalls.len()
    }

    fn resting_list(&self, cell: IVec2) -> SolidList {
        *self.grid.list(self.resting_block(cell) * BLOCK_SOLIDS)
    }

    fn resting_box(&self, cell: IVec2) -> Solid {
        solids::box_of(&self.level.tiles()[self.resting_block(cell)], &self.resting_list(cell))
    }

    fn place_door(&mut self, index: usize) {
        let Door { cell, axis, open_q16 } = self.doors[index];
        let mut block = self.grid.blocks[self.resting_block(cell)];
        let across = 1 - axis as usize;
        block.min_q16[across] = open_q16;
        block.slide_q16[across] = open_q16;
        let slot = self.level.tiles().len() + index;
        self.grid.set_block(slot, block, &self.resting_list(cell), Some(self.resting_box(cell)));
        self.grid.place(cell, slot);
    }

    /// A moving pushwall is two boxes, one in each of the cells that it lies across.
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
                flags: if slide_q16 == IVec2::ZERO { SOLID } else { 0 },
                ..self.grid.blocks[self.resting_block(wall.home)]
            };
            let solid = self.resting_box(wall.home);
            self.grid.set_block(slot, block, &self.resting_list(cell), Some(solid));
            self.grid.place(cell, slot);
        }
    }

    fn place_lift(&mut self, index: usize) {
        let Lift { ref cells, floor_q16, .. } = self.lifts[index];
        let tile = self.resting_block(cells[0]);
        let list = solids::bare_list(&self.level.tiles()[tile], floor_q16, self.grid.top_q16);
        let slot = self.first_lift_block() + index;
        self.grid.set_block(slot, self.grid.blocks[tile], &list, None);
        if self.grid.block_index(cells[0]) != slot {
            cells.iter().for_each(|&cell| self.grid.place(cell, slot));
        }
    }
}
