//! Writes a zip whose bytes depend on nothing but the names and the contents of its files.

use std::collections::BTreeMap;
use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::time::UtcDateTime;
use rawzip::{CompressionMethod, ZipArchiveWriter};

/// The date of every file, in seconds since 1970: the start of the year 2000.
const DATE_SECONDS: i64 = 946_684_800;
/// A regular file, which all can read and its owner can write.
const UNIX_MODE: u32 = 0o100_644;

/// Deflates files, in the order of their names.
pub(crate) fn write(files: &BTreeMap<String, Vec<u8>>) -> Result<Vec<u8>, rawzip::Error> {
    let mut zip = ZipArchiveWriter::new(Vec::new());
    for (name, bytes) in files {
        let (mut entry, checksummer) = zip
            .new_file(name)
            .compression_method(CompressionMethod::DEFLATE)
            .last_modified(UtcDateTime::from_unix(DATE_SECONDS))
            .unix_permissions(UNIX_MODE)
            .start()?;
        let mut writer = checksummer.wrap(DeflateEncoder::new(&mut entry, Compression::default()));
        writer.write_all(bytes)?;
        let (deflater, descriptor) = writer.finish()?;
        deflater.finish()?;
        entry.finish(descriptor)?;
    }
    zip.finish()
}
