//! Reads a grid in which each character is one cell, such as `#..#`.

use super::{Grid, Style};
use crate::formats::Error;
use crate::formats::error::quoted;
use crate::formats::source::{Source, TextSpan};
use crate::formats::wall_grid::{GridCell, WallGrid};

pub(super) fn read<'a>(
    source: &'a Source,
    grid: &Grid,
    warnings: &mut Vec<Error>,
) -> Result<WallGrid<'a>, Error> {
    let rows =
        if grid.style == Style::Bare { without_margins(&grid.rows) } else { grid.rows.clone() };
    let lengths: Vec<_> = rows.iter().map(|row| row.text.chars().count()).collect();
    let width = lengths.iter().copied().max().unwrap_or(0);
    let mut wall_grid = WallGrid::new(source, grid.offset(), [width, rows.len()])?;

    let has_inner_spaces = rows.iter().any(|row| row.text.trim().contains(is_space));
    let first_zero = rows.iter().find_map(|row| Some(row.offset + row.text.find('0')?));
    let zero_is_wall = has_inner_spaces && first_zero.is_some() && has_exposed_zero(&rows);
    for (y, row) in rows.iter().enumerate() {
        for (x, (offset, character)) in row.characters().enumerate() {
            let cell = match character {
                '0' if zero_is_wall => GridCell::Wall(0),
                _ => GridCell::of(character)
                    .ok_or_else(|| source.error(offset, why_not(character)))?,
            };
            wall_grid.set(x, y, cell, offset)?;
        }
    }

    if let Some(offset) = first_zero.filter(|_| has_inner_spaces && !zero_is_wall) {
        let cause = "`0` is read as floor, not as a wall, since walls part it from every space";
        warnings.push(source.error(offset, cause));
    }
    // Where spaces are in use, an editor has likely trimmed those at the ends of the rows.
    let has_spaces = rows.iter().any(|row| row.text.contains(is_space));
    let short = rows.iter().zip(&lengths).find(|(_, length)| **length < width);
    if let Some((row, length)) = short.filter(|_| !has_spaces) {
        let cause =
            format!("this row has {length} cells, and the longest {width}; the rest is open");
        warnings.push(source.error(row.end(), cause));
    }
    Ok(wall_grid)
}

fn is_space(character: char) -> bool {
    matches!(character, ' ' | '\u{a0}')
}

/// Removes the indentation that all rows share, and trailing spaces and commas.
fn without_margins<'a>(rows: &[TextSpan<'a>]) -> Vec<TextSpan<'a>> {
    let indent = |row: &TextSpan| row.text.chars().take_while(|c| c.is_whitespace()).count();
    let shared = rows.iter().map(indent).min().unwrap_or(0);
    let trimmed = rows.iter().map(|row| {
        let start = row.text.chars().take(shared).map(char::len_utf8).sum();
        row.of(row.text[start..].trim_end_matches(|c: char| c.is_whitespace() || c == ','))
    });
    trimmed.collect()
}

/// Whether a `0` touches a space or the edge of the grid. If one does, spaces are the floor and `0`
/// is a wall. If none does, `0` is the floor and spaces are the void around the rooms.
fn has_exposed_zero(rows: &[TextSpan]) -> bool {
    let cells = |y: usize| rows.get(y).map_or(Vec::new(), |row| row.text.chars().collect());
    let is_void = |row: &[char], x: usize| row.get(x).is_none_or(|&c| is_space(c));
    (0..rows.len()).any(|y| {
        let [above, row, below] = [y.wrapping_sub(1), y, y + 1].map(cells);
        (0..row.len()).filter(|&x| row[x] == '0').any(|x| {
            let around = [(&above, x), (&below, x), (&row, x.wrapping_sub(1)), (&row, x + 1)];
            around.into_iter().any(|(row, x)| is_void(row, x))
        })
    })
}

fn why_not(character: char) -> String {
    format!(
        "{} is not a cell: walls are `#` or digits, floor is `.`, `-` or a space, \
         and the start is one of `NESWP@`",
        quoted(character)
    )
}
