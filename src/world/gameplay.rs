//! What makes a level a game: its enemies, pickups, locks and exits. The renderer ignores it all.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::rules::{Difficulty, EnemyKind, Key, PickupKind};
use super::sound::{Cue, Sound};
use super::{Axis, TextureId};

/// What a sprite is, if it is more than scenery.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntityKind {
    Pickup(&'static PickupKind),
    Enemy(Enemy),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Enemy {
    pub kind: &'static EnemyKind,
    /// The easiest game that it appears in.
    pub difficulty: Difficulty,
    pub patrols: bool,
    /// It is deaf until it sees the player.
    pub ambush: bool,
}

impl Enemy {
    /// One that stands and listens, in any game.
    pub fn of(kind: &'static EnemyKind) -> Self {
        Self { kind, difficulty: Difficulty::Gentle, patrols: false, ambush: false }
    }
}

/// What a cell means to the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Special {
    /// On a door.
    Lock(Key),
    /// A wall to use, along the axis if there is one, or a floor to step on.
    Exit { is_secret: bool, axis: Option<Axis> },
    /// Patrols that come here go on at so many eighths of a turn from east.
    Turn(u8),
}

/// Where a level is to be found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LevelRef {
    pub path: PathBuf,
    pub map: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Gameplay {
    /// By the cell's `x` and `y`.
    pub specials: BTreeMap<[i32; 2], Special>,
    /// Pictures in place of the game's own, by [name](super::rules::art_names).
    pub art: BTreeMap<String, TextureId>,
    /// Sounds in place of the game's own.
    pub sounds: BTreeMap<Cue, Sound>,
    /// Where an exit leads. With none, it ends the game.
    pub next: Option<LevelRef>,
    /// Where a secret exit leads, if elsewhere.
    pub secret: Option<LevelRef>,
}

impl Gameplay {
    pub fn special(&self, cell: IVec2) -> Option<Special> {
        self.specials.get(&cell.to_array()).copied()
    }
}
