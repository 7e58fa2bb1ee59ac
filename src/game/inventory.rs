//! The player's inventory: health, ammunition, score, weapons and keys.

use crate::world::rules::{FULL_AMMO, FULL_HEALTH, Key, PickupKind, WEAPONS};

/// The index in [`WEAPONS`] of the blade, which needs no ammunition.
const BLADE: u8 = 0;
/// The index in [`WEAPONS`] of the gun that a new game starts with.
const FIRST_GUN: u8 = 1;
const STARTING_AMMO: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inventory {
    pub health: u8,
    pub ammo: u8,
    pub score: u32,
    /// A bit for each of [`WEAPONS`].
    pub(super) weapons: u8,
    /// An index into [`WEAPONS`].
    pub(super) chosen_weapon: u8,
    /// A bit for each [`Key`].
    pub(super) keys: u8,
}

impl Default for Inventory {
    fn default() -> Self {
        Self {
            health: FULL_HEALTH,
            ammo: STARTING_AMMO,
            score: 0,
            weapons: (1 << BLADE) | (1 << FIRST_GUN),
            chosen_weapon: FIRST_GUN,
            keys: 0,
        }
    }
}

impl Inventory {
    pub fn has_key(&self, key: Key) -> bool {
        self.keys & (1 << key as u8) != 0
    }

    pub fn has_weapon(&self, weapon: usize) -> bool {
        weapon < WEAPONS.len() && self.weapons & (1 << weapon) != 0
    }

    /// Returns the weapon in hand: the chosen one, or the blade while there is no ammunition.
    pub fn weapon(&self) -> usize {
        usize::from(if self.ammo == 0 { BLADE } else { self.chosen_weapon })
    }

    /// Changes to a weapon, if the player has it.
    pub fn choose(&mut self, weapon: usize) {
        if self.has_weapon(weapon) {
            self.chosen_weapon = weapon as u8;
        }
    }

    /// Takes a pickup. Returns false if it is of no use now, and so should stay where it is.
    pub fn take(&mut self, pickup: &PickupKind) -> bool {
        let before = *self;
        if self.health < pickup.heals_below {
            self.health = (self.health + pickup.health).min(FULL_HEALTH);
        }
        self.ammo = (self.ammo + pickup.ammo).min(FULL_AMMO);
        self.score = self.score.saturating_add(pickup.points);
        if let Some(key) = pickup.key {
            self.keys |= 1 << key as u8;
        }
        if let Some(weapon) = pickup.weapon
            && !self.has_weapon(weapon.into())
        {
            self.weapons |= 1 << weapon;
            // The weapons are in order of strength, and the player changes only to a stronger one.
            self.chosen_weapon = self.chosen_weapon.max(weapon);
        }
        // Keys and treasure are taken even if they change nothing.
        *self != before || pickup.key.is_some() || pickup.points > 0
    }
}

#[cfg(front_end)]
impl Inventory {
    /// Returns the inventory without its keys, which open only the doors of their own level.
    pub fn for_next_level(self) -> Self {
        Self { keys: 0, ..self }
    }

    /// Returns the inventory with full health and at least the starting ammunition, so that another
    /// try at a level is never hopeless.
    pub fn for_retry(self) -> Self {
        Self { health: FULL_HEALTH, ammo: self.ammo.max(STARTING_AMMO), ..self }
    }

    /// Returns the carried weapon after the one in hand, or before it, wrapping around.
    pub fn adjacent_weapon(&self, is_after: bool) -> usize {
        let count = WEAPONS.len();
        let step = if is_after { 1 } else { count - 1 };
        let mut candidates = (1..=count).map(|steps| (self.weapon() + steps * step) % count);
        candidates.find(|&weapon| self.has_weapon(weapon)).unwrap_or(BLADE.into())
    }
}
