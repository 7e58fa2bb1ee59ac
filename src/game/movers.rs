//! Doors and pushwalls.

use std::collections::BTreeMap;

use glam::IVec2;

use super::collision::{Bounds, RADIUS_Q16, solid_sprites};
use crate::math::ONE_Q16;
use crate::world::walk::{Ray, Walk};
use crate::world::{Face, Pushwall, Scene};

const DOOR_STEP_Q16: i32 = ONE_Q16 / 64;
/// From its use until a door starts to close.
pub const DOOR_TICKS: u32 = 364;
const PUSH_STEP_Q16: i32 = ONE_Q16 / 128;
const PUSH_TRAVEL_Q16: i32 = 2 * ONE_Q16;

/// Those that are in motion, by their index in the scene.
#[derive(Debug)]
pub struct Movers {
    /// Ticks until each door that is not shut starts to close.
    doors: BTreeMap<usize, u32>,
    pushes: BTreeMap<usize, Face>,
}

impl Movers {
    pub fn new(scene: &Scene) -> Self {
        let ajar = scene.doors().iter().enumerate().filter(|(_, door)| door.open_q16 > 0);
        Self {
            doors: ajar.map(|(index, _)| (index, DOOR_TICKS)).collect(),
            pushes: BTreeMap::new(),
        }
    }

    /// Sets going the first thing in the ray's way, if that is a door or a pushwall. A door counts
    /// wherever it has slid to, so that one which is closing can be caught.
    pub fn activate(&mut self, scene: &Scene, ray: &Ray) {
        let mut walk = Walk::start(&scene.grid, ray);
        loop {
            if let Some(door) = scene.doors().iter().position(|door| door.cell == walk.cell) {
                self.doors.insert(door, DOOR_TICKS);
                return;
            }
            if let Some(hit) = walk.strike(ray, scene.grid.block_at(walk.cell)) {
                let is_hit = |wall: &Pushwall| wall.home == hit.cell && wall.travel_q16 == 0;
                if let Some(wall) = scene.pushwalls().iter().position(is_hit) {
                    self.pushes.insert(wall, Face::ALL[hit.face as usize]);
                }
                return;
            }
            if !walk.advance(&scene.grid, ray) {
                return;
            }
        }
    }

    /// Nothing moves into the player.
    pub fn tick(&mut self, scene: &mut Scene, player_q16: IVec2) {
        let body = Bounds::around(player_q16, RADIUS_Q16);
        self.doors.retain(|&index, ticks_left| {
            let door = scene.doors()[index];
            *ticks_left = ticks_left.saturating_sub(1);
            let opens = *ticks_left > 0 || body.overlaps(&Bounds::of_cell_at(door.cell << 16));
            let open_q16 = door.open_q16 + if opens { DOOR_STEP_Q16 } else { -DOOR_STEP_Q16 };
            scene.set_door(index, open_q16);
            open_q16 > 0
        });
        self.pushes.retain(|&index, &mut pushed| {
            let wall = scene.pushwalls()[index];
            let moved = Pushwall { pushed, travel_q16: wall.travel_q16 + PUSH_STEP_Q16, ..wall };
            if body.overlaps(&Bounds::of_cell_at(moved.corner_q16())) {
                return true;
            }
            let is_taken = |cell: IVec2| {
                !wall.cells().contains(&cell)
                    && solid_sprites(scene, Bounds::of_cell_at(cell << 16)).next().is_some()
            };
            !moved.cells().into_iter().any(is_taken)
                && scene.set_pushwall(index, pushed, moved.travel_q16)
                && moved.travel_q16 < PUSH_TRAVEL_Q16
        });
    }
}
