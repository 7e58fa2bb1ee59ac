//! The random number generator: a 64-bit linear congruential generator (LCG).
//!
//! Saves and demos depend on every number that it gives, so it is written here, where no update of
//! a dependency can change it.

/// The multiplier and the increment are those of Knuth's MMIX.
const MULTIPLIER: u64 = 6364136223846793005;
const INCREMENT: u64 = 1442695040888963407;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rng {
    pub state: u64,
}

impl Rng {
    /// The number of different rolls. A *chance* is a count of these, so this one is a certainty.
    pub const ROLLS: i32 = 256;

    pub fn new(seed: u64) -> Self {
        Self { state: seed }
    }

    /// Returns a number from 0 to 255. It is the top byte, because an LCG's low bits repeat
    /// soonest.
    pub fn roll(&mut self) -> i32 {
        self.state = self.state.wrapping_mul(MULTIPLIER).wrapping_add(INCREMENT);
        (self.state >> 56) as i32
    }
}
