//! The built-in game and its levels: the folder `assets/levels`, embedded in the program.

use std::io;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::error::quoted;
use super::{Error, Files, Loaded, Options, game, read_file};

static LEVELS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/levels");

/// The levels that [`load`](super::load) knows as `builtin:NAME`, in alphabetical order.
pub fn builtin_names() -> Vec<&'static str> {
    let files = LEVELS.files().filter(|file| file.path() != game::FILE_NAME);
    let names = files.filter_map(|file| file.path().to_str()?.strip_suffix(".toml"));
    let mut names: Vec<_> = names.collect();
    names.sort_unstable();
    names
}

/// The name in a path of the form `builtin:NAME`.
pub(crate) fn name_in(path: &Path) -> Option<&str> {
    path.to_str()?.strip_prefix("builtin:")
}

/// Reads the built-in level `name`. Error messages call it `path`.
pub(super) fn read(path: &Path, name: &str) -> Result<Loaded, Error> {
    if !builtin_names().contains(&name) {
        let cause = format!("no built-in level is called {}", quoted(name));
        let known = builtin_names().join(", ");
        return Err(Error::in_file(path, format!("{cause}; there are: {known}")));
    }
    let mut loaded = read_file(&Embedded, &file_of(name), &Options::default())?;
    let gameplay = &mut loaded.level.gameplay;
    let firsts = gameplay.story.episodes.iter_mut().map(|(_, first)| first);
    for level in firsts.chain(&mut gameplay.next).chain(&mut gameplay.secret) {
        level.path = path_of(&level.path);
    }
    Ok(loaded)
}

/// Returns the first level of the built-in game's first episode, which its title screen shows.
#[cfg(front_end)]
pub(crate) fn first_of_game() -> &'static Path {
    static FIRST: std::sync::LazyLock<PathBuf> = std::sync::LazyLock::new(|| {
        let first = |game: &game::Manifest| Ok(path_of(&game.episodes.list[0].levels[0].0));
        game::Manifest::open(&Embedded, game::FILE_NAME.as_ref(), first).expect("a test reads it")
    });
    &FIRST
}

/// Turns the path of one of the [`Embedded`] files into `builtin:NAME`.
fn path_of(file: &Path) -> PathBuf {
    format!("builtin:{}", file.with_extension("").display()).into()
}

/// The path of a built-in level's file among the [`Embedded`] files.
pub(crate) fn file_of(name: &str) -> PathBuf {
    format!("{name}.toml").into()
}

/// The embedded folder of levels, as a source of files.
pub(crate) struct Embedded;

impl Files for Embedded {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Ok(LEVELS.get_file(path).ok_or(io::ErrorKind::NotFound)?.contents().to_vec())
    }

    fn list(&self, _folder: &Path) -> io::Result<Vec<PathBuf>> {
        Ok(LEVELS.files().map(|file| file.path().to_owned()).collect())
    }
}
