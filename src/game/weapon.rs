//! The state machine of the player's weapon, which steps through the frames of an attack.

use super::inventory::Inventory;
use crate::world::rules::{Tables, WeaponId};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WeaponState {
    /// The attack in progress, or `None` while the weapon is at rest.
    pub attack: Option<Attack>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attack {
    /// An attack keeps its weapon, even if another is chosen meanwhile.
    pub weapon: WeaponId,
    /// An index into the weapon's attack frames.
    pub step: usize,
    /// The ticks that this step still lasts, the present one included.
    pub ticks_left: u16,
}

impl WeaponState {
    /// Advances by a tick. If a weapon strikes in it, spends the ammunition and returns the weapon.
    pub fn tick(
        &mut self,
        tables: &Tables,
        inventory: &mut Inventory,
        is_firing: bool,
    ) -> Option<WeaponId> {
        if let Some(attack) = &mut self.attack
            && attack.ticks_left > 1
        {
            attack.ticks_left -= 1;
            return None;
        }
        self.attack = self.attack.and_then(|attack| attack.next_step(tables, inventory, is_firing));
        if self.attack.is_none() && is_firing {
            self.attack = inventory.weapon(tables).map(|weapon| Attack::at_step(tables, weapon, 0));
        }

        let attack = self.attack?;
        let weapon = &tables.weapons[attack.weapon];
        if !weapon.attack.frames[attack.step].strikes {
            return None;
        }
        inventory.ammo = inventory.ammo.checked_sub(weapon.ammo)?;
        Some(attack.weapon)
    }
}

impl Attack {
    fn at_step(tables: &Tables, weapon: WeaponId, step: usize) -> Self {
        Self { weapon, step, ticks_left: tables.weapons[weapon].attack.frames[step].ticks }
    }

    /// Returns the step that follows this one, or `None` if the attack is over.
    fn next_step(self, tables: &Tables, inventory: &Inventory, is_firing: bool) -> Option<Self> {
        let weapon = &tables.weapons[self.weapon];
        let last = weapon.attack.frames.len() - 1;
        if self.step == last {
            return None;
        }
        let next = self.step + 1;
        let keeps_firing = is_firing && inventory.weapon(tables) == Some(self.weapon);
        let step = match weapon.repeats_from {
            Some(first_repeated) if next == last && keeps_firing => first_repeated,
            _ => next,
        };
        Some(Self::at_step(tables, self.weapon, step))
    }
}
