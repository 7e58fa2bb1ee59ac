//! The front ends' own use of the disk: reading a folder of shaders, and writing files atomically
//! by renaming a temporary file over the old one.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use crate::formats::{Disk, Files};
use crate::render::gpu::{GpuError, Shaders};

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
    // The file is created with the usual permissions. By default, a temporary file would be private
    // to its owner.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    sync(file.as_file())?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.persist(target).map_err(|failure| failure.error)?;
    Ok(())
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
