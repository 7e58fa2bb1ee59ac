//! Reads a [`Level`] from a file in any of the supported formats, and writes one as TOML.
//!
//! [`load`] recognises the format and hands the file to its reader. `docs/levels.md`,
//! `docs/games.md` and `docs/formats.md` describe each format.
//!
//! ```
//! use gridcast::formats::{Memory, Options, load};
//!
//! let files = Memory::default().with("room.txt", "#####\n#.E.#\n#####");
//! let loaded = load(&files, "room.txt".as_ref(), &Options::default())?;
//! assert_eq!(loaded.level.start.position.x, 2.5);
//! # Ok::<(), gridcast::formats::Error>(())
//! ```

#[cfg(any(feature = "environments", all(test, feature = "cli")))]
pub(crate) mod array;
pub(crate) mod art;
pub(crate) mod audio;
pub(crate) mod builtin;
#[cfg(any(all(test, front_end), feature = "web"))]
pub(crate) mod catalogue;
mod cub3d;
pub(crate) mod document;
mod edition;
mod error;
mod files;
mod foreign;
pub(crate) mod game;
mod heights;
mod image_map;
pub(crate) mod kind_art;
#[cfg(any(feature = "cli", fuzzing))]
pub(crate) mod locate;
mod movingai;
pub(crate) mod native;
mod picture;
mod source;
pub(crate) mod start;
mod symbol;
#[cfg(any(test, fuzzing))]
pub(crate) mod testing;
#[cfg(test)]
mod tests;
mod text;
mod tiled;
mod tilemap;
mod wall_grid;
mod walls;
mod wolf3d;
mod xpm;
pub(crate) mod zip;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use art::builtin_texture;
pub use builtin::builtin_names;
pub(crate) use edition::Edition;
pub use error::Error;
pub(crate) use error::printable;
pub(crate) use files::RecordingFiles;
#[cfg(any(feature = "cli", fuzzing))]
pub(crate) use files::identity_of;
pub use files::{Disk, Files, Memory};
use game::Manifest;
pub use native::{Written, write};
pub(crate) use source::Source;
use symbol::Choices;
#[cfg(feature = "cli")]
pub(crate) use tiled::project::project as tiled_project;

use crate::world::{Difficulty, Level};

/// The first level of the built-in campaign.
#[cfg(any(feature = "cli", feature = "web", fuzzing))]
pub(crate) const FIRST_LEVEL: &str = "builtin:gatehouse";

/// The options of [`load`]: choices that a file leaves to its reader.
///
/// ```
/// use gridcast::formats::{Memory, Options, load};
/// use gridcast::world::Difficulty;
///
/// let files = Memory::default().with("two.txt", "One\n##\n#.\n\nTwo\n###\n#..");
/// let options = Options::default().with_map(1).with_difficulty(Difficulty::Easy);
/// assert_eq!(load(&files, "two.txt".as_ref(), &options)?.level.name, "Two");
/// # Ok::<(), gridcast::formats::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// Which of the file's maps to read, or which of a game's episodes to start, counted from 0. A
    /// text file with several maps needs it, unless one is named for the walls. Messages call it `--map`.
    pub map: Option<usize>,
    /// A file of 256 colours for Wolfenstein 3D, whose data files have no palette. Messages call it
    /// `--palette`.
    pub palette: Option<PathBuf>,
    /// Enemies that appear only above this difficulty are left out. `None` keeps them all.
    pub difficulty: Option<Difficulty>,
    /// The characters, numbers or `#rrggbb` colours that are open in a grid or a picture, with commas
    /// between them. All others are then walls. Messages call it `--open`.
    pub open: Option<String>,
    /// The character, number or colour that marks the start in a grid or a picture. Messages call it
    /// `--start`.
    pub start: Option<String>,
    pub(crate) edition: Edition,
}

impl Options {
    /// Sets [`map`](Self::map), the number of the map to read.
    #[must_use]
    pub fn with_map(mut self, map: usize) -> Self {
        self.map = Some(map);
        self
    }

