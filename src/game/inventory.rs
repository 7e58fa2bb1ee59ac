//! The player's inventory: health, ammunition, score, weapons and keys.

use crate::world::rules::{FULL_AMMO, FULL_HEALTH, Key, PickupKind, Tables, WeaponId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inventory {
    pub health: u8,
    pub ammo: u8,
    pub score: u32,
    /// A bit for each of the game's weapons.
    pub(super) weapons: u8,
    /// An index into the game's weapons.
    pub(super) chosen_weapon: u8,
    /// A bit for each of the game's keys.
    pub(super) keys: u8,
}

/// This is what an explorer has. It is never used, but released demos have it in their checksums.
impl Default for Inventory {
    fn default() -> Self {
        Self { health: FULL_HEALTH, ammo: 8, score: 0, weapons: 0b11, chosen_weapon: 1, keys: 0 }
    }
}

impl Inventory {
    pub fn has_key(&self, key: Key) -> bool {
        self.keys & (1 << key.index()) != 0
    }

    pub fn has_weapon(&self, weapon: usize) -> bool {
        weapon < u8::BITS as usize && self.weapons & (1 << weapon) != 0
    }

    /// Returns the weapon in hand, if the player has any. That is the chosen one, or while there is
    /// too little ammunition for it, the first that has enough.
    pub fn weapon(&self, tables: &Tables) -> Option<WeaponId> {
        let chosen = WeaponId::new(self.chosen_weapon.into());
        let by_preference = std::iter::once(chosen).chain(tables.weapons.ids());
        let carried = by_preference.filter(|weapon| self.has_weapon(weapon.index()));
        carried.min_by_key(|&weapon| tables.weapons[weapon].ammo > self.ammo)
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
            self.keys |= 1 << key.index();
        }
        if let Some(weapon) = pickup.weapon {
            self.add_weapon(weapon);
        }
        // Only supplies are left for later. Keys, treasure and mere tokens are always taken.
        let is_supply = pickup.health > 0 || pickup.ammo > 0 || pickup.weapon.is_some();
        *self != before || !is_supply || pickup.key.is_some() || pickup.points > 0
    }

    /// Takes every weapon and key, and full health and ammunition.
    pub fn take_all(&mut self, tables: &Tables) {
        (self.health, self.ammo) = (FULL_HEALTH, FULL_AMMO);
        tables.weapons.ids().for_each(|weapon| self.add_weapon(weapon));
        self.keys = bits_of(tables.keys.ids().filter(|&key| key != Key::LOST).map(Key::index));
    }

    /// The weapons are in order of strength, and the player changes only to a stronger one.
    fn add_weapon(&mut self, weapon: WeaponId) {
        if !self.has_weapon(weapon.index()) {
            self.weapons |= 1 << weapon.index();
            self.chosen_weapon = self.chosen_weapon.max(weapon.index() as u8);
        }
    }
}

#[cfg(any(front_end, test))]
impl Inventory {
    /// Returns what the player has at the start of an episode.
    pub fn at_start(tables: &Tables) -> Self {
        let start = &tables.inventory;
        let weapons = start.weapons.iter().map(|weapon| weapon.index());
        Self {
            health: start.health,
            ammo: start.ammo,
            score: 0,
            weapons: bits_of(weapons.clone()),
            chosen_weapon: weapons.max().unwrap_or(0) as u8,
            keys: bits_of(start.keys.iter().map(|key| key.index())),
        }
    }

    /// Returns the inventory without the weapons and keys that a game lacks. It may have come from
    /// another game, or from before this one was edited.
    pub fn within(self, tables: &Tables) -> Self {
        let weapons = self.weapons & bits_of(0..tables.weapons.len());
        let strongest = weapons.checked_ilog2().unwrap_or(0) as u8;
        let keys = self.keys & bits_of(0..tables.keys.len());
        let mut inventory = Self { weapons, chosen_weapon: strongest, keys, ..self };
        inventory.choose(self.chosen_weapon.into());
        inventory
    }
}

#[cfg(front_end)]
impl Inventory {
    /// Returns the inventory without its keys, which open only the doors of their own level.
    pub fn for_next_level(self) -> Self {
        Self { keys: 0, ..self }
    }

    /// Returns the inventory with at least the health and the ammunition that an episode starts
    /// with, so that another try at a level is never hopeless.
    pub fn for_retry(self, tables: &Tables) -> Self {
        let start = &tables.inventory;
        Self { health: self.health.max(start.health), ammo: self.ammo.max(start.ammo), ..self }
    }

    /// Returns the carried weapon after the one in hand, or before it, wrapping around.
    pub fn adjacent_weapon(&self, tables: &Tables, is_after: bool) -> Option<usize> {
        let (count, in_hand) = (tables.weapons.len(), self.weapon(tables)?.index());
        let step = if is_after { 1 } else { count - 1 };
        let mut candidates = (1..=count).map(|steps| (in_hand + steps * step) % count);
        candidates.find(|&weapon| self.has_weapon(weapon))
    }
}

fn bits_of(indices: impl Iterator<Item = usize>) -> u8 {
    indices.fold(0, |bits, index| bits | 1 << index)
}
