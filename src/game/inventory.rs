//! What the player carries.

use serde::{Deserialize, Serialize};

use crate::world::rules::{FULL_AMMO, FULL_HEALTH, Key, PickupKind, WEAPONS};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inventory {
    pub health: u8,
    pub ammo: u8,
    pub score: u32,
    /// A bit for each of [`WEAPONS`].
    weapons: u8,
    chosen: u8,
    /// A bit for each [`Key`].
    pub(super) keys: u8,
}

impl Default for Inventory {
    fn default() -> Self {
        Self { health: FULL_HEALTH, ammo: 8, score: 0, weapons: 0b11, chosen: 1, keys: 0 }
    }
}

impl Inventory {
    /// Keys open only the doors of their own level.
    pub fn for_next_level(self) -> Self {
        Self { keys: 0, ..self }
    }

    /// For another try, which must never be hopeless.
    pub fn restored(self) -> Self {
        let fresh = Self::default();
        Self { health: fresh.health, ammo: self.ammo.max(fresh.ammo), ..self }
    }

    pub fn has_key(&self, key: Key) -> bool {
        self.keys >> key as u8 & 1 != 0
    }

    pub fn has_weapon(&self, weapon: usize) -> bool {
        weapon < WEAPONS.len() && self.weapons >> weapon & 1 != 0
    }

    /// The chosen weapon; but the first, which needs none, while there is no ammunition.
    pub fn weapon(&self) -> usize {
        if self.ammo == 0 { 0 } else { self.chosen.into() }
    }

    pub fn choose(&mut self, weapon: usize) {
        if self.has_weapon(weapon) {
            self.chosen = weapon as u8;
        }
    }

    /// The weapon that is carried after, or before, the chosen one.
    pub fn adjacent_weapon(&self, is_after: bool) -> usize {
        let step = if is_after { 1 } else { WEAPONS.len() - 1 };
        let mut round = (1..=WEAPONS.len()).map(|n| (self.weapon() + n * step) % WEAPONS.len());
        round.find(|&weapon| self.has_weapon(weapon)).unwrap_or(0)
    }

    /// False, and the pickup stays where it is, if it is of no use.
    pub fn take(&mut self, pickup: &PickupKind) -> bool {
        let before = *self;
        if self.health < pickup.heals_below {
            self.health = (self.health + pickup.health).min(FULL_HEALTH);
        }
        self.ammo = (self.ammo + pickup.ammo).min(FULL_AMMO);
        self.score = self.score.saturating_add(pickup.points);
        self.keys |= pickup.key.map_or(0, |key| 1 << key as u8);
        if let Some(weapon) = pickup.weapon.filter(|&weapon| !self.has_weapon(weapon.into())) {
            self.weapons |= 1 << weapon;
            self.chosen = self.chosen.max(weapon);
        }
        *self != before || pickup.key.is_some() || pickup.points > 0
    }

    pub(super) fn is_valid(&self) -> bool {
        self.health <= FULL_HEALTH && self.ammo <= FULL_AMMO && self.has_weapon(self.chosen.into())
    }
}
