//! What the rays of a frame hit.

use glam::IVec2;

use crate::math::from_q16;
use crate::world::dda::Hit;
use crate::world::tracked::Version;
use crate::world::{Face, Scene};

/// Where the ray of each column ended, from left to right. A smooth frame has four to a pixel.
///
/// These rays are level, at the height of the eye. [`Plan::pick`](super::Plan::pick) gives the others.
#[derive(Clone, Debug, Default)]
pub struct Hits {
    pub(crate) columns: Vec<Hit>,
    /// The state of the grid's cells in which they were cast.
    cells: Version,
}

impl PartialEq for Hits {
    fn eq(&self, other: &Self) -> bool {
        self.columns == other.columns
    }
}

impl Eq for Hits {}

/// Where one ray ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColumnHit {
    /// The first thing that it could not see through; `None` if it left the map or its range.
    pub wall: Option<WallHit>,
    /// Cells to there, along the direction of view.
    pub depth: f64,
    /// The steps of the DDA: the number of grid lines that the ray crossed.
    pub steps: u32,
}

/// The place on a wall that a ray hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallHit {
    /// The cell that it is in.
    pub cell: IVec2,
    /// The side that was hit.
    pub face: Face,
    /// Its [`Tile::number`](crate::world::Tile::number).
    pub number: u32,
    /// From 0 to 1 across the texture, left to right for someone who faces it.
    pub u: f64,
}

impl Hits {
    pub(crate) fn new(columns: Vec<Hit>, cells: Version) -> Self {
        Self { columns, cells }
    }

    /// Like [`Self::iter`], but returns `None` if the hits were cast in another scene, or if a
    /// pushwall or a light of this one has since moved to other cells.
    pub fn checked_iter(&self, scene: &Scene) -> Option<impl ExactSizeIterator<Item = ColumnHit>> {
        (scene.grid.cells.version() == self.cells).then(|| self.iter(scene))
    }

    /// The hits, which must have been cast in `scene` as it is now. In any other, each
    /// [`WallHit::number`] may be wrong.
    ///
    /// # Panics
    /// It may, if a hit lies outside `scene`.
    pub fn iter(&self, scene: &Scene) -> impl ExactSizeIterator<Item = ColumnHit> {
        self.columns.iter().map(|hit| ColumnHit {
            wall: Face::ALL.get(hit.face as usize).map(|&face| WallHit {
                cell: hit.cell,
                face,
                number: scene.grid.block_at(hit.cell).number,
                u: from_q16(hit.u_q16),
            }),
            depth: from_q16(hit.depth_q16),
            steps: hit.steps,
        })
    }
}
