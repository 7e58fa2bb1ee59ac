//! Splits a grid of characters into rows, and looks each character up in a legend. The main grid,
//! the floor grid and the ceiling grid are each one such layer.

use std::collections::BTreeMap;

use glam::{IVec2, UVec2};

use super::legend::character_of;
use crate::formats::Error;
use crate::formats::document::{TomlTable, Value};
use crate::formats::error::quoted;
use crate::formats::source::TextSpan;
use crate::formats::wall_grid::map_size;
use crate::limits;
use crate::world::LevelError;

/// The most characters in one legend: enough for every tile, thing and light to have its own.
const MOST_CHARACTERS: usize = limits::TILES + limits::SPRITES + limits::LIGHTS;

/// The rows of a grid. Their offsets are within the string, not the file.
pub(super) struct Rows<'a> {
    value: Value<'a>,
    rows: Vec<TextSpan<'a>>,
    /// How many spaces or tabs before each row are indentation, and not cells.
    indent: usize,
    pub size: UVec2,
}

impl<'a> Rows<'a> {
    /// Reads the main grid, without the blank lines around it or the indentation that its rows
    /// share.
    pub fn main(value: Value<'a>) -> Result<Self, Error> {
        let lines = lines_of(value)?;
        let lines = &lines[lines.iter().take_while(|line| line.text.is_empty()).count()..];
        let filled = lines.iter().filter(|line| !line.text.is_empty());
        let indent = filled.map(|line| indent_of(line.text)).min().unwrap_or(0);
        let rows = unindented(lines, indent);
        let width = rows.iter().map(|row| row.text.chars().count()).max().unwrap_or(0);
        let size = map_size([width, rows.len()]).map_err(|cause| value.error(cause))?;
        Ok(Self { value, rows, indent, size })
    }

    /// Makes a grid of nothing but spaces. Its errors point at the start of the string `value`.
    pub fn blank(value: Value<'a>, size: UVec2) -> Self {
        Self { value, rows: Vec::new(), indent: 0, size }
    }

    /// Reads a grid that lies over this one. Its own leading spaces may be cells, so only this
    /// grid's indentation is removed from it.
    pub fn overlay(&self, value: Value<'a>) -> Result<Self, Error> {
        let mut rows = unindented(&lines_of(value)?, self.indent);
        let blanks = rows.iter().take_while(|row| row.text.is_empty()).count();
        rows.drain(..blanks.min(rows.len().saturating_sub(self.size.y as usize)));
        let overlay = Self { value, rows, ..*self };
        let outside = overlay.rows.iter().enumerate().find_map(|(y, row)| {
            let x = if y < self.size.y as usize { self.size.x as usize } else { 0 };
            row.characters().nth(x)
        });
        if let Some((index, _)) = outside {
            let cause =
                format!("this lies outside `grid`, which is {}x{}", self.size.x, self.size.y);
            return Err(value.error_in_string(index, cause));
        }
        Ok(overlay)
    }

    /// Every cell with its character, row by row. Spaces fill up what the rows leave out.
    pub fn cells(&self) -> impl Iterator<Item = (IVec2, char)> {
        (0..self.size.y as i32).flat_map(move |y| {
            let row = self.rows.get(y as usize).map_or("", |row| row.text);
            let cells = (0..self.size.x as i32).map(move |x| IVec2::new(x, y));
            cells.zip(row.chars().chain(std::iter::repeat(' ')))
        })
    }

    /// The offset in the file of a cell's character, or of the end of its row.
    pub fn offset_of(&self, cell: IVec2) -> usize {
        self.value.offset_in_string(self.index_of(cell))
    }

    pub fn error(&self, cell: IVec2, cause: impl std::fmt::Display) -> Error {
        self.value.error_in_string(self.index_of(cell), cause)
    }

    fn index_of(&self, cell: IVec2) -> usize {
        self.rows.get(cell.y as usize).map_or(0, |row| {
            row.characters().nth(cell.x as usize).map_or(row.end(), |(index, _)| index)
        })
    }

    /// Warns of the first row whose length differs from that of the two nearest, which agree. That is
    /// a slip, where a step in the outline is the shape of the map. A grid with spaces gets no
    /// warning, since an editor may have trimmed those at the ends of its rows.
    pub fn check_lengths(&self) -> Option<Error> {
        if self.rows.len() < 2 || self.rows.iter().any(|row| row.text.contains(' ')) {
            return None;
        }
        let lengths = Vec::from_iter(self.rows.iter().map(|row| row.text.chars().count()));
        let odd_rows = lengths.iter().enumerate().filter_map(|(y, &length)| {
            let first = y.saturating_sub(1).min(lengths.len().saturating_sub(3));
            let mut nearest = (first..lengths.len()).filter(|&it| it != y).map(|it| lengths[it]);
            let usual = nearest.next()?;
            (usual != length && nearest.next().unwrap_or(usual.max(length)) == usual)
                .then_some((y, usual))
        });
        let (y, usual) = odd_rows.min()?;
        let cause = format!("this row has {} cells, and those beside it {usual}", lengths[y]);
        Some(self.error(IVec2::new(lengths[y].min(usual) as i32, y as i32), cause))
    }
}

