//! The map in the form that rays traverse: a uniform grid whose cells point at blocks, with an
//! occupancy bitmap to skip the empty ones. The twin of this file is `shaders/grid.wgsl`.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::{IVec2, UVec2};

use super::cache::Identity;
use super::light_tiles::planes_of;
use super::solids::{self, BLOCK_SOLIDS, Solid, SolidList};
use super::tracked::TrackedVec;
use super::{Face, Level, Shape, TextureId, Tile};
use crate::limits;
use crate::math::ONE_Q16;

/// One block for each tile, door and lift, and one for each of the two cells under a pushwall.
pub const MAX_BLOCKS: usize = limits::TILES + limits::DOORS + limits::LIFTS + 2 * limits::PUSHWALLS;

/// A flag of a block: its box fills the cell.
pub const SOLID: u32 = 1;
/// A flag of a block: its texture has holes or is translucent, so rays and light go on past it.
pub const SEE_THROUGH: u32 = 2;
/// A flag of a block, once it is shifted left by an axis: the block is a door, and walls met along
/// that axis from its cell show its jambs, the sides of its frame.
pub const JAMBS: u32 = 4;

/// What a cell holds now: a box among the cell's solids. Seen from above, a wall's box fills the
/// cell, a door's has no thickness, and an open cell's has no size at all.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Block {
    /// The box's north-west corner, within the cell.
    pub min_q16: IVec2,
    /// The box's south-east corner.
    pub max_q16: IVec2,
    /// How far the box has carried its textures as it moved.
    pub slide_q16: IVec2,
    pub padding: [u32; 2],
    /// The textures of the west, east, north and south faces.
    pub faces: [u32; 4],
    pub flags: u32,
    /// The number that the level's file gives the tile.
    pub number: u32,
    /// The heights of the box's bottom and top.
    pub heights_q16: IVec2,
}

