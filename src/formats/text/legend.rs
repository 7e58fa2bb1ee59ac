//! Guesses a grid's legend: which of its symbols are floor, which are walls, and which is the start.
//! Whatever departs from gridcast's own conventions is told in a warning.

use glam::IVec2;

use crate::formats::Error;
use crate::formats::source::Source;
use crate::formats::symbol::{Choices, Symbol};
use crate::formats::wall_grid::{GridCell, Tally, WallGrid};
use crate::world::grid::cells_between;

/// If a grid has several of these, the earliest is the start. Beside `S`, an `E` is a maze's exit.
const START_LETTERS: &str = "P@SNWE";
/// At most this many symbols of each meaning are listed in a message.
const LISTED_SYMBOLS: usize = 12;
const ZERO: Symbol = Symbol::Number(0);

/// Returns the meaning of each of the grid's symbols.
pub(super) fn guess(
    source: &Source,
    grid: &WallGrid,
    choices: &Choices,
    warnings: &mut Vec<Error>,
) -> Vec<GridCell> {
    let tallies = grid.tallies();
    let has = |character| grid.tally(Symbol::of(character)).is_some();
    let inside = |symbol| grid.tally(symbol).map_or(0, Tally::inside);
    let start = START_LETTERS.chars().filter_map(|letter| grid.tally(Symbol::of(letter)));
    let start = start.filter(|it| it.count == 1).map(|it| it.symbol).next();

    // Tiled numbers its tiles from 0, and writes -1 where there is none.
    let is_tiled = inside(Symbol::Number(-1)) > inside(ZERO);
    let is_zero_exposed = (has('0') && has(' ')).then(|| is_zero_exposed(grid)).flatten();
    let known = |tally: &Tally| match (tally.symbol, tally.symbol.usual_meaning()) {
        (ZERO, _) if is_tiled || is_zero_exposed == Some(true) => Some(GridCell::Wall(0)),
        (Symbol::Number(-1), _) if is_tiled || tally.inside() == tally.count => {
            Some(GridCell::Open)
        }
        // These draw one line between them, so they are one kind of wall.
        (Symbol::Character('+' | '|' | '─'..='╿'), _) => Some(GridCell::Wall(1)),
        (Symbol::Character('-' | '_'), _) if has('|') => Some(GridCell::Wall(1)),
        (Symbol::Character('-'), _) if has('+') && tally.inside() < tally.count && has(' ') => {
            Some(GridCell::Wall(1))
        }
        (Symbol::Character('_'), _) => Some(GridCell::Open),
        (symbol, Some(GridCell::Start(_))) if Some(symbol) != start => {
            (tally.count == 1).then_some(GridCell::Open)
        }
        (_, usual) => usual,
    };

    // In want of a known floor, it is the commonest symbol inside that is not the outer wall.
    let outer = tallies.iter().max_by_key(|it| it.count - it.inside()).map(|it| it.symbol);
    let floor = tallies.iter().filter(|it| Some(it.symbol) != outer && known(it).is_none());
    let floor = floor.max_by_key(|it| it.inside()).map(|it| it.symbol);
    let floor = floor
        .filter(|_| tallies.iter().all(|it| known(it) != Some(GridCell::Open) || it.count == 1));
    let is_taken = |number| tallies.iter().any(|it| known(it) == Some(GridCell::Wall(number)));
    let mut free_numbers = (1..).filter(|&number| !is_taken(number));
    let meaning = |tally: &Tally| {
        // A letter that stands only by itself, inside the map, is a thing that lies on the floor.
        let is_letter = matches!(tally.symbol, Symbol::Character(it) if it.is_alphabetic());
        let is_thing = is_letter && !tally.is_joined && tally.inside() == tally.count;
        known(tally).unwrap_or_else(|| match is_thing || Some(tally.symbol) == floor {
            true => GridCell::Open,
            false => GridCell::Wall(free_numbers.next().unwrap_or(1)),
        })
    };
    let meanings: Vec<_> = tallies.iter().map(meaning).collect();
    if choices.open.is_some() {
        return meanings;
    }

    let chosen =
        || tallies.iter().zip(&meanings).filter(|(it, _)| Some(it.symbol) != choices.start);
    let is_unusual = |(tally, meaning): &(&Tally, &GridCell)| match (tally.symbol, **meaning) {
        (ZERO, _) if is_zero_exposed.is_some() => false,
        (symbol, meaning) => symbol.usual_meaning() != Some(meaning),
    };
    if let Some((first, _)) = chosen().find(is_unusual) {
        let role = |meaning: &GridCell| match meaning {
            GridCell::Wall(_) => "walls",
            GridCell::Start(_) if choices.start.is_none() => "start",
            _ => "open",
        };
        let parts = ["walls", "open", "start"].into_iter().filter_map(|name| {
            let symbols =
                chosen().filter(|(_, it)| role(it) == name).map(|(it, _)| it.symbol.to_string());
            let mut symbols: Vec<_> = symbols.take(LISTED_SYMBOLS + 1).collect();
            symbols.iter_mut().skip(LISTED_SYMBOLS).for_each(|it| *it = "...".into());
            (!symbols.is_empty()).then(|| format!("{name}: {}", symbols.join(", ")))
        });
        let legend = parts.collect::<Vec<_>>().join("; ");
        let cause =
            format!("the map's own symbols are guessed ({legend}); --open and --start change that");
        warnings.push(source.error(first.offset, cause));
    } else if let Some(zero) = grid.tally(ZERO) {
        let inner = (grid.size() - 2).max(IVec2::ZERO).element_product() as usize;
        let edge = grid.size().element_product() as usize - inner;
        let cause = match is_zero_exposed {
            Some(false) => {
                "`0` is read as floor, not as a wall, since walls part it from every space"
            }
            None if zero.count - zero.inside() == edge
                && zero.inside() * 2 < inner
                && inner >= 9 =>
            {
                "`0` is read as floor, though it surrounds the map; --open names another floor"
            }
            _ => return meanings,
        };
        warnings.push(source.error(zero.offset, cause));
    }
    meanings
}

/// In a grid with spaces between its cells, says whether a `0` touches a space or the edge. If one
/// does, spaces are the floor and `0` is a wall. If none does, spaces are the void around the rooms.
fn is_zero_exposed(grid: &WallGrid) -> Option<bool> {
    let is_void = |cell| grid.symbol_at(cell).is_none_or(|it| it == Symbol::SPACE);
    let has_gap = |y| {
        let row = (0..grid.size().x).map(|x| is_void(IVec2::new(x, y)));
        row.skip_while(|&void| void).skip_while(|&void| !void).any(|void| !void)
    };
    let zeros =
        cells_between(IVec2::ZERO, grid.size() - 1).filter(|&it| grid.symbol_at(it) == Some(ZERO));
    let mut around =
        zeros.flat_map(|it| [it - IVec2::X, it + IVec2::X, it - IVec2::Y, it + IVec2::Y]);
    (0..grid.size().y).any(has_gap).then(|| around.any(is_void))
}
