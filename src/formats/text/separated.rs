//! Reads a grid of delimiter-separated values, such as CSV: its cells stand between commas,
//! semicolons, bars, tabs or spaces.

use super::{Grid, Style};
use crate::formats::Error;
use crate::formats::error::quoted;
use crate::formats::source::{Source, TextSpan};
use crate::formats::wall_grid::{GridCell, WallGrid};
use crate::limits;

/// The separators between cells. In a row that has several kinds, the earliest in this list counts.
const SEPARATORS: [char; 3] = [';', ',', '|'];
/// The type suffixes that a number may have in source code, as in `7u8`.
const SUFFIXES: [&str; 14] =
    ["u8", "i8", "u16", "i16", "u32", "i32", "u64", "i64", "usize", "f32", "u", "U", "L", "f"];
/// This many cells of a row are enough to tell it from other text.
const SAMPLED_CELLS: usize = 32;

/// Whether a character stands between cells. Digits are by far the commonest, so they are ruled out
/// first.
fn is_gap(character: char) -> bool {
    !character.is_ascii_digit() && (character.is_whitespace() || SEPARATORS.contains(&character))
}

/// The cells of a row, whatever is between them.
fn words(row: &str) -> impl Iterator<Item = &str> {
    row.split(is_gap).filter(|word| !word.is_empty())
}

/// Counts the cells of a row. It stops at twice the limit on a map's side, to bound the work.
pub(super) fn count(row: &str) -> usize {
    words(row).take(2 * limits::MAP_SIDE as usize).count()
}

/// Whether more than half of the first words of a line are cells or numbers.
pub(super) fn is_mostly_cells(row: &str) -> bool {
    let sample = || words(row).take(SAMPLED_CELLS);
    let cells = sample().filter(|word| cell_of(word).is_some() || word.parse::<f64>().is_ok());
    cells.count() * 2 > sample().count()
}

/// Whether a grid has separated cells, and not a character a cell.
pub(super) fn recognises(grid: &Grid) -> bool {
    let rows = || grid.rows.iter().map(|row| row.text.trim_matches(is_gap));
    let all_words = || rows().flat_map(words);
    let is_marked = |row: &str| row.contains(SEPARATORS) || row.contains('\t');
    if grid.style == Style::Listed
        || rows().filter(|row| is_marked(row)).count() * 2 >= grid.rows.len()
    {
        return true;
    }
    // Only spaces are left as separators, but they may also be the floor of a grid of characters.
    let (fewest, most) = rows().map(count).fold((usize::MAX, 0), |(a, b), n| (a.min(n), b.max(n)));
    if most < 2 {
        return false;
    }
    let is_symbol = |word: &str| word.len() == 1;
    if all_words().any(|word| word.contains('#') || word.bytes().all(|b| b == b'.' || b == b'-')) {
        return all_words().all(is_symbol) && all_words().any(|word| word == "." || word == "-");
    }
    // Rows of numbers with one missing must be recognised here, and then refused. Otherwise they
    // would be read as digits with spaces for a floor.
    let is_ragged = rows().map(str::len).min() != rows().map(str::len).max();
    let is_dense = || rows().all(|row| !row.contains("   "));
    (fewest == most && all_words().all(|word| cell_of(word).is_some()))
        || (fewest > 1 && is_ragged)
        || (all_words().all(|word| word.len() <= 2) && (is_ragged || is_dense()))
}

/// The separator of a row. `None` means that any run of white space separates its fields.
fn mark_of(row: &str) -> Option<char> {
    let inside = row.trim_matches(is_gap);
    let mark = SEPARATORS.into_iter().find(|&mark| inside.contains(mark));
    // Two tabs in a row are a spreadsheet's blank cell, so then each tab counts.
    if mark.is_none() && inside.contains("\t\t") { Some('\t') } else { mark }
}

/// How many fields a row has, up to the last that is not blank.
fn filled_length(row: &str) -> usize {
    match mark_of(row) {
        Some(mark) => row.trim_end_matches(is_gap).bytes().filter(|&b| b == mark as u8).count() + 1,
        None => words(row).count(),
    }
}

