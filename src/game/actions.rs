//! The player's part of a tick: walking, using doors, walls and lifts, and picking up items.

use glam::IVec2;

use super::actor::Actor;
use super::collision::{CORNER_Q16, Clearance};
use super::lifts::is_nearer_top;
use super::place::{Place, STEP_HEIGHT_Q16, base_q16};
use super::player::REACH_Q16;
use super::sight::has_line_of_sight;
use super::{Event, Game, Input, Outcome, RulesVersion, State};
use crate::math::{ONE_Q16, point_to_q16};
use crate::world::dda::Dda;
use crate::world::gameplay::Special;
use crate::world::rules::{Key, PickupKind};
use crate::world::sound::Cue;
use crate::world::{Face, Sprite};

/// How near the player must come to an item, on each axis. It is a little over half a cell, so an
/// item in the middle of a cell is picked up from anywhere in that cell, even in a jump.
const PICKUP_RANGE_Q16: i32 = 5 * ONE_Q16 / 8;
/// An item on another level has to be in sight at this height above what it lies on.
const ITEM_HEIGHT_Q16: i32 = ONE_Q16 / 16;

/// What the use key acts on.
enum UseTarget {
    /// A door, by its index in the scene.
    Door(usize),
    /// A lift, likewise.
    Lift(usize),
    Wall {
        cell: IVec2,
        face: Face,
    },
}

/// What the player would be told that the use key works. A pushwall stays a secret.
#[cfg(front_end)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usable {
    Switch,
    Door,
    Lift,
    Exit,
    /// A door or a lift whose key the player lacks.
    Locked(Key),
}

impl Game {
    #[cfg(front_end)]
    pub(crate) fn usable(&self) -> Option<Usable> {
        let mut reached = Vec::new();
        let target = self.use_target(&mut reached);
        if reached.into_iter().any(|cell| !self.switches_in(cell).is_empty()) {
            return Some(Usable::Switch);
        }
        let unless_locked = |cell, usable| self.missing_key(cell).map_or(usable, Usable::Locked);
        match target? {
            UseTarget::Door(door) if self.state.movers.door_timers.contains_key(&door) => None,
            UseTarget::Door(door) => {
                Some(unless_locked(self.scene.doors()[door].cell, Usable::Door))
            }
            UseTarget::Lift(lift) if self.state.lifts.trips.contains_key(&lift) => None,
            UseTarget::Lift(lift) => {
                Some(unless_locked(self.scene.lifts()[lift].cells[0], Usable::Lift))
            }
            UseTarget::Wall { cell, face } => self.exit_in(cell, face).map(|_| Usable::Exit),
        }
    }

    pub(super) fn tick_player(&mut self, input: &Input) {
        self.state.player.look(input.look);
        self.previous = self.state.player;
        let from = self.place_for_triggers();
        self.move_player(input);
        self.enter_triggers(from);
        self.seen.reveal(&self.scene, &self.state.player);

        if input.activate {
            self.activate();
        }
        self.state.was_activating = input.activate;
        if self.spawns.has_combat {
            if input.cheats.takes_all {
                self.state.inventory.take_all(&self.tables);
            }
            self.tick_hazard();
            self.pick_up_items();
            self.tick_weapon(input);
            let player = &self.state.player;
            let place = Place::at(&self.scene, player.cell(), player.z_q16);
            if let Some(Special::Exit { is_secret, .. }) = self.special_at(place)
                && player.z_q16 - place.floor_q16(&self.scene) < PICKUP_RANGE_Q16
            {
                self.exit_level(is_secret);
            }
        }
    }

    /// A dead player does nothing, but still falls.
    pub(super) fn tick_dead_player(&mut self) {
        self.previous = self.state.player;
        let player = &mut self.state.player;
        let around = self.obstacles.around(&self.scene, [].into_iter(), player.position_q16, 0);
        player.collapse();
        player.advance(&around, IVec2::ZERO, false);
    }

    fn move_player(&mut self, input: &Input) {
        let speed_q8 = self.hazard().map_or(256, |hazard| hazard.speed_q8.into());
        let State { player, actors, .. } = &mut self.state;
        // A program can move a lift past the player's feet, with `Scene::set_lift`.
        player.z_q16 = player.z_q16.max(self.scene.grid.bare_list(player.cell())[0].top_q16);
        let bodies = actors.iter().filter_map(Actor::body);
        let around =
            self.obstacles.around(&self.scene, bodies, player.position_q16, REACH_Q16 + CORNER_Q16);
        let ceiling_q16 = around.clearance(&player.body()).ceiling_q16;
        if input.cheats.flies {
            let step_q16 = player.steer(&Input { crouch: false, ..*input }, ceiling_q16);
            player.hover(&around, step_q16, i32::from(input.jump) - i32::from(input.crouch));
        } else {
            let mut step_q16 = player.steer(input, ceiling_q16) * speed_q8 / 256;
            if self.rules >= RulesVersion::V3 {
                step_q16 = around.round_corner(&player.body(), step_q16);
            }
            player.advance(&around, step_q16, input.jump);
        }
    }

    pub(super) fn player_clearance(&self) -> Clearance {
        let player = &self.state.player;
        let around = self.obstacles.around(&self.scene, [].into_iter(), player.position_q16, 0);
        around.clearance(&player.body())
    }

    /// Returns a cell's special. Specials do nothing while a level is only explored.
    fn special(&self, cell: IVec2) -> Option<Special> {
        if self.spawns.has_combat { self.scene.level().gameplay.special(cell) } else { None }
    }

