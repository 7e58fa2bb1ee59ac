//! Conversions between the live state and the frozen types of version 2. They go through those of
//! version 1, which name every field of the live state, and add the fields that those leave out.

use crate::game::format::{decode_segments, decode_whole, v2};

/// The live types, under one prefix that tells them from their frozen namesakes.
mod live {
    pub use crate::game::actor::Mode;
    pub use crate::game::demo::{Demo, RecordedTick, Segment};
    pub use crate::game::lifts::Trip;
    pub use crate::game::projectiles::Projectile;
    pub use crate::game::save::Save;
    pub use crate::game::snapshot::{SceneState, Snapshot};
    pub use crate::game::triggers::TriggerState;
    pub(in crate::game) use crate::game::{Cheats, RulesVersion, State};
    pub use crate::game::{Input, Look};
    pub use crate::world::rules::ProjectileId;
}

/// Returns `None` if the data is not exactly one save.
pub fn decode_save(data: &[u8]) -> Option<live::Save> {
    decode_whole::<v2::Save>(data)?.into_live()
}

/// Returns `None` if the data is not exactly one demo.
pub fn decode_demo(data: &[u8]) -> Option<live::Demo> {
    let v2::Demo { segments } = decode_segments(data)?;
    let segments = segments.into_iter().map(v2::Segment::into_live).collect::<Option<_>>()?;
    Some(live::Demo { segments, encoded_bytes: data.len() })
}

impl From<&live::Demo> for v2::Demo {
    fn from(demo: &live::Demo) -> Self {
        let live::Demo { segments, encoded_bytes: _ } = demo;
        Self { segments: segments.iter().map(Into::into).collect() }
    }
}

impl From<&live::Segment> for v2::Segment {
    fn from(segment: &live::Segment) -> Self {
        let live::Segment { start, ticks } = segment;
        let (inputs, checksums) = ticks
            .iter()
            .map(|&live::RecordedTick { input, checksum }| (v2::Input::from(input), checksum))
            .unzip();
        Self { start: start.into(), inputs, checksums }
    }
}

impl v2::Segment {
    fn into_live(self) -> Option<live::Segment> {
        let Self { start, inputs, checksums } = self;
        if inputs.len() != checksums.len() {
            return None;
        }
        let ticks = inputs.into_iter().zip(checksums).map(|(input, checksum)| {
            Some(live::RecordedTick { input: input.into_live()?, checksum })
        });
        Some(live::Segment { start: start.into_live()?, ticks: ticks.collect::<Option<_>>()? })
    }
}

impl From<live::Input> for v2::Input {
    fn from(input: live::Input) -> Self {
        let live::Input {
            forward,
            strafe,
            turn,
            tilt,
            look,
            run,
            crouch,
            jump,
            activate,
            fire,
            free_aim,
            weapon,
            cheats: live::Cheats { flies, is_invulnerable, takes_all },
        } = input;
        let live::Look { right: look_right, up: look_up } = look;
        let bits = [run, crouch, jump, activate, fire, free_aim, flies, is_invulnerable, takes_all];
        let buttons = bits.into_iter().rfold(0, |higher, bit| higher << 1 | u16::from(bit));
        Self { forward, strafe, turn, tilt, look_right, look_up, buttons, weapon }
    }
}

impl v2::Input {
    fn into_live(self) -> Option<live::Input> {
        let Self { forward, strafe, turn, tilt, look_right, look_up, buttons, weapon } = self;
        let look = live::Look { right: look_right, up: look_up };
        let bits = std::array::from_fn(|bit| buttons >> bit & 1 != 0);
        let [run, crouch, jump, activate, fire, free_aim, flies, is_invulnerable, takes_all] = bits;
        (buttons >> bits.len() == 0).then_some(live::Input {
            forward,
            strafe,
            turn,
            tilt,
            look,
            run,
            crouch,
            jump,
            activate,
            fire,
            free_aim,
            weapon,
            cheats: live::Cheats { flies, is_invulnerable, takes_all },
        })
    }
}

impl From<&live::Save> for v2::Save {
    fn from(save: &live::Save) -> Self {
        let rules = match save.parameters.rules {
            live::RulesVersion::V1 => v2::Rules::V1,
            live::RulesVersion::V2 => v2::Rules::V2,
        };
        let additions = save.snapshot.as_ref().map(|it| v2::Additions::of(&it.state, &it.scene));
        Self { rules, flat: save.into(), additions }
    }
}

