//! A level as it was written. Every file format ends here.

use glam::{DVec2, IVec2, UVec2};

use super::gameplay::{Enemy, EntityKind, Gameplay, Special};
use super::lifts::lifts_of;
use super::light_tiles::planes_of;
use super::{
    Atlas, Atmosphere, Camera, Difficulty, Height, LevelError, Light, Shape, Sprite, Sun, Tile,
    TileId, solids,
};
use crate::limits;

/// What the limits on lit cells and on their planes count, in the words of a message.
const IN_SQUARES: [&str; 2] = [
    "cells in the squares around its lights",
    "half cells of height in the squares around its lights",
];
const UNDER_SUN: [&str; 2] = [
    "cells under its sun or sky light (make the map smaller, or remove those)",
    "half cells of height under its sun or sky light (make the map smaller or lower, or remove those)",
];

/// A map with its textures, sprites and lights.
#[derive(Clone, Debug)]
pub struct Level {
    size: UVec2,
    cells: Vec<TileId>,
    tiles: Vec<Tile>,
    /// What it is called.
    pub name: String,
    /// Its textures.
    pub atlas: Atlas,
    /// Where the player starts.
    pub start: Camera,
    /// Its light and air.
    pub atmosphere: Atmosphere,
    /// The things in it.
    pub sprites: Vec<Sprite>,
    /// Its lights.
    pub lights: Vec<Light>,
    pub(crate) gameplay: Gameplay,
}

impl Level {
    /// A map with `ground` in every cell, and the start in its middle.
    pub fn new(width: u32, height: u32, atlas: Atlas, ground: Tile) -> Result<Self, LevelError> {
        if width.min(height) == 0 || width.max(height) > limits::MAP_SIDE {
            return Err(LevelError::MapSize { width, height });
        }
        Ok(Self {
            size: UVec2::new(width, height),
            cells: vec![TileId(0); (width * height) as usize],
            tiles: vec![ground],
            name: String::new(),
            atlas,
            start: Camera::new(f64::from(width / 2) + 0.5, f64::from(height / 2) + 0.5, 0.0),
            atmosphere: Atmosphere::default(),
            sprites: Vec::new(),
            lights: Vec::new(),
            gameplay: Gameplay::default(),
        })
    }

    /// Cells across and down.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Makes a tile available to [`Self::set`]. Adding the same one again gives the same id.
    pub fn add_tile(&mut self, tile: Tile) -> Result<TileId, LevelError> {
        if let Some(id) = self.find_tile(&tile) {
            return Ok(id);
        }
        LevelError::at_most(self.tiles.len() + 1, limits::TILES, "kinds of cell")?;
        self.tiles.push(tile);
        Ok(TileId(self.tiles.len() as u16 - 1))
    }

    pub(crate) fn find_tile(&self, tile: &Tile) -> Option<TileId> {
        self.tiles.iter().position(|known| known == tile).map(|index| TileId(index as u16))
    }

    /// Puts a tile in a cell, after checking that the cell is inside the map and that the tile's
    /// textures are this level's own. To fill a large map, [`Self::add_tile`] and [`Self::set`] are
    /// faster.
    pub fn try_set(&mut self, cell: IVec2, tile: Tile) -> Result<(), LevelError> {
        self.check_position(cell.as_dvec2(), "a cell")?;
        if tile.textures().any(|id| self.atlas.get(id).is_none()) {
            return Err(LevelError::ForeignTexture);
        }
        let id = self.add_tile(tile)?;
        self.set(cell.x as u32, cell.y as u32, id);
        Ok(())
    }

    /// Puts a tile in a cell. An id from another level means whichever tile has its place in this
    /// one; [`Self::try_set`] cannot be misused so.
    ///
    /// # Panics
    /// If the cell is outside the map, or this level has no tile in the id's place.
    pub fn set(&mut self, x: u32, y: u32, tile: TileId) {
        assert!(x < self.size.x && y < self.size.y && usize::from(tile.0) < self.tiles.len());
        self.cells[(y * self.size.x + x) as usize] = tile;
    }

    /// What is in a cell; `None` outside the map.
    pub fn tile(&self, cell: IVec2) -> Option<&Tile> {
        self.tile_id(cell).map(|id| &self.tiles[usize::from(id.0)])
    }

