//! Chance. Saves and demos depend on every roll, so the generator is ours and never changes.

use serde::{Deserialize, Serialize};

/// A linear congruential generator, with the constants of Knuth's MMIX.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rng(u64);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// From 0 to 255.
    pub fn roll(&mut self) -> i32 {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 56) as i32
    }
}
