//! Cuts the rows of a grid into cells. Either each character is a cell, as in `#..#`, or the cells
//! stand between commas, semicolons, bars, tabs or spaces.

use super::{Grid, Style};
use crate::formats::Error;
use crate::formats::edition::Edition;
use crate::formats::error::{is_shown_or_space, quoted};
use crate::formats::source::{Source, TextSpan};
use crate::formats::symbol::Symbol;
use crate::formats::wall_grid::WallGrid;
use crate::limits::MAP_SIDE;

/// The separators between cells. In a row that has several kinds, the earliest in this list counts.
const SEPARATORS: [char; 3] = [';', ',', '|'];
/// This many cells of a row are enough to tell it from other text.
const SAMPLED_CELLS: usize = 32;

/// Whether a character stands between cells. Digits are by far the commonest, so they are ruled out
/// first.
fn is_gap(character: char) -> bool {
    !character.is_ascii_digit() && (character.is_whitespace() || SEPARATORS.contains(&character))
}

/// The cells of a row, whatever is between them.
pub(super) fn words(row: &str) -> impl Iterator<Item = &str> {
    row.split(is_gap).filter(|word| !word.is_empty())
}

/// Counts the cells of a row. It stops at twice the limit on a map's side, to bound the work.
pub(super) fn count(row: &str) -> usize {
    words(row).take(2 * MAP_SIDE as usize).count()
}

/// Counts the cells of a grid's longest row.
pub(super) fn width(grid: &Grid) -> usize {
    let length = if are_separated(grid) { count } else { |row: &str| row.chars().count() };
    without_margins(grid).iter().map(|row| length(row.text)).max().unwrap_or(0)
}

/// Whether more than half of the first words of a line are cells or numbers.
pub(super) fn is_mostly_cells(row: &str) -> bool {
    let sample = || words(row).take(SAMPLED_CELLS);
    let cells =
        sample().filter(|word| Symbol::parse(word).is_some() || word.parse::<f64>().is_ok());
    cells.count() * 2 > sample().count()
}

/// Whether a grid has separated cells, and not a character a cell.
pub(super) fn are_separated(grid: &Grid) -> bool {
    let rows = || grid.rows.iter().map(|row| row.text.trim_matches(is_gap));
    let all_words = || rows().flat_map(words);
    let is_usual = |word: &str| Symbol::parse(word).and_then(Symbol::usual_meaning).is_some();
    // A bar is also a wall of mazes, so it separates only cells that are sure to be cells.
    let is_marked = |row: &&str| {
        (row.contains([',', ';', '\t']) && is_mostly_cells(row))
            || (row.contains('|') && words(row).take(SAMPLED_CELLS).all(is_usual))
    };
    if grid.style == Style::Listed || rows().filter(is_marked).count() * 2 >= grid.rows.len() {
        return true;
    }
    // Only spaces are left as separators, but they may also be the floor of a grid of characters.
    let (fewest, most) = rows().map(count).fold((usize::MAX, 0), |(a, b), n| (a.min(n), b.max(n)));
    let is_drawn =
        |word: &str| word.contains('#') || word.bytes().all(|it| it == b'.' || it == b'-');
    if most < 2 || rows().any(|row| row.contains('|')) {
        return false;
    } else if all_words().any(is_drawn) || !rows().any(|row| row.contains(char::is_numeric)) {
        return all_words().all(|word| word.len() == 1)
            && all_words().any(|it| it == "." || it == "-");
    }
    // Rows of numbers with one missing must be recognised here, and then refused. Otherwise they
    // would be read as digits with spaces for a floor.
    let is_ragged = rows().map(str::len).min() != rows().map(str::len).max();
    let is_dense = || rows().all(|row| !row.contains("   "));
    (fewest == most && (most > 3 || rows().all(is_mostly_cells)))
        || (fewest > 1 && is_ragged)
        || (all_words().all(|word| word.len() <= 2) && (is_ragged || is_dense()))
}

pub(super) fn read<'a>(
    source: &'a Source,
    grid: &Grid,
    edition: Edition,
    warnings: &mut Vec<Error>,
) -> Result<WallGrid<'a>, Error> {
    if let Some(extra) = grid.rows.get(MAP_SIDE as usize) {
        let cause = format!("the grid has too many rows; the limit is {MAP_SIDE}");
        return Err(source.error(extra.offset, cause));
    }
    if are_separated(grid) {
        read_separated(source, grid, warnings)
    } else {
        read_characters(source, grid, edition, warnings)
    }
}

fn read_characters<'a>(
    source: &'a Source,
    grid: &Grid,
    edition: Edition,
    warnings: &mut Vec<Error>,
) -> Result<WallGrid<'a>, Error> {
    let rows = without_margins(grid);
    // Some maps are spaced out to look square, as in `# # #`. Every other column is then no cell.
    let is_spaced = |row: &TextSpan| row.text.chars().skip(1).step_by(2).all(char::is_whitespace);
    let is_spaced = rows.iter().all(is_spaced) && count(rows[0].text) > 2;
    let step = if is_spaced && edition != Edition::First { 2 } else { 1 };
    let lengths: Vec<_> = rows.iter().map(|row| row.text.chars().count().div_ceil(step)).collect();
    let width = lengths.iter().copied().max().unwrap_or(0);
    let mut wall_grid = WallGrid::new(source, grid.offset(), [width, rows.len()])?;
    for (y, row) in rows.iter().enumerate() {
        for (x, (offset, character)) in row.characters().step_by(step).enumerate() {
            if character == '\t' || !is_shown_or_space(character) {
                let cause = format!("{} is not a cell, since it has no width", quoted(character));
                return Err(source.error(offset, cause));
            }
            wall_grid.set(x, y, Symbol::of(character), offset)?;
        }
    }
    // Where spaces are in use, an editor has likely trimmed those at the ends of the rows.
    let short = rows.iter().zip(&lengths).find(|(_, length)| **length < width);
    if let Some((row, length)) = short.filter(|_| wall_grid.tally(Symbol::SPACE).is_none()) {
        let cause =
            format!("this row has {length} cells, and the longest {width}; the rest is open");
        warnings.push(source.error(row.end(), cause));
    }
    Ok(wall_grid)
}

/// Removes the indentation that all bare rows share, and their trailing spaces and separators.
fn without_margins<'a>(Grid { rows, style, .. }: &Grid<'a>) -> Vec<TextSpan<'a>> {
    let indent = |row: &TextSpan| row.text.chars().take_while(|c| c.is_whitespace()).count();
    let shared = rows.iter().map(indent).min().unwrap_or(0);
    let trimmed = rows.iter().map(|row| {
        let start = row.text.chars().take(shared).map(char::len_utf8).sum();
        row.of(row.text[start..].trim_end_matches(|c: char| c != '|' && is_gap(c)))
    });
    if *style == Style::Bare { trimmed.collect() } else { rows.clone() }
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

fn read_separated<'a>(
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
            let symbol = Symbol::parse(field.text)
                .ok_or_else(|| source.error(field.offset, why_not(field.text)))?;
            wall_grid.set(x, y, symbol, field.offset)?;
        }
    }
    match first_blank {
        Some(offset) if wall_grid.tally(Symbol::Number(0)).is_some() => {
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

fn why_not(field: &str) -> String {
    let advice = match field {
        "..." => "the array was shortened when it was printed",
        _ if field.contains(is_gap) => "a separator is missing, or two kinds are mixed",
        _ => "a cell is one character, or a whole number up to 4294967295",
    };
    format!("{} is not a cell: {advice}", quoted(field))
}
