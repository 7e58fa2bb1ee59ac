//! Conversions between the live state and the frozen types of version 1.
//!
//! Every struct is taken apart without `..` and every enum is matched without `_`, so that a new
//! field or variant is a compile error here. Decoding takes its source by value, so that the
//! large lists of a hostile file are not held in memory twice.

use crate::game::format::{decode_segments, decode_whole, v1};

/// The live types, under one prefix that tells them from their frozen namesakes.
mod live {
    pub use crate::game::actor::{Actor, Mode};
    pub use crate::game::demo::{Demo, RecordedTick, Segment};
    pub use crate::game::inventory::Inventory;
    pub use crate::game::lifts::Lifts;
    pub use crate::game::movers::Movers;
    pub use crate::game::place::Place;
    pub use crate::game::player::Player;
    pub use crate::game::rng::Rng;
    pub use crate::game::save::Save;
    pub use crate::game::seen::Seen;
    pub use crate::game::snapshot::{PushwallState, SceneState, Snapshot};
    pub use crate::game::start::StartParameters;
    pub use crate::game::triggers::TriggerState;
    pub use crate::game::weapon::{Attack, WeaponState};
    pub(in crate::game) use crate::game::{Cheats, Outcome, RulesVersion, State};
    pub use crate::game::{Input, Look};
    pub use crate::world::gameplay::LevelRef;
    pub use crate::world::rules::WeaponId;
    pub use crate::world::{Difficulty, Face};
}

/// Returns `None` if the data is not exactly one save.
pub fn decode_save(data: &[u8]) -> Option<live::Save> {
    decode_whole::<v1::Save>(data).map(live::Save::from)
}

/// Returns `None` if the data is not exactly one demo.
pub fn decode_demo(data: &[u8]) -> Option<live::Demo> {
    let v1::Demo { segments } = decode_segments(data)?;
    let segments = segments.into_iter().map(decode_segment).collect::<Option<_>>()?;
    Some(live::Demo { segments, encoded_bytes: data.len() })
}

fn decode_segment(segment: v1::Segment) -> Option<live::Segment> {
    let v1::Segment { start, inputs, checksums } = segment;
    if inputs.len() != checksums.len() {
        return None;
    }
    let to_tick =
        |(input, checksum): (v1::Input, u16)| live::RecordedTick { input: input.into(), checksum };
    Some(live::Segment {
        start: start.into(),
        ticks: inputs.into_iter().zip(checksums).map(to_tick).collect(),
    })
}

impl From<&live::Demo> for v1::Demo {
    fn from(demo: &live::Demo) -> Self {
        let live::Demo { segments, encoded_bytes: _ } = demo;
        Self { segments: segments.iter().map(Into::into).collect() }
    }
}

impl From<&live::Segment> for v1::Segment {
    fn from(segment: &live::Segment) -> Self {
        let live::Segment { start, ticks } = segment;
        let (inputs, checksums) = ticks
            .iter()
            .map(|&live::RecordedTick { input, checksum }| (v1::Input::from(input), checksum))
            .unzip();
        Self { start: start.into(), inputs, checksums }
    }
}

impl From<live::Input> for v1::Input {
    fn from(input: live::Input) -> Self {
        let live::Input {
            forward,
            strafe,
            turn,
            tilt,
            look,
            run,
            crouch,
            jump: _,
            activate,
            fire,
            free_aim: _,
            weapon,
            cheats: _,
        } = input;
        let live::Look { right: look_right, up: look_up } = look;
        Self {
            forward,
            strafe,
            turn,
            tilt,
            look_right,
            look_up,
            run,
            crouch,
            activate,
            fire,
            weapon,
        }
    }
}

impl From<v1::Input> for live::Input {
    fn from(input: v1::Input) -> Self {
        let v1::Input {
            forward,
            strafe,
            turn,
            tilt,
            look_right,
            look_up,
            run,
            crouch,
            activate,
            fire,
            weapon,
        } = input;
        let look = live::Look { right: look_right, up: look_up };
        Self {
            forward,
            strafe,
            turn,
            tilt,
            look,
            run,
            crouch,
            jump: false,
            activate,
            fire,
            free_aim: false,
            weapon,
            cheats: live::Cheats::default(),
        }
    }
}

