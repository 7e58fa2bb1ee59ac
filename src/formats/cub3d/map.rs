//! The map of a scene, and the check that it is closed.

use glam::{IVec2, UVec2};

use super::{Bonus, settings};
use crate::formats::error::quoted;
use crate::formats::plan::map_size;
use crate::formats::source::{Source, Span};
use crate::formats::{Error, start};
use crate::limits;
use crate::world::grid::cells_between;
use crate::world::{Camera, Face, LevelError};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cell {
    Outside,
    Floor,
    Wall,
    Door,
}

pub struct Map {
    pub size: UVec2,
    cells: Vec<Cell>,
    pub start: Camera,
    pub sprites: Vec<IVec2>,
}

impl Map {
    pub fn read(source: &Source, text: Span, bonus: &mut Bonus) -> Result<Self, Error> {
        let rows = rows(source, text)?;
        let width = rows.iter().map(|row| row.text.chars().count()).max().unwrap_or(0);
        let size = map_size([width, rows.len()]).map_err(|it| source.error(text.offset, it))?;
        let mut cells = vec![Cell::Outside; size.element_product() as usize];
        let (mut start, mut sprites) = (None, Vec::new());

        for ((y, row), cells) in (0..).zip(&rows).zip(cells.chunks_mut(width)) {
            for ((x, (offset, character)), cell) in (0..).zip(row.characters()).zip(cells) {
                *cell = match character {
                    ' ' => Cell::Outside,
                    '0' => Cell::Floor,
                    '1' => Cell::Wall,
                    'N' | 'S' | 'E' | 'W' => {
                        let angle_deg = start::of_letter(character).flatten().unwrap_or(0.0);
                        let camera = Camera::new(f64::from(x) + 0.5, f64::from(y) + 0.5, angle_deg);
                        if let Some((_, first)) = start.replace((camera, offset)) {
                            let line = source.line_of(first);
                            let cause =
                                format!("this is a second start; the first is on line {line}");
                            return Err(source.error(offset, cause));
                        }
                        Cell::Floor
                    }
                    '2' => {
                        bonus.note(offset, "sprites");
                        sprites.push(IVec2::new(x, y));
                        LevelError::at_most(sprites.len(), limits::SPRITES, "sprites")
                            .map_err(|cause| source.error(offset, cause))?;
                        Cell::Floor
                    }
                    'D' | '9' | 'C' | 'c' | 'o' => {
                        bonus.note(offset, "doors");
                        Cell::Door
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
            // Every cell is one byte by now.
            Some((cell, side)) => Err(source.error(
                rows[cell.y as usize].offset + cell.x as usize,
                format!("the map is not closed: no wall lies to the {} of this cell", side.name()),
            )),
            None => Ok(map),
        }
    }

    pub fn at(&self, cell: IVec2) -> Cell {
        match cell.as_uvec2().cmplt(self.size).all() {
            true => self.cells[(cell.y * self.size.x as i32 + cell.x) as usize],
            false => Cell::Outside,
        }
    }

    /// The first cell to walk on that touches the outside, whether it can be reached or not.
    fn leak(&self) -> Option<(IVec2, Face)> {
        let cells = cells_between(IVec2::ZERO, self.size.as_ivec2() - 1);
        cells.filter(|&cell| matches!(self.at(cell), Cell::Floor | Cell::Door)).find_map(|cell| {
            let is_open = |side: &Face| self.at(cell - side.inward()) == Cell::Outside;
            Some((cell, Face::ALL.into_iter().find(is_open)?))
        })
    }
}

/// The rows without their trailing spaces. Only blank lines may follow them.
fn rows<'a>(source: &Source, text: Span<'a>) -> Result<Vec<Span<'a>>, Error> {
    let (mut rows, mut blank) = (Vec::new(), None);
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
