//! Sounds as data: the cues that the game raises, and the PCM samples that are played for them.

use std::sync::Arc;

use super::rules::{EnemyId, ProjectileId, Tables, WeaponId};
use super::table::Id;

/// An event in the game that has a sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cue {
    DoorOpens,
    DoorCloses,
    Locked,
    WallMoves,
    Switch,
    Teleport,
    Hurt,
    Supplies,
    Treasure,
    Key,
    Exit,
    /// The player attacks.
    Weapon(WeaponId),
    /// An enemy has noticed the player.
    Alert(EnemyId),
    Attack(EnemyId),
    Death(EnemyId),
    Impact(ProjectileId),
    /// A trigger plays one of the level's own sounds.
    Own(Id<Sound>),
}

const NAMED_CUES: [(Cue, &str); 11] = [
    (Cue::DoorOpens, "door-opens"),
    (Cue::DoorCloses, "door-closes"),
    (Cue::Locked, "locked"),
    (Cue::WallMoves, "wall-moves"),
    (Cue::Switch, "switch"),
    (Cue::Teleport, "teleport"),
    (Cue::Hurt, "hurt"),
    (Cue::Supplies, "supplies"),
    (Cue::Treasure, "treasure"),
    (Cue::Key, "key"),
    (Cue::Exit, "exit"),
];

impl Cue {
    /// Returns every cue that the game raises by itself.
    pub fn all(tables: &Tables) -> impl Iterator<Item = Self> {
        let enemies = tables.enemies.ids();
        let voices = enemies.flat_map(|id| [Self::Alert(id), Self::Attack(id), Self::Death(id)]);
        let named = NAMED_CUES.into_iter().map(|(cue, _)| cue);
        let weapons = tables.weapons.ids().map(Self::Weapon);
        named.chain(weapons).chain(voices).chain(tables.projectiles.ids().map(Self::Impact))
    }

    /// Returns the name under which a level's sound replaces the built-in one. A level's own cue
    /// has none.
    pub fn name(self, tables: &Tables) -> Option<String> {
        Some(match self {
            Self::Weapon(id) => tables.weapons.name(id).to_owned(),
            Self::Alert(id) => format!("{}-alert", tables.enemies.name(id)),
            Self::Attack(id) => format!("{}-attack", tables.enemies.name(id)),
            Self::Death(id) => format!("{}-death", tables.enemies.name(id)),
            Self::Impact(id) => format!("{}-impact", tables.projectiles.name(id)),
            _ => NAMED_CUES.iter().find(|(cue, _)| *cue == self)?.1.to_owned(),
        })
    }
}

/// A mono sound, with samples from -1 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    pub rate_hz: u32,
    pub samples: Arc<[f32]>,
}
