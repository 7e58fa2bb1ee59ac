//! Snapshots: copies of all that changes while a level is played.
//!
//! A snapshot may come from a damaged file, so it is validated before it is restored. Every index
//! and position that a tick relies on must be in range.

use super::actor::{Actor, Mode};
use super::gravity::{JUMP_Q16, MAX_FALL_Q16};
use super::inventory::Inventory;
use super::movers::Movers;
use super::navigation::{DIRECTIONS, NavGrid};
use super::player::{EASE_TICKS, Player};
use super::projectiles::Projectile;
use super::seen::Seen;
use super::triggers::TriggerState;
use super::weapon::WeaponState;
use super::{Game, State};
use crate::math::{ONE_Q16, from_q16};
use crate::world::rules::{EnemyKind, FULL_AMMO, FULL_HEALTH, Tables};
use crate::world::{Camera, Face, Height, Scene};

#[derive(Clone, Debug, PartialEq)]
pub struct Snapshot {
    pub(super) state: State,
    pub(super) scene: SceneState,
    pub(super) seen: Seen,
}

/// The part of a game's state that its [`Scene`] holds.
#[derive(Clone, Debug, PartialEq)]
pub struct SceneState {
    pub tick: u32,
    pub doors_open_q16: Vec<i32>,
    pub pushwalls: Vec<PushwallState>,
    pub lift_floors_q16: Vec<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PushwallState {
    pub pushed: Face,
    pub travel_q16: i32,
}

impl Game {
    pub(crate) fn snapshot(&self) -> Snapshot {
        Snapshot { state: self.state.clone(), scene: self.scene_state(), seen: self.seen.clone() }
    }

    pub(super) fn scene_state(&self) -> SceneState {
        let pushwalls = self
            .scene
            .pushwalls()
            .iter()
            .map(|wall| PushwallState { pushed: wall.pushed, travel_q16: wall.travel_q16 });
        SceneState {
            tick: self.scene.tick,
            doors_open_q16: self.scene.doors().iter().map(|door| door.open_q16).collect(),
            pushwalls: pushwalls.collect(),
            lift_floors_q16: self.scene.lifts().iter().map(|lift| lift.floor_q16).collect(),
        }
    }

    /// Takes a game from its start to a snapshot. Returns `None` if that does not fit the level.
    pub(super) fn restore(mut self, snapshot: &Snapshot) -> Option<Self> {
        if !self.fits(snapshot) {
            return None;
        }
        let Snapshot { state, scene, seen } = snapshot;
        self.scene.tick = scene.tick;
        for (door, &open_q16) in scene.doors_open_q16.iter().enumerate() {
            self.scene.set_door_q16(door, open_q16);
        }
        for (lift, &floor_q16) in scene.lift_floors_q16.iter().enumerate() {
            self.scene.set_lift_q16(lift, floor_q16);
        }
        if !place_pushwalls(&mut self.scene, &scene.pushwalls) {
            return None;
        }
        for &trigger in &state.triggers.acted {
            for action in self.triggers()[trigger].actions.clone() {
                self.perform_lasting(&action);
            }
        }
        self.nav = NavGrid::new(&self.scene, &self.obstacles, &state.actors);
        self.state = state.clone();
        self.previous = state.player;
        self.seen = seen.clone();
        self.update_all_sprites();
        self.update_flashes();
        Some(self)
    }

