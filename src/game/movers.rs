//! Doors and pushwalls.

use std::collections::BTreeMap;

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::Event;
use super::collision::{Bounds, RADIUS_Q16, solid_sprites};
use crate::math::ONE_Q16;
use crate::world::dda::{Ray, traverse};
use crate::world::sound::Cue;
use crate::world::{Face, Pushwall, Scene};

const DOOR_STEP_Q16: i32 = ONE_Q16 / 64;
/// From its use until a door starts to close.
pub const DOOR_TICKS: u32 = 364;
const PUSH_STEP_Q16: i32 = ONE_Q16 / 128;
const PUSH_TRAVEL_Q16: i32 = 2 * ONE_Q16;

/// What a hand meets.
pub enum UseTarget {
    /// With its index in the scene.
    Door(usize),
    Wall(IVec2, Face),
}

/// The first thing in a ray's way. A door counts wherever it has slid to, so that one which is
/// closing can be caught, unless it is wide open.
pub fn use_target(scene: &Scene, ray: &Ray) -> Option<UseTarget> {
    let target = traverse(&scene.grid, ray, |dda, block| {
        if let Some(door) = scene.door_in(dda.cell) {
            return Some(UseTarget::Door(door));
        }
        let hit = dda.intersect_block(ray, block)?;
        Some(UseTarget::Wall(hit.cell, Face::ALL[hit.face as usize]))
    });
    target.ok()
}

/// Those that are in motion, by their index in the scene.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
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

    pub fn open(&mut self, scene: &Scene, door: usize, events: &mut Vec<Event>) {
        if self.doors.insert(door, DOOR_TICKS).is_none() {
            events.push(sound(Cue::DoorOpens, scene.doors()[door].cell));
        }
    }

    /// Does nothing unless the cell holds a pushwall that has never moved.
    pub fn push(&mut self, scene: &Scene, cell: IVec2, face: Face) {
        let is_there = |wall: &Pushwall| wall.home == cell && wall.travel_q16 == 0;
        self.pushes.extend(scene.pushwalls().iter().position(is_there).map(|wall| (wall, face)));
    }

    /// Nothing moves into the player, or into a cell that `is_taken`.
    pub fn tick(
        &mut self,
        scene: &mut Scene,
        player_q16: IVec2,
        is_taken: impl Fn(IVec2) -> bool,
        events: &mut Vec<Event>,
    ) {
        let body = Bounds::around(player_q16, RADIUS_Q16);
        self.doors.retain(|&index, ticks_left| {
            let door = scene.doors()[index];
            *ticks_left = ticks_left.saturating_sub(1);
            let opens = *ticks_left > 0
                || body.overlaps(&Bounds::of_cell_at(door.cell << 16))
                || is_taken(door.cell);
            if !opens && door.open_q16 == ONE_Q16 {
                events.push(sound(Cue::DoorCloses, door.cell));
            }
            let open_q16 = door.open_q16 + if opens { DOOR_STEP_Q16 } else { -DOOR_STEP_Q16 };
            scene.set_door_q16(index, open_q16);
            open_q16 > 0
        });
        self.pushes.retain(|&index, &mut pushed| {
            let wall = scene.pushwalls()[index];
            let moved = Pushwall { pushed, travel_q16: wall.travel_q16 + PUSH_STEP_Q16, ..wall };
            if body.overlaps(&Bounds::of_cell_at(moved.corner_q16())) {
                return true;
            }
            let is_blocked = |cell: IVec2| {
                let mut things = solid_sprites(scene, Bounds::of_cell_at(cell << 16));
                !wall.cells().contains(&cell) && (is_taken(cell) || things.next().is_some())
            };
            let has_moved = !moved.cells().into_iter().any(is_blocked)
                && scene.set_pushwall_q16(index, pushed, moved.travel_q16);
            if has_moved && wall.travel_q16 == 0 {
                events.extend([Event::Secret, sound(Cue::WallMoves, wall.home)]);
            }
            has_moved && moved.travel_q16 < PUSH_TRAVEL_Q16
        });
    }

    pub fn is_valid(&self, scene: &Scene) -> bool {
        self.doors.keys().all(|&door| door < scene.doors().len())
            && self.pushes.keys().all(|&wall| wall < scene.pushwalls().len())
    }
}

fn sound(cue: Cue, cell: IVec2) -> Event {
    Event::Sound(cue, Some((cell << 16) + ONE_Q16 / 2))
}
