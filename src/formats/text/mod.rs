//! Reads text grids as people type or paste them: CSV, ASCII art, or an array in source code.
//!
//! Reading has two steps. [`code`] and [`bare`] find the grids and cut them into rows, by
//! heuristics. Then [`separated`] or [`characters`] reads the cells of the chosen grid.

mod bare;
mod caption;
mod characters;
mod code;
mod lexer;
mod separated;
#[cfg(test)]
mod tests;

use super::source::{Source, TextSpan};
use super::{Error, Loaded, Options};
use crate::limits::{self, GRIDS, TEXT_LINES};

/// At most this many grids are listed in a message, so that it stays readable.
const LISTED_GRIDS: usize = 12;

/// How the rows of a grid are written.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Each row is a line, whose indentation and trailing spaces are not cells.
    Bare,
    /// Each row is a string, in which every space is a cell.
    Quoted,
    /// Each row is a list in brackets, or a line of one. Its cells are always separated.
    Listed,
}

/// A grid that has been found but not read.
struct Grid<'a> {
    /// The rows, of which there is at least one.
    rows: Vec<TextSpan<'a>>,
    style: Style,
    caption: caption::Caption<'a>,
}

impl<'a> Grid<'a> {
    fn new(rows: Vec<TextSpan<'a>>, style: Style) -> Self {
        Self { rows, style, caption: caption::Caption::default() }
    }

    fn offset(&self) -> usize {
        self.rows[0].offset
    }
}

pub(super) fn read(source: &Source, options: &Options) -> Result<Loaded, Error> {
    let lines = source.line_of(source.text.len());
    if lines > TEXT_LINES {
        return Err(Error::in_file(
            source.path,
            format!("the file has {lines} lines; the limit is {TEXT_LINES}"),
        ));
    }
    let stripped = lexer::strip_comments(source)?;
    let in_code = code::find(source, &stripped)?;
    let grids = bare::find(source, &stripped, in_code.grids)?;
    if grids.is_empty()
        && let Some(offset) = in_code.flat_list
    {
        let cause = "this list does not show where its rows end; put each on a line of its own";
        return Err(source.error(offset, cause));
    }
    let grid = choose(source, grids, options.map)?;

    let mut warnings = Vec::new();
    let wall_grid = if separated::recognises(&grid) {
        separated::read(source, &grid, &mut warnings)?
    } else {
        characters::read(source, &grid, &mut warnings)?
    };
    let mut level = wall_grid.into_level()?;
    warnings.extend(grid.caption.check_size(source, level.size()));
    level.name = grid.caption.title.unwrap_or_default().to_owned();
    Ok(Loaded::new(level, "text", warnings))
}

/// Returns the grid numbered `map`, or the only grid if no number is given.
fn choose<'a>(
    source: &Source,
    mut grids: Vec<Grid<'a>>,
    map: Option<usize>,
) -> Result<Grid<'a>, Error> {
    let list = || {
        let lines = grids.iter().take(LISTED_GRIDS).map(|grid| source.line_of(grid.offset()));
        let items: Vec<_> =
            (0..).zip(lines).map(|(n, line)| format!("{n} (line {line})")).collect();
        items.join(", ") + if grids.len() > LISTED_GRIDS { ", ..." } else { "" }
    };
    match (map, grids.len()) {
        (_, 0) => {
            let cause = "there is no grid here: rows of numbers, or of `#` and `.`, were expected";
            Err(source.error(source.whole().trim().offset, cause))
        }
        (None, 1) => Ok(grids.swap_remove(0)),
        (Some(map), count) if map < count => Ok(grids.swap_remove(map)),
        (Some(map), _) => {
            let cause = format!("there is no map {map}; choose one with --map: {}", list());
            Err(Error::in_file(source.path, cause))
        }
        (None, count) => {
            let cause =
                format!("there are {count} grids; join them, or choose with --map: {}", list());
            Err(source.error(grids[1].offset(), cause))
        }
    }
}

/// Adds a row, unless there are far too many. The bound is loose because a caption's lines may
/// still be among the rows; the exact size is checked when the grid is read.
fn push_row<'a>(
    source: &Source,
    rows: &mut Vec<TextSpan<'a>>,
    row: TextSpan<'a>,
) -> Result<(), Error> {
    if rows.len() >= 2 * limits::MAP_SIDE as usize {
        let cause = format!("the grid has too many rows; the limit is {}", limits::MAP_SIDE);
        return Err(source.error(rows[limits::MAP_SIDE as usize].offset, cause));
    }
    rows.push(row);
    Ok(())
}

fn push_grid<'a>(source: &Source, grids: &mut Vec<Grid<'a>>, grid: Grid<'a>) -> Result<(), Error> {
    if grids.len() == GRIDS {
        let cause = format!("the file has too many grids; the limit is {GRIDS}");
        return Err(source.error(grid.offset(), cause));
    }
    grids.push(grid);
    Ok(())
}

/// Whether a character can be part of a row, in any style.
fn is_row_character(character: char) -> bool {
    matches!(character, '0'..='9' | '#' | '.' | '-' | ',' | ';' | '|' | '"' | '\'')
        || character.is_whitespace()
        || super::start::of_letter(character).is_some()
}

/// Whether two different letters stand side by side, as they do in language and not in a grid.
fn has_word(text: &str) -> bool {
    let is_pair = |(first, second): (char, char)| {
        first != second
            && !(is_row_character(first) && is_row_character(second))
            && first.is_alphabetic()
            && second.is_alphabetic()
    };
    text.chars().zip(text.chars().skip(1)).any(is_pair)
}
