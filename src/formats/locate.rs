//! Finds the place in a level's file that a part of the level came from.
//!
//! Only a report of a fault needs this. So the readers keep no places, and the file is parsed again.

use std::path::Path;

use glam::{DVec2, IVec2};

use super::source::Source;
use super::{Error, Files, native, read_bytes, tiled};

/// A part of a level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Subject {
    Cell(IVec2),
    /// The thing at this position.
    Thing(DVec2),
    /// The start, which is in this cell.
    Start(IVec2),
    /// The first trigger that ends the level.
    ExitTrigger,
    /// The level as a whole.
    Level,
}

/// Makes an error that points at a subject in the level at `path`, or failing that at the file.
pub(crate) fn locate(files: &dyn Files, path: &Path, subject: Subject, cause: &str) -> Error {
    let source = read_bytes(files, path).and_then(|bytes| Source::decode(path, bytes));
    let located = match &source {
        Ok(source) if native::recognises(source) => native::locate::locate(source, subject, cause),
        Ok(source) if tiled::recognises(source) => {
            tiled::locate::locate(files, source, subject, cause)
        }
        _ => None,
    };
    located.unwrap_or_else(|| Error::in_file(path, cause))
}
