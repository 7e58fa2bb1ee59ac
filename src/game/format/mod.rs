//! The versioned file formats of saves and demos, and the hashes that those files hold.
//!
//! Files are written with `postcard`, which stores fields by position and names none, so any
//! change to a serialised type changes its bytes. For that reason no live type is serialised.
//! Each format version has a module of *frozen* types that never change, and conversions between
//! those and the live state. The conversions name every field and variant, so a change to the live
//! state stops them from compiling until it has been said what the change means for old files.
//!
//! Two versions are involved. A [`RulesVersion`] says how a game plays, and a [`FormatVersion`] how
//! a file is laid out. A game is stored in the oldest format that can hold it. Its tick checksums
//! and level hash are computed from the types of the oldest format that can hold its rules.
//!
//! The level hash also depends on how the level's file is read. A reader that would make another
//! level of a file that it has opened before does so only in a new [`crate::formats::Edition`].
//!
//! # Adding a version
//!
//! 1. Add a variant to [`RulesVersion`] and make it the `LATEST`. Change the live types and the
//!    tick, and keep the old behaviour wherever the game's `rules` are the old ones.
//! 2. Mend each version's `convert.rs` where the compiler points. From an old version, a new field
//!    gets the value that it always has under the old rules. To an old version, it is left out.
//!    Never edit the types in a version's `mod.rs` or `hash.rs`.
//! 3. Add a module for the version, and a variant to [`FormatVersion`]. It may wrap the frozen types
//!    that still fit, as version 2 wraps those of version 1. A save must store its rules version,
//!    since one demo can hold games of several. The matches in this file then ask for their new
//!    arms. Check that [`MAX_TICK_BYTES`] still holds.
//! 4. Add a save and a demo of the new version to `tests/fixtures`. The files that are there
//!    already must keep passing unchanged.

pub mod container;
mod v1;
mod v2;
mod v3;
mod v4;

use std::path::Path;

use container::{FileKind, FormatVersion, Payload};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::demo::Demo;
use super::save::Save;
use super::start::StartParameters;
use super::{Game, RulesVersion};
use crate::formats::Error;
use crate::limits::DEMO_SEGMENTS;
use crate::world::Level;

/// The most bytes that one tick of a demo takes, in any format.
pub const MAX_TICK_BYTES: usize = v1::MAX_TICK_BYTES;
const _: () = assert!(v2::MAX_TICK_BYTES <= MAX_TICK_BYTES && v3::MAX_TICK_BYTES <= MAX_TICK_BYTES);

/// Paths are stored as UTF-8, which is the only way in which encoding can fail.
#[derive(Debug, thiserror::Error)]
#[error("the level's path is not Unicode")]
pub struct NonUnicodePath;

/// Returns the oldest format that can hold a game with these parameters.
fn format_for(parameters: &StartParameters) -> FormatVersion {
    match parameters.rules {
        _ if parameters.open.is_some() || parameters.start.is_some() => FormatVersion::V4,
        RulesVersion::V1 => FormatVersion::V1,
        RulesVersion::V2 => FormatVersion::V2,
        RulesVersion::V3 => FormatVersion::V3,
    }
}

/// Returns a checksum of all the state that later ticks depend on. A demo holds one for each tick.
pub fn tick_checksum(game: &Game) -> u16 {
    match game.rules {
        RulesVersion::V1 => v1::tick_checksum(game),
        RulesVersion::V2 => v2::tick_checksum(game),
        RulesVersion::V3 => v3::tick_checksum(game),
    }
}

/// Returns a hash of everything in a level that the rules depend on, which leaves out its looks.
/// The game must be at its start.
pub fn level_hash(game: &Game) -> u32 {
    // Each version's hash is that of the one before, for a level that has nothing new. So an old save
    // still opens, unless its level has since been given what its rules lack.
    v3::level_hash(game)
}

