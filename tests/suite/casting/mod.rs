//! The reference against the oracles, on plain walls, floors and ceilings.

mod faults;
mod hits;
mod texels;

use std::ops::Range;

use fastrand::Rng;
use gridcast::world::Camera;
use libtest_mimic::Trial;

use crate::support::between;

pub fn trials() -> Vec<Trial> {
    [hits::trials(), texels::trials(), faults::trials()].into_iter().flatten().collect()
}

/// A rectangle of cells.
type Area = [Range<i32>; 2];

/// The south-east corner of the largest map, where fixed-point coordinates are nearest to overflow.
const FAR_CORNER: Area = [4080..4096, 4080..4096];

/// Returns random cells of an area, about one in every `one_in`.
fn scatter(rng: &mut Rng, [across, down]: Area, one_in: u32) -> Vec<[i32; 2]> {
    let cells = down.flat_map(|y| across.clone().map(move |x| [x, y]));
    cells.filter(|_| rng.u32(..one_in) == 0).collect()
}

/// Returns walls for the largest map: many in its far corner, and a few at the end of its diagonal.
fn walls_of_the_largest_map(rng: &mut Rng) -> Vec<[i32; 2]> {
    [scatter(rng, FAR_CORNER, 12), scatter(rng, [0..40, 0..40], 24)].concat()
}

/// Returns a random camera that favours edge cases: it often stands on a grid line or one step of
/// fixed point from one, and often looks along an axis or a diagonal.
fn awkward_camera(rng: &mut Rng, area: Area) -> Camera {
    let [x, y] = area.map(|cells| {
        // Half of the time the index is past the end, and the fraction is then a random one.
        let fractions_q16 = [0, 0, 1, 0x8000, 0xffff];
        let fraction_q16 = fractions_q16.get(rng.usize(..10)).copied().unwrap_or(rng.u16(..));
        f64::from(rng.i32(cells)) + f64::from(fraction_q16) / 65536.0
    });
    let angle_deg =
        if rng.bool() { f64::from(45 * rng.u32(..8)) } else { between(rng, 0.0, 360.0) };
    Camera::new(x, y, angle_deg)
}