    /// Every cell with its tile, row by row from the north.
    pub fn cells(&self) -> impl Iterator<Item = (IVec2, &Tile)> {
        (0..).zip(self.cells.chunks(self.size.x as usize)).flat_map(move |(y, row)| {
            (0..).zip(row).map(move |(x, id)| (IVec2::new(x, y), &self.tiles[usize::from(id.0)]))
        })
    }

    /// How many cells have a shape that passes `test`.
    pub fn count(&self, test: impl Fn(Shape) -> bool) -> usize {
        let passes: Vec<bool> = self.tiles.iter().map(|tile| test(tile.shape)).collect();
        if !passes.contains(&true) {
            return 0;
        }
        self.cells.iter().filter(|id| passes[usize::from(id.0)]).count()
    }

    /// Whether any tile or light lies outside the one storey between the heights 0 and 1.
    pub fn has_heights(&self) -> bool {
        let is_outside = |light: &Light| light.z.is_some_and(|z| z != 0.0) || light.height > 1.0;
        !self.tiles.iter().all(Tile::is_flat) || self.lights.iter().any(is_outside)
    }

    /// The height of the ground at a place, with any lift at its start. Outside the map it is 0.
    pub fn floor_height(&self, position: DVec2) -> f64 {
        self.tile(position.floor().as_ivec2()).map_or(0.0, |tile| tile.floor_height.cells())
    }

    /// The height that nothing in the map ever reaches above, which is at least 1.
    pub(crate) fn top(&self) -> Height {
        self.tiles.iter().map(solids::top_of).fold(Height::ONE, Height::max)
    }

    /// Checks everything that the public fields could have put out of range.
    pub fn check(&self) -> Result<(), LevelError> {
        self.check_position(self.start.position, "the start")?;
        LevelError::within(self.start.angle_deg, -360.0..=360.0, "the start's angle")?;
        LevelError::within(self.start.floor_height, Height::CELLS, "the start's z")?;
        LevelError::within(self.atmosphere.side_shade, 0.0..=1.0, "the side shade")?;
        LevelError::within(self.atmosphere.occlusion, 0.0..=1.0, "the occlusion")?;
        if let Some(sun) = self.atmosphere.sun {
            LevelError::within(sun.angle_deg, -360.0..=360.0, "the sun's angle")?;
            LevelError::within(sun.elevation_deg, Sun::ELEVATION_DEG, "the sun's elevation")?;
            LevelError::within(sun.intensity, Light::INTENSITY, "the sun's intensity")?;
        }
        if let Some(distance) = self.atmosphere.fog_distance {
            LevelError::within(distance, Atmosphere::FOG_DISTANCE, "the fog's distance")?;
        }
        let mut textures = self.tiles.iter().flat_map(Tile::textures).chain(self.atmosphere.sky);
        textures.try_for_each(|id| self.atlas.check(id))?;
        self.tiles.iter().try_for_each(Tile::check)?;

        let doors = self.count(|shape| matches!(shape, Shape::Door(_)));
        let pushwalls = self.count(|shape| shape == Shape::Pushwall);
        LevelError::at_most(doors, limits::DOORS, "doors")?;
        LevelError::at_most(pushwalls, limits::PUSHWALLS, "pushwalls")?;
        LevelError::at_most(lifts_of(self).len(), limits::LIFTS, "lifts")?;
        LevelError::at_most(self.sprites.len(), limits::SPRITES, "sprites")?;
        self.sprites.iter().try_for_each(|sprite| self.check_sprite(sprite))?;
        self.check_lights(&self.lights)
    }

    /// Adds a sprite, with what it is to the game.
    pub(crate) fn add_sprite(
        &mut self,
        sprite: Sprite,
        entity: Option<EntityKind>,
    ) -> Result<(), LevelError> {
        self.sprites.push(Sprite { entity, ..sprite });
        LevelError::at_most(self.sprites.len(), limits::SPRITES, "sprites")
    }

    /// Removes the enemies that a game of that difficulty lacks; with `None`, all of them.
    pub(crate) fn keep_enemies(&mut self, difficulty: Option<Difficulty>) {
        self.sprites.retain(|sprite| match sprite.entity {
            Some(EntityKind::Enemy(enemy)) => difficulty.is_some_and(|it| enemy.difficulty <= it),
            _ => true,
        });
    }

