//! The container of a save or a demo: a line of text such as `gridcast save 1`, which gives the
//! kind of file and its format version, and then the payload as a zlib stream. The stream's
//! Adler-32 checksum reveals damage. The container is the same in every format version.

use std::io::Read;
use std::path::Path;

use flate2::Compression;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};

use crate::formats::Error;
use crate::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum FileKind {
    Save,
    Demo,
}

/// The layout of a payload. Its discriminant is the number in the file's first line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::FromRepr)]
#[repr(u32)]
pub enum FormatVersion {
    V1 = 1,
    V2 = 2,
    V3 = 3,
    V4 = 4,
}

impl FormatVersion {
    pub const LATEST: Self = Self::V4;
}

/// The uncompressed contents of a container.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Payload {
    pub version: FormatVersion,
    pub data: Vec<u8>,
}

/// Returns the bytes of a file.
pub fn pack(kind: FileKind, payload: &Payload) -> Vec<u8> {
    let mut bytes = format!("gridcast {kind} {}\n", payload.version as u32).into_bytes();
    ZlibEncoder::new(payload.data.as_slice(), Compression::default())
        .read_to_end(&mut bytes)
        .expect("reading from memory cannot fail");
    bytes
}

/// Checks and decompresses the bytes of a file. `path` is what an error calls it.
pub fn unpack(kind: FileKind, path: &Path, bytes: &[u8]) -> Result<Payload, Error> {
    let refuse = |cause: String| Error::in_file(path, cause);
    let damaged = |how: &str| refuse(format!("this {kind} is damaged: {how}"));
    let Some(rest) = bytes.strip_prefix(format!("gridcast {kind} ").as_bytes()) else {
        return Err(refuse(format!("this is not a gridcast {kind}, or it is damaged")));
    };
    let mut parts = rest.splitn(2, |&byte| byte == b'\n');
    let digits = parts.next().unwrap_or_default();
    let compressed = parts.next().unwrap_or_default();

    let number: Option<u32> = str::from_utf8(digits).ok().and_then(|text| text.parse().ok());
    let latest = FormatVersion::LATEST as u32;
    if let Some(newer) = number.filter(|&number| number > latest) {
        return Err(refuse(format!(
            "this {kind} needs a newer gridcast: its format is version {newer}, \
             and this one reads up to {latest}"
        )));
    }
    let Some(version) = number.and_then(FormatVersion::from_repr) else {
        return Err(damaged("it has no version"));
    };

    // Reading stops just past the limit, so a small file cannot unpack to fill the memory.
    let mut decoder = ZlibDecoder::new(compressed);
    let mut data = Vec::new();
    let read = decoder.by_ref().take(limits::RECORD_BYTES + 1).read_to_end(&mut data);
    if data.len() as u64 > limits::RECORD_BYTES {
        return Err(refuse(format!("it unpacks to over {} MiB", limits::RECORD_BYTES >> 20)));
    }
    let has_trailing_bytes = !decoder.get_ref().is_empty();
    if read.is_err() || has_trailing_bytes {
        return Err(damaged("it is cut short, or its checksum is wrong"));
    }
    Ok(Payload { version, data })
}
