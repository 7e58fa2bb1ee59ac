//! Locks on doors and lifts: those that the level starts with, and what triggers have made of them.
//!
//! A lock stops only the player and the enemies. A trigger moves what it names in any case.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec2;

use super::Game;
use super::inventory::Inventory;
use crate::world::Scene;
use crate::world::gameplay::Special;
use crate::world::rules::Key;
use crate::world::triggers::Verb;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Locks {
    /// The key, if any, that a cell now needs in place of the level's own.
    changed: BTreeMap<[i32; 2], Option<Key>>,
    /// The doors that a trigger has opened, by their index in the scene.
    pub held_open: BTreeSet<usize>,
    /// It counts the changes, so that paths know when to be found again.
    pub revision: u32,
}

impl Locks {
    /// Follows what a trigger does to a cell.
    pub fn apply(&mut self, scene: &Scene, verb: Verb, cell: IVec2) {
        let door = scene.door_in(cell);
        let Some(cell) = lock_cell(scene, cell) else { return };
        match verb {
            Verb::Unlock => self.changed.extend([(cell.to_array(), None)]),
            Verb::Lock => self.changed.extend([(cell.to_array(), Some(Key::LOST))]),
            Verb::Open => self.held_open.extend(door),
            Verb::Close => {}
            _ => return,
        }
        if let (Verb::Lock | Verb::Close, Some(door)) = (verb, door) {
            self.held_open.remove(&door);
        }
        self.revision = self.revision.wrapping_add(1);
    }
}

/// Returns the cell that has the lock of the door or the lift in a cell. A lift has one lock.
fn lock_cell(scene: &Scene, cell: IVec2) -> Option<IVec2> {
    match scene.lift_in(cell) {
        Some(lift) => Some(scene.lifts()[lift].cells[0]),
        None => scene.door_in(cell).map(|_| cell),
    }
}

/// The locks, with the keys that there are for them.
#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub locks: &'a Locks,
    pub inventory: &'a Inventory,
}

impl Access<'_> {
    /// Returns the key that the door or the lift in a cell needs, if the player lacks it.
    pub fn missing_key(&self, scene: &Scene, cell: IVec2) -> Option<Key> {
        let cell = lock_cell(scene, cell)?;
        let key = match (
            self.locks.changed.get(&cell.to_array()),
            scene.level().gameplay.special(cell),
        ) {
            (Some(&changed), _) => changed?,
            (None, Some(Special::Lock(key))) => key,
            (None, _) => return None,
        };
        let is_held_open = scene.door_in(cell).is_some_and(|it| self.locks.held_open.contains(&it));
        (!self.inventory.has_key(key) && !is_held_open).then_some(key)
    }
}

impl Game {
    pub(super) fn access(&self) -> Access<'_> {
        Access { locks: &self.locks, inventory: &self.state.inventory }
    }

    /// Like [`Access::missing_key`], but nothing is locked while a level is only explored.
    pub(super) fn missing_key(&self, cell: IVec2) -> Option<Key> {
        self.access().missing_key(&self.scene, cell).filter(|_| self.spawns.has_combat)
    }

    pub(super) fn is_lift_locked(&self, lift: usize) -> bool {
        self.missing_key(self.scene.lifts()[lift].cells[0]).is_some()
    }
}