impl v2::Save {
    fn into_live(self) -> Option<live::Save> {
        let Self { rules, flat, additions } = self;
        let mut save = live::Save::from(flat);
        save.parameters.rules = match rules {
            v2::Rules::V1 => live::RulesVersion::V1,
            v2::Rules::V2 => live::RulesVersion::V2,
        };
        save.snapshot = match (save.snapshot, additions) {
            (Some(snapshot), Some(additions)) => Some(additions.added_to(snapshot)?),
            (None, None) => None,
            _ => return None,
        };
        Some(save)
    }
}

impl v2::Additions {
    pub(super) fn of(state: &live::State, scene: &live::SceneState) -> Self {
        let live::TriggerState { timers, acted } = state.triggers.clone();
        let is_absent = |&index: &usize| state.actors[index].mode == live::Mode::Absent;
        Self {
            heights: v2::Heights::of(state, scene),
            trigger_timers: timers,
            acted_triggers: acted,
            absent_actors: (0..state.actors.len()).filter(is_absent).collect(),
            projectiles: state.projectiles.iter().copied().map(Into::into).collect(),
            scorches_q16: state.scorches_q16.iter().map(|it| it.to_array()).collect(),
        }
    }

    fn added_to(self, mut snapshot: live::Snapshot) -> Option<live::Snapshot> {
        let Self {
            heights,
            trigger_timers,
            acted_triggers,
            absent_actors,
            projectiles,
            scorches_q16,
        } = self;
        let state = &mut snapshot.state;
        state.triggers = live::TriggerState { timers: trigger_timers, acted: acted_triggers };
        for index in absent_actors {
            state.actors.get_mut(index)?.mode = live::Mode::Absent;
        }
        state.projectiles = projectiles.into_iter().map(Into::into).collect();
        state.scorches_q16 = scorches_q16.into_iter().map(Into::into).collect();
        heights.added_to(snapshot)
    }
}

impl From<live::Projectile> for v2::Projectile {
    fn from(projectile: live::Projectile) -> Self {
        let live::Projectile { kind, position_q16, velocity_q16, ticks_left, is_players } =
            projectile;
        let [position_q16, velocity_q16] = [position_q16, velocity_q16].map(Into::into);
        Self { kind: kind.index(), position_q16, velocity_q16, ticks_left, is_players }
    }
}

impl From<v2::Projectile> for live::Projectile {
    fn from(projectile: v2::Projectile) -> Self {
        let v2::Projectile { kind, position_q16, velocity_q16, ticks_left, is_players } =
            projectile;
        let [position_q16, velocity_q16] = [position_q16, velocity_q16].map(Into::into);
        Self {
            kind: live::ProjectileId::new(kind),
            position_q16,
            velocity_q16,
            ticks_left,
            is_players,
        }
    }
}

impl v2::Heights {
    pub(super) fn of(state: &live::State, scene: &live::SceneState) -> Self {
        let player = &state.player;
        let actors = state
            .actors
            .iter()
            .map(|it| v2::Actor { z_q16: it.z_q16, goal_storey: it.goal.storey });
        let trips = state.lifts.trips.iter().map(|(&lift, &trip)| {
            let live::Trip { is_up, delay_ticks, blocked_ticks } = trip;
            (lift, v2::Trip { is_up, delay_ticks, blocked_ticks })
        });
        Self {
            player: v2::Player {
                z_q16: player.z_q16,
                rise_q16: player.rise_q16,
                eye_lag_q16: player.eye_lag_q16,
            },
            actors: actors.collect(),
            lift_floors_q16: scene.lift_floors_q16.clone(),
            trips: trips.collect(),
        }
    }

    fn added_to(self, mut snapshot: live::Snapshot) -> Option<live::Snapshot> {
        let Self { player, actors, lift_floors_q16, trips } = self;
        let state = &mut snapshot.state;
        if actors.len() != state.actors.len() {
            return None;
        }
        let v2::Player { z_q16, rise_q16, eye_lag_q16 } = player;
        state.player.z_q16 = z_q16;
        state.player.rise_q16 = rise_q16;
        state.player.eye_lag_q16 = eye_lag_q16;
        for (actor, v2::Actor { z_q16, goal_storey }) in state.actors.iter_mut().zip(actors) {
            actor.z_q16 = z_q16;
            actor.goal.storey = goal_storey;
        }
        for (lift, v2::Trip { is_up, delay_ticks, blocked_ticks }) in trips {
            state.lifts.trips.insert(lift, live::Trip { is_up, delay_ticks, blocked_ticks });
        }
        snapshot.scene.lift_floors_q16 = lift_floors_q16;
        Some(snapshot)
    }
}
