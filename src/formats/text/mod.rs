//! Grids as people type or paste them.
//!
//! Reading has two halves. [`code`] and [`bare`] find where the grids are and cut them into rows;
//! then [`separated`] or [`characters`] reads the cells of the one that was chosen.

mod bare;
mod caption;
mod characters;
mod code;
mod lexer;
mod separated;
#[cfg(test)]
mod tests;

use super::source::{Source, Span};
use super::{Error, Loaded, Options};
use crate::limits;
use crate::limits::GRIDS;
use crate::limits::TEXT_LINES;

/// Grids that a message lists.
const LISTED_GRIDS: usize = 12;

/// How the rows of a grid are written.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// A line each, where spaces at the ends mean little.
    Bare,
    /// A string each, where every space counts.
    Quoted,
    /// Lists in brackets, which never have a character a cell.
    Listed,
}

/// A grid that has been found but not read.
struct Grid<'a> {
    /// At least one.
    rows: Vec<Span<'a>>,
    style: Style,
    caption: caption::Caption<'a>,
}

impl<'a> Grid<'a> {
    fn new(rows: Vec<Span<'a>>, style: Style) -> Self {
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
    if let (true, Some(offset)) = (grids.is_empty(), in_code.flat_list) {
        let cause = "this list does not show where its rows end; put each on a line of its own";
        return Err(source.error(offset, cause));
    }
    let grid = choose(source, grids, options.map)?;

    let mut warnings = Vec::new();
    let plan = if separated::recognises(&grid) {
        separated::read(source, &grid, &mut warnings)?
    } else {
        characters::read(source, &grid, &mut warnings)?
    };
    let mut level = plan.furnish()?;
    warnings.extend(grid.caption.check_size(source, level.size()));
    level.name = grid.caption.title.unwrap_or_default().to_owned();
    Ok(Loaded::new(level, "text", warnings))
}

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

/// Adds a row, unless no map could have so many. A caption's lines may still be among them.
fn push_row<'a>(source: &Source, rows: &mut Vec<Span<'a>>, row: Span<'a>) -> Result<(), Error> {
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
