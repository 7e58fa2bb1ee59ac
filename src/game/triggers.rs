//! When triggers fire. What they then do is in `trigger_actions`.
//!
//! A cause starts a trigger's timer, and the trigger acts when that runs out, which with no delay is
//! later in the same tick.

use std::collections::BTreeMap;

use glam::IVec2;

use super::place::Place;
use super::{Event, Game};
use crate::math::ONE_Q16;
use crate::world::sound::Cue;
use crate::world::triggers::{Action, Cause, TagId, Trigger};

/// All that a save needs of the triggers, each by its index in the level.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TriggerState {
    /// The ticks until each trigger that has fired acts.
    pub timers: BTreeMap<usize, u32>,
    /// Those that have acted, in the order in which each last did. What they have done to locks,
    /// lights, textures and scenery follows from this list.
    pub acted: Vec<usize>,
}

impl Game {
    /// Returns the level's triggers. None works while it is only explored.
    pub(super) fn triggers(&self) -> &[Trigger] {
        if self.spawns.has_combat { &self.scene.level().gameplay.triggers } else { &[] }
    }

    /// Returns the triggers that the use key would fire, if it reached a cell.
    pub(super) fn switches_in(&self, cell: IVec2) -> Vec<usize> {
        self.ready_triggers(|game, trigger| {
            let Cause::Use(tag) = trigger.cause else { return false };
            let z = game.scene.level().gameplay.tags[tag].cells.get(&cell.to_array());
            z.is_some_and(|z| z.is_none_or(|z| (z.q16() - game.state.player.z_q16).abs() < ONE_Q16))
        })
    }

    /// Fires the triggers on a cell that the use key reaches. Returns whether there were any.
    pub(super) fn use_triggers(&mut self, cell: IVec2) -> bool {
        let used = self.switches_in(cell);
        for &index in &used {
            // A key that is held works a switch on the way up to it, but not again and again.
            let is_held = self.state.was_activating;
            if !(is_held && self.triggers()[index].repeats) && self.fire(index, is_held) {
                self.events.push(Event::Sound(Cue::Switch, None));
            }
        }
        !used.is_empty()
    }

    /// Returns the place that the middle of the player is in.
    pub(super) fn place_for_triggers(&self) -> Place {
        Place::at(&self.scene, self.state.player.cell(), self.state.player.z_q16)
    }

    /// Fires the triggers of the areas that the player has entered since being in the place `from`.
    /// A teleport is no step, so it never sets off the teleporter at its other end.
    pub(super) fn enter_triggers(&mut self, from: Place) {
        let to = self.place_for_triggers();
        if to == from {
            return;
        }
        let entered = self.ready_triggers(|game, trigger| {
            matches!(trigger.cause, Cause::Enter(tag) if game.has(tag, to) && !game.has(tag, from))
        });
        for index in entered {
            self.fire(index, false);
        }
    }

    /// Fires the triggers whose pickups are all taken or whose enemies are all dead. A group that has
    /// no enemy at this difficulty counts as dead, so that the level can still be won.
    pub(super) fn group_triggers(&mut self) {
        let done = self.ready_triggers(|game, trigger| match trigger.cause {
            Cause::Start => true,
            Cause::Take(tag) => {
                game.spawns.groups[tag.index()].items.iter().all(|&it| game.is_taken(it))
            }
            Cause::Kill(tag) => {
                let group = &game.spawns.groups[tag.index()];
                group.enemies.iter().all(|&enemy| game.state.actors[enemy].is_dead())
            }
            Cause::Use(_) | Cause::Enter(_) => false,
        });
        for index in done {
            self.fire(index, false);
        }
    }

    pub(super) fn tick_triggers(&mut self) {
        if self.state.outcome.is_some() {
            return;
        }
        if self.scene.tick == 0 {
            self.group_triggers();
        }
        let timers = &mut self.state.triggers.timers;
        let due = Vec::from_iter(timers.extract_if(.., |_, ticks| *ticks == 0).map(|(it, _)| it));
        timers.values_mut().for_each(|ticks| *ticks -= 1);
        for index in due {
            self.state.triggers.acted.retain(|&earlier| earlier != index);
            self.state.triggers.acted.push(index);
            self.perform(index);
        }
    }

    /// Whether some trigger works the door or the lift in a cell.
    pub(super) fn is_worked_by_trigger(&self, cell: IVec2) -> bool {
        use crate::world::triggers::Verb::{Lower, Move, Open, Raise, Unlock};
        let gameplay = &self.scene.level().gameplay;
        gameplay.actions().any(|action| {
            matches!(*action, Action::Do(Unlock | Open | Raise | Lower | Move, tag)
                if gameplay.tags[tag].cells.contains_key(&cell.to_array()))
        })
    }

    /// Returns the triggers that pass `test` and are not used up.
    fn ready_triggers(&self, test: impl Fn(&Self, &Trigger) -> bool) -> Vec<usize> {
        let TriggerState { timers, acted } = &self.state.triggers;
        let is_ready = |&(index, trigger): &(usize, &Trigger)| {
            test(self, trigger)
                && (trigger.repeats || !(timers.contains_key(&index) || acted.contains(&index)))
        };
        self.triggers().iter().enumerate().filter(is_ready).map(|(index, _)| index).collect()
    }

    /// Starts a trigger's timer, or starts it again. Returns false if the player lacks its key, and
    /// then says so unless `is_quiet`.
    fn fire(&mut self, index: usize, is_quiet: bool) -> bool {
        let Trigger { needs, delay_ticks, .. } = self.triggers()[index];
        let Some(key) = needs.filter(|&key| !self.state.inventory.has_key(key)) else {
            self.state.triggers.timers.insert(index, delay_ticks);
            return true;
        };
        if !is_quiet {
            self.events.extend([Event::Locked(key), Event::Sound(Cue::Locked, None)]);
        }
        false
    }

    fn has(&self, tag: TagId, place: Place) -> bool {
        let z = self.scene.level().gameplay.tags[tag].cells.get(&place.cell.to_array());
        z.is_some_and(|&z| Place::marked(&self.scene, place.cell, z) == place)
    }
}
