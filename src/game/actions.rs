//! The player's part of a tick: walking, using doors and walls, and picking up items.

use glam::IVec2;

use super::actor::Actor;
use super::{Event, Game, Input, Outcome, State};
use crate::math::{ONE_Q16, point_to_q16};
use crate::world::Face;
use crate::world::dda::traverse;
use crate::world::gameplay::Special;
use crate::world::rules::PickupKind;
use crate::world::sound::Cue;

/// How near the player must come to an item, on both axes. It is a little over half a cell, so an
/// item in the middle of a cell is picked up from anywhere in that cell.
const PICKUP_RANGE_Q16: i32 = 5 * ONE_Q16 / 8;

/// What the use key acts on.
enum UseTarget {
    /// A door, by its index in the scene.
    Door(usize),
    Wall {
        cell: IVec2,
        face: Face,
    },
}

impl Game {
    pub(super) fn tick_player(&mut self, input: &Input) {
        let State { player, actors, .. } = &mut self.state;
        player.look(input.look);
        self.previous = *player;
        let step_q16 = player.steer(input);
        let bodies = actors.iter().filter_map(Actor::body);
        player.step_to(self.obstacles.slide(&self.scene, bodies, player.position_q16, step_q16));
        self.seen.reveal(&self.scene, player);

        if input.activate {
            match self.use_target() {
                Some(UseTarget::Door(door)) => self.use_door(door),
                Some(UseTarget::Wall { cell, face }) => self.use_wall(cell, face),
                None => {}
            }
        }
        self.state.was_activating = input.activate;
        if self.spawns.has_combat {
            self.pick_up_items();
            self.tick_weapon(input);
            if let Some(Special::Exit { is_secret, .. }) = self.special(self.state.player.cell()) {
                self.exit_level(is_secret);
            }
        }
    }

    /// Returns a cell's special. Specials do nothing while a level is only explored.
    fn special(&self, cell: IVec2) -> Option<Special> {
        if self.spawns.has_combat { self.scene.level().gameplay.special(cell) } else { None }
    }

    /// Returns the first thing in the way of the use ray. Unless a door is wide open, the whole of
    /// its cell counts as the door, so that the player can catch one that is closing.
    fn use_target(&self) -> Option<UseTarget> {
        let ray = self.state.player.use_ray();
        let target = traverse(&self.scene.grid, &ray, |dda, block| {
            if let Some(door) = self.scene.door_in(dda.cell) {
                return Some(UseTarget::Door(door));
            }
            let hit = dda.intersect_block(&ray, block)?;
            Some(UseTarget::Wall { cell: hit.cell, face: Face::ALL[hit.face as usize] })
        });
        target.ok()
    }

    fn use_door(&mut self, door: usize) {
        match self.special(self.scene.doors()[door].cell) {
            Some(Special::Lock(key)) if !self.state.inventory.has_key(key) => {
                // The lock is reported once for each press, however long that is held.
                if !self.state.was_activating {
                    self.events.extend([Event::Locked(key), Event::Sound(Cue::Locked, None)]);
                }
            }
            _ => self.state.movers.open(&self.scene, door, &mut self.events),
        }
    }

    fn use_wall(&mut self, cell: IVec2, face: Face) {
        match self.special(cell) {
            Some(Special::Exit { is_secret, axis })
                if axis.is_none_or(|axis| face.inward()[axis as usize] != 0) =>
            {
                self.exit_level(is_secret);
            }
            _ => self.state.movers.push(&self.scene, cell, face),
        }
    }

    pub(super) fn exit_level(&mut self, is_secret: bool) {
        if self.state.outcome.is_none() {
            self.state.outcome = Some(Outcome::Left { is_secret });
            self.events.push(Event::Sound(Cue::Exit, None));
        }
    }

    fn pick_up_items(&mut self) {
        for index in 0..self.spawns.items.len() {
            if !self.state.item_present[index] {
                continue;
            }
            let item = &self.spawns.items[index];
            let kind = item.kind;
            let position_q16 = point_to_q16(self.scene.level().sprites[item.sprite].position);
            let distance_q16 = (position_q16 - self.state.player.position_q16).abs().max_element();
            if distance_q16 < PICKUP_RANGE_Q16 && self.state.inventory.take(kind) {
                self.state.item_present[index] = false;
                self.update_item_sprite(index);
                self.events.extend([Event::Took(kind), Event::Sound(pickup_cue(kind), None)]);
            }
        }
    }
}

fn pickup_cue(kind: &PickupKind) -> Cue {
    if kind.key.is_some() {
        Cue::Key
    } else if kind.points > 0 {
        Cue::Treasure
    } else {
        Cue::Supplies
    }
}
