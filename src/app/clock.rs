//! The accumulator of a fixed-timestep loop, which turns the time between frames into ticks.

use std::time::Duration;

use crate::world::TICKS_PER_SECOND;

/// A longer frame counts as this long, so that the game does not race to catch up after a stall.
const LONGEST_FRAME: Duration = Duration::from_millis(500);
/// The length of a tick, rounded down to a nanosecond.
pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / TICKS_PER_SECOND as u64);
/// The clock counts billionths of a tick. A nanosecond is a whole number of those, so no frame rate
/// loses time to rounding.
const ONE_TICK: u64 = 1_000_000_000;

#[derive(Debug, Default)]
pub struct Clock {
    /// The time since the last tick, in billionths of a tick.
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

    /// Returns the part of a tick that has passed since the last one, for interpolation.
    pub fn fraction(&self) -> f64 {
        self.since_tick as f64 / ONE_TICK as f64
    }
}
