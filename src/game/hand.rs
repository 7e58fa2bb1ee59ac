//! The weapon in hand, beat by beat.

use serde::{Deserialize, Serialize};

use super::inventory::Inventory;
use crate::world::rules::WEAPONS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hand(Option<Attack>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Attack {
    weapon: usize,
    beat: usize,
    ticks_left: u16,
}

impl Hand {
    /// Returns the weapon if it strikes in this tick, having spent its ammunition.
    pub fn tick(&mut self, inventory: &mut Inventory, is_firing: bool) -> Option<usize> {
        let (weapon, beat) = match &mut self.0 {
            Some(Attack { ticks_left: left @ 2.., .. }) => {
                *left -= 1;
                return None;
            }
            Some(Attack { weapon, beat, .. }) if *beat + 1 < WEAPONS[*weapon].attack.len() => {
                let is_last = *beat + 2 == WEAPONS[*weapon].attack.len();
                let repeats = is_last && is_firing && inventory.weapon() == *weapon;
                (*weapon, WEAPONS[*weapon].repeats_from.filter(|_| repeats).unwrap_or(*beat + 1))
            }
            _ if is_firing => (inventory.weapon(), 0),
            _ => {
                self.0 = None;
                return None;
            }
        };
        let shown = WEAPONS[weapon].attack[beat];
        self.0 = Some(Attack { weapon, beat, ticks_left: shown.ticks });
        let cost = u8::from(WEAPONS[weapon].uses_ammo);
        inventory.ammo = inventory.ammo.checked_sub(cost).filter(|_| shown.strikes)?;
        Some(weapon)
    }

    /// A weapon and its frame.
    pub fn picture(&self, inventory: &Inventory) -> (usize, u32) {
        self.0.map_or((inventory.weapon(), 0), |it| {
            (it.weapon, WEAPONS[it.weapon].attack[it.beat].frame)
        })
    }

    pub fn is_sound(&self) -> bool {
        self.0.is_none_or(|it| WEAPONS.get(it.weapon).is_some_and(|own| it.beat < own.attack.len()))
    }
}
