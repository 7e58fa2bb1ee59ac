//! The flood fill of the floors that the player can get to, by walking, climbing and jumping.

use std::collections::HashSet;

use glam::{IVec2, UVec2};

use crate::game::Game;
use crate::game::collision::{PLAYER_RADIUS_Q16, solid_bounds};
use crate::game::gravity::jump_height_q16;
use crate::game::place::{CROUCHING_HEIGHT_Q16, Place, STEP_HEIGHT_Q16, base_q16, cell_at};
use crate::game::player::RUN_Q16;
use crate::game::search::ORTHOGONAL_DIRECTIONS;
use crate::math::{ONE_Q16, point_to_q16};
use crate::world::triggers::Verb;
use crate::world::{Scene, Shape};

/// No jump is followed farther than this many cells, however far it falls.
const LONGEST_JUMP_CELLS: i32 = 12;
/// An item can be taken from this far below it, in a jump, or above it.
const PICKUP_HEIGHTS_Q16: [i32; 2] = [9 * ONE_Q16 / 8, 5 * ONE_Q16 / 8];

/// The air over a floor, as the player finds it.
#[derive(Clone, Copy)]
struct Room {
    /// The lowest and the highest that the floor can be.
    floor_q16: [i32; 2],
    ceiling_q16: i32,
}

impl Room {
    /// Whether there is an opening between two rooms that one can crouch through.
    fn opens_onto(self, other: Self) -> bool {
        let sill_q16 = self.floor_q16[0].max(other.floor_q16[0]);
        self.ceiling_q16.min(other.ceiling_q16) - sill_q16 >= CROUCHING_HEIGHT_Q16
    }
}

pub struct Flood {
    size: UVec2,
    /// For each cell, row by row, a bit for each storey that has been reached.
    storeys: Vec<u16>,
    /// The same places, in the order in which they were reached.
    pub places: Vec<Place>,
    /// The homes of the pushwalls that have gone.
    pub pushed: HashSet<IVec2>,
    /// The lowest and the highest that triggers can take each lift.
    lifts_q16: Vec<[i32; 2]>,
    /// The places that a solid sprite bars.
    barred: HashSet<Place>,
}

impl Flood {
    pub fn new(game: &Game) -> Self {
        let scene = &game.scene;
        let mut flood = Self {
            size: scene.grid.size,
            storeys: vec![0; scene.level().tile_ids().len()],
            places: Vec::new(),
            pushed: HashSet::new(),
            lifts_q16: scene.lifts().iter().map(|lift| [lift.floor_q16; 2]).collect(),
            barred: barred_places(scene),
        };
        flood.add(game.state.player.place(scene));
        flood
    }

    pub fn has(&self, place: Place) -> bool {
        self.storeys_in(place.cell) >> place.storey & 1 != 0
    }

    pub fn has_cell(&self, cell: IVec2) -> bool {
        self.storeys_in(cell) != 0
    }

    /// Whether the player can get near enough to a height in a cell to take what lies there.
    pub fn gets_to(&self, game: &Game, cell: IVec2, z_q16: i32) -> bool {
        let [below_q16, above_q16] = PICKUP_HEIGHTS_Q16;
        places_in(&game.scene, cell).filter(|&place| self.has(place)).any(|place| {
            let Room { floor_q16: [lowest, highest], ceiling_q16 } = self.room(game, place);
            (lowest - above_q16..ceiling_q16.min(highest + below_q16)).contains(&z_q16)
        })
    }

    pub fn add(&mut self, place: Place) {
        if !self.has(place) {
            let index = self.index(place.cell).expect("a place is inside the map");
            self.storeys[index] |= 1 << place.storey;
            self.places.push(place);
        }
    }

    /// Notes that a trigger can do this to a lift.
    pub fn send_lift(&mut self, scene: &Scene, lift: usize, verb: Verb) {
        let [bottom_q16, top_q16] = travel_q16(scene, lift);
        let [lowest_q16, highest_q16] = &mut self.lifts_q16[lift];
        if verb != Verb::Raise {
            *lowest_q16 = bottom_q16;
        }
        if verb != Verb::Lower {
            *highest_q16 = top_q16;
        }
    }

    /// Spreads from cell to cell for as long as it can: down any drop, and up as far as a jump goes.
    pub fn walk(&mut self, game: &Game) {
        let mut next = 0;
        while let Some(&place) = self.places.get(next) {
            let room = self.room(game, place);
            let highest_q16 = room.floor_q16[1] + jump_height_q16(0) + STEP_HEIGHT_Q16;
            for (to, to_room) in Vec::from_iter(self.beside(game, place, room, |it| !self.has(it)))
            {
                if to_room.floor_q16[0] <= highest_q16 {
                    self.add(to);
                }
            }
            next += 1;
        }
    }

