//! Reads a `game.toml`: the manifest of a game, with what its levels share. `docs/games.md`
//! describes every key.
//!
//! A level finds its manifest by itself, as a Rust file finds its `Cargo.toml`. So a level can be
//! opened alone while it is edited, and a save needs to name only the level.

mod episodes;
mod tables;
#[cfg(test)]
mod tests;

use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, LazyLock};

pub(crate) use episodes::Episodes;

use super::document::{self, TomlTable, Value};
use super::source::Source;
use super::{Error, Files, builtin, folder_of, read_bytes};
use crate::world::rules::Tables;

pub(crate) const FILE_NAME: &str = "game.toml";
/// The newest version of the format.
const VERSION: u32 = 1;
/// A level lies in its game's folder, or at most this many folders below it.
const MOST_DEPTH: usize = 2;

const KEYS: [&str; 15] = [
    "version",
    "title",
    "opening",
    "closing",
    "music",
    "episodes",
    "inventory",
    "legend",
    "textures",
    "sounds",
    "enemies",
    "weapons",
    "projectiles",
    "pickups",
    "keys",
];

/// Returns the tables of the built-in game, which all others start from.
pub(crate) fn builtin_tables() -> &'static Arc<Tables> {
    static TABLES: LazyLock<Arc<Tables>> = LazyLock::new(|| {
        let path = Path::new(FILE_NAME);
        let read = || {
            let source = Source::decode(path, read_bytes(&builtin::Embedded, path)?)?;
            let entries = document::parse(&source)?;
            let root = TomlTable::root(&source, &entries, &KEYS, ("game", VERSION))?;
            tables::read(root, Tables::default())
        };
        Arc::new(read().expect("a test reads the built-in game"))
    });
    &TABLES
}

/// A game's file, as far as it can be read without a level. The legend, the textures and the sounds
/// stay as TOML, so that a level loads only those that it uses.
pub(crate) struct Manifest<'a> {
    pub tables: Arc<Tables>,
    pub episodes: Episodes<'a>,
    pub legend: Option<TomlTable<'a>>,
    pub textures: Option<TomlTable<'a>>,
    pub sounds: Option<TomlTable<'a>>,
    pub music: Option<Value<'a>>,
}

impl Manifest<'_> {
    /// Reads the manifest at `path`, and lends it to `then`.
    pub fn open<T>(
        files: &dyn Files,
        path: &Path,
        then: impl FnOnce(&Manifest) -> Result<T, Error>,
    ) -> Result<T, Error> {
        Self::parse(&Source::decode(path, read_bytes(files, path)?)?, then)
    }

    /// Lends `then` the manifest of the game that a level belongs to. A level with no game gets one
    /// that has only the built-in tables.
    pub fn around<T>(
        files: &dyn Files,
        level: &Path,
        then: impl FnOnce(&Manifest) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let folders =
            std::iter::successors(Some(folder_of(level).to_owned()), |it| Some(above(it)));
        for path in folders.take(1 + MOST_DEPTH).filter_map(|folder| in_folder(files, &folder)) {
            // Another program may call a file of its own by this name.
            let source = read_bytes(files, &path).and_then(|bytes| Source::decode(&path, bytes));
            if let Some(source) = source.ok().filter(lists_episodes) {
                return Self::parse(&source, then);
            }
        }
        then(&Manifest {
            tables: Arc::clone(builtin_tables()),
            episodes: Episodes::default(),
            legend: None,
            textures: None,
            sounds: None,
            music: None,
        })
    }

    /// Whether this was read from a file, and is not the stand-in for a level with no game.
    pub fn is_a_game(&self) -> bool {
        !self.episodes.list.is_empty()
    }

    fn parse<T>(
        source: &Source,
        then: impl FnOnce(&Manifest) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let entries = document::parse(source)?;
        let root = TomlTable::root(source, &entries, &KEYS, ("game", VERSION))?;
        then(&Manifest {
            tables: Arc::new(tables::read(root, Tables::clone(builtin_tables()))?),
            episodes: Episodes::read(root)?,
            legend: root.read("legend", Value::any_table)?,
            textures: root.read("textures", Value::any_table)?,
            sounds: root.read("sounds", Value::any_table)?,
            music: root.get("music"),
        })
    }
}

/// Returns the path of a game's manifest, if `path` is that file or its folder.
pub(crate) fn manifest_at(files: &dyn Files, path: &Path) -> Option<PathBuf> {
    if !is_named_as_manifest(path) {
        return in_folder(files, path);
    }
    // A level may have the same name.
    let source = Source::decode(path, files.read(path).ok()?).ok()?;
    let is_level = ["grid", "floor_height_grid"].into_iter().any(|key| source.sets(key));
    (!is_level || lists_episodes(&source)).then(|| path.to_owned())
}

fn is_named_as_manifest(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(FILE_NAME))
}

fn in_folder(files: &dyn Files, folder: &Path) -> Option<PathBuf> {
    let listed =
        files.list(folder).ok()?.into_iter().filter(|it| is_named_as_manifest(it)).max()?;
    Some(folder.join(listed.file_name()?))
}

fn lists_episodes(source: &Source) -> bool {
    source.sets("episodes")
}

/// Returns the folder above another, which may be relative.
fn above(folder: &Path) -> PathBuf {
    match folder.components().next_back() {
        Some(Component::Normal(_)) => folder_of(folder).to_owned(),
        _ => folder.join(".."),
    }
}
