//! What triggers do.
//!
//! An action has up to two parts. Its *lasting* part changes locks, lights, textures or scenery. The
//! last such change wins, so loading a save just does those again, in order. Its other part changes
//! the state that a save holds, or is an event, and happens once.

use std::collections::{BTreeSet, HashMap};

use glam::IVec2;

use super::actor::Mode;
use super::navigation::NavGrid;
use super::place::Place;
use super::player::Player;
use super::{Event, Game};
use crate::math::from_q16;
use crate::world::sound::Cue;
use crate::world::triggers::{Action, Surface, TagId, Verb};
use crate::world::{Camera, Light, TextureId};

impl Game {
    /// Performs the actions of the trigger that has this index.
    pub(super) fn perform(&mut self, trigger: usize) {
        for action in self.triggers()[trigger].actions.clone() {
            if let Action::Do(Verb::Spawn, tag) = action {
                self.spawn(tag);
            }
            self.perform_lasting(&action);
            match action {
                Action::Do(Verb::Spawn, _) => {
                    // The newcomers claim their places, and solid scenery blocks paths.
                    self.nav = NavGrid::new(&self.scene, &self.obstacles, &self.state.actors);
                }
                Action::Do(Verb::Wake, tag) => self.wake(tag),
                Action::Do(verb, tag) => self.work_movers(verb, tag),
                Action::Light { .. } | Action::Texture { .. } => {}
                Action::Teleport { tag, angle_deg } => self.teleport(tag, angle_deg),
                Action::Message(_) => self.events.push(Event::Message(trigger)),
                Action::Sound(cue) => self.events.push(Event::Sound(cue, None)),
                Action::Exit { is_secret } => self.exit_level(is_secret),
            }
        }
    }

    pub(super) fn perform_lasting(&mut self, action: &Action) {
        match *action {
            Action::Do(Verb::Spawn, tag) => self.mark_as_spawned(tag),
            Action::Do(verb, tag) => {
                for cell in self.cells_of(tag) {
                    self.locks.apply(&self.scene, verb, cell);
                }
            }
            Action::Light { tag, colour, intensity } => {
                for index in self.scene.level().gameplay.tags[tag].lights.clone() {
                    let old = self.scene.level().lights[index];
                    let colour = colour.unwrap_or(old.colour);
                    let light =
                        Light { colour, intensity: intensity.unwrap_or(old.intensity), ..old };
                    self.scene.set_light(index, light).expect("the new figures have been checked");
                }
            }
            Action::Texture { tag, surface, texture } => self.retexture(tag, surface, texture),
            _ => {}
        }
    }

    fn cells_of(&self, tag: TagId) -> Vec<IVec2> {
        self.scene.level().gameplay.tags[tag].cells().collect()
    }

    fn work_movers(&mut self, verb: Verb, tag: TagId) {
        let (cells, scene) = (self.cells_of(tag), &self.scene);
        for door in cells.iter().filter_map(|&cell| scene.door_in(cell)) {
            match verb {
                Verb::Open => self.state.movers.open(scene, door, &mut self.events),
                Verb::Close | Verb::Lock => self.state.movers.close(door),
                _ => {}
            }
        }
        for lift in BTreeSet::from_iter(cells.iter().filter_map(|&cell| scene.lift_in(cell))) {
            match verb {
                Verb::Raise | Verb::Lower => {
                    self.state.lifts.send(scene, lift, verb == Verb::Raise)
                }
                Verb::Move => self.state.lifts.reverse(scene, lift),
                _ => {}
            }
        }
    }

    /// Brings in the absent enemies and items of a tag. Each comes only once.
    fn spawn(&mut self, tag: TagId) {
        let group = self.spawns.groups[tag.index()].clone();
        for index in group.enemies {
            if self.state.actors[index].mode == Mode::Absent {
                self.state.actors[index].mode = Mode::calm(&self.spawns.enemies[index].enemy);
                self.update_actor_sprite(index);
            }
        }
        for index in group.items {
            if self.spawns.items[index].is_absent {
                self.state.item_present[index] = true;
                self.update_item_sprite(index);
            }
        }
    }

    /// Shows the scenery of a tag, and notes that its items have come, whether or not they are left.
    fn mark_as_spawned(&mut self, tag: TagId) {
        let group = &self.spawns.groups[tag.index()];
        for &index in &group.items {
            self.spawns.items[index].is_absent = false;
        }
        for &(index, sprite) in &group.scenery {
            self.scene.set_sprite(index, sprite).expect("the level had this sprite");
        }
    }

    fn wake(&mut self, tag: TagId) {
        let tables = std::sync::Arc::clone(&self.tables);
        for index in self.spawns.groups[tag.index()].enemies.clone() {
            if self.state.actors[index].is_calm() {
                let kind = &tables.enemies[self.spawns.enemies[index].enemy.kind];
                self.state.actors[index].mode = self.startle(kind);
                self.update_actor_sprite(index);
            }
        }
    }

    fn retexture(&mut self, tag: TagId, surface: Surface, texture: TextureId) {
        let mut new_ids = HashMap::new();
        for cell in self.cells_of(tag) {
            let level = self.scene.level();
            let old = level.tile_id(cell).expect("tagged cells are inside the map");
            let new = *new_ids.entry(old).or_insert_with(|| {
                // Every tile that a trigger can make was added when the level began.
                level.find_tile(&surface.with_texture(level.tile(cell)?, texture)?)
            });
            if let Some(new) = new {
                self.scene.retexture(cell, new);
            }
        }
    }

    fn teleport(&mut self, tag: TagId, angle_deg: Option<f64>) {
        let Some(place) = Place::of_arrival(&self.scene, tag) else { return };
        let middle = place.cell.as_dvec2() + 0.5;
        let camera = Camera::new(middle.x, middle.y, angle_deg.unwrap_or(0.0))
            .with_floor_height(from_q16(place.floor_q16(&self.scene)));
        let (before, arrived) = (self.state.player, Player::new(&camera, &self.scene));
        self.state.player = Player {
            angle_q32: if angle_deg.is_some() { arrived.angle_q32 } else { before.angle_q32 },
            pitch_q32: before.pitch_q32,
            standing_eye_q16: before.standing_eye_q16,
            ..arrived
        };
        // The camera must not be seen to glide there.
        self.previous = self.state.player;
        self.events.extend([Event::Teleported, Event::Sound(Cue::Teleport, None)]);
    }
}
