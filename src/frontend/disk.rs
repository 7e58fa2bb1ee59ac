//! Reading shaders and writing results.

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

/// As [`save`], and a cut in power leaves one of the two whole as well.
pub fn save_durably(path: &Path, bytes: &[u8]) -> io::Result<()> {
    replace(path, bytes, fs::File::sync_all)
}

fn replace(path: &Path, bytes: &[u8], settle: fn(&fs::File) -> io::Result<()>) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|it| !it.is_file()) {
        // A device or a pipe must be written to, not replaced.
        return fs::write(path, bytes);
    }
    let target = if existing.is_some() { path.canonicalize()? } else { std::path::absolute(path)? };
    let folder = target.parent().unwrap_or(&target);
    // Made as any file is: a temporary one would be private to its owner.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.as_file_mut().write_all(bytes)?;
    settle(file.as_file())?;
    if let Some(existing) = existing {
        file.as_file().set_permissions(existing.permissions())?;
    }
    file.persist(target).map(drop).map_err(|failure| failure.error)
}

/// Writes the first `gridcast-N.png` that the working folder lacks, and says how that went.
pub fn save_screenshot(png: &[u8]) -> String {
    let mut names = (1u32..).map(|number| format!("gridcast-{number:04}.png"));
    let name =
        names.find(|name| fs::symlink_metadata(name).is_err()).expect("numbers outlast disks");
    match save(name.as_ref(), png) {
        Ok(()) => format!("Saved {name}"),
        Err(error) => format!("No screenshot: {}", error.kind()),
    }
}
