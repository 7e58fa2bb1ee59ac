//! The cells that the player has seen, for the automap: a sparse bitmap, which a fan of rays fills
//! in. No rule depends on it.

use std::collections::BTreeMap;

use glam::IVec2;

use super::place::{Place, STEP_HEIGHT_Q16};
use super::player::{EIGHTH_TURN_Q32, Player, direction_q28};
use crate::math::ONE_Q16;
use crate::world::Scene;
use crate::world::dda::{Ray, first_opaque_hit};
use crate::world::trace::first_obstruction_q16;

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
    pub fn contains(&self, cell: IVec2) -> bool {
        self.squares.get(&square_of(cell)).is_some_and(|word| word & bit_of(cell) != 0)
    }

    /// Casts this tick's share of the fan, and marks the cells that its rays pass and hit.
    pub(super) fn reveal(&mut self, scene: &Scene, player: &Player) {
        let leftmost_q32 = player.angle_q32.wrapping_sub(FAN_Q32 / 2);
        for index in (scene.tick % FAN_TICKS..FAN_RAYS).step_by(FAN_TICKS as usize) {
            let angle_q32 = leftmost_q32.wrapping_add(index * (FAN_Q32 / FAN_RAYS));
            let ray = Ray::new(player.position_q16, direction_q28(angle_q32), RANGE_Q16);
            if scene.has_flat_map {
                self.reveal_to_wall(scene, &ray);
            } else {
                self.reveal_floors(scene, player, &ray);
            }
        }
    }

    fn reveal_to_wall(&mut self, scene: &Scene, ray: &Ray) {
        let mut end_q16 = RANGE_Q16;
        if let Ok(hit) = first_opaque_hit(&scene.grid, ray) {
            self.insert(hit.cell);
            end_q16 = hit.depth_q16;
        }
        for depth_q16 in (0..end_q16).step_by(SAMPLE_STEP_Q16) {
            self.insert(ray.point_at(depth_q16) >> 16);
        }
    }

    /// Marks the cells along a ray as far as a level gaze gets, and beyond that those whose floors
    /// are in sight, such as a flight of stairs.
    fn reveal_floors(&mut self, scene: &Scene, player: &Player, ray: &Ray) {
        let eye_q16 = player.eye_q16();
        let obstruction_q16 = |to_q16| first_obstruction_q16(&scene.grid, eye_q16, to_q16);
        let gaze_q16 = obstruction_q16(ray.point_at(RANGE_Q16).extend(eye_q16.z))
            .map_or(RANGE_Q16, |fraction_q16| fraction_q16 * (RANGE_Q16 >> 16));
        // The gaze ends on the side of a cell, and a little farther lies within that cell.
        let gaze_q16 = gaze_q16 + ONE_Q16 as u32 / 64;
        for depth_q16 in (0..RANGE_Q16).step_by(SAMPLE_STEP_Q16).chain([gaze_q16]) {
            let point_q16 = ray.point_at(depth_q16);
            let cell = point_q16 >> 16;
            let is_floor_in_sight = || {
                let floor_q16 = Place::with_room(scene, cell, player.z_q16).floor_q16(scene);
                obstruction_q16(point_q16.extend(floor_q16 + STEP_HEIGHT_Q16)).is_none()
            };
            let is_new = scene.grid.contains(cell) && !self.contains(cell);
            if is_new && (depth_q16 <= gaze_q16 || is_floor_in_sight()) {
                self.insert(cell);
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
