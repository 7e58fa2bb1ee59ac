//! Fills in the heights that a file leaves out, and puts them in tiles. The readers of gridcast's
//! own format and of Tiled share these rules, which `docs/levels.md` states.

use std::collections::VecDeque;

use glam::{IVec2, UVec2};

use crate::world::grid::cells_between;
use crate::world::{Face, Height, LevelError, Shape, Tile};

/// The heights that a file gives a cell, or a whole level.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct GivenHeights {
    pub floor: Option<Height>,
    pub ceiling: Option<Height>,
    /// The top of the wall, door or pane.
    pub wall: Option<Height>,
    /// The top of the solid over the ceiling.
    pub roof: Option<Height>,
    /// The key `height`. It is `roof` in a cell that has a ceiling and no wall, and else `wall`.
    pub top: Option<Height>,
}

impl GivenHeights {
    /// Takes each height that is not given from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            floor: self.floor.or(other.floor),
            ceiling: self.ceiling.or(other.ceiling),
            wall: self.wall.or(other.wall),
            roof: self.roof.or(other.roof),
            top: self.top.or(other.top),
        }
    }
}

/// Where a cell's ceiling comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Cover {
    /// The cell is open to the sky.
    Sky,
    /// The cell has the level's ceiling, since it names none.
    Inherited,
    /// The cell names its ceiling.
    Own,
}

/// All that the defaults need to know of a cell.
pub(super) struct Outline {
    pub shape: Shape,
    pub cover: Cover,
    pub heights: GivenHeights,
}

/// Why a cell's heights do not fit together.
#[derive(Debug, thiserror::Error)]
pub(super) enum HeightError {
    #[error("the ceiling is at {ceiling:?}, which is below the floor at {floor:?}")]
    CeilingBelowFloor { floor: Height, ceiling: Height },
    #[error(transparent)]
    Tile(#[from] LevelError),
}

/// The defaults for the heights of one level's cells.
pub(super) struct HeightRules {
    size: UVec2,
    floor: Height,
    ceiling: Option<Height>,
    wall: Height,
    /// Whether each cell, row by row, is a low wall that loses the level's ceiling.
    is_uncovered: Vec<bool>,
}

impl HeightRules {
    /// Works out the defaults from the heights of the whole level, and from each of its cells.
    pub fn new(level: GivenHeights, size: UVec2, outline_at: impl Fn(IVec2) -> Outline) -> Self {
        let floor = level.floor.unwrap_or(Height::ZERO);
        let mut rules =
            Self { size, floor, ceiling: level.ceiling, wall: Height::ONE, is_uncovered: vec![] };
        rules.wall = level.wall.unwrap_or_else(|| {
            let covered = rules.cells().map(&outline_at).filter(|cell| cell.cover != Cover::Sky);
            covered.map(|cell| rules.ceiling_of(cell.heights)).fold(Height::ONE, Height::max)
        });
        rules.is_uncovered = rules.find_uncovered_walls(outline_at);
        rules
    }

    /// Whether a cell is a low wall that stands under the sky, though it does not say so.
    pub fn is_uncovered(&self, cell: IVec2) -> bool {
        self.index(cell).is_some_and(|index| self.is_uncovered[index])
    }

    /// Puts heights in a tile whose other fields are set. Those that the tile has no use for stay
    /// as they are, so that cells which look the same share a tile.
    pub fn apply(&self, mut tile: Tile, given: GivenHeights) -> Result<Tile, HeightError> {
        let floor = self.floor_of(given);
        let ceiling = tile.ceiling.map(|_| self.ceiling_of(given));
        tile.floor_height = floor;
        tile.wall_height = match (tile.shape, ceiling) {
            (Shape::Open, _) => tile.wall_height,
            (Shape::Wall | Shape::Pushwall, _) => self.wall_of(given),
            (_, Some(ceiling)) => given.wall.unwrap_or(ceiling),
            (_, None) => given.wall.or(given.top).unwrap_or_else(|| one_above(base_of(&tile))),
        };
        if let Some(ceiling) = ceiling {
            if ceiling < floor && tile.shape != Shape::Wall {
                return Err(HeightError::CeilingBelowFloor { floor, ceiling });
            }
            tile.ceiling_height = ceiling;
            let default_roof = if !tile.shape.is_solid() {
                given.top.unwrap_or(self.wall)
            } else if tile.wall_height >= ceiling {
                // Nothing may stand out above a wall that reaches its ceiling.
                tile.wall_height
            } else {
                self.wall
            };
            tile.roof_height = given.roof.unwrap_or(default_roof);
        }
        tile.check()?;
        Ok(tile)
    }

    fn floor_of(&self, given: GivenHeights) -> Height {
        given.floor.unwrap_or(self.floor)
    }

    fn ceiling_of(&self, given: GivenHeights) -> Height {
        given.ceiling.or(self.ceiling).unwrap_or_else(|| one_above(self.floor_of(given)))
    }

    fn wall_of(&self, given: GivenHeights) -> Height {
        given.wall.or(given.top).unwrap_or(self.wall)
    }

    /// A wall that ends below a ceiling which it only inherits is as covered as the nearest cell
    /// that is no wall. A breadth-first search from all those cells at once finds that one.
    fn find_uncovered_walls(&self, outline_at: impl Fn(IVec2) -> Outline) -> Vec<bool> {
        let is_low_wall = |Outline { shape, cover, heights }| {
            (shape, cover, heights.ceiling) == (Shape::Wall, Cover::Inherited, None)
                && self.wall_of(heights) < self.ceiling_of(heights)
        };
        let mut is_unreached: Vec<bool> = self.cells().map(&outline_at).map(is_low_wall).collect();
        let mut is_uncovered = vec![false; is_unreached.len()];
        let neighbours = |cell: IVec2| Face::ALL.map(|face| cell + face.inward());
        let low_walls = self.cells().zip(&is_unreached).filter(|(_, is_low)| **is_low);
        let mut queue = VecDeque::new();
        for cell in low_walls.flat_map(|(cell, _)| neighbours(cell)) {
            match self.index(cell).map(|_| outline_at(cell)) {
                None | Some(Outline { shape: Shape::Wall, .. }) => {}
                // The sky goes first, and so wins a tie.
                Some(Outline { cover: Cover::Sky, .. }) => queue.push_front((cell, true)),
                Some(_) => queue.push_back((cell, false)),
            }
        }
        while let Some((cell, is_sky)) = queue.pop_front() {
            for next in neighbours(cell) {
                if let Some(index) = self.index(next).filter(|&index| is_unreached[index]) {
                    is_unreached[index] = false;
                    is_uncovered[index] = is_sky;
                    queue.push_back((next, is_sky));
                }
            }
        }
        is_uncovered
    }

    fn cells(&self) -> impl Iterator<Item = IVec2> + use<> {
        cells_between(IVec2::ZERO, self.size.as_ivec2() - 1)
    }

    fn index(&self, cell: IVec2) -> Option<usize> {
        let cell = cell.as_uvec2();
        cell.cmplt(self.size).all().then(|| (cell.y * self.size.x + cell.x) as usize)
    }
}

/// The height of the ground or the slab that a tile's door or pane stands on.
fn base_of(tile: &Tile) -> Height {
    let tops = tile.slabs.iter().map(|slab| slab.top);
    tops.filter(|&top| Some(top) <= tile.base_height).fold(tile.floor_height, Height::max)
}

fn one_above(height: Height) -> Height {
    let cells = (height.cells() + 1.0).min(*Height::CELLS.end());
    Height::new(cells).expect("the sum is kept within the range")
}
