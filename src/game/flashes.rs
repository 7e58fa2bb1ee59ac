//! The light of muzzle flashes and projectiles. It is only seen, and follows from the state, so no
//! save or demo holds it.

use glam::{IVec3, Vec3Swizzles};

use super::Game;
use super::actor::Mode;
use crate::limits;
use crate::math::{from_q16, point_from_q16};
use crate::world::rules::{Aim, AttackKind};
use crate::world::{Light, Rgb};

/// A flash lasts for the first ticks of the step of an attack that fires the shot.
const FLASH_TICKS: u16 = 4;
const FLASH_COLOUR: Rgb = [255, 200, 130];
const FLASH_INTENSITY: f64 = 1.2;
/// In cells.
const FLASH_RADIUS: f64 = 3.5;

impl Game {
    /// Lights the scene with the shots and the projectiles that are nearest to the player, and tells
    /// it which flames are near enough to flicker.
    pub(super) fn update_flashes(&mut self) {
        self.scene.player_position = Some(point_from_q16(self.state.player.position_q16));
        if !self.scene.light_tiles.covers_map {
            return;
        }
        let (player, tables) = (&self.state.player, &self.tables);
        let own = self.state.weapon.attack.filter(|attack| {
            is_flashing(&tables.weapons[attack.weapon].attack, attack.step, attack.ticks_left)
        });
        let shooters =
            self.state.actors.iter().zip(&self.spawns.enemies).filter(|(actor, spawn)| {
                matches!(actor.mode, Mode::Attack { step, ticks_left }
                if is_flashing(&tables.enemies[spawn.enemy.kind].attack, step, ticks_left))
            });
        let muzzles_q16 =
            own.map(|_| player.eye_q16()).into_iter().chain(shooters.map(|(it, _)| it.eye_q16()));
        let projectiles = self.state.projectiles.iter();
        let glows = projectiles.filter_map(|it| {
            Some((it.position_q16, tables.projectiles[self.spawns.projectiles[it.kind].0].light?))
        });
        let mut sources = Vec::from_iter(muzzles_q16.map(|it| (it, FLASH_COLOUR)).chain(glows));
        sources.sort_by_key(|&(it, _)| (it - player.eye_q16()).abs().max_element());
        // Once the level has ended, weapons stand still, and a flash would stay on.
        let count = if self.state.outcome.is_none() { limits::FLASHES } else { 0 };
        self.scene.set_flashes(sources.into_iter().take(count).map(light_at));
    }
}

fn is_flashing(attack: &AttackKind, step: usize, ticks_left: u16) -> bool {
    let step = attack.frames[step];
    matches!(attack.aim, Aim::Gun | Aim::Marksman)
        && step.strikes
        && step.ticks.saturating_sub(ticks_left) < FLASH_TICKS
}

fn light_at((point_q16, colour): (IVec3, Rgb)) -> Light {
    let position = point_from_q16(point_q16.xy());
    Light::new(position.x, position.y, colour)
        .with_z(Some(from_q16(point_q16.z)))
        .with_height(0.0)
        .with_intensity(FLASH_INTENSITY)
        .with_radius(FLASH_RADIUS)
}
