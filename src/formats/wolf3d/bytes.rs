//! Bounds-checked reading of a little-endian binary file. No offset or length in it is trusted.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::formats::{Error, Files, read_bytes};

pub struct Bytes {
    path: PathBuf,
    bytes: Vec<u8>,
}

impl Bytes {
    pub fn read(files: &dyn Files, path: &Path) -> Result<Self, Error> {
        Ok(Self { path: path.to_owned(), bytes: read_bytes(files, path)? })
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn error(&self, offset: usize, cause: impl Display) -> Error {
        Error::in_file(&self.path, format!("at byte {offset}: {cause}"))
    }

    /// Returns `length` bytes from `offset`. If the file ends too soon, the error calls them
    /// `what`.
    pub fn slice(&self, offset: usize, length: usize, what: impl Display) -> Result<&[u8], Error> {
        self.bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            let end = self.len();
            self.error(offset, format!("{what} takes {length} bytes, but the file ends at {end}"))
        })
    }
}

/// The little-endian words of a slice.
pub fn words(bytes: &[u8]) -> impl Iterator<Item = u16> {
    bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair))
}

/// The little-endian 32-bit offsets of a slice. Zero and negative ones mean "absent".
pub fn offsets(bytes: &[u8]) -> impl Iterator<Item = Option<usize>> {
    let offsets = bytes.as_chunks().0.iter().map(|&quad| i32::from_le_bytes(quad));
    offsets.map(|offset| (offset > 0).then_some(offset as usize))
}
