//! Persistent storage for settings and saves, and the save slots that are kept in it.

use std::io;
use std::path::PathBuf;

use crate::formats::Error;
use crate::game::save::Save;

/// A set of named files that outlive the run: a folder, or a browser's storage.
pub trait Store {
    /// Returns the path by which a message names a file.
    fn path(&self, name: &str) -> PathBuf;
    /// Returns a file's contents, or `None` if there is no such file.
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;
    /// Writes a file atomically: if the write fails, the earlier file is left as it was.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()>;
}

/// A store that keeps nothing, for benchmarks and exports.
#[cfg_attr(not(feature = "cli"), allow(dead_code, reason = "the page always has storage"))]
pub struct NullStore;

impl Store for NullStore {
    fn path(&self, name: &str) -> PathBuf {
        name.into()
    }

    fn read(&self, _: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(None)
    }

    fn write(&self, _: &str, _: &[u8]) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Slot {
    Quick,
    /// The autosave, which is written as each level starts.
    Level,
}

/// The save slots of one campaign.
///
/// A file that cannot be read may be from a newer version, so it is never overwritten. For that
/// reason each slot has several names to fall back on: `quick.save`, `quick-2.save` and so on.
pub struct Saves<'a> {
    pub store: &'a dyn Store,
    /// The names of the campaign's files begin with this.
    pub prefix: String,
}

impl Saves<'_> {
    /// The names are limited, because all of them may be tried for one read or write.
    const NAMES_PER_SLOT: u32 = 9;

    /// Returns the slot's first readable save, with its path. If the slot has files but none can be
    /// read, the error is that of the first.
    pub fn read(&self, slot: Slot) -> Result<Option<(Save, PathBuf)>, Error> {
        let mut first_error = None;
        for name in self.names(slot) {
            match self.read_file(&name) {
                Ok(Some(save)) => return Ok(Some((save, self.store.path(&name)))),
                Ok(None) => {}
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        match first_error {
            Some(error) => Err(error),
            None => Ok(None),
        }
    }

    pub fn write(&self, slot: Slot, save: &Save) -> Result<(), Error> {
        let name = self.name_to_write(slot)?;
        let written = save
            .to_bytes()
            .map_err(io::Error::other)
            .and_then(|bytes| self.store.write(&name, &bytes));
        written.map_err(|cause| {
            Error::in_file(&self.store.path(&name), format!("it could not be written: {cause}"))
        })
    }

    /// Returns the name of the slot's first readable save, or failing that its first unused name.
    fn name_to_write(&self, slot: Slot) -> Result<String, Error> {
        let mut first_unused = None;
        let mut first_error = None;
        for name in self.names(slot) {
            match self.read_file(&name) {
                Ok(Some(_)) => return Ok(name),
                Ok(None) => first_unused = first_unused.or(Some(name)),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        first_unused.ok_or_else(|| first_error.expect("each name holds an unreadable file"))
    }

    fn names(&self, slot: Slot) -> impl Iterator<Item = String> {
        (1..=Self::NAMES_PER_SLOT).map(move |number| {
            let suffix = if number > 1 { format!("-{number}") } else { String::new() };
            format!("{}{slot}{suffix}.save", self.prefix)
        })
    }

    fn read_file(&self, name: &str) -> Result<Option<Save>, Error> {
        let path = self.store.path(name);
        let bytes = self.store.read(name).map_err(|cause| Error::in_file(&path, cause))?;
        bytes.map(|bytes| Save::from_bytes(&path, &bytes)).transpose()
    }
}