    fn fits(&self, snapshot: &Snapshot) -> bool {
        let state = &snapshot.state;
        let mut actors = state.actors.iter().zip(&self.spawns.enemies);
        state.actors.len() == self.spawns.enemies.len()
            && state.item_present.len() == self.spawns.items.len()
            && snapshot.scene.doors_open_q16.len() == self.scene.doors().len()
            && snapshot.scene.pushwalls.len() == self.scene.pushwalls().len()
            && snapshot.scene.lift_floors_q16.len() == self.scene.lifts().len()
            && state.lifts.trips.keys().all(|&lift| lift < self.scene.lifts().len())
            && state.player.is_valid(&self.scene)
            && state.movers.is_valid(&self.scene)
            && state.inventory.is_valid()
            && state.inventory == state.inventory.within(&self.tables)
            && state.weapon.is_valid(&self.tables)
            && state.triggers.is_valid(self.triggers().len())
            && state.scorches_q16.len() <= self.spawns.scorch_sprites.len()
            && state.scorches_q16.iter().all(|&mark_q16| self.is_within_world(mark_q16))
            && state.projectiles.len() <= self.spawns.projectile_sprites.len()
            && state.projectiles.iter().all(|projectile| projectile.is_valid(self))
            && actors.all(|(actor, spawn)| {
                actor.is_valid(&self.scene, &self.tables.enemies[spawn.enemy.kind])
            })
    }
}

/// Moves each pushwall to its place, and returns whether all could be moved.
///
/// One wall may have gone to a cell that another has left, so those that are blocked are tried
/// again for as long as any wall moves.
fn place_pushwalls(scene: &mut Scene, walls: &[PushwallState]) -> bool {
    let mut waiting: Vec<usize> = (0..walls.len()).collect();
    while !waiting.is_empty() {
        let count_before = waiting.len();
        waiting.retain(|&index| {
            let PushwallState { pushed, travel_q16 } = walls[index];
            !scene.set_pushwall_q16(index, pushed, travel_q16)
        });
        if waiting.len() == count_before {
            return false;
        }
    }
    true
}

impl Player {
    fn is_valid(&self, scene: &Scene) -> bool {
        scene.grid.contains(self.cell())
            && Camera::FLOOR_HEIGHT.contains(&from_q16(self.z_q16))
            && (-MAX_FALL_Q16..=JUMP_Q16).contains(&self.rise_q16)
            && (-ONE_Q16..=ONE_Q16).contains(&self.eye_lag_q16)
            && (0..=ONE_Q16).contains(&self.standing_eye_q16)
            && (0..=EASE_TICKS).contains(&self.crouch_ticks)
            && (0..=EASE_TICKS).contains(&self.bob_ticks)
    }
}

impl Movers {
    fn is_valid(&self, scene: &Scene) -> bool {
        self.door_timers.keys().all(|&door| door < scene.doors().len())
            && self.pushes.keys().all(|&wall| wall < scene.pushwalls().len())
    }
}

impl Inventory {
    pub(super) fn is_valid(&self) -> bool {
        self.health <= FULL_HEALTH
            && self.ammo <= FULL_AMMO
            && (self.has_weapon(self.chosen_weapon.into())
                || self.weapons | self.chosen_weapon == 0)
    }
}

impl WeaponState {
    fn is_valid(&self, tables: &Tables) -> bool {
        self.attack.is_none_or(|attack| {
            tables.weapons.contains(attack.weapon)
                && attack.step < tables.weapons[attack.weapon].attack.frames.len()
        })
    }
}

impl TriggerState {
    fn is_valid(&self, count: usize) -> bool {
        self.acted.len() <= count && self.timers.keys().chain(&self.acted).all(|&it| it < count)
    }
}

impl Projectile {
    fn is_valid(&self, game: &Game) -> bool {
        let is_slow = |speed_q16: i32| (-ONE_Q16..=ONE_Q16).contains(&speed_q16);
        self.kind < game.spawns.projectiles.len()
            && game.is_within_world(self.position_q16)
            && self.velocity_q16.to_array().into_iter().all(is_slow)
    }
}

impl Actor {
    fn is_valid(&self, scene: &Scene, kind: &EnemyKind) -> bool {
        scene.grid.contains(self.cell())
            && Height::CELLS.contains(&from_q16(self.z_q16))
            && self.goal.exists(scene)
            && self.facing < DIRECTIONS.len()
            && !matches!(self.mode, Mode::Attack { step, .. } if step >= kind.attack.frames.len())
    }
}
