//! A grid of wall numbers, which is all that text grids and Moving AI maps hold, and its conversion
//! to a level with default textures, fog and start.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2};

use super::source::Source;
use super::start::StartMarker;
use super::walls::{self, WallTextures};
use super::{Error, art, start};
use crate::limits;
use crate::world::{Atlas, Atmosphere, Level, LevelError, Shape, Tile};

/// What a file says of one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum GridCell {
    Open,
    Wall(u32),
    /// The player's start, with the angle that they face in degrees if the file gives one.
    Start(Option<f64>),
}

impl GridCell {
    /// What a character means in a grid with no legend.
    pub fn of(character: char) -> Option<Self> {
        match character {
            '0' | '.' | '-' | ' ' | '\u{a0}' => Some(Self::Open),
            '#' => Some(Self::Wall(1)),
            '1'..='9' => character.to_digit(10).map(Self::Wall),
            _ => start::of_letter(character).map(Self::Start),
        }
    }
}

/// A grid of wall numbers that a reader fills in. Every cell is open at first.
pub(super) struct WallGrid<'a> {
    source: &'a Source<'a>,
    size: UVec2,
    /// For each cell, 0 if it is open, or else its wall's kind: an index that takes half the memory
    /// of the wall number.
    kinds: Vec<u16>,
    /// The kind of each wall number. Kinds count from 1, in the order in which they are met.
    kind_of_number: BTreeMap<u32, u16>,
    start: StartMarker,
}

impl<'a> WallGrid<'a> {
    /// Makes a grid of that width and height. A bad size is reported at the byte `offset`.
    pub fn new(source: &'a Source, offset: usize, size: [usize; 2]) -> Result<Self, Error> {
        let size = map_size(size).map_err(|cause| source.error(offset, cause))?;
        let kinds = vec![0; size.element_product() as usize];
        Ok(Self {
            source,
            size,
            kinds,
            kind_of_number: BTreeMap::new(),
            start: StartMarker::default(),
        })
    }

    /// Records a cell. An error is reported at the byte `offset`, where the cell is written.
    pub fn set(&mut self, x: usize, y: usize, cell: GridCell, offset: usize) -> Result<(), Error> {
        match cell {
            GridCell::Open => Ok(()),
            GridCell::Start(angle_deg) => {
                self.start.set(self.source, offset, IVec2::new(x as i32, y as i32), angle_deg)
            }
            GridCell::Wall(number) => {
                let next = self.kind_of_number.len() as u16 + 1;
                let kind = *self.kind_of_number.entry(number).or_insert(next);
                self.kinds[y * self.size.x as usize + x] = kind;
                LevelError::at_most(kind.into(), limits::WALL_NUMBERS, "different wall numbers")
                    .map_err(|cause| self.source.error(offset, cause))
            }
        }
    }

    /// Makes a level of the grid, with built-in textures, default fog and a start.
    pub fn into_level(self) -> Result<Level, Error> {
        let mut level = self.build().map_err(|cause| Error::in_file(self.source.path, cause))?;
        level.atmosphere = default_fog(self.size);
        level.start = self.start.camera(&level).unwrap_or_else(|| start::choose(&level));
        Ok(level)
    }

    fn build(&self) -> Result<Level, LevelError> {
        let mut atlas = Atlas::default();
        let floor = atlas.add(art::embedded(walls::FLOOR))?;
        let ground = Tile::open(floor, Some(atlas.add(art::embedded(walls::CEILING))?));
        let mut level = Level::new(self.size.x, self.size.y, atlas, ground)?;

        let mut walls = WallTextures::default();
        let mut tiles = vec![level.add_tile(ground)?; self.kind_of_number.len() + 1];
        for (&number, &kind) in &self.kind_of_number {
            let texture = level.atlas.add(walls.texture(number))?;
            tiles[usize::from(kind)] = level.add_tile(ground.with(Shape::Wall, number, texture))?;
        }
        for (y, row) in (0..).zip(self.kinds.chunks(self.size.x as usize)) {
            for (x, &kind) in (0..).zip(row) {
                level.set(x, y, tiles[usize::from(kind)]);
            }
        }
        Ok(level)
    }
}

/// The atmosphere of a map whose format has none: a nearly black fog, as a depth cue.
pub(super) fn default_fog(size: UVec2) -> Atmosphere {
    Atmosphere {
        fog_colour: [10, 11, 16],
        // The fog ends beyond the far side of the map, so that side still shows dimly. The bounds
        // keep a small room from being murky, and a huge map from having no visible fog.
        fog_distance: Some((1.5 * f64::from(size.max_element())).clamp(24.0, 800.0)),
        ..Atmosphere::default()
    }
}

/// Checks a width and a height, before anything of that size is allocated.
pub(super) fn map_size(size: [usize; 2]) -> Result<UVec2, LevelError> {
    let [width, height] = size.map(|side| u32::try_from(side).unwrap_or(u32::MAX));
    let fits = [width, height].iter().all(|side| (1..=limits::MAP_SIDE).contains(side));
    if fits { Ok(UVec2::new(width, height)) } else { Err(LevelError::MapSize { width, height }) }
}