impl From<&live::Save> for v1::Save {
    fn from(save: &live::Save) -> Self {
        let live::Save { parameters, level_hash, snapshot } = save;
        Self {
            parameters: parameters.clone().into(),
            level_hash: *level_hash,
            snapshot: snapshot.as_ref().map(Into::into),
        }
    }
}

impl From<v1::Save> for live::Save {
    fn from(save: v1::Save) -> Self {
        let v1::Save { parameters, level_hash, snapshot } = save;
        Self { parameters: parameters.into(), level_hash, snapshot: snapshot.map(Into::into) }
    }
}

impl From<live::StartParameters> for v1::StartParameters {
    fn from(parameters: live::StartParameters) -> Self {
        let live::StartParameters {
            // A file of version 1 has rules 1. Later versions store theirs beside these parameters.
            rules: _,
            level: live::LevelRef { path, map },
            palette,
            // Version 4 stores these two.
            open: _,
            start: _,
            difficulty,
            explore,
            seed,
            inventory,
            levels_done,
            totals: _,
        } = parameters;
        Self {
            path,
            map,
            palette,
            difficulty: difficulty.into(),
            explore,
            seed,
            // A save always says what the player started with.
            inventory: inventory.unwrap_or_default().into(),
            levels_done,
        }
    }
}

impl From<v1::StartParameters> for live::StartParameters {
    fn from(parameters: v1::StartParameters) -> Self {
        let v1::StartParameters {
            path,
            map,
            palette,
            difficulty,
            explore,
            seed,
            inventory,
            levels_done,
        } = parameters;
        Self {
            rules: live::RulesVersion::V1,
            level: live::LevelRef { path, map },
            palette,
            open: None,
            start: None,
            difficulty: difficulty.into(),
            explore,
            seed,
            inventory: Some(inventory.into()),
            levels_done,
            totals: Default::default(),
        }
    }
}

impl From<live::Difficulty> for v1::Difficulty {
    fn from(difficulty: live::Difficulty) -> Self {
        match difficulty {
            live::Difficulty::Gentle => Self::Gentle,
            live::Difficulty::Easy => Self::Easy,
            live::Difficulty::Normal => Self::Normal,
            live::Difficulty::Hard => Self::Hard,
        }
    }
}

impl From<v1::Difficulty> for live::Difficulty {
    fn from(difficulty: v1::Difficulty) -> Self {
        match difficulty {
            v1::Difficulty::Gentle => Self::Gentle,
            v1::Difficulty::Easy => Self::Easy,
            v1::Difficulty::Normal => Self::Normal,
            v1::Difficulty::Hard => Self::Hard,
        }
    }
}

impl From<live::Inventory> for v1::Inventory {
    fn from(inventory: live::Inventory) -> Self {
        let live::Inventory { health, ammo, score, weapons, chosen_weapon, keys } = inventory;
        Self { health, ammo, score, weapons, chosen_weapon, keys }
    }
}

impl From<v1::Inventory> for live::Inventory {
    fn from(inventory: v1::Inventory) -> Self {
        let v1::Inventory { health, ammo, score, weapons, chosen_weapon, keys } = inventory;
        Self { health, ammo, score, weapons, chosen_weapon, keys }
    }
}

impl From<&live::Snapshot> for v1::Snapshot {
    fn from(snapshot: &live::Snapshot) -> Self {
        let live::Snapshot { state, scene, seen: live::Seen { squares } } = snapshot;
        Self { state: state.into(), scene: scene.into(), seen: squares.clone() }
    }
}

impl From<v1::Snapshot> for live::Snapshot {
    fn from(snapshot: v1::Snapshot) -> Self {
        let v1::Snapshot { state, scene, seen } = snapshot;
        Self { state: state.into(), scene: scene.into(), seen: live::Seen { squares: seen } }
    }
}

