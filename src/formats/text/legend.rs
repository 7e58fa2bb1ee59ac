//! Guesses a grid's legend: which of its symbols are floor, which are walls, and which is the start.

use glam::IVec2;

use crate::formats::symbol::Symbol;
use crate::formats::wall_grid::GridCell::{self, Open, Start, Wall};
use crate::formats::wall_grid::{Tally, WallGrid};
use crate::world::grid::cells_between;

/// If a grid has several of these, the earliest is the start. Beside `S`, an `E` is a maze's exit.
const START_LETTERS: &str = "P@SNWE";
/// Among fewer walls, one of a kind says nothing.
const LEAST_MAZE_WALLS: usize = 16;
const ZERO: Symbol = Symbol::Number(0);

/// Returns the meaning of each of the grid's symbols, and any doubt about what `0` means.
pub(super) fn guess(grid: &WallGrid) -> (Vec<GridCell>, Option<(usize, &'static str)>) {
    let tallies = grid.tallies();
    let tally_of = |character| grid.tally(Symbol::of(character));
    let inside = |symbol| grid.tally(symbol).map_or(0, Tally::inside);
    let start = START_LETTERS.chars().filter_map(tally_of).find(|it| it.count == 1);
    // Tiled numbers its tiles from 0, and writes -1 where there is none.
    let is_tiled = inside(Symbol::Number(-1)) > inside(ZERO);
    let is_zero_exposed = tally_of('0').and(tally_of(' ')).and_then(|_| is_zero_exposed(grid));
    let known = |tally: &Tally| match (tally.symbol, tally.symbol.usual_meaning()) {
        (ZERO, _) if is_tiled || is_zero_exposed == Some(true) => Some(Wall(0)),
        (Symbol::Number(-1), _) if is_tiled || tally.on_edge == 0 => Some(Open),
        // These draw lines together, so they are one kind of wall.
        (Symbol::Character('+' | '|' | '─'..='╿'), _) => Some(Wall(1)),
        (Symbol::Character('-' | '_'), _) if tally_of('|').is_some() => Some(Wall(1)),
        (Symbol::Character('_'), _) => Some(Open),
        (symbol, Some(Start(_))) if start.is_none_or(|start| start.symbol != symbol) => {
            (tally.count == 1).then_some(Open)
        }
        (_, usual) => usual,
    };

    // In want of a known floor, it is the commonest symbol inside that is not the outer wall.
    let has_floor = tallies.iter().any(|it| known(it) == Some(Open) && it.count > 1);
    let outer = tallies.iter().max_by_key(|it| it.on_edge).map(|it| it.symbol);
    let others = tallies.iter().filter(|it| Some(it.symbol) != outer && known(it).is_none());
    let floor = others.max_by_key(|it| it.inside()).filter(|it| !has_floor && it.inside() > 0);
    let mut free_numbers = (1..).filter(|&n| tallies.iter().all(|it| known(it) != Some(Wall(n))));
    let meaning = |tally: &Tally| match (known(tally), tally.symbol) {
        (Some(meaning), _) => meaning,
        (_, symbol) if floor.is_some_and(|floor| floor.symbol == symbol) => Open,
        // A letter that stands only by itself, inside the map, is a thing that lies on the floor.
        (_, Symbol::Character('a'..='z' | 'A'..='Z')) if tally.is_apart() => Open,
        _ => Wall(free_numbers.next().unwrap_or(1)),
    };

    let inner = (grid.size() - 2).max(IVec2::ZERO).element_product() as usize;
    let edge = grid.size().element_product() as usize - inner;
    let doubt = tally_of('0').and_then(|zero| {
        let is_around = zero.on_edge == edge && zero.inside() * 2 < inner && inner >= 9;
        let cause = match is_zero_exposed {
            Some(false) => "`0` is read as floor, since walls part it from every space",
            None if is_around && !is_tiled => "`0` is read as floor, though it surrounds the map",
            _ => return None,
        };
        Some((zero.offset, cause))
    });
    (tallies.iter().map(meaning).collect(), doubt)
}

/// Returns a doubt about a grid with no start whose walls are all one symbol, but for two or more that
/// occur once each. Solvers of mazes mark their start and their goal in that way.
pub(super) fn likely_marker(
    grid: &WallGrid,
    meanings: &[GridCell],
) -> Option<(usize, &'static str)> {
    let walls = grid.tallies().iter().zip(meanings).filter(|(_, it)| matches!(it, Wall(_)));
    let (lone, others): (Vec<_>, Vec<_>) = walls.map(|it| it.0).partition(|it| it.count == 1);
    let has_start = meanings.iter().any(|it| matches!(it, Start(_)));
    let is_plain = matches!(others[..], [only] if only.count > LEAST_MAZE_WALLS);
    let cause = "this is read as a wall, though it occurs only once and may mark a place";
    (!has_start && is_plain && lone.len() >= 2).then(|| (lone[0].offset, cause))
}

/// In a grid with spaces between its cells, says whether a `0` touches a space or the edge. If one
/// does, spaces are the floor and `0` is a wall. If none does, spaces are the void around the rooms.
fn is_zero_exposed(grid: &WallGrid) -> Option<bool> {
    let is_void = |cell| grid.symbol_at(cell).is_none_or(|it| it == Symbol::SPACE);
    let has_gap = |y| {
        let row = (0..grid.size().x).map(|x| is_void(IVec2::new(x, y)));
        row.skip_while(|&void| void).skip_while(|&void| !void).any(|void| !void)
    };
    let cells = cells_between(IVec2::ZERO, grid.size() - 1);
    let zeros = cells.filter(|&cell| grid.symbol_at(cell) == Some(ZERO));
    let mut around = zeros.flat_map(|it| IVec2::AXES.map(|step| [it - step, it + step])).flatten();
    (0..grid.size().y).any(has_gap).then(|| around.any(is_void))
}
