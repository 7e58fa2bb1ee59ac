//! The weapon in hand, beat by beat.

use serde::{Deserialize, Serialize};

use super::inventory::Inventory;
use crate::world::rules::WEAPONS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct WeaponState(Option<Attack>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Attack {
    weapon: usize,
    step: usize,
    ticks_left: u16,
}

impl WeaponState {
    /// Returns the weapon if it strikes in this tick, having spent its ammunition.
    pub fn tick(&mut self, inventory: &mut Inventory, is_firing: bool) -> Option<usize> {
        let (weapon, step) = match &mut self.0 {
            Some(Attack { ticks_left: left @ 2.., .. }) => {
                *left -= 1;
                return None;
            }
            Some(Attack { weapon, step, .. }) if *step + 1 < WEAPONS[*weapon].attack.len() => {
                let is_last = *step + 2 == WEAPONS[*weapon].attack.len();
                let repeats = is_last && is_firing && inventory.weapon() == *weapon;
                (*weapon, WEAPONS[*weapon].repeats_from.filter(|_| repeats).unwrap_or(*step + 1))
            }
            _ if is_firing => (inventory.weapon(), 0),
            _ => {
                self.0 = None;
                return None;
            }
        };
        let shown = WEAPONS[weapon].attack[step];
        self.0 = Some(Attack { weapon, step, ticks_left: shown.ticks });
        let cost = u8::from(WEAPONS[weapon].uses_ammo);
        inventory.ammo = inventory.ammo.checked_sub(cost).filter(|_| shown.strikes)?;
        Some(weapon)
    }

    /// A weapon and its frame.
    pub fn picture(&self, inventory: &Inventory) -> (usize, u32) {
        self.0.map_or((inventory.weapon(), 0), |it| {
            (it.weapon, WEAPONS[it.weapon].attack[it.step].frame)
        })
    }

    pub fn is_valid(&self) -> bool {
        self.0.is_none_or(|it| WEAPONS.get(it.weapon).is_some_and(|own| it.step < own.attack.len()))
    }
}
