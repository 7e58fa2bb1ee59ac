//! Tiles, the kinds of cell that a tile map is made of, with their shapes and faces.

use glam::IVec2;
use serde::{Deserialize, Serialize};

use super::{Height, LevelError, Slabs, TextureId};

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

/// A kind of cell: a shape, its textures and its heights. Any number of cells can share one tile.
///
/// From the bottom up, a cell holds the ground, any slabs, and unless it is open to the sky, the
/// solid over its ceiling. Its shape stands among those. Every height is absolute.
///
/// A texture on an upright surface repeats each cell, and is fixed to the world's heights. Only on
/// a door, a pane and the sides of a lift does it hang from the top instead.
///
/// ```text
///     roof_height    +--roof--+
///                    |  riser |
///     ceiling_height +-ceiling+        wall_height +--roof--+
///                                                  |        |
///                    [  slab  ]                    | faces  |
///                                                  |        |
///     floor_height   +--floor-+                    |        |
///                    |  riser |                    |        |
///                     an open cell                  a wall
/// ```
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
    /// The height of the floor. The ground is solid below it.
    pub floor_height: Height,
    /// The height of the ceiling, if there is one.
    pub ceiling_height: Height,
    /// The top of the solid over the ceiling. At or below the ceiling's own height, it leaves the
    /// ceiling with no thickness.
    pub roof_height: Height,
    /// The top of the shape. A wall is solid from below the ground up to here. A door, pane or
    /// pushwall ends here, or sooner at a slab or the ceiling.
    pub wall_height: Height,
    /// The storey of a door, pane or pushwall: it stands on the highest slab or roof whose top is
    /// at or below this height. With `None`, or with no such top, it stands on the ground.
    pub base_height: Option<Height>,
    /// Makes an open cell a lift, whose floor travels between [`Self::floor_height`] and this.
    #[doc(alias("elevator", "platform"))]
    pub lift_height: Option<Height>,
    /// The texture of the sides of the ground, and of the solid over the ceiling. With `None` it is
    /// that of the floor.
    pub riser: Option<TextureId>,
    /// The texture on top of a wall, or of the solid over the ceiling. With `None` it is that of the
    /// wall's west face, or of the ceiling.
    pub roof: Option<TextureId>,
    /// The cell's further solids. Where one overlaps the ground or the solid over the ceiling,
    /// whichever starts lower fills the part that they share. A wall hides all that it covers.
    pub slabs: Slabs,
}

impl Tile {
    /// Creates the tile of an empty cell, with its floor at a height of 0 and all else at 1.
    pub fn open(floor: TextureId, ceiling: Option<TextureId>) -> Self {
        Self {
            shape: Shape::Open,
            number: 0,
            faces: [floor; 4],
            floor,
            ceiling,
            floor_height: Height::ZERO,
            ceiling_height: Height::ONE,
            roof_height: Height::ONE,
            wall_height: Height::ONE,
            base_height: None,
            lift_height: None,
            riser: None,
            roof: None,
            slabs: Slabs::default(),
        }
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

    /// Returns a copy with another [`Self::floor_height`].
    #[must_use]
    pub const fn with_floor_height(self, floor_height: Height) -> Self {
        Self { floor_height, ..self }
    }

    /// Returns a copy with another [`Self::ceiling_height`].
    #[must_use]
    pub const fn with_ceiling_height(self, ceiling_height: Height) -> Self {
        Self { ceiling_height, ..self }
    }

    /// Returns a copy with another [`Self::roof_height`].
    #[must_use]
    pub const fn with_roof_height(self, roof_height: Height) -> Self {
        Self { roof_height, ..self }
    }

    /// Returns a copy with another [`Self::wall_height`].
    #[must_use]
    pub const fn with_wall_height(self, wall_height: Height) -> Self {
        Self { wall_height, ..self }
    }

    /// Returns a copy with another [`Self::base_height`].
    #[must_use]
    pub const fn with_base_height(self, base_height: Option<Height>) -> Self {
        Self { base_height, ..self }
    }

    /// Returns a copy with another [`Self::lift_height`].
    #[must_use]
    pub const fn with_lift_height(self, lift_height: Option<Height>) -> Self {
        Self { lift_height, ..self }
    }

    /// Returns a copy with another [`Self::riser`].
    #[must_use]
    pub const fn with_riser(self, riser: Option<TextureId>) -> Self {
        Self { riser, ..self }
    }

    /// Returns a copy with another [`Self::roof`].
    #[must_use]
    pub const fn with_roof(self, roof: Option<TextureId>) -> Self {
        Self { roof, ..self }
    }

    /// Returns a copy with another [`Self::slabs`].
    #[must_use]
    pub const fn with_slabs(self, slabs: Slabs) -> Self {
        Self { slabs, ..self }
    }

    /// Whether all that can be seen of it lies between a floor at 0 and a ceiling at 1.
    pub(crate) fn is_flat(&self) -> bool {
        let has_flat_ceiling =
            self.ceiling_height == Height::ONE && self.roof_height <= Height::ONE;
        self.floor_height == Height::ZERO
            && (self.ceiling.is_none() || has_flat_ceiling)
            && (self.shape == Shape::Open || self.wall_height == Height::ONE)
            && self.lift_height.is_none()
            && self.slabs.is_empty()
    }

    /// The textures that it can show on horizontal surfaces.
    pub(crate) fn flat_textures(&self) -> impl Iterator<Item = TextureId> {
        let slabs = self.slabs.iter().flat_map(|slab| [slab.floor, slab.ceiling]);
        self.ceiling.into_iter().chain([self.floor]).chain(self.roof).chain(slabs)
    }

    /// Every texture that it names.
    pub(crate) fn textures(&self) -> impl Iterator<Item = TextureId> {
        let sides = self.slabs.iter().map(|slab| slab.texture).chain(self.riser);
        self.flat_textures().chain(self.faces).chain(sides)
    }

    /// Checks that a lift has room to move.
    pub(crate) fn check(&self) -> Result<(), LevelError> {
        let Some(lift_height) = self.lift_height else { return Ok(()) };
        if self.shape != Shape::Open {
            return Err(LevelError::LiftNotOpen);
        }
        let lift = lift_height.max(self.floor_height);
        let ceiling = self.ceiling.map(|_| self.ceiling_height);
        match self.slabs.iter().map(|slab| slab.bottom).chain(ceiling).min() {
            Some(solid) if solid < lift => Err(LevelError::LiftBlocked { lift, solid }),
            _ => Ok(()),
        }
    }
}
