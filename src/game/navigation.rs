//! Pathfinding and sound propagation, both by breadth-first search over the cells.
//!
//! One search from the player gives a flow field: the number of steps from each cell to the player.
//! All enemies share it, so its cost does not grow with their number.

use std::collections::{HashMap, VecDeque};

use glam::IVec2;

use super::actor::Actor;
use super::collision::Obstacles;
use super::inventory::Inventory;
use crate::world::gameplay::Special;
use crate::world::{Axis, Scene, Shape};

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

/// The steps to the four neighbours that share a side with a cell.
pub const ORTHOGONAL_DIRECTIONS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Terrain {
    Blocked,
    /// The cell can be walked, except while a pushwall is in it.
    Free,
    /// A door or an archway, which can be passed only along its axis.
    Doorway(Axis),
}

/// The navigation grid. All of it can be rebuilt from the game's state, so no save holds it.
#[derive(Debug)]
pub struct NavGrid {
    /// The terrain of each cell, row by row. It is left empty in a level with no enemies.
    terrain: Vec<Terrain>,
    /// How many living enemies have each cell as their goal.
    claims: HashMap<IVec2, u32>,
    flow_field: DistanceField,
    flow_field_key: Option<FlowFieldKey>,
}

/// All that a flow field depends on. The field is computed again only when this changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct FlowFieldKey {
    player_cell: IVec2,
    keys: u8,
    /// Pushwalls never move back, so the sum of their travel changes whenever any of them moves.
    pushwall_travel_q16: i64,
}

impl NavGrid {
    pub fn new(scene: &Scene, obstacles: &Obstacles, actors: &[Actor]) -> Self {
        let mut nav = Self {
            terrain: if actors.is_empty() { Vec::new() } else { classify_cells(scene, obstacles) },
            claims: HashMap::new(),
            flow_field: DistanceField::default(),
            flow_field_key: None,
        };
        for actor in actors.iter().filter(|actor| actor.is_alive()) {
            nav.claim(actor.goal);
        }
        nav
    }

    pub fn is_claimed(&self, cell: IVec2) -> bool {
        self.claims.get(&cell).is_some_and(|&count| count > 0)
    }

    pub fn claim(&mut self, cell: IVec2) {
        *self.claims.entry(cell).or_default() += 1;
    }

    pub fn release(&mut self, cell: IVec2) {
        self.claims.entry(cell).and_modify(|count| *count -= 1);
    }

    /// Whether an enemy can take a step in one of the [`DIRECTIONS`], if it waits for doors to
    /// open.
    ///
    /// A diagonal step must not cut a corner. Enemies open a locked door only if the player has its
    /// key, so they never let the player past a lock.
    pub fn allows(&self, scene: &Scene, inventory: &Inventory, from: IVec2, step: IVec2) -> bool {
        let is_along = |axis: Axis| step[1 - axis as usize] == 0;
        let is_free = |cell| self.terrain(scene, cell) == Terrain::Free;
        let is_locked = |cell| match scene.level().gameplay.special(cell) {
            Some(Special::Lock(key)) => !inventory.has_key(key),
            _ => false,
        };
        if let Terrain::Doorway(axis) = self.terrain(scene, from)
            && !is_along(axis)
        {
            return false;
        }
        match self.terrain(scene, from + step) {
            Terrain::Blocked => false,
            Terrain::Doorway(axis) => is_along(axis) && !is_locked(from + step),
            Terrain::Free if step.x == 0 || step.y == 0 => true,
            Terrain::Free => is_free(from + step.with_x(0)) && is_free(from + step.with_y(0)),
        }
    }

    /// Brings [`Self::steps_to_player`] up to date.
    pub fn update_flow_field(&mut self, scene: &Scene, inventory: &Inventory, player_cell: IVec2) {
        let pushwall_travel_q16 =
            scene.pushwalls().iter().map(|wall| i64::from(wall.travel_q16)).sum();
        let key = FlowFieldKey { player_cell, keys: inventory.keys, pushwall_travel_q16 };
        if self.flow_field_key != Some(key) {
            self.flow_field = DistanceField::new(player_cell, |from, step| {
                self.allows(scene, inventory, from, step)
            });
            self.flow_field_key = Some(key);
        }
    }

