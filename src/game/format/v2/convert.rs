//! Conversions between the live state and the frozen types of version 2. They go through those of
//! version 1, which name every field of the live state, and add the fields that those leave out.

use crate::game::format::{decode_segments, decode_whole, v2};

/// The live types, under one prefix that tells them from their frozen namesakes.
mod live {
    pub use crate::game::demo::{Demo, RecordedTick, Segment};
    pub use crate::game::lifts::Trip;
    pub use crate::game::save::Save;
    pub use crate::game::snapshot::{SceneState, Snapshot};
    pub(in crate::game) use crate::game::{Cheats, RulesVersion, State};
    pub use crate::game::{Input, Look};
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
            cheats: _,
        } = input;
        let live::Look { right: look_right, up: look_up } = look;
        let bits = [run, crouch, jump, activate, fire, free_aim];
        let buttons = bits.into_iter().rfold(0, |higher, bit| higher << 1 | u8::from(bit));
        Self { forward, strafe, turn, tilt, look_right, look_up, buttons, weapon }
    }
}

impl v2::Input {
    pub(in crate::game::format) fn into_live(self) -> Option<live::Input> {
        let Self { forward, strafe, turn, tilt, look_right, look_up, buttons, weapon } = self;
        let look = live::Look { right: look_right, up: look_up };
        let bits = std::array::from_fn(|bit| buttons >> bit & 1 != 0);
        let [run, crouch, jump, activate, fire, free_aim, false, false] = bits else { return None };
        Some(live::Input {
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
            cheats: live::Cheats::default(),
        })
    }
}

impl From<&live::Save> for v2::Save {
    fn from(save: &live::Save) -> Self {
        let rules = match save.parameters.rules {
            live::RulesVersion::V1 => v2::Rules::V1,
            // Later versions store their rules beside this save.
            live::RulesVersion::V2 | live::RulesVersion::V3 => v2::Rules::V2,
        };
        let heights = save.snapshot.as_ref().map(|it| v2::Heights::of(&it.state, &it.scene));
        Self { rules, flat: save.into(), heights }
    }
}

impl v2::Save {
    pub(in crate::game::format) fn into_live(self) -> Option<live::Save> {
        let Self { rules, flat, heights } = self;
        let mut save = live::Save::from(flat);
        save.parameters.rules = match rules {
            v2::Rules::V1 => live::RulesVersion::V1,
            v2::Rules::V2 => live::RulesVersion::V2,
        };
        save.snapshot = match (save.snapshot, heights) {
            (Some(snapshot), Some(heights)) => Some(heights.added_to(snapshot)?),
            (None, None) => None,
            _ => return None,
        };
        Some(save)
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
