//! The map in the form that rays walk. Twin of `shaders/grid.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, UVec2};

use super::table::Table;
use super::{Level, Shape, Tile};
use crate::limits;
use crate::math::ONE_Q16;

/// One block for each tile and door, and one for each of the two cells under a pushwall.
pub const MAX_BLOCKS: usize = limits::TILES + limits::DOORS + 2 * limits::PUSHWALLS;

/// The block fills its cell.
pub const SOLID: u32 = 1;
/// Rays and light go on past the block.
pub const SEE_THROUGH: u32 = 2;
/// Shifted left by an axis: walls met along that axis from this cell are its jambs.
pub const JAMBS: u32 = 4;
/// In place of a ceiling's texture.
pub const SKY: u32 = 0xffff;

/// What a cell holds now: a box, which may be flat or empty, between a floor and a ceiling.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Block {
    /// The box's north-west corner, within the cell.
    pub min_q16: IVec2,
    /// The box's south-east corner.
    pub max_q16: IVec2,
    /// How far the box has carried its textures.
    pub slide_q16: IVec2,
    /// Textures, by face.
    pub faces: [u32; 4],
    /// Textures of the floor and the ceiling.
    pub flats: [u32; 2],
    pub flags: u32,
    /// The tile's own number.
    pub number: u32,
}

impl Block {
    /// A tile at rest. A pushwall gives only the empty cell that it will leave behind.
    fn new(tile: &Tile, opaque_textures: &[bool]) -> Self {
        let mut block = Self {
            faces: tile.faces.map(|id| id.0),
            flats: [tile.floor.0, tile.ceiling.map_or(SKY, |id| id.0)],
            number: tile.number,
            ..Self::zeroed()
        };
        match tile.shape {
            Shape::Open | Shape::Pushwall => {}
            Shape::Wall => (block.max_q16, block.flags) = (IVec2::splat(ONE_Q16), SOLID),
            Shape::Door(axis) | Shape::Pane(axis) => {
                let axis = axis as usize;
                block.max_q16 = IVec2::splat(ONE_Q16);
                (block.min_q16[axis], block.max_q16[axis]) = (ONE_Q16 / 2, ONE_Q16 / 2);
                if !block.faces[2 * axis..][..2].iter().all(|&id| opaque_textures[id as usize]) {
                    block.flags |= SEE_THROUGH;
                }
                if matches!(tile.shape, Shape::Door(_)) {
                    block.flags |= JAMBS << (1 - axis);
                }
            }
        }
        block
    }

    pub fn is_see_through(&self) -> bool {
        self.flags & SEE_THROUGH != 0
    }

    pub fn is_empty(&self) -> bool {
        self.min_q16 == self.max_q16
    }
}

#[derive(Debug)]
pub struct Grid {
    pub size: UVec2,
    pub blocks: Table<Block>,
    /// A bit for each cell that holds a box, 8x4 cells to a word, so that a walk seldom waits for
    /// memory.
    pub stops: Table<u32>,
    /// For each cell, its block in the low half and its light patch in the high half.
    pub cells: Table<u32>,
}

impl Grid {
    pub fn new(level: &Level) -> Self {
        let size = level.size();
        let opaque: Vec<bool> =
            level.atlas.iter().map(|(_, texture)| texture.is_opaque()).collect();
        let blocks: Vec<Block> =
            level.tiles().iter().map(|tile| Block::new(tile, &opaque)).collect();
        let mut stops = vec![0; (size.x.div_ceil(8) * size.y.div_ceil(4)) as usize];
        for (y, row) in (0..).zip(level.tile_ids().chunks(size.x as usize)) {
            for (x, id) in (0..).zip(row) {
                let (word, bit) = stop_bit(size, IVec2::new(x, y));
                stops[word] |= u32::from(!blocks[usize::from(id.0)].is_empty()) << bit;
            }
        }
        Self {
            size,
            blocks: Table::new(blocks),
            stops: Table::new(stops),
            cells: Table::new(level.tile_ids().iter().map(|id| u32::from(id.0)).collect()),
        }
    }

    #[inline]
    pub fn contains(&self, cell: IVec2) -> bool {
        cell.as_uvec2().cmplt(self.size).all()
    }

    #[inline]
    pub fn is_occupied(&self, cell: IVec2) -> bool {
        let (word, bit) = stop_bit(self.size, cell);
        (self.stops[word] >> bit) & 1 != 0
    }

    #[inline]
    pub fn cell_word(&self, cell: IVec2) -> u32 {
        self.cells[self.cell_index(cell)]
    }

    #[inline]
    pub fn block_at(&self, cell: IVec2) -> &Block {
        &self.blocks[(self.cell_word(cell) & 0xffff) as usize]
    }

    /// Points a cell at a block.
    pub fn place(&mut self, cell: IVec2, block: usize) {
        self.cells.set(self.cell_index(cell), self.cell_word(cell) & !0xffff | block as u32);
        let (word, bit) = stop_bit(self.size, cell);
        let stop = u32::from(!self.blocks[block].is_empty());
        self.stops.set(word, self.stops[word] & !(1 << bit) | stop << bit);
    }

    /// Points a cell at a light patch.
    pub fn set_patch(&mut self, cell: IVec2, patch: u32) {
        self.cells.set(self.cell_index(cell), self.cell_word(cell) & 0xffff | patch << 16);
    }

    #[inline]
    fn cell_index(&self, cell: IVec2) -> usize {
        cell.y as usize * self.size.x as usize + cell.x as usize
    }
}

#[inline]
fn stop_bit(size: UVec2, cell: IVec2) -> (usize, u32) {
    let cell = cell.as_uvec2();
    let word = (cell.y >> 2) * ((size.x + 7) >> 3) + (cell.x >> 3);
    (word as usize, (cell.y & 3) << 3 | cell.x & 7)
}

/// The cells from `min` to `max` inclusive, row by row.
pub fn cells_between(min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}
