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

/// Keeps nothing.
pub struct Nowhere;

impl Store for Nowhere {
    fn path(&self, name: &str) -> PathBuf {
        name.into()
    }

    fn read(&self, _: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(None)
    }

    fn write(&self, _: &str, _: &[u8]) -> io::Result<()> {
        Err(io::Error::other("there is no folder to keep it in"))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Slot {
    Quick,
    /// Written as each level starts.
    Level,
}

/// What a slot holds. A file that cannot be read is left alone, and the next name takes its place.
struct Found {
    name: String,
    save: Option<Save>,
    /// What is wrong with the last file that was passed over.
    fault: Option<Error>,
}

impl Slot {
    /// Returns the save with its file.
    pub fn read(self, store: &dyn Store) -> Result<Option<(Save, PathBuf)>, Error> {
        match self.find(store)? {
            Found { name, save: Some(save), .. } => Ok(Some((save, store.path(&name)))),
            Found { fault, .. } => fault.map_or(Ok(None), Err),
        }
    }

    pub fn write(self, store: &dyn Store, save: &Save) -> Result<(), Error> {
        let name = self.find(store)?.name;
        let bytes =
            save.to_bytes().map_err(|_| io::Error::other("the level's path is not Unicode"));
        let unwritten = |cause| format!("it could not be written: {cause}");
        (bytes.and_then(|bytes| store.write(&name, &bytes)))
            .map_err(|cause| Error::in_file(&store.path(&name), unwritten(cause)))
    }

    fn find(self, store: &dyn Store) -> Result<Found, Error> {
        let (mut name, mut fault) = (format!("{self}.save"), None);
        for number in 2.. {
            let path = store.path(&name);
            let bytes = store.read(&name).map_err(|cause| Error::in_file(&path, cause))?;
            match bytes.map(|bytes| Save::from_bytes(&path, &bytes)) {
                Some(Err(error)) => (name, fault) = (format!("{self}-{number}.save"), Some(error)),
                save => return Ok(Found { name, save: save.and_then(Result::ok), fault }),
            }
        }
        unreachable!("numbers outlast disks")
    }
}