    /// Sets [`palette`](Self::palette), the path of the palette file.
    #[must_use]
    pub fn with_palette(mut self, palette: impl Into<PathBuf>) -> Self {
        self.palette = Some(palette.into());
        self
    }

    /// Sets [`difficulty`](Self::difficulty), which decides the enemies that are kept.
    #[must_use]
    pub fn with_difficulty(mut self, difficulty: Difficulty) -> Self {
        self.difficulty = Some(difficulty);
        self
    }

    /// Sets [`open`](Self::open), the list of the cells that are open.
    #[must_use]
    pub fn with_open(mut self, cells: impl Into<String>) -> Self {
        self.open = Some(cells.into());
        self
    }

    /// Sets [`start`](Self::start), the cell that marks the start.
    #[must_use]
    pub fn with_start(mut self, cell: impl Into<String>) -> Self {
        self.start = Some(cell.into());
        self
    }
}

/// The result of [`load`]: a level, and what was learned in reading it.
#[derive(Clone, Debug)]
#[non_exhaustive]
#[doc(alias = "LoadResult")]
pub struct Loaded {
    /// The level. It has passed [`Level::check`], and is named by its title or else by its file.
    pub level: Level,
    /// The file's format: `"gridcast"`, `"text"`, `"movingai"`, `"wolf3d"`, `"cub3d"`, `"tiled"` or
    /// `"picture"`.
    pub format: &'static str,
    /// What looked wrong, but did not stop the reading.
    pub warnings: Vec<Error>,
    /// Every file that was read. It is empty for a built-in level.
    pub sources: Vec<PathBuf>,
    /// The number and the name of each of Wolfenstein 3D's maps, of a game's episodes, or of the
    /// grids in a text file that has several.
    pub maps: Vec<(usize, String)>,
    /// For a cub3D scene, whether it keeps to the mandatory rules and uses no bonus feature.
    #[cfg_attr(
        not(any(test, feature = "cli")),
        expect(dead_code, reason = "only `info` reads it")
    )]
    pub(crate) is_mandatory: Option<bool>,
}

impl Loaded {
    fn new(level: Level, format: &'static str, warnings: Vec<Error>) -> Self {
        Self { level, format, warnings, sources: Vec::new(), maps: Vec::new(), is_mandatory: None }
    }
}

/// Reads the level at `path`, in whichever format it is, or the built-in one `builtin:NAME`.
///
/// A game's folder, its `game.toml` or its zip gives the first level of an episode.
pub fn load(files: &dyn Files, path: &Path, options: &Options) -> Result<Loaded, Error> {
    let recording = RecordingFiles::new(files);
    let files = zip::LevelFiles::new(&recording, path, options)?;
    let builtin_name = builtin::name_in(path);
    let mut loaded = match builtin_name {
        Some(name) => expect_one_map(path, options).and_then(|()| builtin::read(path, name))?,
        None if let Some(manifest) = game::manifest_at(&files, path) => {
            read_episode(&files, &manifest, options)?
        }
        None if wolf3d::recognises(&files, path) => wolf3d::read(&files, path, options)?,
        None => read_file(&files, path, options)?,
    };
    files.check_links(path, &loaded.level.gameplay)?;
    if !["text", "movingai", "picture"].contains(&loaded.format)
        && (options.open.is_some() || options.start.is_some())
    {
        let cause = "--open and --start have no effect, since this is neither a grid nor a picture";
        loaded.warnings.push(Error::in_file(path, cause));
    }
    loaded.sources = recording.paths(false);
    let level = &mut loaded.level;
    if level.gameplay.tables.weapons.is_empty() {
        level.gameplay.tables = Arc::clone(game::builtin_tables());
    }
    level.check().map_err(|cause| Error::in_file(path, cause))?;
    level.keep_enemies(options.difficulty.or(Some(Difficulty::Hard)));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = if level.name.is_empty() { builtin_name.unwrap_or(&stem) } else { &level.name };
    level.name = printable(name);
    Ok(loaded)
}

