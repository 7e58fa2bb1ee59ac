//! What a cell can hold.

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::TextureId;

/// A direction on the map, either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Axis {
    /// East and west.
    X,
    /// North and south.
    Y,
}

/// A side of a cell. A ray that goes east hits a west face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "the points of the compass explain themselves")]
pub enum Face {
    West,
    East,
    North,
    South,
}

impl Face {
    /// In the order of [`Tile::faces`].
    pub const ALL: [Self; 4] = [Self::West, Self::East, Self::North, Self::South];

    /// The step that enters a cell through this face.
    pub fn inward(self) -> IVec2 {
        [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y][self as usize]
    }

    /// The face's name in lower case.
    pub fn name(self) -> &'static str {
        ["west", "east", "north", "south"][self as usize]
    }
}

/// What stands in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// Nothing.
    Open,
    /// A wall that fills it.
    Wall,
    /// A wall that glides away when it is pushed.
    Pushwall,
    /// A door across its middle, passed along this axis. It slides south or east.
    Door(Axis),
    /// A fixed thin wall across its middle, seen through along this axis.
    Pane(Axis),
}

impl Shape {
    /// Whether it fills its cell.
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Wall | Self::Pushwall)
    }
}

/// A tile's place in its level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileId(pub(crate) u16);

/// A kind of cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tile {
    /// What stands in it.
    pub shape: Shape,
    /// What its file calls it, reported with each hit.
    pub number: u32,
    /// By [`Face`]. The two that a door does not use itself are its jambs.
    pub faces: [TextureId; 4],
    /// What lies below.
    pub floor: TextureId,
    /// What lies above; `None` is open to the sky.
    pub ceiling: Option<TextureId>,
}

impl Tile {
    /// An empty cell.
    pub fn open(floor: TextureId, ceiling: Option<TextureId>) -> Self {
        Self { shape: Shape::Open, number: 0, faces: [floor; 4], floor, ceiling }
    }

    /// This tile's floor and ceiling around a shape with one texture on all faces.
    #[must_use]
    pub fn with(self, shape: Shape, number: u32, texture: TextureId) -> Self {
        Self { shape, number, faces: [texture; 4], ..self }
    }
}