impl From<&live::State> for v1::State {
    fn from(state: &live::State) -> Self {
        let live::State {
            player,
            inventory,
            weapon: live::WeaponState { attack },
            movers: live::Movers { door_timers, pushes },
            lifts: _,
            actors,
            item_present,
            projectiles: _,
            scorches_q16: _,
            triggers: _,
            rng: live::Rng { state: rng_state },
            outcome,
            was_activating,
        } = state;
        Self {
            player: (*player).into(),
            inventory: (*inventory).into(),
            attack: attack.map(Into::into),
            door_timers: door_timers.clone(),
            pushes: pushes.iter().map(|(&wall, &face)| (wall, face.into())).collect(),
            actors: actors.iter().copied().map(Into::into).collect(),
            item_present: item_present.clone(),
            rng_state: *rng_state,
            outcome: outcome.map(Into::into),
            was_activating: *was_activating,
        }
    }
}

impl From<v1::State> for live::State {
    fn from(state: v1::State) -> Self {
        let v1::State {
            player,
            inventory,
            attack,
            door_timers,
            pushes,
            actors,
            item_present,
            rng_state,
            outcome,
            was_activating,
        } = state;
        Self {
            player: player.into(),
            inventory: inventory.into(),
            weapon: live::WeaponState { attack: attack.map(Into::into) },
            movers: live::Movers {
                door_timers,
                pushes: pushes.into_iter().map(|(wall, face)| (wall, face.into())).collect(),
            },
            lifts: live::Lifts::default(),
            actors: actors.into_iter().map(Into::into).collect(),
            item_present,
            projectiles: Vec::new(),
            scorches_q16: Vec::new(),
            triggers: live::TriggerState::default(),
            rng: live::Rng { state: rng_state },
            outcome: outcome.map(Into::into),
            was_activating,
        }
    }
}

impl From<live::Player> for v1::Player {
    fn from(player: live::Player) -> Self {
        let live::Player {
            position_q16,
            z_q16: _,
            rise_q16: _,
            eye_lag_q16: _,
            angle_q32,
            pitch_q32,
            standing_eye_q16,
            crouch_ticks,
            bob_ticks,
            stride_q32,
        } = player;
        Self {
            position_q16: position_q16.into(),
            angle_q32,
            pitch_q32,
            standing_eye_q16,
            crouch_ticks,
            bob_ticks,
            stride_q32,
        }
    }
}

impl From<v1::Player> for live::Player {
    fn from(player: v1::Player) -> Self {
        let v1::Player {
            position_q16,
            angle_q32,
            pitch_q32,
            standing_eye_q16,
            crouch_ticks,
            bob_ticks,
            stride_q32,
        } = player;
        Self {
            position_q16: position_q16.into(),
            z_q16: 0,
            rise_q16: 0,
            eye_lag_q16: 0,
            angle_q32,
            pitch_q32,
            standing_eye_q16,
            crouch_ticks,
            bob_ticks,
            stride_q32,
        }
    }
}

impl From<live::Attack> for v1::Attack {
    fn from(attack: live::Attack) -> Self {
        let live::Attack { weapon, step, ticks_left } = attack;
        Self { weapon: weapon.index(), step, ticks_left }
    }
}

impl From<v1::Attack> for live::Attack {
    fn from(attack: v1::Attack) -> Self {
        let v1::Attack { weapon, step, ticks_left } = attack;
        Self { weapon: live::WeaponId::new(weapon), step, ticks_left }
    }
}

impl From<live::Face> for v1::Face {
    fn from(face: live::Face) -> Self {
        match face {
            live::Face::West => Self::West,
            live::Face::East => Self::East,
            live::Face::North => Self::North,
            live::Face::South => Self::South,
        }
    }
}

impl From<v1::Face> for live::Face {
    fn from(face: v1::Face) -> Self {
        match face {
            v1::Face::West => Self::West,
            v1::Face::East => Self::East,
            v1::Face::North => Self::North,
            v1::Face::South => Self::South,
        }
    }
}

