//! Reads text grids as people type or paste them: CSV, ASCII art, or an array in source code.
//!
//! Reading has four steps, of which only the last two report a fault in a grid.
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

use super::source::{Source, TextSpan};
use super::symbol::Choices;
use super::{Error, Loaded};
use crate::limits::{GRIDS, MAP_SIDE, TEXT_LINES};

/// How the rows of a grid are written.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    /// Each row is a line, whose indentation and trailing spaces are not cells.
    Bare,
    /// Each row is a string, in which every space is a cell.
    Quoted,
    /// Each row is a list in brackets, or a part of one. Its cells are always separated.
    Listed,
}

/// Rows that have been found but not read. They may turn out to be no map.
struct Grid<'a> {
    /// The rows, of which there is at least one.
    rows: Vec<TextSpan<'a>>,
    style: Style,
    caption: caption::Caption<'a>,
    /// The offset and the cause of an error, which counts only if this grid is chosen.
    fault: Option<(usize, &'static str)>,
}

impl<'a> Grid<'a> {
    /// No more rows than this are kept. The bound is loose because a header may be among them.
    const MOST_ROWS: usize = 2 * MAP_SIDE as usize;

    fn new(rows: impl IntoIterator<Item = TextSpan<'a>>, style: Style) -> Self {
        let rows = rows.into_iter().take(Self::MOST_ROWS).collect();
        Self { rows, style, caption: caption::Caption::default(), fault: None }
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
    map: Option<usize>,
    choices: &Choices,
) -> Result<Loaded, Error> {
    let lines = source.line_of(source.text.len());
    if lines > TEXT_LINES {
        let cause = format!("the file has {lines} lines; the limit is {TEXT_LINES}");
        return Err(Error::in_file(source.path, cause));
    }
    let stripped = lexer::Stripped::new(source)?;
    let (in_code, flat_list) = code::find(source, &stripped)?;
    let is_program = !in_code.is_empty() || !stripped.long_strings.is_empty();
    let (grids, given_start) = bare::find(source, &stripped, in_code)?;
    let candidates = choice::Candidates::new(source, grids, is_program, lines)?;
    let unclosed = stripped.unclosed.map(|offset| (offset, "this bracket is never closed"));
    let flat = "this list does not show where its rows end; put each on a line of its own";
    let flat = flat_list.filter(|_| !candidates.has_map()).map(|offset| (offset, flat));
    let report = |(offset, cause)| source.error(offset, cause);
    if let Some(fault) = flat.or(unclosed.filter(|_| candidates.is_empty())) {
        return Err(report(fault));
    }
    let mut warnings = Vec::new();
    let grid = candidates.choose(map, &mut warnings)?;
    if let Some(fault) = unclosed.filter(|&(offset, _)| offset < grid.offset()).or(grid.fault) {
        return Err(report(fault));
    }

    let symbols = cells::read(source, grid, &mut warnings)?;
    let meanings = legend::guess(source, &symbols, choices, &mut warnings);
    let mut level = symbols.into_level(meanings, choices, &mut warnings)?;
    warnings.extend(grid.caption.check(source, level.size()));
    let passed_over = "this start is passed over; mark it in the grid with `P`, or give --pos";
    warnings.extend(
        given_start.filter(|_| choices.start.is_none()).map(|at| report((at, passed_over))),
    );
    level.name = grid.caption.title.unwrap_or_default().to_owned();
    Ok(Loaded { maps: candidates.names(), ..Loaded::new(level, "text", warnings) })
}

/// Adds a grid, unless there are far too many. The bound is loose because most may be no maps.
fn push_grid<'a>(source: &Source, grids: &mut Vec<Grid<'a>>, grid: Grid<'a>) -> Result<(), Error> {
    if grids.len() == 16 * GRIDS {
        return Err(too_many_grids(source, &grid));
    }
    grids.push(grid);
    Ok(())
}

fn too_many_grids(source: &Source, grid: &Grid) -> Error {
    source.error(grid.offset(), format!("the file has too many grids; the limit is {GRIDS}"))
}
