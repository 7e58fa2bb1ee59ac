//! Level files in, a [`Level`] out. `docs/levels.md` and `docs/formats.md` describe each format.
//!
//! ```
//! use gridcast::formats::{Memory, Options, load};
//!
//! let files = Memory::default().with("room.txt", "#####\n#.E.#\n#####");
//! let loaded = load(&files, "room.txt".as_ref(), &Options::default())?;
//! assert_eq!(loaded.level.start.position.x, 2.5);
//! # Ok::<(), gridcast::formats::Error>(())
//! ```

pub(crate) mod art;
mod builtin;
mod cub3d;
pub(crate) mod document;
mod drawing;
mod error;
mod files;
mod masonry;
mod movingai;
mod native;
mod picture;
mod plan;
mod source;
mod start;
#[cfg(any(test, fuzzing))]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod text;
mod tiled;
mod walls;
mod wolf3d;
mod xpm;

use std::path::{Path, PathBuf};

pub use art::builtin_texture;
pub use builtin::builtin_names;
pub use error::Error;
pub(crate) use error::printable;
pub(crate) use files::RecordingFiles;
pub use files::{Disk, Files, Memory};
pub use native::{Written, write};
pub(crate) use source::Source;

use crate::world::{Difficulty, Level};

/// The start of the built-in campaign.
pub(crate) const FIRST_LEVEL: &str = "builtin:gatehouse";

/// Choices that a file leaves to its reader.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Which of the file's maps to read, from 0. A text file with several needs it.
    pub map: Option<usize>,
    /// A file of 256 colours, for a game whose pictures come without theirs.
    pub palette: Option<PathBuf>,
    /// Leaves out the enemies of harder games.
    pub difficulty: Option<Difficulty>,
}

/// A level, and what was learned in reading it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// It has passed [`Level::check`], and is named by its title or else by its file.
    pub level: Level,
    /// `"gridcast"`, `"text"`, `"movingai"`, `"wolf3d"`, `"cub3d"`, `"tiled"` or `"picture"`.
    pub format: &'static str,
    /// What looked wrong, but did not stop the reading.
    pub warnings: Vec<Error>,
    /// Every file that was read. None for a built-in level.
    pub sources: Vec<PathBuf>,
    /// The number and the name of each map, if the level is one of a game's.
    pub maps: Vec<(usize, String)>,
    /// In a format with mandatory rules, whether the level keeps to them or uses more.
    pub(crate) is_mandatory: Option<bool>,
}

impl Loaded {
    fn new(level: Level, format: &'static str, warnings: Vec<Error>) -> Self {
        Self { level, format, warnings, sources: Vec::new(), maps: Vec::new(), is_mandatory: None }
    }
}

/// Reads the level at `path`, in whichever format it is, or the built-in one `builtin:NAME`.
pub fn load(files: &dyn Files, path: &Path, options: &Options) -> Result<Loaded, Error> {
    let files = RecordingFiles::new(files);
    let builtin_name = builtin::name_in(path);
    let mut loaded = match builtin_name {
        Some(name) => expect_one_map(path, options).and_then(|()| builtin::read(path, name))?,
        None if wolf3d::recognises(&files, path) => wolf3d::read(&files, path, options)?,
        None => read_file(&files, path, options)?,
    };
    loaded.sources = files.paths(false);
    let level = &mut loaded.level;
    level.check().map_err(|cause| Error::in_file(path, cause))?;
    level.keep_enemies(options.difficulty.or(Some(Difficulty::Hard)));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = if level.name.is_empty() { builtin_name.unwrap_or(&stem) } else { &level.name };
    level.name = printable(name);
    Ok(loaded)
}

/// Of files that came together, those that are likeliest to be levels, by their names.
#[cfg(any(test, feature = "web"))]
pub(crate) fn likeliest_levels(mut paths: Vec<String>) -> Vec<String> {
    let rank = |path: &String| {
        let name = path.rsplit('/').next().unwrap_or_default().to_lowercase();
        match name.rsplit_once('.').unwrap_or((&name, "")) {
            _ if name.starts_with('.') => 4,
            ("gamemaps" | "maptemp", _) | (_, "toml" | "tmx" | "cub" | "map") => 0,
            ("readme" | "license" | "licence", _) | (_, "md" | "xpm" | "tsx" | "pal") => 3,
            _ if image::ImageFormat::from_path(&name).is_ok() => 2,
            _ => 1,
        }
    };
    let best = paths.iter().map(rank).min();
    paths.retain(|path| Some(rank(path)) == best);
    paths.sort();
    paths
}

pub(crate) fn is_builtin(path: &Path) -> bool {
    builtin::name_in(path).is_some()
}

fn read_file(files: &dyn Files, path: &Path, options: &Options) -> Result<Loaded, Error> {
    let bytes = read_bytes(files, path)?;
    if drawing::recognises(path, &bytes) {
        return expect_one_map(path, options).and_then(|()| drawing::read(path, &bytes));
    }
    let source = Source::decode(path, bytes)?;
    let read: fn(&dyn Files, &Source) -> _ = if native::recognises(&source) {
        native::read
    } else if tiled::recognises(&source) {
        tiled::read
    } else if cub3d::recognises(&source) {
        cub3d::read
    } else if movingai::recognises(&source) {
        |_, source| movingai::read(source)
    } else {
        // Text grids have no mark of their own, so they come last.
        return text::read(&source, options);
    };
    expect_one_map(path, options).and_then(|()| read(files, &source))
}

fn read_bytes(files: &dyn Files, path: &Path) -> Result<Vec<u8>, Error> {
    files.read(path).map_err(|cause| Error::in_file(path, cause))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

fn expect_one_map(path: &Path, options: &Options) -> Result<(), Error> {
    match options.map {
        None | Some(0) => Ok(()),
        Some(map) => {
            Err(Error::in_file(path, format!("there is no map {map}; the only one is --map 0")))
        }
    }
}
