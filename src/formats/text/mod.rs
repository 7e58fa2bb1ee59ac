//! Reads text grids as people type or paste them: CSV, ASCII art, or an array in source code.
//!
//! 1. [`code`] and [`bare`] find all that is laid out in rows.
//! 2. [`choice`] drops what is no map, and chooses among the rest.
//! 3. [`cells`] cuts the rows of that grid into symbols.
//! 4. [`legend`] says what each symbol means.

mod bare;
mod caption;
mod cells;
mod choice;
mod code;
mod legend;
mod lexer;
#[cfg(test)]
mod tests;

use choice::Likeness;

use super::error::advice;
use super::source::{Source, TextSpan};
use super::symbol::Choices;
use super::{Error, Loaded, Options, printable};
use crate::limits::{GRIDS, MAP_SIDE, TEXT_LINES};

/// A file with more lines than this is unlikely to have been written just to hold a tiny grid.
const SHORT_FILE_LINES: usize = 16;

/// How the rows of a grid are written.
#[derive(Clone, Copy, Default, PartialEq)]
enum Style {
    /// Each row is a line, whose indentation and trailing spaces are not cells.
    #[default]
    Bare,
    /// Each row is a string, in which every space is a cell.
    Quoted,
    /// Each row is a list in brackets, or a part of one. Its cells are always separated.
    Listed,
}

/// Rows that have been found but not read. They may turn out to be no map.
#[derive(Default)]
struct Grid<'a> {
    /// The rows, of which there is at least one.
    rows: Vec<TextSpan<'a>>,
    style: Style,
    caption: caption::Caption<'a>,
    likeness: Likeness,
    /// The offset and the cause of an error, which counts only if this grid is chosen.
    fault: Option<(usize, &'static str)>,
}

impl<'a> Grid<'a> {
    /// No more rows than this are kept. The bound is loose because a header may be among them.
    const MOST_ROWS: usize = 2 * MAP_SIDE as usize;

    fn new(rows: impl IntoIterator<Item = TextSpan<'a>>, style: Style) -> Self {
        Self { rows: rows.into_iter().take(Self::MOST_ROWS).collect(), style, ..Self::default() }
    }

    fn push(&mut self, row: TextSpan<'a>) {
        // The last row is always kept, since it tells where the grid ends.
        self.rows.truncate(Self::MOST_ROWS);
        self.rows.push(row);
    }

    fn offset(&self) -> usize {
        self.rows[0].offset
    }

    fn last(&self) -> TextSpan<'a> {
        self.rows[self.rows.len() - 1]
    }
}

pub(super) fn read(
    source: &Source,
    &Options { map, edition, .. }: &Options,
    choices: &Choices,
) -> Result<Loaded, Error> {
    let lines = source.line_of(source.text.len());
    if lines > TEXT_LINES {
        let cause = format!("the file has {lines} lines; the limit is {TEXT_LINES}");
        return Err(Error::in_file(source.path, cause));
    }
    let report = |(offset, cause)| source.error(offset, cause);
    let stripped = lexer::Stripped::new(source)?;
    let in_code = code::find(source, &stripped)?;
    let is_program = !in_code.is_empty() || stripped.is_code;
    let (mut grids, start) = bare::find(source, &stripped, in_code)?;
    for grid in &mut grids {
        grid.likeness = choice::likeness(grid, is_program, choices.open.is_some());
    }
    // A program has many small tables. In any other file, each was put there as a grid.
    let has_map = grids.iter().any(|grid| grid.likeness >= Likeness::Plausible);
    let length = |grid: &Grid| grid.last().end() - grid.offset();
    let longest = grids.iter().map(length).max();
    grids.retain(|grid| match grid.likeness {
        Likeness::None => false,
        Likeness::Tiny | Likeness::Doubtful if is_program && has_map => false,
        Likeness::Tiny if !has_map && lines > grid.rows.len() + SHORT_FILE_LINES => {
            grid.fault.is_some() || (!is_program && Some(length(grid)) == longest)
        }
        _ => true,
    });

    let mut warnings = Vec::new();
    let chosen = choice::choose(source, &grids, map, is_program, &mut warnings);
    // The lexer may lose track of a program, so only a bracket that opens the grid must be closed.
    let opens = |at: usize, grid: &Grid| {
        stripped.whole().text.get(at..grid.offset()).is_some_and(|it| !it.contains([']', '}', ')']))
    };
    let unclosed = stripped
        .unclosed
        .filter(|&at| chosen.as_ref().map_or(grids.is_empty(), |it| opens(at, it)));
    if let Some(offset) = unclosed {
        return Err(source.error(offset, "this bracket is never closed"));
    }
    let grid = chosen?;
    grid.fault.map(report).map_or(Ok(()), Err)?;
    let symbols = cells::read(source, grid, edition, &mut warnings)?;
    let (meanings, doubt) = legend::guess(&symbols);
    let marker = legend::likely_marker(&symbols, &meanings);
    warnings.extend(symbols.explain(&meanings, choices));
    let mut level = symbols.into_level(meanings, choices, &mut warnings)?;
    level.name = grid.caption.title.unwrap_or_default().to_owned();

    // Most of a program's lines about the player say something else, but a key of JSON is plain.
    let is_header = !is_program || source.text.trim_start().starts_with('{');
    let start = start.filter(|_| is_header && choices.start.is_none());
    let unread = [
        start.map(|offset| (offset, "this start is passed over")),
        grid.caption.numbers.map(|offset| (offset, "these numbers are passed over")),
        marker.filter(|_| choices.open.is_none() && choices.start.is_none()),
    ];
    let remedy = advice("--pos gives a start", "an `@` in the grid marks a start");
    let advised = |(offset, cause)| source.error(offset, format!("{cause}; {remedy}"));
    warnings.extend(unread.into_iter().flatten().map(advised));
    let doubts = [
        doubt.filter(|_| choices.open.is_none()),
        (!has_map && lines > SHORT_FILE_LINES)
            .then_some((grid.offset(), "this grid may be no map")),
    ];
    warnings.extend(grid.caption.check_size(source, level.size()));
    warnings.extend(doubts.into_iter().flatten().map(report));
    let names = grids.iter().map(|grid| printable(grid.caption.name.unwrap_or_default()));
    let maps = names.enumerate().filter(|_| grids.len() > 1).collect();
    Ok(Loaded { maps, ..Loaded::new(level, "text", warnings) })
}

fn push_grid<'a>(source: &Source, grids: &mut Vec<Grid<'a>>, grid: Grid<'a>) -> Result<(), Error> {
    if grids.len() == GRIDS {
        let cause = format!("the file has too many grids; the limit is {GRIDS}");
        return Err(source.error(grid.offset(), cause));
    }
    grids.push(grid);
    Ok(())
}
