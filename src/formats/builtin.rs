//! The built-in levels: the TOML files of `assets/levels`, embedded in the program.

use std::io;
use std::path::Path;

use include_dir::{Dir, include_dir};

use super::error::quoted;
use super::source::Source;
use super::{Error, Files, Loaded, native};

static LEVELS: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/levels");

/// The levels that [`load`](super::load) knows as `builtin:NAME`, in alphabetical order.
pub fn builtin_names() -> Vec<&'static str> {
    let names = LEVELS.files().filter_map(|file| file.path().to_str()?.strip_suffix(".toml"));
    let mut names: Vec<_> = names.collect();
    names.sort_unstable();
    names
}

/// The name in a path of the form `builtin:NAME`.
pub(super) fn name_in(path: &Path) -> Option<&str> {
    path.to_str()?.strip_prefix("builtin:")
}

/// Reads the built-in level `name`. Error messages call it `path`.
pub(super) fn read(path: &Path, name: &str) -> Result<Loaded, Error> {
    let bytes = Embedded.read(format!("{name}.toml").as_ref()).map_err(|_| {
        let name = quoted(name);
        let known = builtin_names().join(", ");
        Error::in_file(path, format!("no built-in level is called {name}; there are: {known}"))
    })?;
    native::read(&Embedded, &Source::decode(path, bytes)?)
}

/// The embedded folder of levels, as a source of files.
struct Embedded;

impl Files for Embedded {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        Ok(LEVELS.get_file(path).ok_or(io::ErrorKind::NotFound)?.contents().to_vec())
    }
}
