//! Where enemies can walk and noise can carry, cell by cell.

use std::collections::{HashMap, VecDeque};

use glam::IVec2;

use super::actor::Actor;
use super::collision::Obstacles;
use super::inventory::Inventory;
use crate::world::gameplay::Special;
use crate::world::grid::SEE_THROUGH;
use crate::world::{Axis, Scene, Shape};

/// By eighths of a turn from east.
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
enum Ground {
    Blocked,
    /// Unless a pushwall is there now.
    Free,
    /// A doorway or an archway.
    Gate(Axis),
}

/// It holds nothing that does not follow from the state of the game.
#[derive(Debug)]
pub struct NavGrid {
    /// Row by row; empty in a level with no enemies.
    ground: Vec<Ground>,
    /// How many living enemies are in, or on their way to, each cell.
    claims: HashMap<IVec2, u32>,
    flow_field: DistanceField,
    /// The player's cell and keys and the pushwalls' travel, for which the trail was laid.
    flow_field_key: Option<(IVec2, u8, i64)>,
}

impl NavGrid {
    pub fn new(scene: &Scene, obstacles: &Obstacles, actors: &[Actor]) -> Self {
        let (ground, claims, flow_field, flow_field_key) = Default::default();
        let mut nav = Self { ground, claims, flow_field, flow_field_key };
        if !actors.is_empty() {
            nav.survey(scene, obstacles);
        }
        actors.iter().filter(|actor| actor.is_alive()).for_each(|actor| nav.claim(actor.goal));
        nav
    }

    pub fn survey(&mut self, scene: &Scene, obstacles: &Obstacles) {
        let level = scene.level();
        let ground = level.cells().map(|(_, tile)| match tile.shape {
            Shape::Open | Shape::Pushwall => Ground::Free,
            Shape::Door(axis) => Ground::Gate(axis),
            Shape::Pane(axis) if obstacles.side_width_q16(tile).is_some() => Ground::Gate(axis),
            Shape::Pane(_) | Shape::Wall => Ground::Blocked,
        });
        self.ground = ground.collect();
        for cell in level.sprites.iter().filter(|it| it.solid).map(|it| it.position.as_uvec2()) {
            self.ground[(cell.y * level.size().x + cell.x) as usize] = Ground::Blocked;
        }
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

    /// Whether one of [`DIRECTIONS`] can be taken, once a door has opened. It cuts no corner. Enemies
    /// open a lock only if the player has its key, so they never let the player past one.
    pub fn allows(&self, scene: &Scene, inventory: &Inventory, from: IVec2, step: IVec2) -> bool {
        let ground = |cell| self.ground(scene, cell);
        let is_along = |axis: Axis| step[1 - axis as usize] == 0;
        let is_locked = |cell| matches!(scene.level().gameplay.special(cell), Some(Special::Lock(key)) if !inventory.has_key(key));
        let is_rounded = |side: IVec2| ground(from + side) == Ground::Free;
        !matches!(ground(from), Ground::Gate(axis) if !is_along(axis))
            && match ground(from + step) {
                Ground::Blocked => false,
                Ground::Gate(axis) => is_along(axis) && !is_locked(from + step),
                Ground::Free if step.x * step.y == 0 => true,
                Ground::Free => is_rounded(step.with_x(0)) && is_rounded(step.with_y(0)),
            }
    }

    /// Brings [`Self::steps_to_player`] up to date.
    pub fn update_flow_field(&mut self, scene: &Scene, inventory: &Inventory, player: IVec2) {
        let travel_q16 = scene.pushwalls().iter().map(|wall| i64::from(wall.travel_q16)).sum();
        let wanted = Some((player, inventory.keys, travel_q16));
        if self.flow_field_key != wanted {
            self.flow_field =
                DistanceField::new(player, |from, step| self.allows(scene, inventory, from, step));
            self.flow_field_key = wanted;
        }
    }

    /// `None` if the player is far off or out of reach.
    pub fn steps_to_player(&self, cell: IVec2) -> Option<u16> {
        self.flow_field.steps(cell)
    }

    fn ground(&self, scene: &Scene, cell: IVec2) -> Ground {
        let grid = &scene.grid;
        if !grid.contains(cell) {
            return Ground::Blocked;
        }
        match self.ground[cell.y as usize * grid.size.x as usize + cell.x as usize] {
            Ground::Free if scene.is_blocked(cell) => Ground::Blocked,
            ground => ground,
        }
    }
}

/// The cells that hear a noise: it passes what can be seen through, and doors that are ajar.
pub fn propagate_sound(scene: &Scene, source: IVec2) -> DistanceField {
    DistanceField::new(source, |from, step| {
        scene.level().tile(from + step).is_some_and(|tile| {
            let block = scene.grid.block_at(from + step);
            let is_ajar = matches!(tile.shape, Shape::Door(_)) && block.slide_q16 != IVec2::ZERO;
            block.is_empty() || is_ajar || block.flags & SEE_THROUGH != 0
        })
    })
}

/// The fewest steps from a cell to each in a square around it, which keeps its cost from growing
/// with the map.
#[derive(Debug, Default)]
pub struct DistanceField {
    centre: IVec2,
    steps: Vec<Option<u16>>,
}

impl DistanceField {
    const RADIUS: i32 = 32;
    const SIDE: u32 = 2 * Self::RADIUS as u32 + 1;

    fn new(centre: IVec2, allows: impl Fn(IVec2, IVec2) -> bool) -> Self {
        let mut flood = Self { centre, steps: vec![None; Self::SIDE.pow(2) as usize] };
        let middle = flood.steps.len() / 2;
        flood.steps[middle] = Some(0);
        let mut queue = VecDeque::from([(centre, 0)]);
        while let Some((cell, steps)) = queue.pop_front() {
            for step in DIRECTIONS.into_iter().step_by(2) {
                if let Some(index) = flood.index(cell + step)
                    && flood.steps[index].is_none()
                    && allows(cell, step)
                {
                    flood.steps[index] = Some(steps + 1);
                    queue.push_back((cell + step, steps + 1));
                }
            }
        }
        flood
    }

    pub fn steps(&self, cell: IVec2) -> Option<u16> {
        *self.steps.get(self.index(cell)?)?
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let place = (cell - self.centre + Self::RADIUS).as_uvec2();
        (place.max_element() < Self::SIDE).then(|| (place.y * Self::SIDE + place.x) as usize)
    }
}
