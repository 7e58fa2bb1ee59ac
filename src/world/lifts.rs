//! Lifts: floors that travel between two heights.

use std::collections::HashSet;

use glam::IVec2;

use super::{Face, Height, Level};
use crate::math::from_q16;

/// The cells of one tile that touch along their sides, whose floors move together.
#[doc(alias("elevator", "platform"))]
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lift {
    /// Its cells, starting with the westmost of its northmost row.
    pub cells: Vec<IVec2>,
    /// The height at which it starts, and the other end of its travel.
    pub ends: [Height; 2],
    pub(crate) floor_q16: i32,
}

impl Lift {
    /// The height of its floor now, in cells.
    pub fn floor_height(&self) -> f64 {
        from_q16(self.floor_q16)
    }
}

/// Finds a level's lifts with a flood fill, row by row from the north.
pub fn lifts_of(level: &Level) -> Vec<Lift> {
    let mut lifts = Vec::new();
    if level.tiles().iter().all(|tile| tile.lift_height.is_none()) {
        return lifts;
    }
    let mut taken = HashSet::new();
    for (first, tile) in level.cells() {
        let Some(lift_height) = tile.lift_height.filter(|_| taken.insert(first)) else { continue };
        let mut cells = vec![first];
        let mut next = 0;
        while let Some(&cell) = cells.get(next) {
            let neighbours = Face::ALL.into_iter().map(|face| cell + face.inward());
            let is_alike = |&other: &IVec2| level.tile_id(other) == level.tile_id(first);
            cells.extend(neighbours.filter(is_alike).filter(|&other| taken.insert(other)));
            next += 1;
        }
        let ends = [tile.floor_height, lift_height];
        lifts.push(Lift { cells, ends, floor_q16: tile.floor_height.q16() });
    }
    lifts
}
