//! Sight and shots, along the renderer's own grid walk.

use glam::IVec2;

use crate::math::ONE_Q16;
use crate::world::Scene;
use crate::world::grid::SEE_THROUGH;
use crate::world::walk::{Hit, Ray, Walk};

/// Cells along either axis past which nobody is seen.
const RANGE_CELLS: i32 = 64;

/// The first thing that a ray cannot see through.
pub fn first_hit(scene: &Scene, ray: &Ray) -> Option<Hit> {
    let mut walk = Walk::start(&scene.grid, ray);
    loop {
        let block = scene.grid.block_at(walk.cell);
        if !block.is_empty()
            && block.flags & SEE_THROUGH == 0
            && let Some(hit) = walk.strike(ray, block)
        {
            return Some(hit);
        }
        if !walk.advance(&scene.grid, ray) {
            return None;
        }
    }
}

/// Whether each point can be seen from the other. Shots go wherever sight does.
pub fn is_in_sight(scene: &Scene, from_q16: IVec2, to_q16: IVec2) -> bool {
    line(from_q16, to_q16).is_some_and(|ray| first_hit(scene, &ray).is_none())
}

/// A ray that arrives at a depth of [`RANGE_CELLS`], so that its speed needs no division.
fn line(from_q16: IVec2, to_q16: IVec2) -> Option<Ray> {
    let offset_q16 = to_q16 - from_q16;
    let range_q16 = RANGE_CELLS * ONE_Q16;
    (offset_q16.abs().max_element() < range_q16)
        .then(|| Ray::new(from_q16, offset_q16 * (4096 / RANGE_CELLS), range_q16 as u32))
}
