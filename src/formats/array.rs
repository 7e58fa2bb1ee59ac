//! A level from an array of numbers in memory. It looks like a text grid of the same numbers.

use std::path::Path;

use super::symbol::{Choices, Symbol};
use super::wall_grid::{GridCell, WallGrid};
use super::{Error, Options, Source};
use crate::world::Level;

/// Reads rows of so many numbers: 0 is open, and any other is a wall of that number.
pub(crate) fn read(width: usize, numbers: &[u32]) -> Result<Level, Error> {
    let path = Path::new("<array>");
    let source = Source::decode(path, Vec::new())?;
    let build = || {
        let mut grid = WallGrid::new(&source, 0, [width, numbers.len() / width.max(1)])?;
        for (index, &number) in numbers.iter().enumerate() {
            grid.set(index % width, index / width, Symbol::Number(number.into()), 0)?;
        }
        let meaning = |symbol| match symbol {
            Symbol::Number(number @ 1..) => GridCell::Wall(number as u32),
            _ => GridCell::Open,
        };
        let meanings = grid.tallies().iter().map(|tally| meaning(tally.symbol)).collect();
        grid.into_level(meanings, &Choices::new(path, &Options::default())?, &mut Vec::new())
    };
    // An array has no lines to point at.
    build().map_err(|error| Error::in_file(path, error.message()))
}
