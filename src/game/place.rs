//! Places: where a body can be. A cell with slabs has several floors, one above the other, so a
//! place is a cell and a storey.

use glam::{DVec2, IVec2};

use crate::math::{ONE_Q16, point_in_map_q16, to_q16};
use crate::world::boundaries::list_of;
use crate::world::grid::Block;
use crate::world::solids::{Gap, SolidList, floor_slot, gaps};
use crate::world::triggers::TagId;
use crate::world::{Height, Scene, Shape, Sprite};

/// The highest ledge that is climbed by walking: 0.3, as a level stores it.
pub const STEP_HEIGHT_Q16: i32 = 77 << 8;
/// The headroom that an enemy or a standing player needs.
pub const STANDING_HEIGHT_Q16: i32 = 3 * ONE_Q16 / 4;
/// The headroom that a crouching player needs.
pub const CROUCHING_HEIGHT_Q16: i32 = ONE_Q16 / 2;
/// A level rounds its heights, so a surface may lie this far from where its author put it.
const ROUNDING_Q16: i32 = ONE_Q16 / 256;

/// One of the gaps between the solids of a cell that is inside the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Place {
    pub cell: IVec2,
    /// It counts the cell's gaps from the ground up.
    pub storey: u8,
}

impl Place {
    /// Returns where feet at this height come to stand in a cell: on the highest floor that is at
    /// most a step above them, or else on the lowest.
    pub fn at(scene: &Scene, cell: IVec2, z_q16: i32) -> Self {
        Self { cell, storey: floor_slot(solids_in(scene, cell), z_q16 + STEP_HEIGHT_Q16) as u8 }
    }

    /// Returns the first place at or above a height that has room to crouch in.
    pub fn with_room(scene: &Scene, cell: IVec2, z_q16: i32) -> Self {
        let has_room = |gap: Gap| {
            gap.ceiling_q16 > z_q16 + ROUNDING_Q16
                && gap.ceiling_q16 - gap.floor_q16 >= CROUCHING_HEIGHT_Q16
        };
        let storey = gaps(solids_in(scene, cell)).position(has_room);
        Self { cell, storey: storey.expect("the last gap is open to the sky") as u8 }
    }

    /// Returns the place of the floor that a cell's door, pane, pushwall or special belongs to.
    pub fn of_tile(scene: &Scene, cell: IVec2) -> Self {
        let base_height = scene.level().tile(cell).and_then(|tile| tile.base_height);
        let slot = base_height.map_or(0, |base| floor_slot(solids_in(scene, cell), base.q16()));
        Self { cell, storey: slot as u8 }
    }

    /// Returns the floor that a tag or a hazard means: the one at its height, or else the tile's own.
    pub fn marked(scene: &Scene, cell: IVec2, z: Option<Height>) -> Self {
        z.map_or_else(|| Self::of_tile(scene, cell), |z| Self::at(scene, cell, z.q16()))
    }

    /// Returns where a teleport to a tag ends.
    pub fn of_arrival(scene: &Scene, tag: TagId) -> Option<Self> {
        let (&cell, &z) = scene.level().gameplay.tags[tag].cells.first_key_value()?;
        Some(Self::marked(scene, cell.into(), z))
    }

    /// Whether the map has this place. Only one from a damaged file can be missing.
    #[cfg(any(front_end, test))]
    pub fn exists(self, scene: &Scene) -> bool {
        scene.grid.contains(self.cell)
            && usize::from(self.storey) < gaps(solids_in(scene, self.cell)).count()
    }

    /// The height of its floor, with any lift where it is now.
    pub fn floor_q16(self, scene: &Scene) -> i32 {
        solids_in(scene, self.cell)[usize::from(self.storey)].top_q16
    }

    pub fn ceiling_q16(self, scene: &Scene) -> i32 {
        solids_in(scene, self.cell)[usize::from(self.storey) + 1].bottom_q16
    }

    /// Returns the cell's block, if its box stands here and not on another storey.
    pub fn block(self, scene: &Scene) -> Option<&Block> {
        let block = scene.grid.block_at(self.cell);
        let is_here = !block.is_empty()
            && !is_walked_on(scene, scene.grid.block_index(self.cell))
            && floor_slot(scene.grid.bare_list(self.cell), block.heights_q16.x)
                == usize::from(self.storey);
        is_here.then_some(block)
    }

    /// Returns the index of the lift that is its floor.
    pub fn lift(self, scene: &Scene) -> Option<usize> {
        scene.lift_in(self.cell).filter(|_| self.storey == 0)
    }
}

/// Returns the solids whose tops are the floors of a block. The first blocks are the tiles'.
pub fn solids_of(scene: &Scene, block: usize) -> &SolidList {
    scene.grid.list(list_of(block, is_walked_on(scene, block)))
}

fn solids_in(scene: &Scene, cell: IVec2) -> &SolidList {
    solids_of(scene, scene.grid.block_index(cell))
}

/// Whether a block is a wall whose top is a floor. Nobody gets onto the walls of a flat map, so
/// there a body that is put in a wall's cell stands inside the wall, and can walk out.
fn is_walked_on(scene: &Scene, block: usize) -> bool {
    let tile = scene.level().tiles().get(block);
    !scene.has_flat_map && tile.is_some_and(|tile| tile.shape == Shape::Wall)
}

/// Returns the height of what a sprite stands on.
pub fn base_q16(scene: &Scene, sprite: &Sprite) -> i32 {
    to_q16(sprite.z.unwrap_or_else(|| scene.floor_height(sprite.position)))
}

/// Returns the cell that holds a position, or the nearest one.
pub fn cell_at(scene: &Scene, position: DVec2) -> IVec2 {
    point_in_map_q16(position, scene.grid.size) >> 16
}
