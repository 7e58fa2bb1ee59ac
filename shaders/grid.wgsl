// The map in the form that rays walk. Twin of `src/world/grid.rs`, which explains each field.

const SOLID: u32 = 1;
const SEE_THROUGH: u32 = 2;
const JAMBS: u32 = 4;
const SKY: u32 = 0xffff;

struct Block {
    min_q16: vec2i,
    max_q16: vec2i,
    slide_q16: vec2i,
    faces: array<u32, 4>,
    flats: array<u32, 2>,
    flags: u32,
    number: u32,
}

fn contains(cell: vec2i) -> bool {
    return all(vec2u(cell) < view.map_size);
}

fn is_stop(cell: vec2i) -> bool {
    let at = vec2u(cell);
    let word = (at.y >> 2) * ((view.map_size.x + 7) >> 3) + (at.x >> 3);
    return ((grid.words[word] >> (((at.y & 3) << 3) | (at.x & 7))) & 1) != 0;
}

fn cell_word(cell: vec2i) -> u32 {
    return grid.words[schedule.cells_base + u32(cell.y) * view.map_size.x + u32(cell.x)];
}

// An index into `grid.blocks`.
fn block_at(cell: vec2i) -> u32 {
    return cell_word(cell) & 0xffff;
}
