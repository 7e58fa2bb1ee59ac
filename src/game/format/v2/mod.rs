//! Format version 2, whose games play by rules 1 or 2. It stores what version 1 does, in the types
//! of version 1, and beside that the heights.
//!
//! **These types are frozen**, in the same way as those of version 1.

mod convert;
mod hash;

use std::collections::BTreeMap;

pub use convert::{decode_demo, decode_save};
pub use hash::{level_hash, tick_checksum};
use serde::{Deserialize, Serialize};

use super::v1;

/// An [`Input`] has six fields of one byte and two of 16 bits, and its checksum has 16 bits too.
/// `postcard` takes up to three bytes for 16 bits.
pub const MAX_TICK_BYTES: usize = 6 + 3 * 3;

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
pub struct Input {
    forward: i8,
    strafe: i8,
    turn: i8,
    tilt: i8,
    look_right: i16,
    look_up: i16,
    /// From bit 0 up: run, crouch, jump, activate, fire and free aim. The other bits are 0.
    buttons: u8,
    weapon: u8,
}

#[derive(Serialize, Deserialize)]
pub struct Save {
    rules: Rules,
    flat: v1::Save,
    /// It is there exactly if `flat` has a snapshot.
    heights: Option<Heights>,
}

#[derive(Serialize, Deserialize)]
enum Rules {
    V1,
    V2,
}

/// The part of a snapshot that version 1 lacks.
#[derive(Serialize, Deserialize)]
struct Heights {
    player: Player,
    /// There is one for each actor of the snapshot.
    actors: Vec<Actor>,
    lift_floors_q16: Vec<i32>,
    trips: BTreeMap<usize, Trip>,
}

#[derive(Serialize, Deserialize)]
struct Player {
    z_q16: i32,
    rise_q16: i32,
    eye_lag_q16: i32,
}

#[derive(Serialize, Deserialize)]
struct Actor {
    z_q16: i32,
    /// It counts the gaps between the solids of the goal's cell, from the ground up.
    goal_storey: u8,
}

#[derive(Serialize, Deserialize)]
struct Trip {
    is_up: bool,
    delay_ticks: u16,
    blocked_ticks: u16,
}
