// Reading the lightmap, with bilinear interpolation. The twin of this file is
// `src/render/common/light.rs`, and `src/render/setup/lightmap` bakes what it reads.
//
// Each cell points at a light tile, which holds a grid of 5x5 luxels (lightmap texels) on each of
// a stack of horizontal planes, half a cell apart. The outer luxels lie on the cell's edges, so the
// grid has 4x4 squares.

const LUXELS_ACROSS: u32 = 5;
const PLANE_LUXELS: u32 = LUXELS_ACROSS * LUXELS_ACROSS;
// In a flat level, a tile has a plane at the floor, one at half height and one at the ceiling.
const FLAT_PLANES: u32 = 3;
// A coordinate in Q16, shifted right by this, counts squares of luxels: four to a cell.
const SQUARE_SHIFT: u32 = 14;

// Four lights to interpolate between. Each channel holds a pair, north and south, so that one
// multiply serves both.
struct Luxels {
    west: vec3u,
    east: vec3u,
}

fn new_luxels(north_west: u32, north_east: u32, south_west: u32, south_east: u32) -> Luxels {
    return Luxels(channel_pairs(north_west, south_west), channel_pairs(north_east, south_east));
}

fn channel_pairs(north: u32, south: u32) -> vec3u {
    return (channels(north) | vec3(south << 16, (south >> 8) << 16, south & 0xff0000)) & vec3(RED_BLUE);
}

// Interpolates from west to east and then from north to south, by weights below 256.
fn bilerp(luxels: Luxels, weight_q8: vec2u) -> vec3u {
    // This is `256 - weight_q8`, in a form whose range a compiler can see.
    let rest_q8 = (weight_q8 ^ vec2(255)) + 1;
    let pairs_q8 = luxels.west * rest_q8.x + luxels.east * weight_q8.x;
    let north = (pairs_q8 >> vec3(8)) & vec3(255);
    let south = pairs_q8 >> vec3(24);
    return (north * rest_q8.y + south * weight_q8.y) >> vec3(8);
}

// The corners of the square that a point lies in, on one plane of the cell that has this word. Above
// a flat level's ceiling there is no plane, and the light is the ambient one, which comes first.
fn luxels_around(word: u32, point_q16: vec2i, plane: u32) -> Luxels {
    return luxels_in(grid.lightmap_base, word, point_q16, plane);
}

// The same, in the lightmap that starts at `base`.
fn luxels_in(base: u32, word: u32, point_q16: vec2i, plane: u32) -> Luxels {
    let square = (vec2u(point_q16) >> vec2(SQUARE_SHIFT)) & vec2(3);
    // The masks change nothing, but show the compiler that 24-bit multiplies will do.
    let planes = select(FLAT_PLANES, grid.light_planes & 0xffff, HEIGHTS);
    let index = select(0, unpack(word).y * planes + plane, plane < planes) & 0xffffff;
    let north = base + index * PLANE_LUXELS + square.y * LUXELS_ACROSS + square.x;
    let south = north + LUXELS_ACROSS;
    return new_luxels(level_word(north), level_word(north + 1), level_word(south), level_word(south + 1));
}

// A point's place within its square.
fn luxel_weights_q8(point_q16: vec2i) -> vec2u {
    return (vec2u(point_q16) >> vec2(SQUARE_SHIFT - 8)) & vec2(255);
}

// The light at a point, on one plane of the cell that has this word.
fn light_at(word: u32, point_q16: vec2i, plane: u32) -> u32 {
    return packed(bilerp(luxels_around(word, point_q16, plane), luxel_weights_q8(point_q16)));
}