impl Block {
    /// The block of a tile at rest. A pushwall gives only the empty cell that it will leave behind.
    fn new(tile: &Tile, mut is_opaque: impl FnMut(TextureId) -> bool) -> Self {
        let mut block =
            Self { faces: tile.faces.map(|id| id.0), number: tile.number, ..Self::zeroed() };
        match tile.shape {
            Shape::Open | Shape::Pushwall => {}
            Shape::Wall => {
                block.max_q16 = IVec2::splat(ONE_Q16);
                block.flags = SOLID;
            }
            Shape::Door(axis) | Shape::Pane(axis) => {
                let axis = axis as usize;
                block.max_q16 = IVec2::splat(ONE_Q16);
                block.min_q16[axis] = ONE_Q16 / 2;
                block.max_q16[axis] = ONE_Q16 / 2;
                if !tile.faces[2 * axis..][..2].iter().all(|&id| is_opaque(id)) {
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
    pub blocks: TrackedVec<Block>,
    /// Two lists for each block.
    pub solids: TrackedVec<Solid>,
    /// A bit for each cell that a ray has to look at: one that holds a box, or whose heights differ
    /// from a neighbour's. A word covers 8x4 cells, so that a ray in any direction takes several
    /// steps within it and seldom waits for memory.
    pub occupancy: TrackedVec<u32>,
    /// The same bits, but only for the heights, which never change.
    uneven: Vec<u32>,
    /// For each cell, its block in the low half and its light tile in the high half.
    pub cells: TrackedVec<u32>,
    /// Whether anything lies outside the one storey from 0 to 1.
    pub has_heights: bool,
    /// No solid ever reaches above this height, which is at least 1.
    pub top_q16: i32,
    /// The planes in each light tile.
    pub light_planes: u32,
    /// Tells this grid, and so its scene, from every other.
    pub identity: Identity,
}

impl Grid {
    pub fn new(level: &Level) -> Self {
        let size = level.size();
        let has_heights = level.has_heights();
        let top_q16 = level.top().q16();
        let mut grid = Self {
            size,
            blocks: TrackedVec::default(),
            solids: TrackedVec::default(),
            occupancy: TrackedVec::default(),
            uneven: Vec::new(),
            cells: TrackedVec::new(level.tile_ids().iter().map(|id| u32::from(id.0)).collect()),
            has_heights,
            top_q16,
            light_planes: planes_of(level),
            identity: Identity::default(),
        };
        // A texture is searched for holes only if a door or a pane has it, and then only once.
        let mut known = HashMap::new();
        let mut is_opaque = |id| *known.entry(id).or_insert_with(|| level.atlas[id].is_opaque());
        for (index, tile) in level.tiles().iter().enumerate() {
            let bare = solids::bare_list(tile, tile.floor_height.q16(), top_q16);
            let solid = (tile.shape != Shape::Open).then(|| solids::box_of(tile, &bare));
            grid.set_block(index, Block::new(tile, &mut is_opaque), &bare, solid);
        }

        grid.uneven = grid.find_uneven_cells(level);
        let mut occupancy = grid.uneven.clone();
        for (y, row) in (0..).zip(level.tile_ids().chunks(size.x as usize)) {
            for (x, id) in (0..).zip(row) {
                let (word, bit) = occupancy_bit(size, IVec2::new(x, y));
                occupancy[word] |= u32::from(!grid.blocks[usize::from(id.0)].is_empty()) << bit;
            }
        }
        grid.occupancy = TrackedVec::new(occupancy);
        grid
    }

    /// Stores a block, with the solids around its box and the heights and top of the box itself.
    pub fn set_block(
        &mut self,
        index: usize,
        block: Block,
        bare: &SolidList,
        solid: Option<Solid>,
    ) {
        let heights_q16 = solid.map_or(IVec2::ZERO, |it| IVec2::new(it.bottom_q16, it.top_q16));
        let mut block = Block { heights_q16, ..block };
        // A door of no height has no frame either.
        if heights_q16.x == heights_q16.y {
            block.flags &= !(JAMBS | JAMBS << 1);
        }
        self.blocks.set(index, block);
        let boxed = solid.map_or(*bare, |solid| solids::boxed_list(bare, solid));
        self.solids.write(index * BLOCK_SOLIDS, [*bare, boxed].as_flattened());
    }

    /// The bitmap of the cells that a ray can enter from a cell of other heights. Fixed walls do not
    /// count as such, since a ray stops anyway in the cell after one.
    fn find_uneven_cells(&self, level: &Level) -> Vec<u32> {
        // Tiles with the same heights share a number. A lift has one of its own.
        let mut numbers = HashMap::new();
        let number_of = |(index, tile): (usize, &Tile)| {
            let heights = self.list(index * BLOCK_SOLIDS).map(|it| [it.bottom_q16, it.top_q16]);
            let key = (heights, tile.lift_height.map(|_| index));
            (tile.shape != Shape::Wall).then(|| *numbers.entry(key).or_insert(index))
        };
        let by_tile: Vec<Option<usize>> = level.tiles().iter().enumerate().map(number_of).collect();
        let number_at = |cell| level.tile_id(cell).and_then(|id| by_tile[usize::from(id.0)]);

        let mut bitmap = vec![0; (self.size.x.div_ceil(8) * self.size.y.div_ceil(4)) as usize];
        if numbers.len() > 1 {
            for cell in cells_between(IVec2::ZERO, self.size.as_ivec2() - 1) {
                let Some(own) = number_at(cell) else { continue };
                let differs =
                    |face: Face| number_at(cell + face.inward()).is_some_and(|it| it != own);
                let (word, bit) = occupancy_bit(self.size, cell);
                bitmap[word] |= u32::from(Face::ALL.into_iter().any(differs)) << bit;
            }
        }
        bitmap
    }

    #[inline]
    pub fn contains(&self, cell: IVec2) -> bool {
        cell.as_uvec2().cmplt(self.size).all()
    }

    #[inline]
    pub fn is_occupied(&self, cell: IVec2) -> bool {
        let (word, bit) = occupancy_bit(self.size, cell);
        (self.occupancy[word] >> bit) & 1 != 0
    }

    #[inline]
    pub fn cell_word(&self, cell: IVec2) -> u32 {
        self.cells[self.cell_index(cell)]
    }

    #[inline]
    pub fn block_at(&self, cell: IVec2) -> &Block {
        self.block_of(self.cell_word(cell))
    }

    #[inline]
    pub fn block_index(&self, cell: IVec2) -> usize {
        (self.cell_word(cell) & 0xffff) as usize
    }

    /// The list of solids that starts at an index.
    #[inline]
    pub fn list(&self, first: usize) -> &SolidList {
        self.solids[first..].first_chunk().expect("each block has its lists")
    }

    /// The solids of a cell as they stand now, without its box.
    #[inline]
    pub fn bare_list(&self, cell: IVec2) -> &SolidList {
        self.list(self.block_index(cell) * BLOCK_SOLIDS)
    }

    /// One of the solids of the cell that has this word. `slot` counts through both of its lists.
    #[inline]
    pub fn solid_of(&self, word: u32, slot: u32) -> &Solid {
        &self.solids[(word & 0xffff) as usize * BLOCK_SOLIDS + slot as usize]
    }

    /// The block of the cell that has this word.
    #[inline]
    pub fn block_of(&self, word: u32) -> &Block {
        &self.blocks[(word & 0xffff) as usize]
    }

    #[inline]
    pub fn light_tile_at(&self, cell: IVec2) -> u32 {
        self.cell_word(cell) >> 16
    }

    /// Points a cell at a block.
    pub fn place(&mut self, cell: IVec2, block: usize) {
        self.cells.set(self.cell_index(cell), self.cell_word(cell) & !0xffff | block as u32);
        let (word, bit) = occupancy_bit(self.size, cell);
        let is_occupied =
            u32::from(!self.blocks[block].is_empty()) | (self.uneven[word] >> bit) & 1;
        self.occupancy.set(word, self.occupancy[word] & !(1 << bit) | is_occupied << bit);
    }

    /// Points a cell at a light tile.
    pub fn set_light_tile(&mut self, cell: IVec2, light_tile: u32) {
        self.cells.set(self.cell_index(cell), self.cell_word(cell) & 0xffff | light_tile << 16);
    }

    #[inline]
    fn cell_index(&self, cell: IVec2) -> usize {
        cell.y as usize * self.size.x as usize + cell.x as usize
    }
}

/// The word and the bit of a cell in the occupancy bitmap.
#[inline]
fn occupancy_bit(size: UVec2, cell: IVec2) -> (usize, u32) {
    let cell = cell.as_uvec2();
    let word = (cell.y >> 2) * ((size.x + 7) >> 3) + (cell.x >> 3);
    (word as usize, (cell.y & 3) << 3 | cell.x & 7)
}

/// The cells from `min` to `max` inclusive, row by row.
pub fn cells_between(min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}
