// The solids of a cell: a short list, sorted from the bottom up, of the ranges of height that are
// filled. Stairs, pits, windows, bridges and storeys are all such lists. The twin of this file is
// `src/world/solids.rs`.
//
// A list starts with the ground, and ends with a marker that lies above everything. A solid's place
// in it is its slot, and the air between two neighbours is a gap. Each block has two lists, one for
// a ray that is outside its box's footprint and one for a ray inside, where the box is one more solid.

const LIST_SOLIDS: u32 = 10;
// The list without the box comes first, and then the list with it.
const BLOCK_SOLIDS: u32 = 2 * LIST_SOLIDS;
// The height of a list's end marker. The ground starts as far below zero.
const ENDLESS_Q16: i32 = 1 << 30;
// This stands in place of the texture on the underside of an end marker, where the sky is.
const SKY: u32 = 0xffff;

// The bits of `Solid.side` that hold a texture.
const SIDE_TEXTURE: u32 = 0xfff;
// The solid is the block's box, and shows the block's faces.
const IS_BOX: u32 = 1 << 12;
// The texture hangs from the solid's top, as on a door or a lift, and is not fixed to the world.
const HANGS_FROM_TOP: u32 = 1 << 13;

// A range of heights that is filled.
struct Solid {
    // It holds its bottom, but not its top. Both are in cells.
    bottom_q16: i32,
    top_q16: i32,
    // The pair of the textures on its top and on its underside.
    flats: u32,
    // The pair of the texture of its sides, with flags, and the plane of light on its top. The plane
    // before that one is the light on its underside.
    side: u32,
}

// The light of a gap: a plane for each half cell from the whole height at or below its floor.
struct GapPlanes {
    base_q16: i32,
    first: u32,
    last: u32,
}

// The index of one of the two lists of the cell that has this word.
fn list_of(word: u32, is_boxed: bool) -> u32 {
    return unpack(word).x * BLOCK_SOLIDS + select(0, LIST_SOLIDS, is_boxed);
}

fn solid_at(index: u32) -> Solid {
    let first = grid.solids_base + 4 * index;
    return Solid(i32(level_word(first)), i32(level_word(first + 1)), level_word(first + 2), level_word(first + 3));
}

fn holds(solid: Solid, z_q16: i32) -> bool {
    return solid.bottom_q16 <= z_q16 && z_q16 < solid.top_q16;
}

// The slot of the highest solid whose top is at or below a height, or else of the ground.
fn floor_slot(list: u32, z_q16: i32) -> u32 {
    var slot = 0u;
    while solid_at(list + slot + 1).top_q16 <= z_q16 {
        slot++;
    }
    return slot;
}

// The planes of the gap that holds a height, in the cell that has this word.
fn gap_planes(word: u32, z_q16: i32) -> GapPlanes {
    let list = list_of(word, false);
    let index = list + floor_slot(list, z_q16);
    let below = solid_at(index);
    return GapPlanes(below.top_q16 & ~0xffff, unpack(below.side).y, unpack(solid_at(index + 1).side).y - 1);
}

// The planes at or below three heights, or the nearest that the gap has.
fn planes_at(gap: GapPlanes, z_q16: vec3i) -> vec3u {
    let halves = max((z_q16 - gap.base_q16) >> vec3(15), vec3(0));
    return min(gap.first + vec3u(halves), vec3(gap.last));
}
