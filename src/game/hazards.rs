//! Floors that hurt or slow the player. Enemies are at home on them.

use super::Game;
use super::place::Place;
use crate::world::TICKS_PER_SECOND;
use crate::world::triggers::Hazard;

/// A floor does its damage in two pulses a second.
const PULSE_TICKS: u32 = TICKS_PER_SECOND / 2;

impl Game {
    /// Returns the hazard of the floor that the player stands on. A jump clears it, and so does a
    /// foot on a ledge.
    pub(super) fn hazard(&self) -> Option<Hazard> {
        let (scene, player) = (&self.scene, &self.state.player);
        let hazard = *scene.level().gameplay.hazards.get(&player.cell().to_array())?;
        let floor_q16 = Place::marked(scene, player.cell(), hazard.z).floor_q16(scene);
        (self.spawns.has_combat && player.z_q16 == floor_q16).then_some(hazard)
    }

    pub(super) fn tick_hazard(&mut self) {
        if self.scene.tick.is_multiple_of(PULSE_TICKS)
            && let Some(hazard) = self.hazard()
        {
            // Every other pulse rounds up, so that two add up to an odd damage.
            let rounding = self.scene.tick / PULSE_TICKS % 2;
            self.damage_player((i32::from(hazard.damage) + rounding as i32) / 2, None);
        }
    }
}
