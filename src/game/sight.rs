//! Line of sight, tested with the same DDA that the renderer casts its rays with.

use glam::{IVec3, Vec3Swizzles};

use crate::math::ONE_Q16;
use crate::world::Scene;
use crate::world::dda::{Ray, first_opaque_hit};
use crate::world::trace::first_obstruction_q16;

/// Nobody is seen from this many cells away along either axis of the map. It is a power of two, so
/// that the ray's direction is exact.
const RANGE_CELLS: i32 = 64;
const RANGE_Q16: i32 = RANGE_CELLS * ONE_Q16;

/// Whether nothing opaque lies between two points. Shots go wherever sight does.
pub fn has_line_of_sight(scene: &Scene, from_q16: IVec3, to_q16: IVec3) -> bool {
    let offset_q16 = (to_q16 - from_q16).xy();
    if offset_q16.abs().max_element() >= RANGE_Q16 {
        return false;
    }
    if !scene.has_flat_map {
        return first_obstruction_q16(&scene.grid, from_q16, to_q16).is_none();
    }
    // On a flat map every box reaches from the floor to the ceiling, so two dimensions are enough.
    // A ray's direction need not have unit length. This one is the offset divided by the range, so
    // the ray reaches its target at a depth of exactly the range, and no square root is needed.
    let direction_q28 = offset_q16 * ((1 << (28 - 16)) / RANGE_CELLS);
    let ray = Ray::new(from_q16.xy(), direction_q28, RANGE_Q16 as u32);
    first_opaque_hit(&scene.grid, &ray).is_err()
}
