//! The virtual file system that every reader goes through, so that a level loads in the same way
//! from a disk, from memory or in a browser.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::limits;

/// A virtual file system: the place that levels and their textures are read from.
#[doc(alias = "vfs", alias = "FileSystem")]
pub trait Files {
    /// Reads a whole file, which may have at most [`limits::FILE_BYTES`], or if it is named as a
    /// picture, [`limits::PICTURE_FILE_BYTES`]. A zip may have 256 MiB.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Lists the paths in a folder, in any order. Only games that span several files need it.
    fn list(&self, _folder: &Path) -> io::Result<Vec<PathBuf>> {
        Err(ErrorKind::NotADirectory.into())
    }
}

/// The [`Files`] of the operating system's file system. Only regular files are read, so a pipe or a
/// device cannot hang a reader.
#[derive(Clone, Copy, Debug, Default)]
#[doc(alias = "DiskFiles")]
pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // The kind of file is checked before it is opened, since opening a pipe waits for its
        // writer.
        let metadata = fs::metadata(path)?;
        if metadata.is_dir() {
            return Err(io::Error::new(ErrorKind::IsADirectory, "this is a folder, not a file"));
        }
        if !metadata.is_file() {
            return Err(io::Error::new(ErrorKind::InvalidInput, "this is not a regular file"));
        }
        check_length(path, metadata.len())?;
        let mut bytes = Vec::with_capacity(metadata.len() as usize);
        // The file may still be growing, so the read is bounded and its length checked again.
        File::open(path)?.take(most_bytes(path) + 1).read_to_end(&mut bytes)?;
        check_length(path, bytes.len() as u64)?;
        Ok(bytes)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let entries = fs::read_dir(Path::new(".").join(folder))?;
        entries.map(|entry| Ok(folder.join(entry?.file_name()))).collect()
    }
}

/// An in-memory file system: [`Files`] held by path. A clone shares their bytes.
#[derive(Clone, Debug, Default)]
#[doc(alias = "MemoryFiles")]
pub struct Memory(HashMap<PathBuf, Arc<Vec<u8>>>);

impl Memory {
    /// Adds a file, or replaces it.
    #[must_use]
    pub fn with(mut self, path: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        self.0.insert(normalise(&path.into()), Arc::new(bytes.into()));
        self
    }
}

#[cfg(any(all(test, front_end), feature = "web"))]
impl Memory {
    pub(super) fn paths(&self) -> impl Iterator<Item = &Path> {
        self.0.keys().map(PathBuf::as_path)
    }

    /// Returns a file's path as [`Self::paths`] spells it, if there is such a file.
    pub(super) fn spelling_of(&self, path: &Path) -> Option<PathBuf> {
        Some(normalise(path)).filter(|path| self.0.contains_key(path))
    }
}

impl Files for Memory {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let missing = || io::Error::new(ErrorKind::NotFound, "there is no such file");
        let bytes = self.0.get(&normalise(path)).ok_or_else(missing)?;
        check_length(path, bytes.len() as u64)?;
        Ok(bytes.to_vec())
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        let folder = normalise(folder);
        let inside = self.0.keys().filter(|path| path.parent() == Some(&folder));
        let paths: Vec<PathBuf> = inside.cloned().collect();
        if paths.is_empty() { Err(ErrorKind::NotFound.into()) } else { Ok(paths) }
    }
}

/// Returns a path that is the same however `path` is spelt, short of following links.
pub(crate) fn identity_of(path: &Path) -> PathBuf {
    normalise(&std::path::absolute(path).unwrap_or(path.into()))
}

/// Resolves the `.` and `..` of a path, without asking any file system.
fn normalise(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => {
                normal.pop();
            }
            _ => normal.push(part),
        }
    }
    normal
}

/// A wrapper that records which files were read, so that they can be watched for edits.
pub(crate) struct RecordingFiles<'a> {
    files: &'a dyn Files,
    /// Each path that was asked for, and whether it could be read.
    asked: RefCell<Vec<(PathBuf, bool)>>,
}

impl<'a> RecordingFiles<'a> {
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, asked: RefCell::default() }
    }

    /// Returns each path once, in the order in which they were asked for. Those that could not be
    /// read are included only if `with_missing` is set.
    pub fn paths(self, with_missing: bool) -> Vec<PathBuf> {
        let mut seen = HashSet::new();
        let asked = self.asked.into_inner().into_iter();
        let kept =
            asked.filter(|(path, read)| (*read || with_missing) && seen.insert(path.clone()));
        kept.map(|(path, _)| path).collect()
    }
}

impl Files for RecordingFiles<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.files.read(path);
        self.asked.borrow_mut().push((path.to_owned(), bytes.is_ok()));
        bytes
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<PathBuf>> {
        self.files.list(folder)
    }
}

fn most_bytes(path: &Path) -> u64 {
    if super::zip::is_named_as_zip(path) {
        return limits::ZIP_BYTES;
    }
    let is_picture = image::ImageFormat::from_path(path).is_ok();
    if is_picture { limits::PICTURE_FILE_BYTES } else { limits::FILE_BYTES }
}

pub(super) fn check_length(path: &Path, bytes: u64) -> io::Result<()> {
    if bytes <= most_bytes(path) {
        return Ok(());
    }
    let cause = format!("the file has {bytes} bytes; the limit is {} MiB", most_bytes(path) >> 20);
    Err(io::Error::new(ErrorKind::FileTooLarge, cause))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_disk_gives_only_regular_files_within_the_limit() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("level.txt");
        let refusal = |path: &Path| Disk.read(path).unwrap_err().kind();
        assert_eq!(refusal(&path), ErrorKind::NotFound);
        assert_eq!(refusal(folder.path()), ErrorKind::IsADirectory);
        fs::write(&path, "#").unwrap();
        assert_eq!(Disk.read(&path).unwrap(), b"#");
        File::create(&path).unwrap().set_len(limits::FILE_BYTES + 1).unwrap();
        assert_eq!(refusal(&path), ErrorKind::FileTooLarge);

        let picture = folder.path().join("sky.TGA");
        fs::rename(&path, &picture).unwrap();
        assert_eq!(Disk.read(&picture).unwrap().len() as u64, limits::FILE_BYTES + 1);
        File::create(&picture).unwrap().set_len(limits::PICTURE_FILE_BYTES + 1).unwrap();
        assert_eq!(refusal(&picture), ErrorKind::FileTooLarge);
    }

    #[cfg(unix)]
    #[test]
    fn a_pipe_is_refused_without_waiting_for_a_writer() {
        let folder = tempfile::tempdir().unwrap();
        let pipe = folder.path().join("pipe");
        assert!(std::process::Command::new("mkfifo").arg(&pipe).status().unwrap().success());
        assert_eq!(Disk.read(&pipe).unwrap_err().kind(), ErrorKind::InvalidInput);
    }
}
