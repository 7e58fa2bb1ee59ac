//! Sight and shots, along the renderer's own grid walk.

use glam::IVec2;

use crate::math::ONE_Q16;
use crate::world::Scene;
use crate::world::dda::{Ray, first_opaque_hit};

/// Cells along either axis past which nobody is seen.
const RANGE_CELLS: i32 = 64;

/// Whether each point can be seen from the other. Shots go wherever sight does.
pub fn has_line_of_sight(scene: &Scene, from_q16: IVec2, to_q16: IVec2) -> bool {
    line(from_q16, to_q16).is_some_and(|ray| first_opaque_hit(&scene.grid, &ray).is_err())
}

/// A ray that arrives at a depth of [`RANGE_CELLS`], so that its speed needs no division.
fn line(from_q16: IVec2, to_q16: IVec2) -> Option<Ray> {
    let offset_q16 = to_q16 - from_q16;
    let range_q16 = RANGE_CELLS * ONE_Q16;
    (offset_q16.abs().max_element() < range_q16)
        .then(|| Ray::new(from_q16, offset_q16 * (4096 / RANGE_CELLS), range_q16 as u32))
}
