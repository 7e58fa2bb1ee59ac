//! Mouse look with a pointer that tells only its position: a terminal's, a tablet, or that of a
//! virtual machine or a remote desktop.

use glam::DVec2;

/// The mouse counts for a sweep across the whole picture, and down it. A sweep across is a full turn,
/// since the pointer cannot go past the edge.
const SWEEP_COUNTS: DVec2 = DVec2::new(4700.0, 1000.0);

/// Turns a pointer's positions into mouse counts.
#[derive(Default)]
pub struct Sweep {
    last_place: Option<DVec2>,
}

impl Sweep {
    /// Takes a place from 0 to 1 across and down the picture, and returns the counts since the last.
    pub fn move_to(&mut self, place: DVec2) -> DVec2 {
        (place - self.last_place.replace(place).unwrap_or(place)) * SWEEP_COUNTS
    }
}
