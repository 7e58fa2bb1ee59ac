//! The cells that the player has seen, for the automap: a sparse bitmap, which a fan of rays fills
//! in. No rule depends on it.

use std::collections::BTreeMap;

use glam::IVec2;

use super::player::{EIGHTH_TURN_Q32, Player, direction_q28};
use crate::math::ONE_Q16;
use crate::world::Scene;
use crate::world::dda::{Ray, first_opaque_hit};

const RANGE_Q16: u32 = 20 * ONE_Q16 as u32;
/// The fan spans a quarter turn, which is the usual field of view.
const FAN_Q32: u32 = 2 * EIGHTH_TURN_Q32 as u32;
/// With this many rays, neighbours are a quarter of a cell apart at the end of their range.
const FAN_RAYS: u32 = 128;
/// The fan is spread over this many ticks, so that each tick casts only a few rays.
const FAN_TICKS: u32 = 16;
/// A ray marks the cell that it is in at every half cell of its length.
const SAMPLE_STEP_Q16: usize = ONE_Q16 as usize / 2;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Seen {
    /// Each square of 8x8 cells has a word, with a bit for each cell, row by row.
    pub(super) squares: BTreeMap<[i32; 2], u64>,
}

impl Seen {
    #[cfg(any(front_end, test))]
    pub fn contains(&self, cell: IVec2) -> bool {
        self.squares.get(&square_of(cell)).is_some_and(|word| word & bit_of(cell) != 0)
    }

    /// Casts this tick's share of the fan, and marks the cells that its rays pass and hit.
    pub(super) fn reveal(&mut self, scene: &Scene, player: &Player) {
        let leftmost_q32 = player.angle_q32.wrapping_sub(FAN_Q32 / 2);
        for index in (scene.tick % FAN_TICKS..FAN_RAYS).step_by(FAN_TICKS as usize) {
            let angle_q32 = leftmost_q32.wrapping_add(index * (FAN_Q32 / FAN_RAYS));
            let ray = Ray::new(player.position_q16, direction_q28(angle_q32), RANGE_Q16);
            let mut end_q16 = RANGE_Q16;
            if let Ok(hit) = first_opaque_hit(&scene.grid, &ray) {
                self.insert(hit.cell);
                end_q16 = hit.depth_q16;
            }
            for depth_q16 in (0..end_q16).step_by(SAMPLE_STEP_Q16) {
                self.insert(ray.point_at(depth_q16) >> 16);
            }
        }
    }

    fn insert(&mut self, cell: IVec2) {
        *self.squares.entry(square_of(cell)).or_default() |= bit_of(cell);
    }
}

fn square_of(cell: IVec2) -> [i32; 2] {
    [cell.x.div_euclid(8), cell.y.div_euclid(8)]
}

fn bit_of(cell: IVec2) -> u64 {
    1 << (8 * cell.y.rem_euclid(8) + cell.x.rem_euclid(8))
}
