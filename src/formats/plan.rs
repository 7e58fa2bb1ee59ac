//! A floor plan of wall numbers, which is all that the simplest formats hold, and its furnishing.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2};

use super::source::Source;
use super::start::Marker;
use super::walls::{self, Walls};
use super::{Error, art, start};
use crate::limits;
use crate::world::{Atlas, Atmosphere, Level, LevelError, Shape, Tile};

/// What one cell of a file says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cell {
    Open,
    Wall(u32),
    /// The player's start, with the way they face if the file tells.
    Start(Option<f64>),
}

impl Cell {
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

/// A grid being filled in. It is open until told otherwise.
pub(super) struct Plan<'a> {
    source: &'a Source<'a>,
    size: UVec2,
    /// For each cell, 0 if it is open, or else the kind of its wall.
    kinds: Vec<u16>,
    kind_of_number: BTreeMap<u32, u16>,
    start: Marker,
}

impl<'a> Plan<'a> {
    /// `offset` is where a bad size is reported.
    pub fn new(source: &'a Source, offset: usize, size: [usize; 2]) -> Result<Self, Error> {
        let size = map_size(size).map_err(|cause| source.error(offset, cause))?;
        let kinds = vec![0; size.element_product() as usize];
        Ok(Self { source, size, kinds, kind_of_number: BTreeMap::new(), start: Marker::default() })
    }

    /// Records the cell that is written at `offset`.
    pub fn set(&mut self, x: usize, y: usize, cell: Cell, offset: usize) -> Result<(), Error> {
        match cell {
            Cell::Open => Ok(()),
            Cell::Start(angle_deg) => {
                self.start.set(self.source, offset, IVec2::new(x as i32, y as i32), angle_deg)
            }
            Cell::Wall(number) => {
                let next = self.kind_of_number.len() as u16 + 1;
                let kind = *self.kind_of_number.entry(number).or_insert(next);
                self.kinds[y * self.size.x as usize + x] = kind;
                LevelError::at_most(
                    kind.into(),
                    crate::limits::WALL_NUMBERS,
                    "different wall numbers",
                )
                .map_err(|cause| self.source.error(offset, cause))
            }
        }
    }

    /// Gives the plan built-in textures, fog and a start.
    pub fn furnish(self) -> Result<Level, Error> {
        let mut level = self.build().map_err(|cause| Error::in_file(self.source.path, cause))?;
        level.atmosphere = gloom(self.size);
        level.start = self.start.camera(&level).unwrap_or_else(|| start::choose(&level));
        Ok(level)
    }

    fn build(&self) -> Result<Level, LevelError> {
        let mut atlas = Atlas::default();
        let floor = atlas.add(art::embedded(walls::FLOOR))?;
        let ground = Tile::open(floor, Some(atlas.add(art::embedded(walls::CEILING))?));
        let mut level = Level::new(self.size.x, self.size.y, atlas, ground)?;

        let mut walls = Walls::default();
        let mut tiles = vec![level.add_tile(ground)?; self.kind_of_number.len() + 1];
        for (&number, &kind) in &self.kind_of_number {
            let texture = level.atlas.add(walls.texture(number))?;
            tiles[usize::from(kind)] = level.add_tile(ground.with(Shape::Wall, number, texture))?;
        }
        for (y, row) in (0..).zip(self.kinds.chunks(self.size.x as usize)) {
            (0..).zip(row).for_each(|(x, &kind)| level.set(x, y, tiles[usize::from(kind)]));
        }
        Ok(level)
    }
}

/// The air of a map whose file tells of none.
pub(super) fn gloom(size: UVec2) -> Atmosphere {
    Atmosphere {
        fog_colour: [10, 11, 16],
        // Far enough that the other side of the map still shows, dimly.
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
