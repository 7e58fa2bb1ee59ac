//! Saved games. A save holds no part of its level: it holds the parameters that started the level,
//! a hash that tells whether the level has changed since, and a snapshot of the state.

use std::path::Path;

use super::Game;
use super::format::container::{self, FileKind};
use super::format::{self, NonUnicodePath};
use super::snapshot::Snapshot;
use super::start::StartParameters;
use crate::formats::{Error, Files};

#[derive(Clone, Debug, PartialEq)]
pub struct Save {
    pub parameters: StartParameters,
    pub(super) level_hash: u32,
    /// A save at the start of a level needs no snapshot.
    pub(super) snapshot: Option<Snapshot>,
}

impl Save {
    /// Saves a game that `parameters` have just begun.
    pub fn at_start(parameters: StartParameters, game: &Game) -> Self {
        let inventory = Some(parameters.inventory_in(&game.tables));
        let parameters = StartParameters { inventory, ..parameters };
        Self { parameters, level_hash: format::level_hash(game), snapshot: None }
    }

    /// Saves the present state of a game that is being played in this save's level.
    pub fn advanced_to(&self, game: &Game) -> Self {
        Self { snapshot: Some(game.snapshot()), ..self.rewound() }
    }

    /// Returns a save of the same level at its start.
    pub fn rewound(&self) -> Self {
        Self { parameters: self.parameters.clone(), level_hash: self.level_hash, snapshot: None }
    }

    /// Returns how many ticks of its level had been played.
    #[cfg(front_end)]
    pub fn ticks(&self) -> u32 {
        self.snapshot.as_ref().map_or(0, |snapshot| snapshot.scene.tick)
    }

    /// Whether the levels of the two saves differ at most in their looks.
    pub fn has_level_of(&self, other: &Self) -> bool {
        self.level_hash == other.level_hash
    }

    /// Reads the level and restores the game in it. `path` is what an error calls this save's file.
    pub fn resume(&self, files: &dyn Files, path: &Path) -> Result<Game, Error> {
        let damaged = || Error::in_file(path, "it is damaged: its state does not fit its level");
        if self.parameters.inventory.is_some_and(|inventory| !inventory.is_valid()) {
            return Err(damaged());
        }
        let (game, _) = self.parameters.begin(files).map_err(|error| {
            let level = error.path().display();
            Error::in_file(path, format!("its level cannot be read: {level}: {}", error.message()))
        })?;
        if format::level_hash(&game) != self.level_hash {
            let level = self.parameters.level.path.display();
            return Err(Error::in_file(path, format!("its level, {level}, has changed since")));
        }
        match &self.snapshot {
            Some(snapshot) => game.restore(snapshot).ok_or_else(damaged),
            None => Ok(game),
        }
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>, NonUnicodePath> {
        Ok(container::pack(FileKind::Save, &format::encode_save(self)?))
    }

    /// Decodes the bytes of a file. `path` is what an error calls it.
    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Self, Error> {
        format::decode_save(path, &container::unpack(FileKind::Save, path, bytes)?)
    }
}
