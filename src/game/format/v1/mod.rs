//! Format version 1, whose games play by rules 1.
//!
//! **These types are frozen.** Their fields and variants, in this order, are the bytes of released
//! files. They are built only from each other and from types of the standard library, so nothing
//! elsewhere in the crate can change those bytes. A point or a cell is `[x, y]`.

mod convert;
mod hash;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub use convert::{decode_demo, decode_save};
pub use hash::{level_hash, tick_checksum};
use serde::{Deserialize, Serialize};

/// An [`Input`] has nine fields of one byte and two of 16 bits, and its checksum has 16 bits too.
/// `postcard` takes up to three bytes for 16 bits.
pub const MAX_TICK_BYTES: usize = 9 + 3 * 3;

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
    forward: i8,
    strafe: i8,
    turn: i8,
    tilt: i8,
    look_right: i16,
    look_up: i16,
    run: bool,
    crouch: bool,
    activate: bool,
    fire: bool,
    weapon: u8,
}

#[derive(Serialize, Deserialize)]
pub struct Save {
    parameters: StartParameters,
    level_hash: u32,
    snapshot: Option<Snapshot>,
}

#[derive(Serialize, Deserialize)]
struct StartParameters {
    path: PathBuf,
    map: Option<usize>,
    palette: Option<PathBuf>,
    difficulty: Difficulty,
    explore: bool,
    seed: u64,
    inventory: Inventory,
    levels_done: u32,
}

#[derive(Serialize, Deserialize)]
enum Difficulty {
    Gentle,
    Easy,
    Normal,
    Hard,
}

#[derive(Serialize, Deserialize)]
struct Inventory {
    health: u8,
    ammo: u8,
    score: u32,
    /// Bits 0 to 3 are weapons 1 to 4.
    weapons: u8,
    chosen_weapon: u8,
    /// Bit 0 is the gold key, and bit 1 the silver one.
    keys: u8,
}

#[derive(Serialize, Deserialize)]
struct Snapshot {
    state: State,
    scene: SceneState,
    /// Each square of 8x8 cells has a word, with a bit for each cell, row by row.
    seen: BTreeMap<[i32; 2], u64>,
}

#[derive(Serialize, Deserialize)]
struct State {
    player: Player,
    inventory: Inventory,
    attack: Option<Attack>,
    door_timers: BTreeMap<usize, u32>,
    pushes: BTreeMap<usize, Face>,
    actors: Vec<Actor>,
    item_present: Vec<bool>,
    rng_state: u64,
    outcome: Option<Outcome>,
    was_activating: bool,
}

#[derive(Serialize, Deserialize)]
struct Player {
    position_q16: [i32; 2],
    angle_q32: u32,
    pitch_q32: i32,
    standing_eye_q16: i32,
    crouch_ticks: i32,
    bob_ticks: i32,
    stride_q32: u32,
}

#[derive(Serialize, Deserialize)]
struct Attack {
    weapon: usize,
    step: usize,
    ticks_left: u16,
}

#[derive(Serialize, Deserialize)]
enum Face {
    West,
    East,
    North,
    South,
}

#[derive(Serialize, Deserialize)]
struct Actor {
    position_q16: [i32; 2],
    goal: [i32; 2],
    /// It counts eighths of a turn from east towards south.
    facing: usize,
    health: u16,
    mode: Mode,
    stride_q16: u16,
}

#[derive(Serialize, Deserialize)]
enum Mode {
    Stand,
    Patrol,
    Startled { ticks_left: u16 },
    Chase,
    Attack { step: usize, ticks_left: u16 },
    Pain { ticks_left: u16 },
    Dead { ticks: u16 },
}

#[derive(Serialize, Deserialize)]
enum Outcome {
    Died,
    Left { is_secret: bool },
}

#[derive(Serialize, Deserialize)]
struct SceneState {
    tick: u32,
    doors_open_q16: Vec<i32>,
    pushwalls: Vec<PushwallState>,
}

#[derive(Serialize, Deserialize)]
struct PushwallState {
    pushed: Face,
    travel_q16: i32,
}
