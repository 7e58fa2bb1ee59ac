//! The front ends' own use of the disk: reading a folder of shaders, and writing files atomically
//! by renaming a temporary file over the old one.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use crate::formats::{Disk, Files};
use crate::render::gpu::{GpuError, Shaders};

/// The names of temporary files begin with this, so that abandoned ones can be told from others'.
const TEMPORARY_PREFIX: &str = ".gridcast-tmp";
/// No write takes this long.
const LONGEST_WRITE: Duration = Duration::from_secs(600);

/// Reads and validates a copy of the `shaders` folder.
pub fn load_shaders(folder: &Path) -> Result<Shaders, GpuError> {
    Shaders::load(|name| {
        let path = folder.join(name);
        let label = path.display().to_string();
        let bytes =
            Disk.read(&path).map_err(|cause| GpuError::Shader(format!("{label}: {cause}")))?;
        Ok((label, encoding_rs::UTF_8.decode(&bytes).0.into_owned()))
    })
}

/// Writes a file whole or not at all, so that a failure leaves an earlier one as it was.
pub fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, |_| Ok(()))
}

/// Writes a file as [`save`] does, and syncs it to the disk before the rename. Even a power cut
/// then leaves either the old file or the new one whole.
pub fn save_durably(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, fs::File::sync_all)
}

/// Writes a temporary file beside `path`, calls `sync` on it, and renames it to `path`.
fn replace(path: &Path, bytes: &[u8], sync: fn(&fs::File) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|it| !it.is_file()) {
        // A device or a pipe must be written to, not replaced.
        return fs::write(path, bytes);
    }
    // A symbolic link is followed, so that its target is replaced and the link stays.
    let target = if existing.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
    let folder = target.parent().unwrap_or(&target);
    clear_abandoned_once(folder);
    // The file is created with the usual permissions. By default, a temporary file would be private
    // to its owner.
    let mut file = tempfile::Builder::new()
        .prefix(TEMPORARY_PREFIX)
        .make_in(folder, |path| fs::File::create_new(path))?;
    // The lock tells other processes that the file is in use, and ends with this one however it ends.
    _ = file.as_file().lock();
    file.as_file_mut().write_all(bytes)?;
    sync(file.as_file())?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.persist(target).map_err(|failure| failure.error)?;
    Ok(())
}

/// An export writes thousands of files into one folder, so each folder is searched only once.
fn clear_abandoned_once(folder: &Path) {
    static SEARCHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if SEARCHED.lock().is_ok_and(|mut searched| searched.insert(folder.into())) {
        clear_abandoned(folder, false);
    }
}

/// Removes the temporary files that were left by a process that was killed as it wrote.
///
/// gridcast 0.1 gave them names that other programs use too, so those are removed only if the
/// folder `is_ours`.
pub fn clear_abandoned(folder: &Path, is_ours: bool) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let has_random_end = |prefix| {
            let is_random = |end: &str| end.len() == 6 && end.chars().all(char::is_alphanumeric);
            name.strip_prefix(prefix).is_some_and(is_random)
        };
        let is_lockable = has_random_end(TEMPORARY_PREFIX);
        if (is_lockable || (is_ours && has_random_end(".tmp")))
            && let Ok(metadata) = entry.metadata()
            && metadata.is_file()
        {
            let age = metadata.modified().ok().and_then(|time| time.elapsed().ok());
            // A writer takes its lock before its first byte, so an empty file may be in use without one.
            let has_lost_its_writer = is_lockable
                && metadata.len() > 0
                && fs::File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok());
            if has_lost_its_writer || age.is_some_and(|age| age > LONGEST_WRITE) {
                _ = fs::remove_file(entry.path());
            }
        }
    }
}

/// Says that a file could not be written, and why.
pub fn describe_write_error(path: &Path, error: &io::Error) -> String {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "its folder does not exist".into(),
        kind => kind.to_string(),
    };
    format!("{} could not be written: {cause}", path.display())
}

/// Saves a screenshot in the working folder, as the first `gridcast-NNNN.png` that is not there
/// yet. Returns a message for the player that says whether it worked.
pub fn save_screenshot(png: &[u8]) -> String {
    let mut names = (1u32..).map(|number| format!("gridcast-{number:04}.png"));
    let name =
        names.find(|name| fs::symlink_metadata(name).is_err()).expect("numbers outlast disks");
    match save(name.as_ref(), png) {
        Ok(()) => format!("Saved {name}"),
        Err(error) => format!("No screenshot: {}", error.kind()),
    }
}

#[cfg(test)]
#[test]
fn only_temporary_files_that_are_ours_and_abandoned_are_cleared() {
    let folder = tempfile::tempdir().unwrap();
    let create = |name: &str, text: &str, age: Duration| {
        let mut file = fs::File::create(folder.path().join(name)).unwrap();
        file.write_all(text.as_bytes()).unwrap();
        file.set_modified(std::time::SystemTime::now() - age).unwrap();
        file
    };
    let names = || {
        let entries = fs::read_dir(folder.path()).unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap());
        Vec::from_iter(BTreeSet::from_iter(names)).join(" ")
    };
    create(".gridcast-tmpKilled", "half", Duration::ZERO);
    create(".gridcast-tmpOldNil", "", 2 * LONGEST_WRITE);
    create(".gridcast-tmpNewNil", "", Duration::ZERO);
    create(".tmpOldOne", "half", 2 * LONGEST_WRITE);
    create(".tmpNewOne", "half", Duration::ZERO);
    create(".tmp-notes", "kept", 2 * LONGEST_WRITE);
    let in_use = create(".gridcast-tmpLocked", "half", Duration::ZERO);
    in_use.lock().unwrap();

    save(&folder.path().join("a"), b"whole").unwrap();
    let kept = ".gridcast-tmpLocked .gridcast-tmpNewNil .tmp-notes .tmpNewOne";
    assert_eq!(names(), format!("{kept} .tmpOldOne a"));
    clear_abandoned(folder.path(), true);
    assert_eq!(names(), format!("{kept} a"));
}