/// Splits a string into lines, without trailing spaces or trailing blank lines.
fn lines_of(value: Value<'_>) -> Result<Vec<TextSpan<'_>>, Error> {
    let text = TextSpan { text: value.string()?.trim_end_matches([' ', '\t', '\n']), offset: 0 };
    let lines = text.lines().map(|line| line.of(line.text.trim_end_matches([' ', '\t'])));
    // Twice the limit leaves room for blank lines above the grid. The caller checks the exact size.
    let lines: Vec<_> = lines.take(2 * limits::MAP_SIDE as usize + 1).collect();
    if lines.len() > 2 * limits::MAP_SIDE as usize {
        return Err(
            value.error(format!("the grid has too many rows; the limit is {}", limits::MAP_SIDE))
        );
    }
    Ok(lines)
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}

fn unindented<'a>(lines: &[TextSpan<'a>], indent: usize) -> Vec<TextSpan<'a>> {
    lines.iter().map(|line| line.of(&line.text[indent.min(indent_of(line.text))..])).collect()
}

/// What the characters of one grid mean.
pub(super) struct Legend<T> {
    key: &'static str,
    meanings: Vec<T>,
    index_of: BTreeMap<char, u16>,
}

impl<T> Legend<T> {
    /// Reads the table `key`, if the level has it.
    pub fn read<'a>(
        root: TomlTable<'a>,
        key: &'static str,
        mut parse: impl FnMut(Value<'a>) -> Result<T, Error>,
    ) -> Result<Self, Error> {
        let mut legend = Self { key, meanings: Vec::new(), index_of: BTreeMap::new() };
        for value in root.read(key, Value::any_table)?.into_iter().flat_map(TomlTable::values) {
            LevelError::at_most(
                legend.meanings.len() + 1,
                MOST_CHARACTERS,
                "characters in a legend",
            )
            .map_err(|cause| value.key_error(cause))?;
            legend.add(character_of(value)?, parse(value)?);
        }
        Ok(legend)
    }

    fn add(&mut self, character: char, meaning: T) -> u16 {
        let index = self.meanings.len() as u16;
        self.index_of.insert(character, index);
        self.meanings.push(meaning);
        index
    }

    /// Looks up every cell. `implied` is called once for each character that the legend lacks, and
    /// returns its default meaning or `None` if it has none.
    pub fn apply(
        mut self,
        rows: &Rows,
        mut implied: impl FnMut(char) -> Result<Option<T>, Error>,
    ) -> Result<Layer<T>, Error> {
        let mut indices = Vec::with_capacity(rows.size.element_product() as usize);
        for (cell, character) in rows.cells() {
            indices.push(match self.index_of.get(&character) {
                Some(&index) => index,
                None => {
                    let meaning = implied(character)?.ok_or_else(|| {
                        rows.error(cell, format!("{} is not in [{}]", quoted(character), self.key))
                    })?;
                    self.add(character, meaning)
                }
            });
        }
        Ok(Layer { size: rows.size, meanings: self.meanings, indices })
    }
}

/// A grid after look-up: each cell is an index into a list of meanings.
pub(super) struct Layer<T> {
    size: UVec2,
    meanings: Vec<T>,
    indices: Vec<u16>,
}

impl<T> Layer<T> {
    /// How many characters have a meaning.
    pub fn kinds(&self) -> usize {
        self.meanings.len()
    }

    /// The index of a cell's meaning. The cell must be inside the map.
    pub fn kind(&self, cell: IVec2) -> usize {
        self.indices[(cell.y * self.size.x as i32 + cell.x) as usize].into()
    }

    /// The meaning of a cell, or `None` outside the map.
    pub fn get(&self, cell: IVec2) -> Option<&T> {
        cell.as_uvec2().cmplt(self.size).all().then(|| &self.meanings[self.kind(cell)])
    }

    /// Every cell with its meaning, row by row.
    pub fn cells(&self) -> impl Iterator<Item = (IVec2, &T)> {
        (0..).zip(self.indices.chunks(self.size.x as usize)).flat_map(move |(y, row)| {
            let meanings = row.iter().map(|&index| &self.meanings[usize::from(index)]);
            (0..).zip(meanings).map(move |(x, meaning)| (IVec2::new(x, y), meaning))
        })
    }
}
