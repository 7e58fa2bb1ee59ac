//! The gameplay data of a level: its enemies, pickups, locks and exits. The renderer ignores it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use glam::IVec2;

use super::music::Music;
use super::rules::{Difficulty, EnemyKind, Key, PickupKind};
use super::sound::{Cue, Sound};
use super::{Axis, TextureId};

/// What a sprite is, if it is more than scenery.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntityKind {
    Pickup(&'static PickupKind),
    Enemy(Enemy),
}

/// An enemy as a level places it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Enemy {
    pub kind: &'static EnemyKind,
    /// The lowest difficulty at which it appears.
    pub difficulty: Difficulty,
    pub patrols: bool,
    /// An enemy in ambush ignores gunfire, and wakes only when it sees the player.
    pub ambush: bool,
}

impl Enemy {
    /// Returns an enemy that appears at every difficulty, stands still, and wakes at gunfire.
    pub fn of(kind: &'static EnemyKind) -> Self {
        Self { kind, difficulty: Difficulty::Gentle, patrols: false, ambush: false }
    }
}

/// A trigger or a rule that is attached to a cell, like a special in DOOM.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Special {
    /// The door in this cell opens only with a key.
    Lock(Key),
    /// The level ends when the player uses this wall or steps on this floor. If there is an axis,
    /// the wall can be used only along it.
    Exit { is_secret: bool, axis: Option<Axis> },
    /// A patrol that comes here turns to this direction, in eighths of a turn from east.
    Turn(u8),
}

/// A reference to a level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LevelRef {
    pub path: PathBuf,
    /// Which of the file's maps it is, if the file has several.
    pub map: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Gameplay {
    /// The specials, by the `x` and `y` of their cells.
    pub specials: BTreeMap<[i32; 2], Special>,
    /// Textures that replace the game's built-in ones, by [name](super::rules::art_names).
    pub art: BTreeMap<String, TextureId>,
    /// Sounds that replace the game's built-in ones.
    pub sounds: BTreeMap<Cue, Sound>,
    /// What plays, in a loop, while the level does.
    pub music: Option<Music>,
    /// The level that an exit leads to. Without one, an exit ends the game.
    pub next: Option<LevelRef>,
    /// The level that a secret exit leads to. Without one, it leads to `next` too.
    pub secret: Option<LevelRef>,
}

impl Gameplay {
    pub fn special(&self, cell: IVec2) -> Option<Special> {
        self.specials.get(&cell.to_array()).copied()
    }
}
