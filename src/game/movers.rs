//! Movers, the parts of the map that move: sliding doors, which close again on a timer, and
//! pushwalls, which glide away once. Both work as in Wolfenstein 3D.

use std::collections::{BTreeMap, BTreeSet};

use glam::IVec2;

use super::Event;
use super::actor::Actor;
use super::collision::{Bounds, solid_sprites};
use super::place::Place;
use crate::math::ONE_Q16;
use crate::world::sound::Cue;
use crate::world::{Face, Pushwall, Scene};

/// A door takes this many ticks to slide open or shut.
const DOOR_SLIDE_TICKS: u32 = 64;
const DOOR_STEP_Q16: i32 = ONE_Q16 / DOOR_SLIDE_TICKS as i32;
/// The ticks from using a door until it starts to close: it opens, and then waits over four
/// seconds.
pub const DOOR_TICKS: u32 = DOOR_SLIDE_TICKS + 300;
/// A pushwall takes 128 ticks to cross a cell.
const PUSH_STEP_Q16: i32 = ONE_Q16 / 128;
/// A pushwall goes this far, unless something stops it sooner.
const PUSH_TRAVEL_Q16: i32 = 2 * ONE_Q16;

/// The doors and pushwalls that are active, each by its index in the scene.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Movers {
    /// For each door that is not shut, the ticks until it starts to close.
    pub door_timers: BTreeMap<usize, u32>,
    /// For each pushwall that is moving, the face that was pushed.
    pub pushes: BTreeMap<usize, Face>,
}

impl Movers {
    /// Starts the timer of each door that is already ajar.
    pub fn new(scene: &Scene) -> Self {
        let ajar = scene.doors().iter().enumerate().filter(|(_, door)| door.open_q16 > 0);
        Self {
            door_timers: ajar.map(|(index, _)| (index, DOOR_TICKS)).collect(),
            pushes: BTreeMap::new(),
        }
    }

    /// Opens a door, or restarts its timer if it is not shut.
    pub fn open(&mut self, scene: &Scene, door: usize, events: &mut Vec<Event>) {
        let was_shut = self.door_timers.insert(door, DOOR_TICKS).is_none();
        if was_shut {
            events.push(sound_in_cell(Cue::DoorOpens, scene.doors()[door].cell));
        }
    }

    /// Restarts the timers of doors, so that they never get to close.
    pub fn keep_open(&mut self, doors: &BTreeSet<usize>) {
        self.door_timers.extend(doors.iter().map(|&door| (door, DOOR_TICKS)));
    }

    /// Has a door close as soon as nobody is in its way.
    pub fn close(&mut self, door: usize) {
        self.door_timers.entry(door).and_modify(|ticks_left| *ticks_left = 0);
    }

    /// Pushes a face of a cell, and returns whether that holds a pushwall which has never moved.
    pub fn push(&mut self, scene: &Scene, cell: IVec2, face: Face) -> bool {
        let is_at_rest_here = |wall: &Pushwall| wall.home == cell && wall.travel_q16 == 0;
        let wall = scene.pushwalls().iter().position(is_at_rest_here);
        self.pushes.extend(wall.map(|wall| (wall, face)));
        wall.is_some()
    }

    /// Moves everything by a tick, but not into the player or into a place that an enemy occupies.
    pub fn tick(
        &mut self,
        scene: &mut Scene,
        player: &Bounds,
        actors: &[Actor],
        events: &mut Vec<Event>,
    ) {
        self.tick_doors(scene, player, actors, events);
        self.tick_pushwalls(scene, player, actors, events);
    }

    fn tick_doors(
        &mut self,
        scene: &mut Scene,
        player: &Bounds,
        actors: &[Actor],
        events: &mut Vec<Event>,
    ) {
        self.door_timers.retain(|&index, ticks_left| {
            let door = scene.doors()[index];
            *ticks_left = ticks_left.saturating_sub(1);
            let heights_q16 = scene.grid.block_at(door.cell).heights_q16;
            let is_held_open = *ticks_left > 0
                || player.overlaps(&Bounds::of_cell_at(door.cell << 16, heights_q16))
                || is_occupied(scene, actors, door.cell, heights_q16.x);
            if !is_held_open && door.open_q16 == ONE_Q16 {
                events.push(sound_in_cell(Cue::DoorCloses, door.cell));
            }
            let step_q16 = if is_held_open { DOOR_STEP_Q16 } else { -DOOR_STEP_Q16 };
            let open_q16 = door.open_q16 + step_q16;
            scene.set_door_q16(index, open_q16);
            // A door that has shut needs no timer.
            open_q16 > 0
        });
    }

    fn tick_pushwalls(
        &mut self,
        scene: &mut Scene,
        player: &Bounds,
        actors: &[Actor],
        events: &mut Vec<Event>,
    ) {
        self.pushes.retain(|&index, &mut pushed| {
            let wall = scene.pushwalls()[index];
            let moved = Pushwall { pushed, travel_q16: wall.travel_q16 + PUSH_STEP_Q16, ..wall };
            let heights_q16 = scene.grid.block_at(wall.cells()[0]).heights_q16;
            // A wall waits for the player to step aside. Any other obstacle stops it for good.
            if player.overlaps(&Bounds::of_cell_at(moved.corner_q16(), heights_q16)) {
                return true;
            }
            let is_blocked = |cell: IVec2| {
                let mut sprites = solid_sprites(scene, Bounds::of_cell_at(cell << 16, heights_q16));
                !wall.cells().contains(&cell)
                    && (is_occupied(scene, actors, cell, heights_q16.x) || sprites.next().is_some())
            };
            let has_moved = !moved.cells().into_iter().any(is_blocked)
                && scene.set_pushwall_q16(index, pushed, moved.travel_q16);
            if has_moved && wall.travel_q16 == 0 {
                events.extend([Event::Secret, sound_in_cell(Cue::WallMoves, wall.home)]);
            }
            has_moved && moved.travel_q16 < PUSH_TRAVEL_Q16
        });
    }
}

/// Whether an enemy occupies the floor of a cell that lies at a height.
fn is_occupied(scene: &Scene, actors: &[Actor], cell: IVec2, floor_q16: i32) -> bool {
    scene.grid.contains(cell) && {
        let place = Place::at(scene, cell, floor_q16);
        actors.iter().any(|actor| actor.occupies(scene, place))
    }
}

fn sound_in_cell(cue: Cue, cell: IVec2) -> Event {
    Event::Sound(cue, Some((cell << 16) + ONE_Q16 / 2))
}
