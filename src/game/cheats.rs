//! An endless fight, for benchmarks and tests. It is no part of the rules, and no player can reach it.

use super::Game;
use super::actor::Mode;
use super::inventory::Inventory;

impl Game {
    /// Revives and rearms the player, and heals and wakes every enemy. If this is called before
    /// each tick, the fight never ends and every tick does about the same work.
    pub(crate) fn keep_fighting(&mut self) {
        self.state.inventory = Inventory::at_start(&self.tables);
        self.state.outcome = None;
        for actor in &mut self.state.actors {
            actor.health = u16::MAX;
            if actor.is_calm() {
                actor.mode = Mode::Chase;
            }
        }
    }
}
