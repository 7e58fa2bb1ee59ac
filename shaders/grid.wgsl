// The map in the form that rays traverse: a uniform grid whose cells point at blocks, with an
// occupancy bitmap to skip the empty ones. The twin of this file is `src/world/grid.rs`.

const MAX_BLOCKS: u32 = 17408;

// The bits of `Block.flags`. The box fills its cell.
const SOLID: u32 = 1;
// The box's texture has holes or is translucent, so rays go on past it.
const SEE_THROUGH: u32 = 2;
// Shifted left by an axis: the block is a door, and walls met along that axis from its cell show
// its jambs, the sides of its frame.
const JAMBS: u32 = 4;

// The size of the map, and where its tables start among the level's words.
struct GridLayout {
    // The cells across and down.
    size: vec2u,
    // The index of the first cell's word.
    cells_base: u32,
    // The index of the first solid's first word.
    solids_base: u32,
    // The index of the first luxel.
    lightmap_base: u32,
    // The planes in each light tile.
    light_planes: u32,
    // No solid reaches above this height, in cells.
    top_q16: i32,
    // One if anything lies outside the one storey from 0 to 1, and otherwise zero.
    has_heights: u32,
    // The index of the first luxel of indirect light.
    indirect_base: u32,
    padding: u32,
}

// What a cell holds now: a box among the cell's solids. Seen from above, a wall's box fills the
// cell, a door's has no thickness, and an open cell's has no size at all.
struct Block {
    // The box's north-west and south-east corners, in cells from the cell's north-west corner.
    min_q16: vec2i,
    max_q16: vec2i,
    // How far the box has carried its textures as it moved, in cells.
    slide_q16: vec2i,
    padding: vec2u,
    // The textures of the west, east, north and south faces.
    faces: vec4u,
    flags: u32,
    // The number that the level's file gives the tile. Only the host reads it.
    number: u32,
    // The heights of the box's bottom and top, in cells.
    heights_q16: vec2i,
}

fn contains(cell: vec2i) -> bool {
    return all(vec2u(cell) < grid.size);
}

// Whether a cell holds a box, or its heights differ from a neighbour's. A word of the bitmap covers
// 8x4 cells, so that a ray in any direction takes several steps within it.
fn is_occupied(cell: vec2i) -> bool {
    let at = vec2u(cell);
    let word = (at.y >> 2) * ((grid.size.x + 7) >> 3) + (at.x >> 3);
    return ((level_word(word) >> (((at.y & 3) << 3) | (at.x & 7))) & 1) != 0;
}

// Returns the pair of a cell's block and its light tile.
fn cell_word(cell: vec2i) -> u32 {
    // The masks change nothing, but show the compiler that a 24-bit multiply will do.
    return level_word(grid.cells_base + (u32(cell.y) & 0xffff) * (grid.size.x & 0xffff) + u32(cell.x));
}

// Reads the block of the cell that has this word. The compiler drops the loads that go unused.
fn block_of(word: u32) -> Block {
    let first = 4 * unpack(word).x;
    let bounds = vec4i(block_vector(first));
    let middle = block_vector(first + 1);
    let last = block_vector(first + 3);
    return Block(bounds.xy, bounds.zw, vec2i(middle.xy), middle.zw, block_vector(first + 2), last.x, last.y, vec2i(last.zw));
}

fn block_at(cell: vec2i) -> Block {
    return block_of(cell_word(cell));
}
