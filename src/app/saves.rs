//! The save slots of a campaign, which are kept in a [`Store`].

use std::fmt::{self, Display};
use std::io;
use std::path::{Path, PathBuf};

use super::preview::Preview;
use super::store::Store;
use crate::formats::{Error, FIRST_LEVEL, builtin};
use crate::game::save::Save;
use crate::game::start::StartParameters;

/// The slots that the player chooses among, besides the quick one.
pub const OWN_SLOTS: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Quick,
    /// The quick save that the last one replaced.
    PreviousQuick,
    /// It is written as a later level starts, and on quitting.
    Auto,
    /// The start of the furthest level reached in an episode. `None` is for levels with no game, and
    /// for the built-in episode that had this slot before there were others.
    Furthest(Option<usize>),
    /// One of the player's own, counted from 1.
    Own(usize),
}

/// It displays as the stem of its file's name.
impl Display for Slot {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Quick => write!(out, "quick"),
            Self::PreviousQuick => write!(out, "quick-previous"),
            Self::Auto => write!(out, "auto"),
            Self::Furthest(None) => write!(out, "level"),
            Self::Furthest(Some(episode)) => write!(out, "episode{}", episode + 1),
            Self::Own(number) => write!(out, "slot{number}"),
        }
    }
}

/// A save that has been read from a slot.
#[derive(Clone, Debug)]
pub struct Stored {
    pub slot: Slot,
    pub save: Save,
    /// What a message calls its file.
    pub path: PathBuf,
    /// A save from gridcast 0.1 has none.
    pub preview: Option<Preview>,
}

impl Stored {
    pub fn saved_at_ms(&self) -> u64 {
        self.preview.as_ref().map_or(0, |preview| preview.saved_at_ms)
    }
}

/// Returns what the names of a campaign's files begin with: a hash of its first level's path, so that
/// one game never overwrites another's progress. Those of the built-in game have none.
pub fn prefix(first_path: &Path, explores: bool) -> String {
    let mut prefix = String::new();
    if first_path != Path::new(FIRST_LEVEL) && first_path != builtin::first_of_game() {
        let parts: String = first_path.iter().map(|part| part.to_string_lossy() + "/").collect();
        prefix = format!("{:08x}-", crc32fast::hash(parts.as_bytes()));
    }
    if explores {
        prefix += "explore-";
    }
    prefix
}

/// The save slots of one campaign.
///
/// A slot is written under the path that the campaign has now. It is read under its former paths
/// too, and the newest save counts, so nothing has to be renamed when a level moves.
///
/// A file that cannot be read may be from a newer version, so it is never overwritten. For that
/// reason each slot has several names to fall back on: `quick.save`, `quick-2.save` and so on.
pub struct Saves<'a> {
    pub store: &'a dyn Store,
    pub first: &'a StartParameters,
    pub former_paths: &'a [PathBuf],
    pub episodes: usize,
}

impl Saves<'_> {
    /// The names are limited, because all of them may be tried for one read or write.
    const NAMES_PER_SLOT: u32 = 9;

    /// Returns each slot's save that can be read, from the newest.
    pub fn all(&self) -> Vec<Stored> {
        let furthest =
            std::iter::once(None).chain((0..self.episodes).map(Some)).map(Slot::Furthest);
        let slots = [Slot::Quick, Slot::PreviousQuick, Slot::Auto].into_iter().chain(furthest);
        let slots = slots.chain((1..=OWN_SLOTS).map(Slot::Own));
        let mut all = Vec::from_iter(slots.filter_map(|slot| self.read(slot).ok()?));
        all.sort_by_key(|stored| std::cmp::Reverse(stored.saved_at_ms()));
        all
    }

    /// Returns the slot's newest save, under any of the campaign's paths.
    pub fn read(&self, slot: Slot) -> Result<Option<Stored>, Error> {
        let mut newest = self.read_under(&self.first.level.path, slot);
        for path in self.former_paths {
            let Ok(Some(mut stored)) = self.read_under(path, slot) else { continue };
            if !matches!(&newest, Ok(Some(it)) if it.saved_at_ms() >= stored.saved_at_ms()) {
                stored.save.parameters.follow_move(path, self.first);
                newest = Ok(Some(stored));
            }
        }
        newest
    }

    /// Returns the slot's first readable save under one path. If the slot has files there but none
    /// can be read, the error is that of the first.
    fn read_under(&self, first_path: &Path, slot: Slot) -> Result<Option<Stored>, Error> {
        let mut first_error = None;
        for name in self.names(first_path, slot) {
            match self.read_file(&name) {
                Ok(Some((save, bytes))) => {
                    let preview = self.store.read(&preview_name(&name)).ok().flatten();
                    let preview = preview.and_then(|preview| Preview::from_bytes(&preview, &bytes));
                    return Ok(Some(Stored { slot, save, path: self.store.path(&name), preview }));
                }
                Ok(None) => {}
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        first_error.map_or(Ok(None), Err)
    }

    pub fn write(&self, slot: Slot, save: &Save, preview: Option<&Preview>) -> Result<(), Error> {
        let name = self.name_to_write(slot)?;
        let written = save.to_bytes().map_err(io::Error::other).and_then(|bytes| {
            self.store.write(&name, &bytes)?;
            // The save is whole without its preview, so a failure here loses nothing.
            _ = preview.map(|it| self.store.write(&preview_name(&name), &it.to_bytes(&bytes)));
            Ok(())
        });
        written.map_err(|cause| {
            Error::in_file(&self.store.path(&name), format!("it could not be written: {cause}"))
        })
    }

    /// Returns the name of the slot's first readable save, or failing that its first unused name.
    fn name_to_write(&self, slot: Slot) -> Result<String, Error> {
        let mut first_unused = None;
        let mut first_error = None;
        for name in self.names(&self.first.level.path, slot) {
            match self.read_file(&name) {
                Ok(Some(_)) => return Ok(name),
                Ok(None) => first_unused = first_unused.or(Some(name)),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        first_unused.ok_or_else(|| first_error.expect("each name holds an unreadable file"))
    }

    fn names(&self, first_path: &Path, slot: Slot) -> impl Iterator<Item = String> {
        let prefix = prefix(first_path, self.first.explore);
        (1..=Self::NAMES_PER_SLOT).map(move |number| {
            let suffix = if number > 1 { format!("-{number}") } else { String::new() };
            format!("{prefix}{slot}{suffix}.save")
        })
    }

    /// Returns a save, and the bytes that it was read from.
    fn read_file(&self, name: &str) -> Result<Option<(Save, Vec<u8>)>, Error> {
        let path = self.store.path(name);
        let bytes = self.store.read(name).map_err(|cause| Error::in_file(&path, cause))?;
        bytes.map(|bytes| Ok((Save::from_bytes(&path, &bytes)?, bytes))).transpose()
    }
}

fn preview_name(save_name: &str) -> String {
    save_name.replace(".save", ".preview")
}
