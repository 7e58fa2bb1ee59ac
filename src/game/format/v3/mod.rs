//! Format version 3, whose games play by rules 1 to 3. It stores what version 2 does, in the types
//! of version 2, and beside that the triggers, the projectiles and the scorch marks.
//!
//! **These types are frozen**, in the same way as those of version 1.

mod convert;
mod hash;

use std::collections::BTreeMap;

pub use convert::{decode_demo, decode_save};
pub use hash::{level_hash, tick_checksum};
use serde::{Deserialize, Serialize};

use super::v2;

pub const MAX_TICK_BYTES: usize = v2::MAX_TICK_BYTES + 1;

#[derive(Serialize, Deserialize)]
pub struct Demo {
    segments: Vec<Segment>,
}

#[derive(Serialize, Deserialize)]
struct Segment {
    start: Save,
    inputs: Vec<Input>,
    /// There is one for each input.
    checksums: Vec<u16>,
}

#[derive(Serialize, Deserialize)]
struct Input {
    older: v2::Input,
    /// From bit 0 up: flight, invulnerability and taking all. The other bits are 0.
    cheats: u8,
}

#[derive(Serialize, Deserialize)]
pub struct Save {
    rules: Rules,
    older: v2::Save,
    totals: Totals,
    /// It is there exactly if `older` has a snapshot.
    additions: Option<Additions>,
}

/// The tallies of the levels that were finished before. Each count is what was done, and the total.
#[derive(Serialize, Deserialize)]
struct Totals {
    enemies: [usize; 2],
    treasure: [usize; 2],
    secrets: [usize; 2],
    ticks: u32,
}

#[derive(Serialize, Deserialize)]
enum Rules {
    V1,
    V2,
    V3,
}

/// The part of a snapshot that version 2 lacks.
#[derive(Serialize, Deserialize)]
struct Additions {
    trigger_timers: BTreeMap<usize, u32>,
    acted_triggers: Vec<usize>,
    /// The indices of the actors that wait for a trigger to spawn them.
    absent_actors: Vec<usize>,
    projectiles: Vec<Projectile>,
    scorches_q16: Vec<[i32; 3]>,
}

#[derive(Serialize, Deserialize)]
struct Projectile {
    kind: usize,
    position_q16: [i32; 3],
    velocity_q16: [i32; 3],
    ticks_left: u16,
    is_players: bool,
}
