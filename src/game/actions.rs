//! The player's part of a tick: walking, using what is ahead, and taking what lies about.

use super::actor::Actor;
use super::movers::{self, UseTarget};
use super::{Event, Game, Input, Outcome, State};
use crate::math::{ONE_Q16, point_to_q16};
use crate::world::gameplay::Special;
use crate::world::sound::Cue;

/// How near the player must come to a pickup, on both axes.
const GRASP_Q16: i32 = 5 * ONE_Q16 / 8;

impl Game {
    pub(super) fn play(&mut self, input: &Input) {
        let State { player, actors, .. } = &mut self.state;
        player.look(input.look);
        self.previous = *player;
        let wanted_q16 = player.steer(input);
        let bodies = actors.iter().filter_map(Actor::body);
        player.step_to(self.obstacles.slide(&self.scene, bodies, player.position_q16, wanted_q16));
        self.seen.reveal(&self.scene, player);

        if input.activate {
            self.activate();
        }
        self.state.was_activating = input.activate;
        if self.inventory().is_some() {
            self.take_items();
            self.tick_weapon(input);
            let underfoot = self.scene.level().gameplay.special(self.state.player.cell());
            if let Some(Special::Exit { is_secret, .. }) = underfoot {
                self.leave(is_secret);
            }
        }
    }

    fn activate(&mut self) {
        let target = movers::use_target(&self.scene, &self.state.player.use_ray());
        let special = |cell| self.inventory().and(self.scene.level().gameplay.special(cell));
        match target {
            Some(UseTarget::Door(door)) => match special(self.scene.doors()[door].cell) {
                Some(Special::Lock(key)) if !self.state.inventory.has_key(key) => {
                    if !self.state.was_activating {
                        self.events.extend([Event::Locked(key), Event::Sound(Cue::Locked, None)]);
                    }
                }
                _ => self.state.movers.open(&self.scene, door, &mut self.events),
            },
            Some(UseTarget::Wall(cell, face)) => match special(cell) {
                Some(Special::Exit { is_secret, axis })
                    if axis.is_none_or(|axis| face.inward()[axis as usize] != 0) =>
                {
                    self.leave(is_secret);
                }
                _ => self.state.movers.push(&self.scene, cell, face),
            },
            None => {}
        }
    }

    pub(super) fn leave(&mut self, is_secret: bool) {
        if self.state.outcome.is_none() {
            self.state.outcome = Some(Outcome::Left { is_secret });
            self.events.push(Event::Sound(Cue::Exit, None));
        }
    }

    fn take_items(&mut self) {
        for index in 0..self.spawns.items.len() {
            let (kind, sprite) = (self.spawns.items[index].kind, self.spawns.items[index].sprite);
            let is_near = || {
                let place_q16 = point_to_q16(self.scene.level().sprites[sprite].position);
                (place_q16 - self.state.player.position_q16).abs().max_element() < GRASP_Q16
            };
            if self.state.item_present[index] && is_near() && self.state.inventory.take(kind) {
                self.state.item_present[index] = false;
                self.update_item_sprite(index);
                let cue = match (kind.key, kind.points) {
                    (Some(_), _) => Cue::Key,
                    (None, 0) => Cue::Supplies,
                    (None, _) => Cue::Treasure,
                };
                self.events.extend([Event::Took(kind), Event::Sound(cue, None)]);
            }
        }
    }
}
