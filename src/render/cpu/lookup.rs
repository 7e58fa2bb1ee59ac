//! Looking up a level's solids, mips and luxels for each lane on its own, with gathers.

use fearless_simd::prelude::*;

use super::arch::{U32s, gather};
use super::dda::word_of;
use crate::render::Plan;
use crate::render::common::light::SQUARE_SHIFT;
use crate::render::common::runs::Flat;
use crate::render::plan::LODS;
use crate::world::light_tiles::{LUXELS_ACROSS, PLANE_LUXELS};
use crate::world::solids::{BLOCK_SOLIDS, Solid};

/// The texture of a flat in the cells that have these words, which may be the sky.
#[inline(always)]
pub fn flat_textures<S: Simd>(plan: &Plan, flat: &Flat, cell_words: U32s<S>) -> U32s<S> {
    let flats = solid_words::<S>(plan, flat, cell_words, std::mem::offset_of!(Solid, flats));
    if flat.is_ceiling(&plan.view) { flats >> 16 } else { flats & 0xffff }
}

/// The plane of its light there.
#[inline(always)]
pub fn flat_planes<S: Simd>(plan: &Plan, flat: &Flat, cell_words: U32s<S>) -> U32s<S> {
    let side = solid_words::<S>(plan, flat, cell_words, std::mem::offset_of!(Solid, side));
    (side >> 16) - u32::from(flat.is_ceiling(&plan.view))
}

#[inline(always)]
fn solid_words<S: Simd>(plan: &Plan, flat: &Flat, cell_words: U32s<S>, field: usize) -> U32s<S> {
    let solids = (cell_words & 0xffff) * BLOCK_SOLIDS as u32 + flat.slot;
    let indices = solids * word_of(size_of::<Solid>()) + word_of(field);
    gather(indices.token(), bytemuck::cast_slice(&plan.grid.solids), indices)
}

/// The base and the size of each lane's mip.
#[inline(always)]
pub fn mips_of<S: Simd>(plan: &Plan, textures: U32s<S>, lods: U32s<S>) -> (U32s<S>, U32s<S>) {
    let words: &[u32] = bytemuck::cast_slice(plan.mips);
    let first = (textures * LODS + lods) << 1;
    (gather(first.token(), words, first), gather(first.token(), words, first + 1))
}

/// The north-west, north-east, south-west and south-east corners of the square that each point lies
/// in, on one plane of its cell.
#[inline(always)]
pub fn luxels_around<S: Simd>(
    plan: &Plan,
    cell_words: U32s<S>,
    [x_q16, y_q16]: [U32s<S>; 2],
    planes: U32s<S>,
) -> [U32s<S>; 4] {
    let simd = planes.token();
    let tile_planes = plan.grid.light_planes;
    let own = (cell_words >> 16) * tile_planes + planes;
    let plane = planes.simd_lt(tile_planes).select(own, U32s::<S>::splat(simd, 0));
    let north = plane * PLANE_LUXELS
        + ((y_q16 >> SQUARE_SHIFT) & 3) * LUXELS_ACROSS
        + ((x_q16 >> SQUARE_SHIFT) & 3);
    let south = north + LUXELS_ACROSS;
    let luxels: &[u32] = plan.lightmap;
    [
        gather(simd, luxels, north),
        gather(simd, luxels, north + 1),
        gather(simd, luxels, south),
        gather(simd, luxels, south + 1),
    ]
}
