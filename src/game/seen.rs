//! The cells that the player has seen. No rule depends on them.

use std::collections::BTreeMap;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::player::{Player, direction_q16};
use crate::math::ONE_Q16;
use crate::world::Scene;
use crate::world::dda::{Ray, first_opaque_hit};

const RANGE_Q16: u32 = 20 * ONE_Q16 as u32;
/// The rays of a fan of a quarter turn are shared out over a few ticks.
const FAN_RAYS: u32 = 128;
const FAN_TICKS: u32 = 16;

/// A word for each square of 8x8 cells.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seen(BTreeMap<[i32; 2], u64>);

impl Seen {
    pub fn contains(&self, cell: IVec2) -> bool {
        let (square, bit) = place(cell);
        self.0.get(&square).is_some_and(|word| word & bit != 0)
    }

    pub(super) fn reveal(&mut self, scene: &Scene, player: &Player) {
        for index in (scene.tick % FAN_TICKS..FAN_RAYS).step_by(FAN_TICKS as usize) {
            let aside_q32 = (index * ((1 << 30) / FAN_RAYS)).wrapping_sub(1 << 29);
            let direction_q28 = direction_q16(player.angle_q32.wrapping_add(aside_q32)) << 12;
            let ray = Ray::new(player.position_q16, direction_q28, RANGE_Q16);
            let hit = first_opaque_hit(&scene.grid, &ray).ok();
            let depths_q16 = (0..hit.map_or(RANGE_Q16, |hit| hit.depth_q16)).step_by(1 << 15);
            let passed = depths_q16.map(|depth_q16| ray.point_at(depth_q16) >> 16);
            for (square, bit) in passed.chain(hit.map(|hit| hit.cell)).map(place) {
                *self.0.entry(square).or_default() |= bit;
            }
        }
    }
}

fn place(cell: IVec2) -> ([i32; 2], u64) {
    ([cell.x >> 3, cell.y >> 3], 1 << ((cell.y & 7) << 3 | cell.x & 7))
}
