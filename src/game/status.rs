//! What a front end asks of a game between ticks: the figures for the HUD, and the player's pose.

use glam::IVec2;

use super::inventory::Inventory;
use super::place::{Place, STEP_HEIGHT_Q16};
use super::player::{EASE_TICKS, Player, direction_q16};
use super::{Event, Game, Look, Outcome};
use crate::math::from_q16;
#[cfg(front_end)]
use crate::world::gameplay::LevelRef;
use crate::world::rules::{Tables, WeaponId};
use crate::world::{Camera, Shape};

/// How to draw the weapon in the player's hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WeaponView {
    pub weapon: WeaponId,
    /// The frame of its sprite sheet.
    pub frame: u32,
    /// How far it has swung to the right with the player's stride, from -1 to 1.
    pub sway: f64,
}

/// What a cell holds at the player's level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MapCell {
    /// The shape that stands in the way. One on another storey, or one that has gone, is left out.
    pub shape: Shape,
    /// Whether the floor is the one that the cell's special belongs to.
    pub has_special: bool,
    pub is_lift: bool,
    /// How many cells the floor lies above the player's.
    pub rise: f64,
}

/// The statistics that are shown at the end of a level, or of an episode.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub enemies: Progress,
    pub treasure: Progress,
    pub secrets: Progress,
    pub ticks: u32,
}

impl Tally {
    #[cfg(front_end)]
    pub fn plus(self, other: Self) -> Self {
        let add = |one: Progress, other: Progress| Progress {
            done: one.done.saturating_add(other.done),
            total: one.total.saturating_add(other.total),
        };
        Self {
            enemies: add(self.enemies, other.enemies),
            treasure: add(self.treasure, other.treasure),
            secrets: add(self.secrets, other.secrets),
            ticks: self.ticks.saturating_add(other.ticks),
        }
    }
}

/// How many enemies have been killed, treasures taken or secrets found, and how many there are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    pub done: usize,
    pub total: usize,
}

impl Progress {
    fn count(is_done: impl Iterator<Item = bool> + Clone) -> Self {
        Self { done: is_done.clone().filter(|&is_done| is_done).count(), total: is_done.count() }
    }
}

impl Game {
    /// Teleports the player to a camera's pose.
    pub(crate) fn place(&mut self, camera: &Camera) {
        self.state.player = Player::new(camera, &self.scene);
        self.previous = self.state.player;
    }

    /// Gives the player what they had before the level was edited.
    pub(crate) fn carry_over(&mut self, inventory: Inventory) {
        if self.spawns.has_combat {
            self.state.inventory = inventory.within(&self.tables);
        }
    }

    /// Whether no tick has run, and the player has not been placed away from the level's start.
    pub(crate) fn is_at_start(&self) -> bool {
        let level = self.scene.level();
        self.scene.tick == 0 && self.state.player == Player::new(&level.start, &self.scene)
    }

    /// Returns the player's camera as it would be without crouching, head bob and the eye's lag.
    pub(crate) fn pose(&self) -> Camera {
        let eye_height = from_q16(self.state.player.standing_eye_q16);
        let floor_height = from_q16(self.state.player.z_q16);
        Camera { eye_height, floor_height, ..self.camera(1.0, Look::default()) }
    }

    /// Returns a view of the map from above, cut off at the player's level: a bridge shows to one
    /// who is on it, and the way under it to one who is below. A cell not yet seen gives `None`.
    pub(crate) fn map(&self) -> impl Fn(IVec2) -> Option<MapCell> {
        let scene = &self.scene;
        let level_q16 = self.state.player.place(scene).floor_q16(scene);
        move |cell| {
            let tile = scene.level().tile(cell).filter(|_| self.seen.contains(cell))?;
            let place = Place::with_room(scene, cell, level_q16 + STEP_HEIGHT_Q16);
            let rise_q16 = place.floor_q16(scene) - level_q16;
            let is_own_storey = place == Place::of_tile(scene, cell);
            let shape = match tile.shape {
                Shape::Door(_) | Shape::Pane(_) if is_own_storey => tile.shape,
                Shape::Wall if rise_q16 > STEP_HEIGHT_Q16 => Shape::Wall,
                _ if place.block(scene).is_some() => Shape::Wall,
                _ => Shape::Open,
            };
            Some(MapCell {
                shape,
                has_special: is_own_storey || tile.shape == Shape::Wall,
                is_lift: place.lift(scene).is_some(),
                rise: from_q16(rise_q16),
            })
        }
    }

    /// Returns what the player carries, or `None` if the level is only being explored.
    pub(crate) fn inventory(&self) -> Option<&Inventory> {
        self.spawns.has_combat.then_some(&self.state.inventory)
    }

    /// Returns how the weapon looks at a `fraction` of the way between the last two ticks, if the
    /// player has one.
    pub(crate) fn weapon(&self, fraction: f64) -> Option<WeaponView> {
        let from = sway(&self.previous);
        let sway = from + (sway(&self.state.player) - from) * fraction;
        let (weapon, frame) = match self.state.weapon.attack {
            Some(it) => (it.weapon, self.tables.weapons[it.weapon].attack.frames[it.step].frame),
            None => (self.state.inventory.weapon(&self.tables)?, 0),
        };
        Some(WeaponView { weapon, frame, sway })
    }

    pub(crate) fn tables(&self) -> &Tables {
        &self.tables
    }

    /// Returns how the level has ended, or `None` while it is being played.
    pub(crate) fn outcome(&self) -> Option<Outcome> {
        self.state.outcome
    }

    /// If the player has taken an exit that leads to a level, returns that, and what they take along.
    #[cfg(front_end)]
    pub(crate) fn next_level(&self) -> Option<(LevelRef, Inventory)> {
        let Some(Outcome::Left { is_secret }) = self.outcome() else { return None };
        let gameplay = &self.scene.level().gameplay;
        let level = gameplay.secret.as_ref().filter(|_| is_secret).or(gameplay.next.as_ref())?;
        Some((level.clone(), self.inventory()?.for_next_level()))
    }

    /// Returns what happened in the last tick.
    pub(crate) fn events(&self) -> &[Event] {
        &self.events
    }

    pub(crate) fn tally(&self) -> Tally {
        let is_treasure =
            |&index: &usize| self.tables.pickups[self.spawns.items[index].kind].points > 0;
        let treasure = (0..self.spawns.items.len()).filter(is_treasure);
        Tally {
            enemies: Progress::count(self.state.actors.iter().map(|actor| actor.is_dead())),
            treasure: Progress::count(treasure.map(|index| self.is_taken(index))),
            secrets: Progress::count(self.scene.pushwalls().iter().map(|wall| wall.travel_q16 > 0)),
            ticks: self.scene.tick,
        }
    }

    /// Returns the name of the first boss that is fighting, and the part of its health that is left.
    #[cfg(front_end)]
    pub(crate) fn boss(&self) -> Option<(&str, f64)> {
        let mut enemies = self.state.actors.iter().zip(&self.spawns.enemies);
        enemies.find_map(|(actor, spawn)| {
            let kind = &self.tables.enemies[spawn.enemy.kind];
            let name = kind.boss.as_deref().filter(|_| actor.is_alive() && !actor.is_calm())?;
            Some((
                name,
                f64::from(actor.health) / f64::from(kind.health[self.spawns.difficulty as usize]),
            ))
        })
    }
}

/// The weapon sways by the cosine of the stride, while the head bobs by its sine.
fn sway(player: &Player) -> f64 {
    from_q16(direction_q16(player.stride_q32).x * player.bob_ticks / EASE_TICKS)
}
