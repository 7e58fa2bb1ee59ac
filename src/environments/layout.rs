//! The floor plans of the tasks: mazes and halls, and the levels that are built from them.
//!
//! A maze of `n` by `n` rooms has `2n + 1` cells to a side. The rooms are the cells whose coordinates
//! are both odd, and the cell between two rooms is either a wall or a passage.

use std::ops::RangeInclusive;

use glam::IVec2;

use super::art::ART;
use super::rng::Rng;
use crate::world::grid::cells_between;
use crate::world::{Face, Level, LevelError, Shape, Sprite, TextureId, Tile};

/// The rooms along a side of a maze.
pub const MAZE_ROOMS: RangeInclusive<u32> = 2..=128;

pub struct Layout {
    /// The cells along a side.
    side: i32,
    is_open: Vec<bool>,
}

impl Layout {
    /// The cells of a maze with so many rooms along a side.
    pub fn maze_cells(rooms: u32) -> u64 {
        u64::from(2 * rooms + 1).pow(2)
    }

    fn solid(side: u32) -> Self {
        Self { side: side as i32, is_open: vec![false; (side * side) as usize] }
    }

    /// One room, with so many cells along a side between its walls.
    pub fn hall(cells: u32) -> Self {
        let mut layout = Self::solid(cells + 2);
        cells_between(IVec2::ONE, IVec2::splat(cells as i32)).for_each(|cell| layout.open(cell));
        layout
    }

    /// A perfect maze, which has exactly one way between any two rooms. A depth-first search in random
    /// order carves it.
    pub fn maze(rooms: u32, rng: &mut Rng) -> Self {
        let mut layout = Self::solid(2 * rooms + 1);
        let first = rng.choose(&layout.rooms());
        layout.open(first);
        let mut trail = vec![first];
        let mut steps = Vec::new();
        while let Some(&room) = trail.last() {
            let is_new = |step: &IVec2| {
                layout.is_inside(room + 2 * step) && !layout.is_open(room + 2 * step)
            };
            steps.clear();
            steps.extend(Face::ALL.map(Face::inward).into_iter().filter(is_new));
            if steps.is_empty() {
                trail.pop();
                continue;
            }
            let step = rng.choose(&steps);
            layout.open(room + step);
            layout.open(room + 2 * step);
            trail.push(room + 2 * step);
        }
        layout
    }

    /// Turns one in so many of the walls between rooms into passages, so that there are several ways.
    pub fn add_loops(&mut self, one_in: usize, rng: &mut Rng) {
        for cell in cells_between(IVec2::ONE, IVec2::splat(self.side - 2)) {
            if cell.element_sum() % 2 == 1 && rng.below(one_in) == 0 {
                self.open(cell);
            }
        }
    }

    pub fn rooms(&self) -> Vec<IVec2> {
        cells_between(IVec2::ZERO, IVec2::splat(self.side / 2 - 1))
            .map(|room| 2 * room + 1)
            .collect()
    }

    /// Walks a perfect maze breadth first, but never through `shut`. Returns each cell that it reaches,
    /// from near to far, with the index of the one that it came from.
    pub fn explore(&self, from: IVec2, shut: Option<IVec2>) -> Vec<(IVec2, usize)> {
        let mut reached = vec![(from, 0)];
        let mut next = 0;
        while let Some(&(cell, before)) = reached.get(next) {
            let behind = reached[before].0;
            let around = Face::ALL.map(|face| cell + face.inward()).into_iter();
            let ahead = around.filter(|&it| self.is_open(it) && it != behind && Some(it) != shut);
            reached.extend(ahead.map(|it| (it, next)));
            next += 1;
        }
        reached
    }

    /// Builds the level, with a texture for the walls in each quarter of the map.
    pub fn to_level(&self, floor: TextureId, walls: [TextureId; 4]) -> Result<Level, LevelError> {
        let ground = Tile::open(floor, Some(ART.ceiling));
        let mut level = Level::new(self.side as u32, self.side as u32, ART.atlas.clone(), ground)?;
        let tiles =
            walls.iter().map(|&texture| level.add_tile(ground.with(Shape::Wall, 1, texture)));
        let tiles = tiles.collect::<Result<Vec<_>, _>>()?;
        for cell in cells_between(IVec2::ZERO, IVec2::splat(self.side - 1)) {
            if !self.is_open(cell) {
                let half = 2 * cell / self.side;
                level.set(cell.x as u32, cell.y as u32, tiles[(2 * half.y + half.x) as usize]);
            }
        }
        Ok(level)
    }

    fn is_inside(&self, cell: IVec2) -> bool {
        cell.min_element() > 0 && cell.max_element() < self.side - 1
    }

    fn is_open(&self, cell: IVec2) -> bool {
        self.is_open[(cell.y * self.side + cell.x) as usize]
    }

    fn open(&mut self, cell: IVec2) {
        self.is_open[(cell.y * self.side + cell.x) as usize] = true;
    }
}

/// A thing to walk into, in the middle of a cell. It is large enough to show in a small picture.
pub fn thing(cell: IVec2, texture: TextureId) -> Sprite {
    Sprite::new(f64::from(cell.x) + 0.5, f64::from(cell.y) + 0.5, texture)
        .with_scale(0.5)
        .with_lift(0.1)
}
