//! Conversions between the live state and the frozen types of version 3. They go through those of
//! version 2, and add the fields that those leave out.

use crate::game::format::{decode_segments, decode_whole, v3};

/// The live types, under one prefix that tells them from their frozen namesakes.
mod live {
    pub use crate::game::Input;
    pub use crate::game::actor::Mode;
    pub use crate::game::demo::{Demo, RecordedTick, Segment};
    pub use crate::game::projectiles::Projectile;
    pub use crate::game::save::Save;
    pub use crate::game::snapshot::Snapshot;
    pub use crate::game::status::{Progress, Tally};
    pub use crate::game::triggers::TriggerState;
    pub(in crate::game) use crate::game::{Cheats, RulesVersion, State};
}

/// Returns `None` if the data is not exactly one save.
pub fn decode_save(data: &[u8]) -> Option<live::Save> {
    decode_whole::<v3::Save>(data)?.into_live()
}

/// Returns `None` if the data is not exactly one demo.
pub fn decode_demo(data: &[u8]) -> Option<live::Demo> {
    let v3::Demo { segments } = decode_segments(data)?;
    let segments = segments.into_iter().map(v3::Segment::into_live).collect::<Option<_>>()?;
    Some(live::Demo { segments, encoded_bytes: data.len() })
}

impl From<&live::Demo> for v3::Demo {
    fn from(demo: &live::Demo) -> Self {
        let live::Demo { segments, encoded_bytes: _ } = demo;
        Self { segments: segments.iter().map(Into::into).collect() }
    }
}

impl From<&live::Segment> for v3::Segment {
    fn from(segment: &live::Segment) -> Self {
        let live::Segment { start, ticks } = segment;
        let (inputs, checksums) = ticks
            .iter()
            .map(|&live::RecordedTick { input, checksum }| (v3::Input::from(input), checksum))
            .unzip();
        Self { start: start.into(), inputs, checksums }
    }
}

impl v3::Segment {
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

impl From<live::Input> for v3::Input {
    fn from(input: live::Input) -> Self {
        let live::Cheats { flies, is_invulnerable, takes_all } = input.cheats;
        let cheats = u8::from(flies) | u8::from(is_invulnerable) << 1 | u8::from(takes_all) << 2;
        Self { older: input.into(), cheats }
    }
}

impl v3::Input {
    fn into_live(self) -> Option<live::Input> {
        let Self { older, cheats: bits } = self;
        let [flies, is_invulnerable, takes_all] = [0, 1, 2].map(|bit| bits >> bit & 1 != 0);
        let cheats = live::Cheats { flies, is_invulnerable, takes_all };
        (bits >> 3 == 0).then_some(live::Input { cheats, ..older.into_live()? })
    }
}

impl From<&live::Save> for v3::Save {
    fn from(save: &live::Save) -> Self {
        let rules = match save.parameters.rules {
            live::RulesVersion::V1 => v3::Rules::V1,
            live::RulesVersion::V2 => v3::Rules::V2,
            live::RulesVersion::V3 => v3::Rules::V3,
        };
        let additions = save.snapshot.as_ref().map(|it| v3::Additions::of(&it.state));
        Self { rules, older: save.into(), totals: save.parameters.totals.into(), additions }
    }
}

impl v3::Save {
    fn into_live(self) -> Option<live::Save> {
        let Self { rules, older, totals, additions } = self;
        let mut save = older.into_live()?;
        save.parameters.totals = totals.into();
        save.parameters.rules = match rules {
            v3::Rules::V1 => live::RulesVersion::V1,
            v3::Rules::V2 => live::RulesVersion::V2,
            v3::Rules::V3 => live::RulesVersion::V3,
        };
        save.snapshot = match (save.snapshot, additions) {
            (Some(snapshot), Some(additions)) => Some(additions.added_to(snapshot)?),
            (None, None) => None,
            _ => return None,
        };
        Some(save)
    }
}

impl From<live::Tally> for v3::Totals {
    fn from(live::Tally { enemies, treasure, secrets, ticks }: live::Tally) -> Self {
        let [enemies, treasure, secrets] =
            [enemies, treasure, secrets].map(|it| [it.done, it.total]);
        Self { enemies, treasure, secrets, ticks }
    }
}

impl From<v3::Totals> for live::Tally {
    fn from(v3::Totals { enemies, treasure, secrets, ticks }: v3::Totals) -> Self {
        let [enemies, treasure, secrets] =
            [enemies, treasure, secrets].map(|[done, total]| live::Progress { done, total });
        Self { enemies, treasure, secrets, ticks }
    }
}

impl v3::Additions {
    pub(super) fn of(state: &live::State) -> Self {
        let live::TriggerState { timers, acted } = state.triggers.clone();
        let is_absent = |&index: &usize| state.actors[index].mode == live::Mode::Absent;
        Self {
            trigger_timers: timers,
            acted_triggers: acted,
            absent_actors: (0..state.actors.len()).filter(is_absent).collect(),
            projectiles: state.projectiles.iter().copied().map(Into::into).collect(),
            scorches_q16: state.scorches_q16.iter().map(|it| it.to_array()).collect(),
        }
    }

    fn added_to(self, mut snapshot: live::Snapshot) -> Option<live::Snapshot> {
        let Self { trigger_timers, acted_triggers, absent_actors, projectiles, scorches_q16 } =
            self;
        let state = &mut snapshot.state;
        state.triggers = live::TriggerState { timers: trigger_timers, acted: acted_triggers };
        for index in absent_actors {
            state.actors.get_mut(index)?.mode = live::Mode::Absent;
        }
        state.projectiles = projectiles.into_iter().map(Into::into).collect();
        state.scorches_q16 = scorches_q16.into_iter().map(Into::into).collect();
        Some(snapshot)
    }
}

impl From<live::Projectile> for v3::Projectile {
    fn from(projectile: live::Projectile) -> Self {
        let live::Projectile { kind, position_q16, velocity_q16, ticks_left, is_players } =
            projectile;
        let [position_q16, velocity_q16] = [position_q16, velocity_q16].map(Into::into);
        Self { kind, position_q16, velocity_q16, ticks_left, is_players }
    }
}

impl From<v3::Projectile> for live::Projectile {
    fn from(projectile: v3::Projectile) -> Self {
        let v3::Projectile { kind, position_q16, velocity_q16, ticks_left, is_players } =
            projectile;
        let [position_q16, velocity_q16] = [position_q16, velocity_q16].map(Into::into);
        Self { kind, position_q16, velocity_q16, ticks_left, is_players }
    }
}