impl From<live::Actor> for v1::Actor {
    fn from(actor: live::Actor) -> Self {
        let live::Actor { position_q16, z_q16: _, goal, facing, health, mode, stride_q16 } = actor;
        let live::Place { cell: goal, storey: _ } = goal;
        Self {
            position_q16: position_q16.into(),
            goal: goal.into(),
            facing,
            health,
            mode: mode.into(),
            stride_q16,
        }
    }
}

impl From<v1::Actor> for live::Actor {
    fn from(actor: v1::Actor) -> Self {
        let v1::Actor { position_q16, goal, facing, health, mode, stride_q16 } = actor;
        Self {
            position_q16: position_q16.into(),
            z_q16: 0,
            goal: live::Place { cell: goal.into(), storey: 0 },
            facing,
            health,
            mode: mode.into(),
            stride_q16,
        }
    }
}

impl From<live::Mode> for v1::Mode {
    fn from(mode: live::Mode) -> Self {
        match mode {
            // Later versions store which enemies are absent beside this.
            live::Mode::Absent | live::Mode::Stand => Self::Stand,
            live::Mode::Patrol => Self::Patrol,
            live::Mode::Startled { ticks_left } => Self::Startled { ticks_left },
            live::Mode::Chase => Self::Chase,
            live::Mode::Attack { step, ticks_left } => Self::Attack { step, ticks_left },
            live::Mode::Pain { ticks_left } => Self::Pain { ticks_left },
            live::Mode::Dead { ticks } => Self::Dead { ticks },
        }
    }
}

impl From<v1::Mode> for live::Mode {
    fn from(mode: v1::Mode) -> Self {
        match mode {
            v1::Mode::Stand => Self::Stand,
            v1::Mode::Patrol => Self::Patrol,
            v1::Mode::Startled { ticks_left } => Self::Startled { ticks_left },
            v1::Mode::Chase => Self::Chase,
            v1::Mode::Attack { step, ticks_left } => Self::Attack { step, ticks_left },
            v1::Mode::Pain { ticks_left } => Self::Pain { ticks_left },
            v1::Mode::Dead { ticks } => Self::Dead { ticks },
        }
    }
}

impl From<live::Outcome> for v1::Outcome {
    fn from(outcome: live::Outcome) -> Self {
        match outcome {
            live::Outcome::Died => Self::Died,
            live::Outcome::Left { is_secret } => Self::Left { is_secret },
        }
    }
}

impl From<v1::Outcome> for live::Outcome {
    fn from(outcome: v1::Outcome) -> Self {
        match outcome {
            v1::Outcome::Died => Self::Died,
            v1::Outcome::Left { is_secret } => Self::Left { is_secret },
        }
    }
}

impl From<&live::SceneState> for v1::SceneState {
    fn from(scene: &live::SceneState) -> Self {
        let live::SceneState { tick, doors_open_q16, pushwalls, lift_floors_q16: _ } = scene;
        Self {
            tick: *tick,
            doors_open_q16: doors_open_q16.clone(),
            pushwalls: pushwalls.iter().copied().map(Into::into).collect(),
        }
    }
}

impl From<v1::SceneState> for live::SceneState {
    fn from(scene: v1::SceneState) -> Self {
        let v1::SceneState { tick, doors_open_q16, pushwalls } = scene;
        let pushwalls = pushwalls.into_iter().map(Into::into).collect();
        Self { tick, doors_open_q16, pushwalls, lift_floors_q16: Vec::new() }
    }
}

impl From<live::PushwallState> for v1::PushwallState {
    fn from(wall: live::PushwallState) -> Self {
        let live::PushwallState { pushed, travel_q16 } = wall;
        Self { pushed: pushed.into(), travel_q16 }
    }
}

impl From<v1::PushwallState> for live::PushwallState {
    fn from(wall: v1::PushwallState) -> Self {
        let v1::PushwallState { pushed, travel_q16 } = wall;
        Self { pushed: pushed.into(), travel_q16 }
    }
}
