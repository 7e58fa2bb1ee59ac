//! Tells maps from the other tables that a file may hold, and chooses among them.

use std::collections::BTreeMap;

use super::{Grid, Style, cells};
use crate::formats::Error;
use crate::formats::error::{advice, quoted};
use crate::formats::source::Source;
use crate::formats::symbol::Symbol;
use crate::formats::wall_grid::GridCell;

/// At most this many grids are listed in a message, so that it stays readable.
const LISTED_GRIDS: usize = 8;
/// A grid is judged by this many of its rows and columns.
const SAMPLED_SIDE: usize = 64;
/// A table of colours, points or other records has no more columns than this.
const RECORD_FIELDS: usize = 4;
/// A number this large in such a table is taken for a channel of a colour.
const LEAST_COLOUR: i64 = 100;
/// Parts of names. The first list that has a part of a grid's name gives the name its rank.
const NAMES: [(&[&str], u8); 3] = [
    (&["textur", "sprite", "colo", "palette", "font", "floor", "ceil", "light", "height"], 0),
    (&["wall", "colli"], 2),
    (&["map", "maze", "level", "world", "grid", "layout", "board"], 1),
];

/// How much a grid looks like a map, from the least to the most.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    /// It is prose, a table of colours, or lines of a program with their quotes, escapes or keys.
    #[default]
    None,
    /// It has under three rows or columns, and so no room inside walls.
    Tiny,
    /// It is all one symbol, or has too many, or is as narrow as a table and not walled in.
    Doubtful,
    Plausible,
    /// It is plausible, and has an open cell but none on its edge.
    Enclosed,
}

/// Judges a grid by its corner, so that the work does not grow with its size. Outside a program, a
/// user who has named the open cells vouches for every symbol.
pub(super) fn likeness(grid: &Grid, is_program: bool, is_open_named: bool) -> Likeness {
    let head = Grid::new(grid.rows.iter().copied().take(SAMPLED_SIDE), grid.style);
    let is_separated = cells::are_separated(&head);
    let symbols_of = |row: &str| match is_separated {
        true => Vec::from_iter(cells::words(row).take(SAMPLED_SIDE).map(Symbol::parse)),
        false => row.trim().chars().take(SAMPLED_SIDE).map(Symbol::of).map(Some).collect(),
    };
    let rows: Vec<_> = head.rows.iter().map(|row| symbols_of(row.text)).collect();
    let (width, height) = (rows.iter().map(Vec::len).max().unwrap_or(0), rows.len());
    let symbols = || rows.iter().flatten().flatten().copied();
    let total = rows.iter().flatten().count();
    let is_usual = |it: &Symbol| it.usual_meaning().is_some() || (is_open_named && !is_program);
    let usual = symbols().filter(is_usual).count();
    let mut counts = BTreeMap::new();
    symbols().for_each(|symbol| *counts.entry(symbol).or_insert(0) += 1);
    let mut counts: Vec<usize> = counts.into_values().collect();
    counts.sort_unstable();

    // A map repeats itself. One of numbers may have many, but otherwise two symbols make up most.
    let is_numbers = usual == total || (is_separated && usual * 2 > total);
    let repeats = counts.iter().rev().take(2).sum::<usize>() * 2 >= total
        || (is_numbers && counts.len() * 3 <= total);
    let is_open = |it: &Symbol| it.usual_meaning() == Some(GridCell::Open);
    let sides = rows.iter().flat_map(|row| row.first().into_iter().chain(row.last()));
    let mut edge = sides.chain(&rows[0]).chain(&rows[height - 1]).flatten();
    let is_enclosed = symbols().any(|it| is_open(&it)) && !edge.any(is_open);
    let is_table = width <= RECORD_FIELDS && !is_enclosed;
    let is_data = |symbol| match symbol {
        Symbol::Number(number) => is_table && number >= LEAST_COLOUR,
        _ => matches!(symbol, Symbol::Character('"' | '\\' | ':')),
    };
    let is_colour = grid.style == Style::Quoted && Symbol::colour(head.rows[0].text).is_some();
    match width.min(height) {
        _ if is_colour || (is_program && symbols().any(is_data)) => Likeness::None,
        0..3 if usual * 2 > total => Likeness::Tiny,
        0..3 => Likeness::None,
        _ if !repeats && !is_numbers => Likeness::None,
        _ if !repeats || is_table => Likeness::Doubtful,
        _ if counts.len() == 1 && width.max(height) < SAMPLED_SIDE => Likeness::Doubtful,
        _ if is_enclosed => Likeness::Enclosed,
        _ => Likeness::Plausible,
    }
}

/// Grids compare by whether they are plausible, then by their names, and then by whether they are
/// walled in. The last tells a map from its floor's layer, and from a program's other tables.
fn merit(grid: &Grid, is_program: bool) -> (bool, u8, bool) {
    let name = grid.caption.name.unwrap_or_default().to_lowercase();
    let has_part = |(parts, _): &(&[&str], u8)| parts.iter().any(|part| name.contains(part));
    let rank = NAMES.into_iter().find(has_part).map_or(0, |(_, rank)| rank);
    (grid.likeness >= Likeness::Plausible, rank, is_program && grid.likeness == Likeness::Enclosed)
}

/// Returns the grid numbered `map`, or without a number, the one that has more merit than any other.
pub(super) fn choose<'g, 'a>(
    source: &Source,
    grids: &'g [Grid<'a>],
    map: Option<usize>,
    is_program: bool,
    warnings: &mut Vec<Error>,
) -> Result<&'g Grid<'a>, Error> {
    let merits: Vec<_> = grids.iter().map(|grid| merit(grid, is_program)).collect();
    let most = merits.iter().max();
    let best: Vec<_> = (0..grids.len()).filter(|&at| merits.get(at) == most).collect();
    let choices = || {
        let how = advice("choose with --map", "choose from the list of levels");
        format!("{how}: {}", listing(source, grids))
    };
    let error_at = |index: usize, cause| source.error(grids[index].offset(), cause);
    match (map, &best[..]) {
        (_, []) => {
            let cause = "there is no grid here; if this is a project's own format, \
                         write its walls as rows of numbers, or of `#` and `.`";
            Err(source.error(source.whole().trim().offset, cause))
        }
        // Released scripts and saves count a program's other tables too.
        (Some(map), &[index]) if is_program && map >= grids.len() => {
            warnings.push(error_at(index, format!("there is no map {map}, so this one is taken")));
            Ok(&grids[index])
        }
        (Some(map), _) => grids.get(map).ok_or_else(|| {
            Error::in_file(source.path, format!("there is no map {map}; {}", choices()))
        }),
        (None, &[index]) => {
            let cause =
                || format!("grid {index} is taken for the map; to take another, {}", choices());
            warnings.extend((grids.len() > 1).then(|| error_at(index, cause())));
            Ok(&grids[index])
        }
        (None, &[_, second, ..]) => {
            let count = grids.len();
            Err(error_at(second, format!("there are {count} grids; join them, or {}", choices())))
        }
    }
}

fn listing(source: &Source, grids: &[Grid]) -> String {
    let items = grids.iter().take(LISTED_GRIDS).enumerate().map(|(number, grid)| {
        let name = grid.caption.name.map_or(String::new(), |name| quoted(name) + ", ");
        let (width, height) = (cells::width(grid), grid.rows.len());
        format!("{number} ({name}{width}x{height}, line {})", source.line_of(grid.offset()))
    });
    items.collect::<Vec<_>>().join(", ") + if grids.len() > LISTED_GRIDS { ", ..." } else { "" }
}