    /// Returns the special of a floor. It has no effect on a bridge above that.
    pub(super) fn special_at(&self, place: Place) -> Option<Special> {
        self.special(place.cell).filter(|_| Place::of_tile(&self.scene, place.cell) == place)
    }

    /// Does what the use key does. With nothing to use ahead, it works the lift that is underfoot.
    fn activate(&mut self) {
        let mut reached = Vec::new();
        let target = self.use_target(&mut reached);
        let has_trigger = reached.into_iter().any(|cell| self.use_triggers(cell));
        let is_used = match target {
            Some(UseTarget::Door(door)) => {
                if self.passes_lock(self.scene.doors()[door].cell, has_trigger) {
                    self.state.movers.open(&self.scene, door, &mut self.events);
                }
                true
            }
            Some(UseTarget::Lift(lift)) => {
                if self.passes_lock(self.scene.lifts()[lift].cells[0], has_trigger) {
                    let is_up = is_nearer_top(&self.scene, lift, self.state.player.z_q16);
                    self.state.lifts.send(&self.scene, lift, is_up);
                }
                true
            }
            Some(UseTarget::Wall { cell, face }) => self.use_wall(cell, face),
            None => false,
        };
        if let Some(lift) = self.lift_under_player()
            && !(is_used || has_trigger || self.state.was_activating)
            && self.passes_lock(self.scene.lifts()[lift].cells[0], false)
        {
            self.state.lifts.reverse(&self.scene, lift);
        }
    }

    /// Returns the first thing in the way of the use ray, at the player's own level. Unless a door
    /// is wide open, the whole of its cell counts as the door, so that the player can catch one
    /// that is closing. A lift counts wherever in its shaft it is, unless it is already here.
    ///
    /// Each cell that the ray comes to on its way is added to `reached`.
    fn use_target(&self, reached: &mut Vec<IVec2>) -> Option<UseTarget> {
        let (scene, player) = (&self.scene, &self.state.player);
        let ray = player.use_ray();
        let mut dda = Dda::start(&scene.grid, &ray);
        loop {
            reached.push(dda.cell);
            let block = scene.grid.block_at(dda.cell);
            let is_in_way = !block.is_empty()
                && block.heights_q16.x < player.body().max_q16.z
                && block.heights_q16.y > player.z_q16 + STEP_HEIGHT_Q16;
            if is_in_way && let Some(door) = scene.door_in(dda.cell) {
                return Some(UseTarget::Door(door));
            }
            if is_in_way && let Some(hit) = dda.intersect_block(&ray, block) {
                return Some(UseTarget::Wall {
                    cell: hit.cell,
                    face: Face::ALL[hit.face as usize],
                });
            }
            let place = Place::at(scene, dda.cell, player.z_q16);
            if let Some(lift) = place.lift(scene)
                && Some(lift) != self.lift_under_player()
                && (place.floor_q16(scene) - player.z_q16).abs() > STEP_HEIGHT_Q16
            {
                return Some(UseTarget::Lift(lift));
            }
            let mut solids = scene.grid.bare_list(dda.cell).iter();
            let is_stopped = solids.any(|solid| solid.holds(player.eye_q16().z));
            if is_stopped || !dda.advance(&scene.grid, &ray, true) {
                return None;
            }
        }
    }

    /// Returns whether the player may work the door or the lift in a cell. If not, this says why,
    /// unless `is_quiet`. It says so once for each press, however long that is held.
    fn passes_lock(&mut self, cell: IVec2, is_quiet: bool) -> bool {
        let Some(key) = self.missing_key(cell) else { return true };
        if !is_quiet && !self.state.was_activating {
            let is_remote = key == Key::LOST && self.is_worked_by_trigger(cell);
            let why = if is_remote { Event::WorkedElsewhere } else { Event::Locked(key) };
            self.events.extend([why, Event::Sound(Cue::Locked, None)]);
        }
        false
    }

    /// Returns whether the wall is an exit or a pushwall.
    fn use_wall(&mut self, cell: IVec2, face: Face) -> bool {
        let Some(is_secret) = self.exit_in(cell, face) else {
            return self.state.movers.push(&self.scene, cell, face);
        };
        self.exit_level(is_secret);
        true
    }

    /// If a face of a wall is an exit, returns whether it is the secret one.
    fn exit_in(&self, cell: IVec2, face: Face) -> Option<bool> {
        let Special::Exit { is_secret, axis } = self.special(cell)? else { return None };
        axis.is_none_or(|axis| face.inward()[axis as usize] != 0).then_some(is_secret)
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
            let (id, kind) = (item.kind, &self.tables.pickups[item.kind]);
            let sprite = &self.scene.level().sprites[item.sprite];
            if self.is_in_reach(sprite) && self.state.inventory.take(kind) {
                self.events.extend([Event::Took(id), Event::Sound(pickup_cue(kind), None)]);
                self.state.item_present[index] = false;
                self.update_item_sprite(index);
                self.group_triggers();
            }
        }
    }

    /// Whether an item is near enough to be picked up, and not on the other side of a floor.
    fn is_in_reach(&self, item: &Sprite) -> bool {
        let player = &self.state.player;
        let position_q16 = point_to_q16(item.position);
        if (position_q16 - player.position_q16).abs().max_element() >= PICKUP_RANGE_Q16 {
            return false;
        }
        let z_q16 = base_q16(&self.scene, item);
        let top_q16 = position_q16.extend(z_q16 + ITEM_HEIGHT_Q16);
        z_q16 == player.z_q16
            || ((z_q16 - player.z_q16).abs() < PICKUP_RANGE_Q16
                && has_line_of_sight(&self.scene, player.eye_q16(), top_q16))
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