pub fn encode_save(save: &Save) -> Result<Payload, NonUnicodePath> {
    let version = format_for(&save.parameters);
    let data = match version {
        FormatVersion::V1 => postcard::to_allocvec(&v1::Save::from(save)),
        FormatVersion::V2 => postcard::to_allocvec(&v2::Save::from(save)),
        FormatVersion::V3 => postcard::to_allocvec(&v3::Save::from(save)),
        FormatVersion::V4 => postcard::to_allocvec(&v4::Save::from(save)),
    };
    Ok(Payload { version, data: data.map_err(|_| NonUnicodePath)? })
}

pub fn encode_demo(demo: &Demo) -> Result<Payload, NonUnicodePath> {
    let versions = demo.segments.iter().map(|segment| format_for(&segment.start.parameters));
    let version = versions.max().unwrap_or(FormatVersion::LATEST);
    let data = match version {
        FormatVersion::V1 => postcard::to_allocvec(&v1::Demo::from(demo)),
        FormatVersion::V2 => postcard::to_allocvec(&v2::Demo::from(demo)),
        FormatVersion::V3 => postcard::to_allocvec(&v3::Demo::from(demo)),
        FormatVersion::V4 => postcard::to_allocvec(&v4::Demo::from(demo)),
    };
    Ok(Payload { version, data: data.map_err(|_| NonUnicodePath)? })
}

/// Decodes a save. `path` is what an error calls its file.
pub fn decode_save(path: &Path, payload: &Payload) -> Result<Save, Error> {
    let save = match payload.version {
        FormatVersion::V1 => v1::decode_save(&payload.data),
        FormatVersion::V2 => v2::decode_save(&payload.data),
        FormatVersion::V3 => v3::decode_save(&payload.data),
        FormatVersion::V4 => v4::decode_save(&payload.data),
    };
    save.ok_or_else(|| malformed(FileKind::Save, path))
}

/// Decodes a demo, which has at least one segment. `path` is what an error calls its file.
pub fn decode_demo(path: &Path, payload: &Payload) -> Result<Demo, Error> {
    let demo = match payload.version {
        FormatVersion::V1 => v1::decode_demo(&payload.data),
        FormatVersion::V2 => v2::decode_demo(&payload.data),
        FormatVersion::V3 => v3::decode_demo(&payload.data),
        FormatVersion::V4 => v4::decode_demo(&payload.data),
    };
    demo.ok_or_else(|| malformed(FileKind::Demo, path))
}

fn malformed(kind: FileKind, path: &Path) -> Error {
    Error::in_file(path, format!("this {kind} is damaged: its data makes no sense"))
}

/// Returns `None` if the data is not exactly one value.
fn decode_whole<T: DeserializeOwned>(data: &[u8]) -> Option<T> {
    let (value, rest) = postcard::take_from_bytes(data).ok()?;
    rest.is_empty().then_some(value)
}

/// Decodes a demo of any version, which starts with the number of its segments. That is checked
/// first, because a segment takes far more bytes in memory than in a file.
fn decode_segments<T: DeserializeOwned>(data: &[u8]) -> Option<T> {
    let (count, _) = postcard::take_from_bytes::<usize>(data).ok()?;
    (1..=DEMO_SEGMENTS).contains(&count).then(|| decode_whole(data))?
}

/// Returns the CRC-32 of a value's `postcard` bytes.
fn hash(value: &impl Serialize) -> u32 {
    crc32fast::hash(&postcard::to_allocvec(value).expect("numbers and strings can be encoded"))
}

/// Returns the CRC-32 of the hashes of each cell's tile, row by row.
fn hash_cells(level: &Level, tile_hashes: &[[u8; 4]]) -> u32 {
    // The hasher is much faster on whole rows than on four bytes at a time.
    let mut hasher = crc32fast::Hasher::new();
    for ids in level.tile_ids().chunks(level.size().x as usize) {
        let row: Vec<[u8; 4]> = ids.iter().map(|id| tile_hashes[usize::from(id.0)]).collect();
        hasher.update(row.as_flattened());
    }
    hasher.finalize()
}
