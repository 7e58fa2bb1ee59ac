//! Muzzle flashes. They are only seen, and follow from the state, so no save or demo holds them.

use glam::{IVec3, Vec3Swizzles};

use super::Game;
use super::actor::Mode;
use crate::limits;
use crate::math::{from_q16, point_from_q16};
use crate::world::rules::{Aim, AttackFrame, WEAPONS};
use crate::world::{Light, Rgb};

/// A flash lasts for the first ticks of the step of an attack that fires the shot.
const FLASH_TICKS: u16 = 4;
const FLASH_COLOUR: Rgb = [255, 200, 130];
const FLASH_INTENSITY: f64 = 1.2;
/// In cells.
const FLASH_RADIUS: f64 = 3.5;

impl Game {
    /// Lights the scene with the shots that are being fired: the player's, and the nearest others.
    pub(super) fn update_flashes(&mut self) {
        let (player, weapon) = (&self.state.player, self.state.weapon.attack);
        let own = weapon.filter(|attack| {
            let weapon = &WEAPONS[attack.weapon];
            weapon.uses_ammo && is_flashing(&weapon.attack[attack.step], attack.ticks_left)
        });
        let mut shooters_q16 = Vec::from_iter(own.map(|_| player.feet_q16()));
        for (actor, spawn) in self.state.actors.iter().zip(&self.spawns.enemies) {
            let kind = spawn.enemy.kind;
            if let Mode::Attack { step, ticks_left } = actor.mode
                && kind.aim != Aim::Bite
                && is_flashing(&kind.attack[step], ticks_left)
            {
                shooters_q16.push(actor.feet_q16());
            }
        }
        shooters_q16.sort_by_key(|&it| (it - player.feet_q16()).abs().max_element());
        // Once the level has ended, weapons stand still, and a flash would stay on.
        let count = if self.state.outcome.is_none() { limits::FLASHES } else { 0 };
        self.scene.set_flashes(shooters_q16.into_iter().take(count).map(flash_over));
    }
}

fn is_flashing(step: &AttackFrame, ticks_left: u16) -> bool {
    step.strikes && step.ticks.saturating_sub(ticks_left) < FLASH_TICKS
}

fn flash_over(feet_q16: IVec3) -> Light {
    let position = point_from_q16(feet_q16.xy());
    Light::new(position.x, position.y, FLASH_COLOUR)
        .with_z(Some(from_q16(feet_q16.z)))
        .with_intensity(FLASH_INTENSITY)
        .with_radius(FLASH_RADIUS)
}
