//! Pathfinding and sound propagation, over a graph whose nodes are the floors of the cells.
//!
//! One search from the player gives a flow field: the number of steps from each place to the
//! player. All enemies share it, so its cost does not grow with their number. The graph is directed,
//! since an enemy can drop from a ledge that it cannot climb. A lift is one node that has two
//! heights, so the graph stays the same as lifts move.

use std::collections::HashMap;

use glam::IVec2;

use super::actor::Actor;
use super::collision::Obstacles;
use super::locks::Access;
use super::place::{Place, STANDING_HEIGHT_Q16, STEP_HEIGHT_Q16, base_q16, solids_of};
use super::search::DistanceField;
use crate::world::solids::{floor_slot, gaps};
use crate::world::{Axis, Height, Scene, Shape};

/// The steps to a cell's eight neighbours, by eighths of a turn from east towards south.
pub const DIRECTIONS: [IVec2; 8] = [
    IVec2::new(1, 0),
    IVec2::new(1, 1),
    IVec2::new(0, 1),
    IVec2::new(-1, 1),
    IVec2::new(-1, 0),
    IVec2::new(-1, -1),
    IVec2::new(0, -1),
    IVec2::new(1, -1),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Terrain {
    Blocked,
    /// The floor can be walked, except while a wall or a pushwall stands on it.
    Free,
    /// A door or an archway, which can be passed only along its axis.
    Doorway(Axis),
}

/// One storey of a tile.
#[derive(Clone, Copy, Debug)]
struct Floor {
    /// The heights at which it can be, which differ only for a lift.
    heights_q16: [i32; 2],
    ceiling_q16: i32,
    terrain: Terrain,
}

impl Floor {
    fn is_fixed(&self) -> bool {
        self.heights_q16[0] == self.heights_q16[1]
    }
}

/// A step to a neighbouring place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    pub to: Place,
    /// The height of the floor that it leaves. A lift has to be brought there first.
    pub from_q16: i32,
    /// The height of the floor that it reaches, likewise.
    pub to_q16: i32,
}

impl Edge {
    /// Whether each of its ends is at the right height already, or is a lift that can be called.
    fn needs_no_locked_lift(&self, scene: &Scene, access: Access, from: Place) -> bool {
        [(from, self.from_q16), (self.to, self.to_q16)].into_iter().all(|(place, z_q16)| {
            place.lift(scene).is_none()
                || place.floor_q16(scene) == z_q16
                || access.missing_key(scene, place.cell).is_none()
        })
    }

    /// Whether it can be walked now, and back again: with no drop, and no wait for a lift.
    pub fn is_level(&self, scene: &Scene, from: Place) -> bool {
        self.from_q16 - self.to_q16 <= STEP_HEIGHT_Q16
            && [from.floor_q16(scene), self.to.floor_q16(scene)] == [self.from_q16, self.to_q16]
    }
}

/// The navigation grid. All of it can be rebuilt from the game's state, so no save holds it.
#[derive(Debug)]
pub struct NavGrid {
    /// The floors of each tile, from the ground up.
    floors: Vec<Vec<Floor>>,
    /// The most floors that any tile has.
    storeys: u8,
    /// For each cell, row by row, a bit for each storey that a solid sprite blocks. It is left
    /// empty in a level with no enemies.
    cluttered: Vec<u8>,
    /// How many living enemies have each place as their goal.
    claims: HashMap<Place, u32>,
    flow_field: DistanceField,
    flow_field_key: Option<FlowFieldKey>,
}

/// All that a flow field depends on. The field is computed again only when this changes.
#[derive(Clone, Debug, PartialEq, Eq)]
struct FlowFieldKey {
    player: Place,
    keys: u8,
    locks_revision: u32,
    locked_lifts_q16: Vec<i32>,
    /// Pushwalls never move back, so the sum of their travel changes whenever any of them moves.
    pushwall_travel_q16: i64,
}

impl NavGrid {
    pub fn new(scene: &Scene, obstacles: &Obstacles, actors: &[Actor]) -> Self {
        let tiles = 0..scene.level().tiles().len();
        let floors: Vec<_> = tiles.map(|tile| floors_of(scene, obstacles, tile)).collect();
        let mut nav = Self {
            storeys: floors.iter().map(Vec::len).max().unwrap_or(0) as u8,
            floors,
            cluttered: if actors.is_empty() { Vec::new() } else { find_clutter(scene) },
            claims: HashMap::new(),
            flow_field: DistanceField::default(),
            flow_field_key: None,
        };
        for actor in actors.iter().filter(|actor| actor.is_alive()) {
            nav.claim(actor.goal);
        }
        nav
    }

