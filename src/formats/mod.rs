//! Level files in, a [`Level`] out. `docs/levels.md` describes each format.
//!
//! ```
//! use gridcast::formats::{Memory, Options, load};
//!
//! let files = Memory::default().with("room.txt", "#####\n#.E.#\n#####");
//! let loaded = load(&files, "room.txt".as_ref(), &Options::default())?;
//! assert_eq!(loaded.level.start.position.x, 2.5);
//! # Ok::<(), gridcast::formats::Error>(())
//! ```

mod art;
mod builtin;
mod error;
mod files;
mod movingai;
mod native;
mod picture;
mod plan;
mod source;
mod start;
#[cfg(test)]
mod testing;
#[cfg(test)]
mod tests;
mod text;
mod walls;

use std::path::{Path, PathBuf};

pub use art::builtin_texture;
pub use builtin::builtin_names;
pub use error::Error;
pub use files::{Disk, Files, Memory};

use crate::world::Level;
use source::Source;

/// Choices that a file leaves to its reader.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Which of the file's maps to read, from 0. A file with several needs it.
    pub map: Option<usize>,
}

/// A level, and what was learned in reading it.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// It has passed [`Level::check`], and is named by its title or else by its file.
    pub level: Level,
    /// `"text"`, `"movingai"` or `"gridcast"`.
    pub format: &'static str,
    /// What looked wrong, but did not stop the reading.
    pub warnings: Vec<Error>,
    /// Every file that was read, the level's own first. None for a built-in level.
    pub sources: Vec<PathBuf>,
}

impl Loaded {
    fn new(level: Level, format: &'static str, warnings: Vec<Error>) -> Self {
        Self { level, format, warnings, sources: Vec::new() }
    }
}

/// Reads the level at `path`, in whichever format it is, or the built-in one `builtin:NAME`.
pub fn load(files: &dyn Files, path: &Path, options: &Options) -> Result<Loaded, Error> {
    let builtin_name = path.to_str().and_then(|path| path.strip_prefix("builtin:"));
    let mut loaded = match builtin_name {
        Some(name) => expect_one_map(path, options).and_then(|()| builtin::read(path, name))?,
        None => read_file(files, path, options)?,
    };
    let level = &mut loaded.level;
    level.check().map_err(|cause| Error::in_file(path, cause))?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = if level.name.is_empty() { builtin_name.unwrap_or(&stem) } else { &level.name };
    level.name = error::printable(name);
    Ok(loaded)
}

fn read_file(files: &dyn Files, path: &Path, options: &Options) -> Result<Loaded, Error> {
    let bytes = files.read(path).map_err(|cause| Error::in_file(path, cause))?;
    let source = Source::decode(path, bytes)?;
    // Text grids have no mark of their own, so they come last.
    let mut loaded = if native::recognises(&source) {
        expect_one_map(path, options)?;
        native::read(files, &source)?
    } else if movingai::recognises(&source) {
        expect_one_map(path, options)?;
        movingai::read(&source)?
    } else {
        text::read(&source, options)?
    };
    loaded.sources.insert(0, path.to_owned());
    Ok(loaded)
}

fn expect_one_map(path: &Path, options: &Options) -> Result<(), Error> {
    match options.map {
        None | Some(0) => Ok(()),
        Some(map) => {
            Err(Error::in_file(path, format!("there is no map {map}; the only one is --map 0")))
        }
    }
}
