//! The id of a surface: a word that says which wall, floor, ceiling or sprite a pixel shows. The twin
//! of this file is `shaders/ids.wgsl`.
//!
//! The top byte is the kind. Below it lies a sprite's index, or else a cell's `y` and then its `x`.

use glam::IVec2;

use super::colour::OPAQUE;
use crate::limits;

/// The id of the sky and of the void beyond the map.
pub const NO_ID: u32 = 0;
/// Their depth.
pub const NO_DEPTH: u32 = u32::MAX;
/// The kind of a west face. The other faces follow in their usual order.
pub const FIRST_WALL_KIND: u32 = 1;
pub const FLOOR_KIND: u32 = 5;
pub const CEILING_KIND: u32 = 6;
pub const SPRITE_KIND: u32 = 7;
pub const KIND_SHIFT: u32 = 24;
/// The bits of each of a cell's coordinates.
pub const CELL_BITS: u32 = 12;
/// A sprite or a pane gives a pixel its id and its depth where its texel is at least this opaque.
pub const ID_OPACITY_Q7: u32 = OPAQUE / 2;

const _: () = assert!(limits::MAP_SIDE <= 1 << CELL_BITS);

#[inline]
pub fn cell_id(kind: u32, cell: IVec2) -> u32 {
    kind << KIND_SHIFT | (cell.y << CELL_BITS | cell.x) as u32
}

#[inline]
pub fn flat_kind(is_ceiling: bool) -> u32 {
    if is_ceiling { CEILING_KIND } else { FLOOR_KIND }
}

pub fn sprite_id(index: usize) -> u32 {
    SPRITE_KIND << KIND_SHIFT | index as u32
}