    pub fn is_claimed(&self, place: Place) -> bool {
        self.claims.get(&place).is_some_and(|&count| count > 0)
    }

    pub fn claim(&mut self, place: Place) {
        *self.claims.entry(place).or_default() += 1;
    }

    pub fn release(&mut self, place: Place) {
        self.claims.entry(place).and_modify(|count| *count -= 1);
    }

    /// Returns where an enemy can get by a step in one of the [`DIRECTIONS`], if it waits for doors
    /// and lifts. From a lift there may be two such places, one at each end of its travel.
    pub fn edges(
        &self,
        scene: &Scene,
        access: Access,
        from: Place,
        step: IVec2,
    ) -> impl Iterator<Item = Edge> + use<> {
        let is_open = |edge: &Edge| {
            let is_diagonal = step.x != 0 && step.y != 0;
            self.is_passable(scene, access, from, edge.to)
                && edge.needs_no_locked_lift(scene, access, from)
                && !(is_diagonal && self.cuts_corner(scene, from, edge))
        };
        self.landings(scene, from, step).map(|edge| edge.filter(is_open)).into_iter().flatten()
    }

    /// Brings [`Self::steps_to_player`] up to date.
    pub fn update_flow_field(&mut self, scene: &Scene, access: Access, player: Place) {
        let pushwall_travel_q16 =
            scene.pushwalls().iter().map(|wall| i64::from(wall.travel_q16)).sum();
        let locked =
            scene.lifts().iter().filter(|it| access.missing_key(scene, it.cells[0]).is_some());
        let key = FlowFieldKey {
            player,
            keys: access.inventory.keys,
            locks_revision: access.locks.revision,
            locked_lifts_q16: locked.map(|lift| lift.floor_q16).collect(),
            pushwall_travel_q16,
        };
        if self.flow_field_key.as_ref() != Some(&key) {
            // The search spreads away from the player, so it follows each drop backwards.
            self.flow_field = DistanceField::new(player, self.storeys, |nearer, farther| {
                let leads_back = || {
                    let landings = self.landings(scene, farther, nearer.cell - farther.cell);
                    landings.iter().flatten().any(|edge| {
                        edge.to == nearer && edge.needs_no_locked_lift(scene, access, farther)
                    })
                };
                self.is_passable(scene, access, nearer, farther)
                    && (scene.has_flat_map || leads_back())
            });
            self.flow_field_key = Some(key);
        }
    }

    /// Returns the length of the shortest path, or `None` if the player is far off or cut off.
    pub fn steps_to_player(&self, place: Place) -> Option<u16> {
        self.flow_field.steps(place)
    }

    /// Returns the places that a sound reaches. It passes wherever the air of two places meets,
    /// through see-through walls, and through doors that are ajar.
    pub fn propagate_sound(&self, scene: &Scene, source: Place) -> DistanceField {
        DistanceField::new(source, self.storeys, |from, to| {
            if self.floor(scene, to).is_none() {
                return false;
            }
            let has_opening = from.floor_q16(scene).max(to.floor_q16(scene))
                < from.ceiling_q16(scene).min(to.ceiling_q16(scene));
            has_opening
                && to.block(scene).is_none_or(|block| {
                    let is_ajar =
                        block.slide_q16 != IVec2::ZERO && scene.door_in(to.cell).is_some();
                    is_ajar || block.is_see_through()
                })
        })
    }

    /// Whether the terrain allows a step between two places, whatever their heights. Enemies open a
    /// locked door only if the player has its key, so they never let the player past a lock.
    fn is_passable(&self, scene: &Scene, access: Access, from: Place, to: Place) -> bool {
        let is_along = |axis: Axis| (to.cell - from.cell)[1 - axis as usize] == 0;
        let is_locked =
            || scene.door_in(to.cell).is_some() && access.missing_key(scene, to.cell).is_some();
        let can_enter = match self.terrain(scene, to) {
            Terrain::Blocked => false,
            Terrain::Doorway(axis) => is_along(axis) && !is_locked(),
            Terrain::Free => true,
        };
        can_enter && !matches!(self.terrain(scene, from), Terrain::Doorway(axis) if !is_along(axis))
    }

    /// A diagonal step is allowed only where both ways round it are free, and lead to the same
    /// floor without a lift.
    fn cuts_corner(&self, scene: &Scene, from: Place, edge: &Edge) -> bool {
        let is_fixed = |place| self.floor(scene, place).is_some_and(Floor::is_fixed);
        let step = edge.to.cell - from.cell;
        let goes_round = |first_step: IVec2| {
            let [Some(Edge { to: side, .. }), _] = self.landings(scene, from, first_step) else {
                return false;
            };
            let [second, _] = self.landings(scene, side, step - first_step);
            self.terrain(scene, side) == Terrain::Free
                && [from, side, edge.to].into_iter().all(is_fixed)
                && second.is_some_and(|second| second.to == edge.to)
        };
        !(goes_round(step.with_x(0)) && goes_round(step.with_y(0)))
    }

