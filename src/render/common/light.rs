//! Reading the lightmap, with bilinear interpolation. The twin of this file is
//! `shaders/light.wgsl`.

use glam::{IVec2, UVec2};

use super::colour::lerp;
use crate::world::grid::Grid;
use crate::world::light_tiles::{LUXELS_ACROSS, PLANE_LUXELS};

/// A coordinate in Q16, shifted right by this, counts squares of luxels: four to a cell.
pub const SQUARE_SHIFT: u32 = 14;

/// The north-west, north-east, south-west and south-east corners of a square.
pub type Luxels = [u32; 4];

/// Interpolates from west to east and then from north to south.
#[inline(always)]
pub fn bilerp([north_west, north_east, south_west, south_east]: Luxels, weight_q8: UVec2) -> u32 {
    let north = lerp(north_west, north_east, weight_q8.x);
    let south = lerp(south_west, south_east, weight_q8.x);
    lerp(north, south, weight_q8.y)
}

/// The corners of the square that a point lies in, on one plane of its cell. Above a flat level's
/// ceiling there is no plane, and the light is the ambient one, with which the lightmap starts.
#[inline(always)]
pub fn luxels_around(grid: &Grid, lightmap: &[u32], point_q16: IVec2, plane: u32) -> Luxels {
    let square = (point_q16.as_uvec2() >> SQUARE_SHIFT) & 3;
    let tile = grid.light_tile_at(point_q16 >> 16);
    let plane = if plane < grid.light_planes { tile * grid.light_planes + plane } else { 0 };
    let north = (plane * PLANE_LUXELS + square.y * LUXELS_ACROSS + square.x) as usize;
    let south = north + LUXELS_ACROSS as usize;
    [lightmap[north], lightmap[north + 1], lightmap[south], lightmap[south + 1]]
}

/// The light at a point, on one plane of its cell.
#[inline(always)]
pub fn light_at(grid: &Grid, lightmap: &[u32], point_q16: IVec2, plane: u32) -> u32 {
    let weight_q8 = (point_q16.as_uvec2() >> (SQUARE_SHIFT - 8)) & 255;
    bilerp(luxels_around(grid, lightmap, point_q16, plane), weight_q8)
}
