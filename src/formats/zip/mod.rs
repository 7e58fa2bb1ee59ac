//! Zips as folders. A path such as `game.zip/levels/two.toml` names a file in a zip, so links
//! between levels, saves and demos need nothing of their own for it.
//!
//! A zip comes from a stranger, so a level in one is confined to it: it reads nothing outside, and
//! leads nowhere outside but to a built-in level.

mod archive;
mod directory;
#[cfg(test)]
mod tests;
#[cfg(any(test, fuzzing, feature = "cli"))]
mod write;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use archive::Archive;
#[cfg(feature = "cli")]
pub(crate) use directory::Totals;
#[cfg(any(feature = "cli", feature = "web"))]
pub(crate) use directory::is_hidden;
#[cfg(any(test, fuzzing, feature = "cli"))]
pub(crate) use write::write;

use super::error::quoted;
use super::{Error, Files, Options, is_builtin};
use crate::world::gameplay::Gameplay;

const OUTSIDE: &str = "it is outside the zip, and a level in a zip can use only what is in it";

/// Whether a path ends in `.zip`, in any letter case.
pub(crate) fn is_named_as_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}

/// The files that one level can see: those of the zip that it is in, or else all.
pub(crate) struct LevelFiles<'a> {
    outer: &'a dyn Files,
    zip: Option<Mount<'a>>,
    /// It may be outside the zip, since it is the player who names it.
    palette: Option<&'a Path>,
}

/// A zip, and the path at which it shows as a folder.
struct Mount<'a> {
    path: &'a Path,
    archive: Archive,
}

impl<'a> LevelFiles<'a> {
    /// Opens the zip that `level` is or passes through, if there is one.
    pub fn new(outer: &'a dyn Files, level: &'a Path, options: &'a Options) -> Result<Self, Error> {
        // The outermost counts, so a zip in a zip is a plain file, and cannot unpack without end.
        let is_zip = |path: &&Path| is_named_as_zip(path) && outer.list(path).is_err();
        let path = level.ancestors().filter(is_zip).last();
        let zip = path.map(|path| {
            Mount::open(outer, path, level).map_err(|cause| Error::in_file(path, cause))
        });
        Ok(Self { outer, zip: zip.transpose()?, palette: options.palette.as_deref() })
    }

    /// Refuses a level in a zip whose exits lead out of it.
    pub fn check_links(&self, level: &Path, gameplay: &Gameplay) -> Result<(), Error> {
        let Some(zip) = &self.zip else { return Ok(()) };
        let mut targets = gameplay.next.iter().chain(&gameplay.secret).map(|link| &link.path);
        match targets.find(|path| !is_builtin(path) && name_within(zip.path, path).is_err()) {
            Some(path) => {
                let target = quoted(path.strip_prefix(zip.path).unwrap_or(path).display());
                Err(Error::in_file(level, format!("an exit cannot lead to {target}: {OUTSIDE}")))
            }
            None => Ok(()),
        }
    }
}

impl Files for LevelFiles<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let Some(zip) = &self.zip else { return self.outer.read(path) };
        match name_within(zip.path, path) {
            Err(_) if self.palette == Some(path) => self.outer.read(path),
            name => zip.archive.read(&name?),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let Some(zip) = &self.zip else { return self.outer.list(folder) };
        let names = zip.archive.list(&name_within(zip.path, folder)?)?;
        Ok(names.into_iter().map(|name| folder.join(name)).collect())
    }
}

impl<'a> Mount<'a> {
    fn open(outer: &dyn Files, path: &'a Path, level: &Path) -> io::Result<Self> {
        let mut archive = Archive::open(outer.read(path)?)?;
        archive.enter_top_folder(&name_within(path, level).unwrap_or_default());
        Ok(Self { path, archive })
    }
}

/// Returns the name that a path has in a zip. What is outside it counts as missing, so that a
/// search of the folders above a level simply finds nothing there.
fn name_within(zip: &Path, path: &Path) -> io::Result<String> {
    let rest = path.strip_prefix(zip).ok();
    let name = rest.and_then(|rest| directory::resolve(&rest.to_string_lossy()));
    name.ok_or_else(|| io::Error::new(ErrorKind::NotFound, OUTSIDE))
}
