// The id of a surface: a word that says which wall, floor, ceiling or sprite a pixel shows. The twin
// of this file is `src/render/common/ids.rs`.
//
// The top byte is the kind. Below it lies a sprite's index, or else a cell's `y` and then its `x`.

// The id of the sky and of the void beyond the map, and their depth.
const NO_ID: u32 = 0;
const NO_DEPTH: u32 = U32_MAX;
// The kind of a west face. The other faces follow in their usual order.
const FIRST_WALL_KIND: u32 = 1;
const FLOOR_KIND: u32 = 5;
const CEILING_KIND: u32 = 6;
const KIND_SHIFT: u32 = 24;
// The bits of each of a cell's coordinates.
const CELL_BITS: u32 = 12;
// A sprite or a pane gives a pixel its id and its depth where its texel is at least this opaque.
const ID_OPACITY_Q7: u32 = OPAQUE / 2;

fn cell_id(kind: u32, cell: vec2i) -> u32 {
    return (kind << KIND_SHIFT) | (u32(cell.y) << CELL_BITS) | u32(cell.x);
}