    /// Returns the floors that a step lands on, going by heights alone. From a lift, the first is
    /// the landing from the end that it is nearer to, and the second is any other.
    fn landings(&self, scene: &Scene, from: Place, step: IVec2) -> [Option<Edge>; 2] {
        let Some(floor) = self.floor(scene, from) else { return [None; 2] };
        let landing = |from_q16| self.landing(scene, floor, from_q16, from.cell + step);
        if floor.is_fixed() {
            return [landing(floor.heights_q16[0]), None];
        }
        let mut heights_q16 = floor.heights_q16;
        heights_q16.sort_by_key(|height_q16| height_q16.abs_diff(from.floor_q16(scene)));
        let [first, second] = heights_q16.map(landing);
        [first, second.filter(|second| first.is_none_or(|first| first.to != second.to))]
    }

    /// Returns the edge to a cell's highest floor that is at most a step up, if there is headroom
    /// on the way.
    fn landing(&self, scene: &Scene, from: &Floor, from_q16: i32, cell: IVec2) -> Option<Edge> {
        let mut floors = self.floors_in(scene, cell).iter().enumerate().rev();
        let (storey, floor, to_q16) = floors.find_map(|(storey, floor)| {
            let heights_q16 = floor.heights_q16.into_iter();
            Some((storey, floor, heights_q16.filter(|&z| z <= from_q16 + STEP_HEIGHT_Q16).max()?))
        })?;
        let headroom_q16 = from.ceiling_q16.min(floor.ceiling_q16) - from_q16.max(to_q16);
        let to = Place { cell, storey: storey as u8 };
        (headroom_q16 >= STANDING_HEIGHT_Q16).then_some(Edge { to, from_q16, to_q16 })
    }

    fn floors_in(&self, scene: &Scene, cell: IVec2) -> &[Floor] {
        scene.level().tile_id(cell).map_or(&[], |id| &self.floors[usize::from(id.0)])
    }

    fn floor(&self, scene: &Scene, place: Place) -> Option<&Floor> {
        self.floors_in(scene, place.cell).get(usize::from(place.storey))
    }

    fn terrain(&self, scene: &Scene, place: Place) -> Terrain {
        let Some(floor) = self.floor(scene, place) else { return Terrain::Blocked };
        let is_cluttered = self.cluttered[cell_index(scene, place.cell)] >> place.storey & 1 != 0;
        let has_wall = floor.terrain == Terrain::Free && place.block(scene).is_some();
        if is_cluttered || has_wall { Terrain::Blocked } else { floor.terrain }
    }
}

/// Returns the floors of the tile that has this index. On a flat map, nobody gets onto the roof.
fn floors_of(scene: &Scene, obstacles: &Obstacles, index: usize) -> Vec<Floor> {
    let tile = &scene.level().tiles()[index];
    let solids = solids_of(scene, index);
    let storeys = if scene.has_flat_map { 1 } else { usize::MAX };
    let box_storey = floor_slot(solids, scene.grid.blocks[index].heights_q16.x);
    let floors = gaps(solids).take(storeys).enumerate().map(|(storey, gap)| {
        let lift_q16 = tile.lift_height.filter(|_| storey == 0).map(Height::q16);
        let terrain = match tile.shape {
            _ if storey != box_storey => Terrain::Free,
            Shape::Open | Shape::Pushwall | Shape::Wall => Terrain::Free,
            Shape::Door(axis) => Terrain::Doorway(axis),
            Shape::Pane(axis) if obstacles.arch_side_q16(tile).is_some() => Terrain::Doorway(axis),
            Shape::Pane(_) => Terrain::Blocked,
        };
        let heights_q16 = [gap.floor_q16, lift_q16.unwrap_or(gap.floor_q16)];
        Floor { heights_q16, ceiling_q16: gap.ceiling_q16, terrain }
    });
    floors.collect()
}

fn find_clutter(scene: &Scene) -> Vec<u8> {
    let mut cluttered = vec![0; scene.level().tile_ids().len()];
    for sprite in scene.level().sprites.iter().filter(|sprite| sprite.solid) {
        let place = Place::at(scene, sprite.position.as_ivec2(), base_q16(scene, sprite));
        cluttered[cell_index(scene, place.cell)] |= 1 << place.storey;
    }
    cluttered
}

fn cell_index(scene: &Scene, cell: IVec2) -> usize {
    cell.y as usize * scene.grid.size.x as usize + cell.x as usize
}
