//! Reads the map of a cub3D scene, and checks that walls close it on every side.

use glam::{IVec2, UVec2};

use super::{Bonus, settings};
use crate::formats::error::quoted;
use crate::formats::source::{Source, TextSpan};
use crate::formats::wall_grid::map_size;
use crate::formats::{Error, start};
use crate::limits;
use crate::world::grid::cells_between;
use crate::world::{Camera, Face, LevelError};

/// What a character of the map stands for. A start or a sprite stands on `Floor`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CubCell {
    Outside,
    Floor,
    Wall,
    Door,
}

pub struct Map {
    pub size: UVec2,
    cells: Vec<CubCell>,
    pub start: Camera,
    pub sprites: Vec<IVec2>,
}

impl Map {
    /// Reads the map from `text`, the rest of the file below the settings.
    pub fn read(source: &Source, text: TextSpan, bonus: &mut Bonus) -> Result<Self, Error> {
        let rows = rows(source, text)?;
        let width = rows.iter().map(|row| row.text.chars().count()).max().unwrap_or(0);
        let size = map_size([width, rows.len()]).map_err(|it| source.error(text.offset, it))?;
        let mut cells = vec![CubCell::Outside; size.element_product() as usize];
        let mut start = None;
        let mut sprites = Vec::new();

        for ((y, row), cells) in (0..).zip(&rows).zip(cells.chunks_mut(width)) {
            for ((x, (offset, character)), cell) in (0..).zip(row.characters()).zip(cells) {
                *cell = match character {
                    ' ' => CubCell::Outside,
                    '0' => CubCell::Floor,
                    '1' => CubCell::Wall,
                    'N' | 'S' | 'E' | 'W' => {
                        let angle_deg = start::of_letter(character).flatten().unwrap_or(0.0);
                        let camera = Camera::new(f64::from(x) + 0.5, f64::from(y) + 0.5, angle_deg);
                        if let Some((_, first_offset)) = start {
                            let line = source.line_of(first_offset);
                            let cause =
                                format!("this is a second start; the first is on line {line}");
                            return Err(source.error(offset, cause));
                        }
                        start = Some((camera, offset));
                        CubCell::Floor
                    }
                    '2' => {
                        bonus.note(offset, "sprites");
                        sprites.push(IVec2::new(x, y));
                        LevelError::at_most(sprites.len(), limits::SPRITES, "sprites")
                            .map_err(|cause| source.error(offset, cause))?;
                        CubCell::Floor
                    }
                    'D' | '9' | 'C' | 'c' | 'o' => {
                        bonus.note(offset, "doors");
                        CubCell::Door
                    }
                    '\t' => return Err(source.error(offset, "a map has no tabs; use spaces")),
                    _ => {
                        let cause = "is not a cell; there are 0, 1, N, S, E, W and the space";
                        return Err(source.error(offset, format!("{} {cause}", quoted(character))));
                    }
                };
            }
        }
        let no_start = || source.error(text.offset, "the map has no start: N, S, E or W");
        let map = Self { size, cells, start: start.ok_or_else(no_start)?.0, sprites };
        match map.leak() {
            // Every character that got this far is ASCII, so a column is also a byte offset.
            Some((cell, side)) => Err(source.error(
                rows[cell.y as usize].offset + cell.x as usize,
                format!("the map is not closed: no wall lies to the {} of this cell", side.name()),
            )),
            None => Ok(map),
        }
    }

    pub fn at(&self, cell: IVec2) -> CubCell {
        // A negative coordinate wraps to a large one, and so is outside too.
        if cell.as_uvec2().cmplt(self.size).all() {
            self.cells[(cell.y * self.size.x as i32 + cell.x) as usize]
        } else {
            CubCell::Outside
        }
    }

    /// Finds the first floor or door that touches the outside, and the side on which it does. The
    /// rules forbid such a cell even where the player cannot reach it.
    fn leak(&self) -> Option<(IVec2, Face)> {
        let cells = cells_between(IVec2::ZERO, self.size.as_ivec2() - 1);
        cells.filter(|&cell| matches!(self.at(cell), CubCell::Floor | CubCell::Door)).find_map(
            |cell| {
                let is_open = |side: &Face| self.at(cell - side.inward()) == CubCell::Outside;
                Some((cell, Face::ALL.into_iter().find(is_open)?))
            },
        )
    }
}

/// Splits the map into rows without their trailing spaces. Only blank lines may follow the map.
fn rows<'a>(source: &Source, text: TextSpan<'a>) -> Result<Vec<TextSpan<'a>>, Error> {
    let mut rows = Vec::new();
    let mut blank = None;
    for line in text.lines().map(|line| line.of(line.text.trim_end())) {
        if line.text.is_empty() {
            blank = blank.or(Some(line.offset));
        } else if settings::is_mandatory(line.text) {
            return Err(source.error(line.trim().offset, "the map comes last; move this above it"));
        } else if let Some(blank) = blank {
            let cause = format!("the map ended at the blank line {}", source.line_of(blank));
            return Err(source.error(line.trim().offset, cause + ", and nothing may follow it"));
        } else if rows.len() == limits::MAP_SIDE as usize {
            let cause = format!("a map has at most {} rows", limits::MAP_SIDE);
            return Err(source.error(line.offset, cause));
        } else {
            rows.push(line);
        }
    }
    Ok(rows)
}
