//! A zip in memory, whose files are unpacked one at a time, as they are asked for by name.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, ErrorKind, Read};

use flate2::bufread::DeflateDecoder;
use rawzip::{ZipArchive, ZipSliceArchive};

use super::directory::{self, Entry, damaged};

pub(super) struct Archive {
    zip: ZipSliceArchive<Vec<u8>>,
    files: BTreeMap<String, Entry>,
}

impl Archive {
    pub fn open(bytes: Vec<u8>) -> io::Result<Self> {
        let zip = ZipArchive::from_slice(bytes).map_err(|_| {
            io::Error::new(ErrorKind::InvalidData, "this is not a zip, or its end is missing")
        })?;
        Ok(Self { files: directory::read(&zip)?, zip })
    }

    /// Makes a folder that holds everything the top, since zipping a folder by hand puts one around
    /// the game. It stays if the name `wanted` can be found only by spelling it out.
    pub fn enter_top_folder(&mut self, wanted: &str) {
        let Some((top, _)) = self.files.keys().next().and_then(|name| name.split_once('/')) else {
            return;
        };
        let top = format!("{top}/");
        let has = |name: &str| self.files.contains_key(name) || self.list(name).is_ok();
        let is_spelt_out = !wanted.is_empty() && has(wanted) && !has(&format!("{top}{wanted}"));
        if !is_spelt_out && self.files.keys().all(|name| name.starts_with(&top)) {
            let files = std::mem::take(&mut self.files).into_iter();
            self.files = files.map(|(name, entry)| (name[top.len()..].to_owned(), entry)).collect();
        }
    }

    pub fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        let Some(&Entry { place, is_deflated }) = self.files.get(name) else {
            return Err(match self.list(name) {
                Ok(_) => io::Error::new(ErrorKind::IsADirectory, "this is a folder, not a file"),
                Err(_) => io::Error::new(ErrorKind::NotFound, "the zip has no such file"),
            });
        };
        let entry = self.zip.get_entry(place).map_err(|_| damaged("this file cannot be found"))?;
        let packed = entry.data();
        let unpacked: Box<dyn Read> =
            if is_deflated { Box::new(DeflateDecoder::new(packed)) } else { Box::new(packed) };
        // Only the stated size is known to be within the limits. One byte more shows it to be false.
        let bounded = unpacked.take(place.uncompressed_size_hint() + 1);
        let mut bytes = Vec::new();
        match entry.verifying_reader(bounded).read_to_end(&mut bytes) {
            Ok(_) => Ok(bytes),
            Err(_) => Err(damaged("this file does not match its stated size and checksum")),
        }
    }

    /// Returns the names of the files and folders in a folder. The top has the empty name.
    pub fn list(&self, folder: &str) -> io::Result<BTreeSet<&str>> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let from_prefix = self.files.range(prefix.clone()..);
        let inside = from_prefix.map_while(|(name, _)| name.strip_prefix(&prefix));
        let names: BTreeSet<_> = inside.filter_map(|rest| rest.split('/').next()).collect();
        if names.is_empty() && !folder.is_empty() {
            return Err(io::Error::new(ErrorKind::NotFound, "the zip has no such folder"));
        }
        Ok(names)
    }
}
