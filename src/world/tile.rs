//! Tiles, the kinds of cell that a tile map is made of, with their shapes and faces.

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::TextureId;

/// One of the two axes of the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Axis {
    /// The axis that runs from west to east.
    X,
    /// The axis that runs from north to south.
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
    /// All four faces, in the order of [`Tile::faces`].
    pub const ALL: [Self; 4] = [Self::West, Self::East, Self::North, Self::South];

    /// Returns the step that enters a cell through this face: the opposite of its normal.
    pub fn inward(self) -> IVec2 {
        [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y][self as usize]
    }

    /// Returns the face's name in lower case.
    pub fn name(self) -> &'static str {
        ["west", "east", "north", "south"][self as usize]
    }
}

/// The geometry that stands in a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// The cell is empty.
    Open,
    /// A wall that fills the cell.
    Wall,
    /// A wall that fills the cell and slides away when it is pushed.
    #[doc(alias = "secret wall")]
    Pushwall,
    /// A sliding door across the middle of the cell, which is walked through along this axis.
    /// It opens towards the south or the east.
    Door(Axis),
    /// A thin wall across the middle of the cell, which is looked through along this axis. Where
    /// its texture is transparent it is a masked wall, such as a grate or a window.
    #[doc(alias("masked wall", "thin wall"))]
    Pane(Axis),
}

impl Shape {
    /// Returns whether the shape fills its cell.
    pub fn is_solid(self) -> bool {
        matches!(self, Self::Wall | Self::Pushwall)
    }
}

/// The index of a tile among the tiles of its level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TileId(pub(crate) u16);

/// A kind of cell: a shape and its textures. Any number of cells can share one tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Tile {
    /// The geometry that stands in the cell.
    pub shape: Shape,
    /// The number that the level's file gives this tile. Each hit reports it.
    pub number: u32,
    /// The texture of each [`Face`], in the order of [`Face::ALL`]. A door shows two of them
    /// itself, and puts the other two on the walls beside it as its jambs.
    pub faces: [TextureId; 4],
    /// The texture of the floor.
    pub floor: TextureId,
    /// The texture of the ceiling. With `None` the cell is open to the sky.
    pub ceiling: Option<TextureId>,
}

impl Tile {
    /// Creates the tile of an empty cell.
    pub fn open(floor: TextureId, ceiling: Option<TextureId>) -> Self {
        Self { shape: Shape::Open, number: 0, faces: [floor; 4], floor, ceiling }
    }

    /// Returns a tile with the same floor and ceiling as this one, and with the given shape and
    /// number, and with `texture` on all four faces.
    #[must_use]
    pub fn with(self, shape: Shape, number: u32, texture: TextureId) -> Self {
        Self { shape, number, faces: [texture; 4], ..self }
    }

    /// Returns a copy with another [`Self::shape`].
    #[must_use]
    pub const fn with_shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// Returns a copy with another [`Self::number`].
    #[must_use]
    pub const fn with_number(self, number: u32) -> Self {
        Self { number, ..self }
    }

    /// Returns a copy with another [`Self::faces`].
    #[must_use]
    pub const fn with_faces(self, faces: [TextureId; 4]) -> Self {
        Self { faces, ..self }
    }

    /// Returns a copy with another [`Self::floor`].
    #[must_use]
    pub const fn with_floor(self, floor: TextureId) -> Self {
        Self { floor, ..self }
    }

    /// Returns a copy with another [`Self::ceiling`].
    #[must_use]
    pub const fn with_ceiling(self, ceiling: Option<TextureId>) -> Self {
        Self { ceiling, ..self }
    }
}