    /// Takes a running jump from every place, over the floors that are lower. Returns whether any
    /// lands somewhere new.
    pub fn jump(&mut self, game: &Game) -> bool {
        let count_before = self.places.len();
        for start in self.places.clone() {
            let start_room = self.room(game, start);
            let start_q16 = start_room.floor_q16[1];
            let mut airborne = vec![(start, start_room)];
            let mut known = HashSet::from([start]);
            while let Some((place, room)) = airborne.pop() {
                for (to, to_room) in
                    Vec::from_iter(self.beside(game, place, room, |it| !known.contains(&it)))
                {
                    // The player can take off and land with only the edge of a foot on the floor.
                    let cells = (to.cell - start.cell).abs();
                    let gap_q16 = ((cells - 1) * ONE_Q16 - 2 * PLAYER_RADIUS_Q16).max(IVec2::ZERO);
                    let ticks = gap_q16.as_i64vec2().length_squared().isqrt() as i32 / RUN_Q16;
                    let highest_q16 = start_q16 + jump_height_q16(ticks) + STEP_HEIGHT_Q16;
                    if to_room.floor_q16[0] <= highest_q16
                        && cells.max_element() <= LONGEST_JUMP_CELLS
                    {
                        known.insert(to);
                        self.add(to);
                        airborne
                            .extend((to_room.floor_q16[0] < start_q16).then_some((to, to_room)));
                    }
                }
            }
        }
        self.places.len() > count_before
    }

    /// Returns the places next to one that pass `is_wanted`, and that there is an opening onto.
    fn beside(
        &self,
        game: &Game,
        place: Place,
        room: Room,
        is_wanted: impl Fn(Place) -> bool,
    ) -> impl Iterator<Item = (Place, Room)> {
        let places = ORTHOGONAL_DIRECTIONS
            .into_iter()
            .flat_map(move |it| places_in(&game.scene, place.cell + it));
        let free = places.filter(move |&to| is_wanted(to) && !self.barred.contains(&to));
        free.map(|to| (to, self.room(game, to))).filter(move |&(_, other)| room.opens_onto(other))
    }

    /// A door that is locked, a pane or a pushwall counts as a floor at the height of its top.
    fn room(&self, game: &Game, place: Place) -> Room {
        let scene = &game.scene;
        let is_passable = || match scene.level().tile(place.cell) {
            Some(tile) if tile.shape == Shape::Pushwall => self.pushed.contains(&place.cell),
            Some(tile) if matches!(tile.shape, Shape::Door(_)) => {
                game.missing_key(place.cell).is_none()
            }
            tile => tile.is_some_and(|tile| game.obstacles.arch_side_q16(tile).is_some()),
        };
        let floor_q16 = match (place.lift(scene), place.block(scene)) {
            (Some(lift), _) if game.is_lift_locked(lift) => self.lifts_q16[lift],
            (Some(lift), _) => travel_q16(scene, lift),
            (None, Some(block)) if !is_passable() => [block.heights_q16.y; 2],
            (None, _) => [place.floor_q16(scene); 2],
        };
        Room { floor_q16, ceiling_q16: place.ceiling_q16(scene) }
    }

    fn storeys_in(&self, cell: IVec2) -> u16 {
        self.index(cell).map_or(0, |index| self.storeys[index])
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let cell = cell.as_uvec2();
        cell.cmplt(self.size).all().then(|| (cell.y * self.size.x + cell.x) as usize)
    }
}

fn places_in(scene: &Scene, cell: IVec2) -> impl Iterator<Item = Place> {
    (0..).map(move |storey| Place { cell, storey }).take_while(|place| place.exists(scene))
}

fn travel_q16(scene: &Scene, lift: usize) -> [i32; 2] {
    let [start, end] = scene.lifts()[lift].ends;
    [start.min(end).q16(), start.max(end).q16()]
}

/// A solid sprite in the middle of a cell bars it, if that is a passage between two walls or if the
/// player could not squeeze between two such sprites.
fn barred_places(scene: &Scene) -> HashSet<Place> {
    let is_wall = |cell| scene.level().tile(cell).is_none_or(|tile| tile.shape == Shape::Wall);
    let barred = scene.level().sprites.iter().filter(|sprite| sprite.solid).filter_map(|sprite| {
        let (cell, bounds) = (cell_at(scene, sprite.position), solid_bounds(scene, sprite));
        let radius_q16 = (bounds.max_q16.x - bounds.min_q16.x) / 2;
        let off_centre_q16 =
            (point_to_q16(sprite.position) - (cell << 16i32) - ONE_Q16 / 2).abs().max_element();
        let is_passage =
            [IVec2::X, IVec2::Y].into_iter().any(|it| is_wall(cell - it) && is_wall(cell + it));
        let bars = off_centre_q16 < radius_q16 && (is_passage || radius_q16 > PLAYER_RADIUS_Q16);
        bars.then(|| Place::at(scene, cell, base_q16(scene, sprite)))
    });
    barred.collect()
}
