//! Reads a zip's central directory, and refuses the whole zip if any entry is unsafe, unreadable or
//! past a limit. Nothing is unpacked for that, so a bomb is refused at once.

use std::collections::BTreeMap;
use std::io;

use rawzip::{CompressionMethod, ZipArchiveEntryWayfinder, ZipFileHeaderRecord, ZipSliceArchive};

use crate::formats::error::quoted;
use crate::formats::files::check_length;
use crate::limits;

/// Where a file is in a zip, and how it is kept.
pub(super) struct Entry {
    pub place: ZipArchiveEntryWayfinder,
    pub is_deflated: bool,
}

/// What the entries of a zip add up to so far. Reading and packing share it, and so their limits.
#[derive(Default)]
pub(crate) struct Totals {
    entries: usize,
    unpacked_bytes: u64,
}

impl Totals {
    /// Counts an entry, and returns its name with `/` as its only separator.
    pub fn admit(&mut self, name: &str, unpacked_bytes: u64) -> io::Result<String> {
        let about_entry = |cause: &str| io::Error::other(format!("{}: {cause}", quoted(name)));
        let resolved = resolve(name).ok_or_else(|| {
            about_entry("a name in a zip cannot lead out of it, or have a `:` as a drive does")
        })?;
        check_length(resolved.as_ref(), unpacked_bytes)
            .map_err(|it| about_entry(&it.to_string()))?;
        self.entries += 1;
        self.unpacked_bytes += unpacked_bytes;
        if self.entries > limits::ZIP_ENTRIES {
            let cause = format!("there are too many files; the limit is {}", limits::ZIP_ENTRIES);
            return Err(io::Error::other(cause));
        }
        if self.unpacked_bytes > limits::ZIP_UNPACKED_BYTES {
            let most_mib = limits::ZIP_UNPACKED_BYTES >> 20;
            let cause = format!("the files are too large; the limit is {most_mib} MiB, unpacked");
            return Err(io::Error::other(cause));
        }
        Ok(resolved)
    }
}

/// Returns the files of a zip by name, without its hidden ones.
pub(super) fn read(zip: &ZipSliceArchive<Vec<u8>>) -> io::Result<BTreeMap<String, Entry>> {
    let mut files = BTreeMap::new();
    let mut totals = Totals::default();
    let mut packed_bytes_left = zip.get_ref().len() as u64;
    for record in zip.entries() {
        let record = record.map_err(|_| damaged("its list of files is malformed"))?;
        let written = decode_name(record.file_path().as_bytes());
        let name = totals.admit(&written, record.uncompressed_size_hint())?;
        packed_bytes_left = packed_bytes_left
            .checked_sub(record.compressed_size_hint())
            .ok_or_else(|| damaged("its files overlap, or run past its end"))?;
        let is_folder = name.is_empty() || written.ends_with(['/', '\\']);
        if is_folder || name.split('/').any(is_hidden) {
            continue;
        }
        let refusal = |fault: &str| io::Error::other(format!("{} {fault}", quoted(&written)));
        if files.insert(name, entry_of(&record).map_err(|fault| refusal(&fault))?).is_some() {
            return Err(refusal("is in the zip twice; make the zip again"));
        }
    }
    Ok(files)
}

fn entry_of(record: &ZipFileHeaderRecord) -> Result<Entry, String> {
    if record.mode().is_symlink() {
        return Err("is a symbolic link; put the file itself in the zip".into());
    }
    if record.flags().is_encrypted() {
        return Err("is encrypted; make the zip again without a password".into());
    }
    let is_deflated = match record.compression_method() {
        CompressionMethod::STORE => false,
        CompressionMethod::DEFLATE => true,
        other => {
            return Err(format!(
                "is compressed by method {other}; make the zip again with Deflate"
            ));
        }
    };
    Ok(Entry { place: record.wayfinder(), is_deflated })
}

/// A name that is not UTF-8 is in a code page that the zip does not state. A guess keeps such names
/// apart, and their ASCII right.
fn decode_name(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(name) => name.to_owned(),
        Err(_) => encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned(),
    }
}

/// Whether a file or a folder of this name is one that a system or a tool keeps for itself.
pub(crate) fn is_hidden(name: &str) -> bool {
    name.starts_with('.') || name == "__MACOSX"
}

/// Resolves the `.`, `..` and backslashes of a path from the top of a zip, alike on every system.
/// Returns `None` if it leads out of the zip.
pub(super) fn resolve(path: &str) -> Option<String> {
    if path.starts_with(['/', '\\']) || path.contains(':') {
        return None;
    }
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

pub(super) fn damaged(cause: &str) -> io::Error {
    let message = format!("the zip is damaged: {cause}; copy it or make it again");
    io::Error::new(io::ErrorKind::InvalidData, message)
}