    /// Returns the length of the shortest path, or `None` if the player is far off or cut off.
    pub fn steps_to_player(&self, cell: IVec2) -> Option<u16> {
        self.flow_field.steps(cell)
    }

    fn terrain(&self, scene: &Scene, cell: IVec2) -> Terrain {
        let grid = &scene.grid;
        if !grid.contains(cell) {
            return Terrain::Blocked;
        }
        match self.terrain[cell.y as usize * grid.size.x as usize + cell.x as usize] {
            Terrain::Free if scene.is_blocked(cell) => Terrain::Blocked,
            terrain => terrain,
        }
    }
}

fn classify_cells(scene: &Scene, obstacles: &Obstacles) -> Vec<Terrain> {
    let level = scene.level();
    let cells = level.cells().map(|(_, tile)| match tile.shape {
        Shape::Open | Shape::Pushwall => Terrain::Free,
        Shape::Door(axis) => Terrain::Doorway(axis),
        Shape::Pane(axis) if obstacles.arch_side_q16(tile).is_some() => Terrain::Doorway(axis),
        Shape::Pane(_) | Shape::Wall => Terrain::Blocked,
    });
    let mut terrain: Vec<Terrain> = cells.collect();
    for sprite in level.sprites.iter().filter(|sprite| sprite.solid) {
        let cell = sprite.position.as_uvec2();
        terrain[(cell.y * level.size().x + cell.x) as usize] = Terrain::Blocked;
    }
    terrain
}

/// Returns the cells that a sound reaches. It passes see-through walls, and doors that are ajar.
pub fn propagate_sound(scene: &Scene, source: IVec2) -> DistanceField {
    DistanceField::new(source, |from, step| {
        let Some(tile) = scene.level().tile(from + step) else { return false };
        let block = scene.grid.block_at(from + step);
        let is_ajar = matches!(tile.shape, Shape::Door(_)) && block.slide_q16 != IVec2::ZERO;
        block.is_empty() || is_ajar || block.is_see_through()
    })
}

/// The fewest orthogonal steps from a centre to each cell, found by breadth-first search. It covers
/// only a square around the centre, so that its cost does not grow with the map.
#[derive(Debug, Default)]
pub struct DistanceField {
    centre: IVec2,
    /// The square's cells, row by row. One that cannot be reached has `None`.
    steps: Vec<Option<u16>>,
}

impl DistanceField {
    /// From the middle of a map of 64x64 cells, the size of Wolfenstein's, this covers all of it.
    const RADIUS: i32 = 32;
    const SIDE: u32 = 2 * Self::RADIUS as u32 + 1;

    /// Searches from `centre`. `allows` is given a cell and a step, and says if that can be taken.
    fn new(centre: IVec2, allows: impl Fn(IVec2, IVec2) -> bool) -> Self {
        let mut field = Self { centre, steps: vec![None; Self::SIDE.pow(2) as usize] };
        let middle = field.steps.len() / 2;
        field.steps[middle] = Some(0);
        let mut queue = VecDeque::from([(centre, 0)]);
        while let Some((cell, steps)) = queue.pop_front() {
            for step in ORTHOGONAL_DIRECTIONS {
                if let Some(index) = field.index(cell + step)
                    && field.steps[index].is_none()
                    && allows(cell, step)
                {
                    field.steps[index] = Some(steps + 1);
                    queue.push_back((cell + step, steps + 1));
                }
            }
        }
        field
    }

    /// Returns the steps to a cell, or `None` if it is outside the square or cannot be reached.
    pub fn steps(&self, cell: IVec2) -> Option<u16> {
        self.steps.get(self.index(cell)?).copied().flatten()
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        // A negative coordinate wraps to a huge one, so one comparison tests both bounds.
        let local = (cell - self.centre + Self::RADIUS).as_uvec2();
        (local.max_element() < Self::SIDE).then(|| (local.y * Self::SIDE + local.x) as usize)
    }
}
