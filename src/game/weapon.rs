//! The state machine of the player's weapon, which steps through the frames of an attack.

use super::inventory::Inventory;
use crate::world::rules::WEAPONS;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WeaponState {
    /// The attack in progress, or `None` while the weapon is at rest.
    pub attack: Option<Attack>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attack {
    /// An index into [`WEAPONS`]. An attack keeps its weapon, even if another is chosen meanwhile.
    pub weapon: usize,
    /// An index into the weapon's attack frames.
    pub step: usize,
    /// The ticks that this step still lasts, the present one included.
    pub ticks_left: u16,
}

impl WeaponState {
    /// Advances by a tick. If a weapon strikes in it, spends the ammunition and returns the weapon.
    pub fn tick(&mut self, inventory: &mut Inventory, is_firing: bool) -> Option<usize> {
        if let Some(attack) = &mut self.attack
            && attack.ticks_left > 1
        {
            attack.ticks_left -= 1;
            return None;
        }
        self.attack = self.attack.and_then(|attack| attack.next_step(inventory, is_firing));
        if self.attack.is_none() && is_firing {
            self.attack = Some(Attack::at_step(inventory.weapon(), 0));
        }

        let attack = self.attack?;
        let weapon = &WEAPONS[attack.weapon];
        if !weapon.attack[attack.step].strikes {
            return None;
        }
        if weapon.uses_ammo {
            inventory.ammo = inventory.ammo.checked_sub(1)?;
        }
        Some(attack.weapon)
    }
}

impl Attack {
    fn at_step(weapon: usize, step: usize) -> Self {
        Self { weapon, step, ticks_left: WEAPONS[weapon].attack[step].ticks }
    }

    /// Returns the step that follows this one, or `None` if the attack is over.
    fn next_step(self, inventory: &Inventory, is_firing: bool) -> Option<Self> {
        let weapon = &WEAPONS[self.weapon];
        let last = weapon.attack.len() - 1;
        if self.step == last {
            return None;
        }
        let next = self.step + 1;
        let keeps_firing = is_firing && inventory.weapon() == self.weapon;
        let step = match weapon.repeats_from {
            Some(first_repeated) if next == last && keeps_firing => first_repeated,
            _ => next,
        };
        Some(Self::at_step(self.weapon, step))
    }
}
