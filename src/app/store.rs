//! Persistent storage for settings and saves.

use std::io;
use std::path::PathBuf;

/// A set of named files that outlive the run: a folder, or a browser's storage.
pub trait Store {
    /// Returns the path by which a message names a file.
    fn path(&self, name: &str) -> PathBuf;
    /// Returns a file's contents, or `None` if there is no such file.
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;
    /// Writes a file atomically: if the write fails, the earlier file is left as it was.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()>;
    /// Returns the time to date a file by, in milliseconds since 1970.
    fn now_ms(&self) -> u64 {
        std::time::UNIX_EPOCH.elapsed().map_or(0, |since| since.as_millis() as u64)
    }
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