/// The fields of a row, blank ones too.
fn fields(row: TextSpan<'_>) -> impl Iterator<Item = TextSpan<'_>> {
    let mark = mark_of(row.text);
    let parts = row.text.split(move |c: char| mark.map_or(is_gap(c), |mark| c == mark));
    let parts = parts.map(move |part| row.of(part.trim_matches(is_gap)));
    parts.filter(move |part| mark.is_some() || !part.text.is_empty())
}

pub(super) fn read<'a>(
    source: &'a Source,
    grid: &Grid,
    warnings: &mut Vec<Error>,
) -> Result<WallGrid<'a>, Error> {
    // A spreadsheet may have empty columns to the left, and may leave its open cells blank.
    let blanks_before =
        |row: &TextSpan| fields(*row).take_while(|field| field.text.is_empty()).count();
    let margin = grid.rows.iter().map(blanks_before).min().unwrap_or(0);
    let length_of = |row: &TextSpan| filled_length(row.text).saturating_sub(margin);
    let lengths: Vec<_> = grid.rows.iter().map(length_of).collect();
    let width = lengths.iter().copied().max().unwrap_or(0);
    let mut wall_grid = WallGrid::new(source, grid.offset(), [width, lengths.len()])?;

    let mut first_blank = None;
    let mut has_open_cell = false;
    for (y, (row, &length)) in grid.rows.iter().zip(&lengths).enumerate() {
        // Rust's `[1; 8]` is eight cells and not two.
        if grid.style == Style::Listed && length == 2 && row.text.trim_matches(is_gap).contains(';')
        {
            return Err(
                source.error(row.offset, "this may repeat a value; write the row out in full")
            );
        }
        for (x, field) in fields(*row).skip(margin).take(length).enumerate() {
            if matches!(field.text, "" | "\"\"") {
                first_blank.get_or_insert(field.offset);
                continue;
            }
            let cell = cell_of(field.text)
                .ok_or_else(|| source.error(field.offset, why_not(field.text)))?;
            has_open_cell |= cell == GridCell::Open;
            wall_grid.set(x, y, cell, field.offset)?;
        }
    }
    match first_blank {
        Some(offset) if has_open_cell => {
            return Err(source.error(offset, "this cell is blank, though others are 0; fill it in"));
        }
        Some(_) => {}
        None => check_lengths(source, grid, &lengths)?,
    }
    warnings.extend(check_ruler(source, grid.rows[0]));
    Ok(wall_grid)
}

/// Refuses the first row whose length differs from the median length.
fn check_lengths(source: &Source, grid: &Grid, lengths: &[usize]) -> Result<(), Error> {
    let mut sorted = lengths.to_vec();
    sorted.sort_unstable();
    let usual = sorted[sorted.len() / 2];
    match grid.rows.iter().zip(lengths).find(|(_, length)| **length != usual) {
        Some((row, length)) => {
            let cause = format!("this row has {length} cells, but others have {usual}");
            Err(source.error(row.trim().offset, cause))
        }
        None => Ok(()),
    }
}

/// Warns of a first row of `0,1,2,3`, which pandas writes above a table to number its columns.
fn check_ruler(source: &Source, row: TextSpan) -> Option<Error> {
    let counts_up = words(row.text).zip(0..).all(|(word, x)| word.parse() == Ok(x));
    let cause = "this row is read as cells; remove it if it numbers the columns";
    (counts_up && count(row.text) > 3).then(|| source.error(row.trim().offset, cause))
}

fn cell_of(field: &str) -> Option<GridCell> {
    if let [byte] = field.as_bytes() {
        return GridCell::of(char::from(*byte));
    }
    let unquoted = |quote| field.trim_start_matches('b').strip_prefix(quote)?.strip_suffix(quote);
    let number = match unquoted('"').or_else(|| unquoted('\'')) {
        Some(" ") => return Some(GridCell::Open),
        Some(inside) if inside.trim().len() == 1 => return cell_of(inside.trim()),
        Some(inside) => number_of(inside.trim())?,
        None => number_of(field)?,
    };
    Some(if number == 0 { GridCell::Open } else { GridCell::Wall(number) })
}

/// A whole number as programs write it: `7`, `0x07`, `7u8`, `7.` or `7.0e+00`.
fn number_of(text: &str) -> Option<u32> {
    if let Ok(number) = text.parse() {
        return Some(number);
    }
    if let Some(digits) = text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        return u32::from_str_radix(digits, 16).ok();
    }
    let digits = SUFFIXES.iter().find_map(|suffix| text.strip_suffix(suffix)).unwrap_or(text);
    let value: f64 = digits.trim_end_matches('_').parse().ok()?;
    (f64::from(value as u32) == value).then_some(value as u32)
}

fn why_not(field: &str) -> String {
    let advice = match field {
        "..." => "the array was shortened when it was printed",
        _ if field.contains(is_gap) => "a separator is missing, or two kinds are mixed",
        _ => "cells are whole numbers, 0 for open and 1 to 4294967295 for walls",
    };
    format!("{} is not a cell: {advice}", quoted(field))
}
