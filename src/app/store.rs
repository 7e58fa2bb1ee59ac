//! Where settings and saves are kept between runs.

use std::io;
use std::path::PathBuf;

use crate::formats::Error;
use crate::game::save::Save;

pub trait Store {
    /// What messages call a file.
    fn path(&self, name: &str) -> PathBuf;
    /// `None` if there is no such file.
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;
    /// Writes the whole file, or else leaves the earlier one.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()>;
}

/// Keeps nothing, for an app that nobody plays.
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
    /// Written as each level starts.
    Level,
}

/// The saves of one campaign. A file that cannot be read is left alone, and the next of a few
/// names takes its place.
pub struct Saves<'a> {
    pub store: &'a dyn Store,
    /// What the names of its files begin with.
    pub prefix: String,
}

/// A file's name, and what it holds if it is there.
type Found = (String, Option<Result<Save, Error>>);

impl Saves<'_> {
    const NAMES: u32 = 9;

    /// Returns the save with its file.
    pub fn read(&self, slot: Slot) -> Result<Option<(Save, PathBuf)>, Error> {
        let present = self.find(slot).filter_map(|(name, save)| Some((name, save?)));
        let best = present.min_by_key(|(_, save)| save.is_err());
        best.map(|(name, save)| Ok((save?, self.store.path(&name)))).transpose()
    }

    pub fn write(&self, slot: Slot, save: &Save) -> Result<(), Error> {
        let rank = |(_, old): &Found| old.as_ref().map_or(1, |it| 2 * u8::from(it.is_err()));
        let (name, old) = self.find(slot).min_by_key(rank).expect("there are names");
        old.transpose()?;
        let bytes =
            save.to_bytes().map_err(|_| io::Error::other("the level's path is not Unicode"));
        let unwritten = |cause| format!("it could not be written: {cause}");
        (bytes.and_then(|bytes| self.store.write(&name, &bytes)))
            .map_err(|cause| Error::in_file(&self.store.path(&name), unwritten(cause)))
    }

    fn find(&self, slot: Slot) -> impl Iterator<Item = Found> {
        (1..=Self::NAMES).map(move |number| {
            let suffix = if number > 1 { format!("-{number}") } else { String::new() };
            let name = format!("{}{slot}{suffix}.save", self.prefix);
            let path = self.store.path(&name);
            let bytes = self.store.read(&name).map_err(|cause| Error::in_file(&path, cause));
            (name, bytes.transpose().map(|bytes| Save::from_bytes(&path, &bytes?)))
        })
    }
}
