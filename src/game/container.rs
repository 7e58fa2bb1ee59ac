//! The frame around a save or a demo: a line that names it and its version, and then its data,
//! written by `postcard` and packed by zlib, whose checksum shows any damage.

use std::io::Read;
use std::path::Path;

use flate2::Compression;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::formats::Error;
use crate::limits;

/// Raise it, and keep reading the old one, when the stored types or the rules of a tick change.
const VERSION: u32 = 1;

pub fn seal(kind: &str, value: &impl Serialize) -> Result<Vec<u8>, postcard::Error> {
    postcard::to_allocvec(value).map(|data| wrap(kind, &data))
}

pub fn wrap(kind: &str, data: &[u8]) -> Vec<u8> {
    let mut bytes = format!("gridcast {kind} {VERSION}\n").into_bytes();
    ZlibEncoder::new(data, Compression::default())
        .read_to_end(&mut bytes)
        .expect("memory takes any write");
    bytes
}

pub fn unwrap(kind: &str, path: &Path, bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let refuse = |cause: String| Error::in_file(path, cause);
    let damaged = |how: &str| refuse(format!("this {kind} is damaged: {how}"));
    let rest = (bytes.strip_prefix(format!("gridcast {kind} ").as_bytes()))
        .ok_or_else(|| refuse(format!("this is not a gridcast {kind}, or it is damaged")))?;
    let mut parts = rest.splitn(2, |&byte| byte == b'\n');
    match parts.next().and_then(|digits| str::from_utf8(digits).ok()?.parse().ok()) {
        Some(VERSION) => {}
        None | Some(0) => return Err(damaged("it has no version")),
        Some(newer) => {
            return Err(refuse(format!(
                "this {kind} needs a newer gridcast: its format is version {newer}, \
                 and this one reads up to {VERSION}"
            )));
        }
    }
    let packed = parts.next().unwrap_or_default();
    let (mut decoder, mut data) = (ZlibDecoder::new(packed), Vec::new());
    let read = decoder.by_ref().take(limits::RECORD_BYTES + 1).read_to_end(&mut data);
    if data.len() as u64 > limits::RECORD_BYTES {
        return Err(refuse(format!("it unpacks to over {} MiB", limits::RECORD_BYTES >> 20)));
    }
    if read.is_err() || !decoder.get_ref().is_empty() {
        return Err(damaged("it is cut short, or its checksum is wrong"));
    }
    Ok(data)
}

pub fn decode<T: DeserializeOwned>(kind: &str, path: &Path, data: &[u8]) -> Result<T, Error> {
    match postcard::take_from_bytes(data) {
        Ok((value, [])) => Ok(value),
        _ => Err(nonsense(kind, path)),
    }
}

pub fn nonsense(kind: &str, path: &Path) -> Error {
    Error::in_file(path, format!("this {kind} is damaged: its data makes no sense"))
}
