//! From the passing of time to ticks.

use std::time::Duration;

use crate::world::TICKS_PER_SECOND;

/// After a longer pause the game goes on from where it was, and does not race to catch up.
const LONGEST_FRAME: Duration = Duration::from_millis(500);
pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
const ONE_TICK: u64 = 1_000_000_000;

#[derive(Debug, Default)]
pub struct Clock {
    /// In billionths of a tick, so that no frame rate rounds any time away.
    since_tick: u64,
}

impl Clock {
    /// Returns the number of ticks that have come due.
    pub fn advance(&mut self, elapsed: Duration) -> u64 {
        let total =
            self.since_tick + (elapsed.min(LONGEST_FRAME) * TICKS_PER_SECOND).as_nanos() as u64;
        self.since_tick = total % ONE_TICK;
        total / ONE_TICK
    }

    /// The part of a tick that has passed since the last.
    pub fn fraction(&self) -> f64 {
        self.since_tick as f64 / ONE_TICK as f64
    }
}