    pub(crate) fn enemies(&self) -> impl Iterator<Item = Enemy> {
        self.sprites.iter().filter_map(|sprite| match sprite.entity {
            Some(EntityKind::Enemy(enemy)) => Some(enemy),
            _ => None,
        })
    }

    /// Whether there is anything to do but look around.
    pub(crate) fn is_a_game(&self) -> bool {
        let Gameplay { specials, hazards, triggers, .. } = &self.gameplay;
        self.enemies().next().is_some()
            || specials.values().any(|special| matches!(special, Special::Exit { .. }))
            || !(hazards.is_empty() && triggers.is_empty())
    }

    pub(crate) fn check_sprite(&self, sprite: &Sprite) -> Result<(), LevelError> {
        self.atlas.check(sprite.texture)?;
        self.check_position(sprite.position, "a sprite")?;
        LevelError::within(sprite.scale, Sprite::SCALE, "a sprite's scale")?;
        LevelError::within(sprite.lift, Sprite::LIFT, "a sprite's lift")?;
        LevelError::within(sprite.z.unwrap_or(0.0), Height::CELLS, "a sprite's z")?;
        LevelError::within(sprite.angle_deg, -360.0..=360.0, "a sprite's angle")
    }

    pub(crate) fn check_light(&self, light: &Light) -> Result<(), LevelError> {
        self.check_position(light.position, "a light")?;
        LevelError::within(light.height, Light::HEIGHT, "a light's height")?;
        LevelError::within(light.z.unwrap_or(0.0), Height::CELLS, "a light's z")?;
        LevelError::within(light.intensity, Light::INTENSITY, "a light's intensity")?;
        LevelError::within(light.flicker, 0.0..=1.0, "a light's flicker")?;
        LevelError::within(light.radius, Light::RADIUS, "a light's radius")
    }

    pub(crate) fn check_lights(&self, lights: &[Light]) -> Result<(), LevelError> {
        LevelError::at_most(lights.len(), limits::LIGHTS, "lights")?;
        lights.iter().try_for_each(|light| self.check_light(light))?;
        let square = |light: &Light| ((2.0 * light.radius).ceil() as usize + 1).pow(2);
        self.check_lit_cells(lights.iter().map(square).sum(), IN_SQUARES)?;
        if self.atmosphere.has_daylight() {
            self.check_lit_cells(self.cells.len(), UNDER_SUN)?;
        }
        Ok(())
    }

    /// Whether any light differs from place to place.
    pub(crate) fn has_lightmap(&self) -> bool {
        !self.lights.is_empty() || self.atmosphere.has_daylight()
    }

    /// Whether the lightmap has room for every cell.
    pub(crate) fn fits_lightmap(&self) -> bool {
        self.check_lit_cells(self.cells.len(), UNDER_SUN).is_ok()
    }

    /// Each lit cell takes a light tile, and a cell's word has 16 bits to name one.
    fn check_lit_cells(&self, count: usize, what: [&'static str; 2]) -> Result<(), LevelError> {
        let count = count.min(self.cells.len());
        LevelError::at_most(count, limits::LIT_CELLS, what[0])?;
        let planes = if count == 0 { 0 } else { (count + 1) * planes_of(self) as usize };
        LevelError::at_most(planes, limits::LIGHT_PLANES, what[1])
    }

    pub(crate) fn check_position(&self, at: DVec2, what: &'static str) -> Result<(), LevelError> {
        let inside = at.cmpge(DVec2::ZERO).all() && at.cmplt(self.size.as_dvec2()).all();
        if inside { Ok(()) } else { Err(LevelError::OutsideMap { what, at, size: self.size }) }
    }

    pub(crate) fn tile_id(&self, cell: IVec2) -> Option<TileId> {
        let cell = cell.as_uvec2();
        cell.cmplt(self.size).all().then(|| self.cells[(cell.y * self.size.x + cell.x) as usize])
    }

    pub(crate) fn tile_ids(&self) -> &[TileId] {
        &self.cells
    }

    pub(crate) fn tiles(&self) -> &[Tile] {
        &self.tiles
    }
}
