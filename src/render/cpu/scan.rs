//! The rays of a scan, a register at a time: `common::scan`, in vectors.

use fearless_simd::prelude::*;

use super::arch::U32s;
use super::dda::Rays;
use super::rays::AxisRays;
use crate::render::plan::RayBasis;
use crate::render::scan::{MISSED, Scan};

/// Fills `depths` with the depth of each of one camera's rays, in a flat level.
#[inline(always)]
pub fn scan_camera<S: Simd>(simd: S, scan: &Scan, camera: &RayBasis, depths: &mut [u32]) {
    let lanes = U32s::<S>::LEN;
    for (first, depths) in (0..).step_by(lanes).zip(depths.chunks_mut(lanes)) {
        let rays = Rays::<S>::new(
            camera.origin_q16,
            directions(simd, scan, camera, first),
            scan.range_q16,
        );
        let stops = rays.first_opaque_hits(scan.grid);
        let words = stops.is_miss.select(stops.depth_q16 | MISSED, stops.depth_q16);
        if depths.len() == lanes {
            words.store_slice(depths);
        } else {
            depths.copy_from_slice(&words.as_slice()[..depths.len()]);
        }
    }
}

/// The directions of the columns from `first` on. Lanes past the last column repeat it.
#[inline(always)]
fn directions<S: Simd>(simd: S, scan: &Scan, camera: &RayBasis, first: u32) -> [U32s<S>; 2] {
    let columns = (U32s::<S>::from_fn(simd, |lane| lane as u32) + first).min(scan.columns - 1);
    let [forward_x, forward_y] = camera.forward_q28.to_array();
    if scan.turns_q28.is_empty() {
        let half_steps = columns + columns + 1 - scan.columns;
        let half_step_q28 = camera.half_step_q28.as_uvec2();
        return [
            half_steps * half_step_q28.x + forward_x as u32,
            half_steps * half_step_q28.y + forward_y as u32,
        ];
    }
    let turns: &[u32] = bytemuck::cast_slice(&scan.turns_q28[first as usize..]);
    let (front, back) = turns[..2 * U32s::<S>::LEN].split_at(U32s::<S>::LEN);
    let (cos, sin) =
        U32s::<S>::from_slice(simd, front).deinterleave(U32s::<S>::from_slice(simd, back));
    let (cos, sin) = (AxisRays::<S>::new(0, cos), AxisRays::<S>::new(0, sin));
    [
        times(&cos, forward_x) - times(&sin, forward_y),
        times(&sin, forward_x) + times(&cos, forward_y),
    ]
}

/// The product of two signed numbers in Q28, rounded towards zero.
#[inline(always)]
fn times<S: Simd>(turns: &AxisRays<S>, factor_q28: i32) -> U32s<S> {
    turns.offset_at(factor_q28.unsigned_abs()) * factor_q28.signum() as u32
}