/// Whether a path names a whole game, and not one level.
#[cfg(front_end)]
pub(crate) fn is_game(files: &dyn Files, path: &Path) -> bool {
    let options = Options::default();
    zip::LevelFiles::new(files, path, &options)
        .is_ok_and(|it| game::manifest_at(&it, path).is_some())
}

/// Whether a path has the form `builtin:NAME`.
pub(crate) fn is_builtin(path: &Path) -> bool {
    builtin::name_in(path).is_some()
}

/// Reads the first level of the episode that `options` choose.
fn read_episode(files: &dyn Files, manifest: &Path, options: &Options) -> Result<Loaded, Error> {
    Manifest::open(files, manifest, |game| {
        let episodes = &game.episodes.list;
        let number = options.map.unwrap_or(0);
        let Some(episode) = episodes.get(number) else {
            let last = episodes.len() - 1;
            let cause = format!("there is no episode {number}; they count from 0 to {last}");
            return Err(Error::in_file(manifest, cause));
        };
        let (path, value) = &episode.levels[0];
        let bytes = files.read(path).map_err(|cause| value.unusable(cause))?;
        let mut loaded = recognise(files, path, bytes, &Options { map: None, ..options.clone() })?;
        if loaded.level.name.is_empty() {
            loaded.level.name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        }
        loaded.maps = episodes.iter().map(|episode| episode.name.clone()).enumerate().collect();
        Ok(loaded)
    })
}

fn read_file(files: &dyn Files, path: &Path, options: &Options) -> Result<Loaded, Error> {
    recognise(files, path, read_bytes(files, path)?, options)
}

/// Recognises the format of a level that is a single file, and calls its reader.
fn recognise(
    files: &dyn Files,
    path: &Path,
    bytes: Vec<u8>,
    options: &Options,
) -> Result<Loaded, Error> {
    let choices = Choices::new(path, options)?;
    if image_map::recognises(path, &bytes) {
        return expect_one_map(path, options)
            .and_then(|()| image_map::read(path, &bytes, &choices));
    }
    foreign::refuse(path, &bytes)?;
    let source = Source::decode(path, bytes)?;
    let read: &dyn Fn() -> _ = if native::recognises(&source) {
        &|| read_in_game(files, &source, |game| native::read(files, &source, game))
    } else if tiled::recognises(&source) {
        &|| read_in_game(files, &source, |game| tiled::read(files, &source, game, options.edition))
    } else if cub3d::recognises(&source) {
        &|| cub3d::read(files, &source)
    } else if movingai::recognises(&source) {
        &|| movingai::read(&source, &choices)
    } else {
        // Text grids have no signature, so they are tried last.
        return text::read(&source, options, &choices);
    };
    expect_one_map(path, options).and_then(|()| read())
}

/// Calls the reader of a format whose levels can belong to a game.
fn read_in_game(
    files: &dyn Files,
    source: &Source,
    read: impl FnOnce(&Manifest) -> Result<Loaded, Error>,
) -> Result<Loaded, Error> {
    Manifest::around(files, source.path, |game| {
        let mut loaded = read(game)?;
        game.episodes.place(source.path, &mut loaded.level.gameplay);
        Ok(loaded)
    })
}

pub(crate) fn read_bytes(files: &dyn Files, path: &Path) -> Result<Vec<u8>, Error> {
    files.read(path).map_err(|cause| Error::in_file(path, cause))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// Refuses a choice of map, other than the first, in a format that holds only one.
fn expect_one_map(path: &Path, options: &Options) -> Result<(), Error> {
    match options.map {
        None | Some(0) => Ok(()),
        Some(map) => {
            Err(Error::in_file(path, format!("there is no map {map}; the only one is map 0")))
        }
    }
}
