//! Reading the lightmap, with bilinear interpolation. The twin of this file is
//! `shaders/light.wgsl`.

use glam::{IVec2, UVec2};

use super::colour::lerp;
use crate::world::lightmap::{FLAT_PLANES, LUXELS_ACROSS, PLANE_LUXELS};

/// A coordinate in Q16, shifted right by this, counts squares of luxels: four to a cell.
pub const SQUARE_SHIFT: u32 = 14;

/// The planes of a light tile. The first two also index a block's flats.
pub const FLOOR: u32 = 0;
pub const CEILING: u32 = 1;
pub const HALF_HEIGHT: u32 = 2;

/// The north-west, north-east, south-west and south-east corners of a square.
pub type Luxels = [u32; 4];

/// Interpolates from west to east and then from north to south.
#[inline(always)]
pub fn bilerp([north_west, north_east, south_west, south_east]: Luxels, weight_q8: UVec2) -> u32 {
    let north = lerp(north_west, north_east, weight_q8.x);
    let south = lerp(south_west, south_east, weight_q8.x);
    lerp(north, south, weight_q8.y)
}

/// The corners of the square that a point lies in, on one plane of the cell that has this word.
#[inline(always)]
pub fn luxels_around(lightmap: &[u32], word: u32, point_q16: IVec2, plane: u32) -> Luxels {
    let square = (point_q16.as_uvec2() >> SQUARE_SHIFT) & 3;
    let tile = (word >> 16) * FLAT_PLANES * PLANE_LUXELS;
    let north =
        (tile + [0, 2, 1][plane as usize] * PLANE_LUXELS + square.y * LUXELS_ACROSS + square.x)
            as usize;
    let south = north + LUXELS_ACROSS as usize;
    [lightmap[north], lightmap[north + 1], lightmap[south], lightmap[south + 1]]
}

/// The light at a point, on one plane of the cell that has this word.
#[inline(always)]
pub fn light_at(lightmap: &[u32], word: u32, point_q16: IVec2, plane: u32) -> u32 {
    let weight_q8 = (point_q16.as_uvec2() >> (SQUARE_SHIFT - 8)) & 255;
    bilerp(luxels_around(lightmap, word, point_q16, plane), weight_q8)
}
