//! A point of an opaque surface, as traced light sees it. The twin of this file is
//! `shaders/surface.wgsl`.

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::vectors::normal_of;
use crate::math::ONE_Q16;
use crate::world::grid::Grid;

/// A ray starts this far off its surface, so that it does not hit that surface.
pub const SURFACE_BIAS_Q16: i32 = ONE_Q16 / 1024;

/// What a ray from the camera or from a mirror ends on.
#[derive(Clone, Copy, Debug)]
pub enum Seen {
    /// The sky or fog, which take no light.
    Colour(u32),
    Surface(Surface),
}

/// A point of an opaque surface, before it is lit.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    /// It is [`biased`].
    pub point_q16: IVec3,
    pub face: u32,
    pub texel: u32,
    /// The pair of how much it reflects and how much it ripples, both in Q7.
    pub finish: u32,
    /// The fog in front of it, premultiplied.
    pub fog: u32,
    pub depth_q16: u32,
}

/// Moves a point of a face just in front of it, and into the map.
#[inline]
pub fn biased(grid: &Grid, point_q16: IVec3, face: u32) -> IVec3 {
    let moved_q16 = point_q16 + normal_of(face, SURFACE_BIAS_Q16);
    in_map_q16(grid, moved_q16.xy()).extend(moved_q16.z)
}

#[inline]
pub fn in_map_q16(grid: &Grid, point_q16: IVec2) -> IVec2 {
    point_q16.clamp(IVec2::ZERO, (grid.size << 16u32).as_ivec2() - 1)
}
