//! What the readers' tests share.

use super::{Error, Loaded, Memory, Options, load};
use crate::world::{Level, Shape};

pub fn try_load(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Loaded, Error> {
    load(&Memory::default().with(name, bytes), name.as_ref(), &Options::default())
}

#[track_caller]
pub fn loaded(name: &str, text: &str) -> Loaded {
    try_load(name, text).unwrap_or_else(|error| panic!("{text:.999}\n{error}"))
}

#[track_caller]
pub fn level(name: &str, text: &str) -> Level {
    loaded(name, text).level
}

/// The wall numbers, with `.` for an open cell and `/` between rows.
pub fn drawing(level: &Level) -> String {
    let cells = level.cells().map(|(_, tile)| match tile.shape {
        Shape::Open => ".".to_owned(),
        _ => tile.number.to_string(),
    });
    let cells: Vec<_> = cells.collect();
    cells.chunks(level.size().x as usize).map(|row| row.join(" ")).collect::<Vec<_>>().join("/")
}

#[track_caller]
pub fn assert_refused(name: &str, text: &str, line_and_column: (usize, usize), cause: &str) {
    match try_load(name, text) {
        Ok(loaded) => panic!("{text}\nwas read as {}", drawing(&loaded.level)),
        Err(error) => assert!(
            error.line_and_column() == Some(line_and_column) && error.cause().contains(cause),
            "{text}\nshould give {line_and_column:?} {cause}, not\n{error}"
        ),
    }
}
