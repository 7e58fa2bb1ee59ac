//! Depths for many cameras, with no picture. Twin of `shaders/scan.wgsl`.

use crate::render::scan::{Depths, Eye, MISSED, Scan};
use crate::world::dda::{Ray, first_opaque_hit};

/// Casts a scan into `depths`, which takes its size.
pub fn scan(scan: &Scan, depths: &mut Depths) {
    for (row, eye) in depths.resize(scan.size()).chunks_mut(scan.columns()).zip(&scan.eyes) {
        scan_camera(scan, eye, row);
    }
}

pub(crate) fn scan_camera(scan: &Scan, eye: &Eye, depths: &mut [u32]) {
    (0..).zip(depths).for_each(|(column, depth)| *depth = scan_column(scan, eye, column));
}

#[inline]
fn scan_column(Scan { grid, view, .. }: &Scan, eye: &Eye, column: u32) -> u32 {
    let half_steps = 2 * column as i32 + 1 - view.frame_size.x as i32;
    let direction_q28 = eye.forward_q28 + half_steps * eye.half_step_q28;
    let ray = Ray::new(eye.origin_q16, direction_q28, view.range_q16);
    match first_opaque_hit(grid, &ray) {
        Ok(hit) => hit.depth_q16,
        Err(dda) => dda.miss(&ray).depth_q16 | MISSED,
    }
}
