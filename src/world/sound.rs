//! Sounds, as data.

use std::sync::Arc;

/// An occasion for a sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cue {
    DoorOpens,
    DoorCloses,
    Locked,
    WallMoves,
    /// With an index into the table of weapons.
    Weapon(u8),
    Hurt,
    Supplies,
    Treasure,
    Key,
    Exit,
    /// This and the next two carry the name of a kind of enemy.
    Alert(&'static str),
    Attack(&'static str),
    Death(&'static str),
}

/// One channel of samples from -1 to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Sound {
    pub rate_hz: u32,
    pub samples: Arc<[f32]>,
}
