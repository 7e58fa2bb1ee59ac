//! The rays of a scan, which is a batched depth query: the DDA alone, with no picture. The twin of
//! this file is `shaders/scan.wgsl`.

use glam::IVec2;

use crate::render::plan::RayBasis;
use crate::render::scan::{MISSED, Scan};
use crate::world::boundaries::level_hit;
use crate::world::dda::{MISS, Ray, first_opaque_hit};

/// Fills `depths` with the depth of each of one camera's rays.
pub fn scan_camera(scan: &Scan, camera: &RayBasis, depths: &mut [u32]) {
    for (column, depth) in (0..).zip(depths) {
        *depth = scan_column(scan, camera, column);
    }
}

#[inline]
fn scan_column(scan: &Scan, camera: &RayBasis, column: u32) -> u32 {
    let half_steps = 2 * column as i32 + 1 - scan.columns as i32;
    let direction_q28 = match scan.turns_q28.get(column as usize) {
        Some(&turn_q28) => rotated_q28(camera.forward_q28, turn_q28),
        None => camera.forward_q28 + half_steps * camera.half_step_q28,
    };
    let ray = Ray::new(camera.origin_q16, direction_q28, scan.range_q16);
    let hit = if scan.has_heights {
        level_hit(scan.grid, &ray, camera.eye_z_q16)
    } else {
        first_opaque_hit(scan.grid, &ray).unwrap_or_else(|dda| dda.miss(&ray))
    };
    if hit.face == MISS { hit.depth_q16 | MISSED } else { hit.depth_q16 }
}

/// Multiplies two unit vectors as complex numbers, which adds their angles.
#[inline]
fn rotated_q28(forward_q28: IVec2, turn_q28: IVec2) -> IVec2 {
    let turn = Ray::new(IVec2::ZERO, turn_q28, 0);
    let times = |factor_q28: i32| turn.offset_at(factor_q28.unsigned_abs()) * factor_q28.signum();
    times(forward_q28.x) + times(forward_q28.y).perp()
}
