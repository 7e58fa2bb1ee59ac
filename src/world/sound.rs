//! Sounds as data: the cues that the game raises, and the PCM samples that are played for them.

use std::sync::Arc;

/// An event in the game that has a sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cue {
    DoorOpens,
    DoorCloses,
    Locked,
    WallMoves,
    /// The player attacks with the weapon that has this index in the table of weapons.
    Weapon(u8),
    Hurt,
    Supplies,
    Treasure,
    Key,
    Exit,
    /// An enemy of the kind with this name has noticed the player.
    Alert(&'static str),
    /// An enemy of the kind with this name attacks.
    Attack(&'static str),
    /// An enemy of the kind with this name dies.
    Death(&'static str),
}

/// A mono sound, with samples from -1 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    pub rate_hz: u32,
    pub samples: Arc<[f32]>,
}
