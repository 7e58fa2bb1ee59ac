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

/// Returns a store in the folder that `GRIDCAST_HOME` names, or else in the platform's folders.
pub fn store() -> Box<dyn Store> {
    let named = env::var_os("GRIDCAST_HOME").filter(|folder| !folder.is_empty());
    match (named, directories::ProjectDirs::from("", "", "gridcast")) {
        (Some(folder), _) => {
            Box::new(Home { settings: folder.clone().into(), saves: folder.into() })
        }
        (None, Some(own)) => {
            Box::new(Home { settings: own.config_dir().into(), saves: own.data_dir().into() })
        }
        (None, None) => Box::new(NoHome),
    }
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
