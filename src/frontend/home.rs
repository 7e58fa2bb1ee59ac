//! Stores settings and saves in the user's configuration and data folders, wherever the platform
//! has them.

use std::path::PathBuf;
use std::{env, fs, io};

use super::disk;
use crate::app::preferences;
use crate::app::store::Store;
use crate::formats::{Disk, Files};

struct Home {
    settings: PathBuf,
    saves: PathBuf,
}

/// The store of a user with no home folder. It holds nothing, and refuses to write.
struct NoHome;

impl Home {
    /// Finds the folder that `GRIDCAST_HOME` names, or else the platform's folders.
    fn find() -> Option<Self> {
        if let Some(folder) = env::var_os("GRIDCAST_HOME").filter(|folder| !folder.is_empty()) {
            return Some(Self { settings: folder.clone().into(), saves: folder.into() });
        }
        let own = directories::ProjectDirs::from("", "", "gridcast")?;
        Some(Self { settings: own.config_dir().into(), saves: own.data_dir().into() })
    }
}

/// Opens the user's store, and clears it of what interrupted writes have left.
pub fn store() -> Box<dyn Store> {
    let Some(home) = Home::find() else { return Box::new(NoHome) };
    for folder in [&home.settings, &home.saves] {
        disk::clear_abandoned(folder, true);
    }
    Box::new(home)
}

pub fn saves_folder() -> Option<PathBuf> {
    Home::find().map(|home| home.saves)
}

impl Store for Home {
    fn path(&self, name: &str) -> PathBuf {
        let folder = if name == preferences::FILE { &self.settings } else { &self.saves };
        folder.join(name)
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        match Disk.read(&self.path(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            bytes => bytes.map(Some),
        }
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let path = self.path(name);
        fs::create_dir_all(path.with_file_name(""))?;
        disk::save_durably(&path, bytes)
    }
}

impl Store for NoHome {
    fn path(&self, name: &str) -> PathBuf {
        name.into()
    }

    fn read(&self, _: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(None)
    }

    fn write(&self, _: &str, _: &[u8]) -> io::Result<()> {
        Err(io::Error::other("there is no home folder; name one with GRIDCAST_HOME"))
    }
}
