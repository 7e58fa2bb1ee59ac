//! What the cast finds in a column: runs of rows, each of which shows a wall, a flat or the sky.
//! They tile the column, so each sample is painted once. The twin of this file is
//! `shaders/runs.wgsl`.

use glam::{IVec2, UVec2};

use super::rows::Row;
use crate::math::{ONE_Q16, mul_q28};
use crate::render::plan::{Span, View, pack};
use crate::world::dda::{Hit, Ray};
use crate::world::solids::Solid;

/// The slots of the solids under and over the one storey of a flat level.
pub const GROUND_SLOT: u32 = 0;
pub const ROOF_SLOT: u32 = 1;
/// This stands in place of a slot in a run that shows only the sky.
pub const OPEN_SKY: u32 = 0xff;

/// All that the cast found for one column.
#[derive(Clone, Debug, Default)]
pub struct Column {
    /// Where the level ray from the eye ended.
    pub hit: Hit,
    pub walls: Vec<Wall>,
    pub flats: Vec<Flat>,
    /// The spans of see-through walls, from near to far.
    pub panes: Vec<Span>,
    /// The most openings that the cast looked through at once.
    pub most_openings: usize,
}

/// A run of an opaque face, or of the void.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    pub span: Span,
    /// These are as in a [`Hit`]. Only picking reads them.
    pub cell: IVec2,
    pub point_q16: IVec2,
    pub face: u32,
}

impl Wall {
    #[inline]
    pub fn new(span: Span, hit: &Hit) -> Self {
        Self { span, cell: hit.cell, point_q16: hit.point_q16, face: hit.face }
    }
}

/// A run of one horizontal plane, which DOOM calls a flat. Its texture and its light go by cell, so
/// a patterned floor is one run.
#[derive(Clone, Copy, Debug)]
pub struct Flat {
    /// Its first row and the row after its last, as a pair.
    pub rows: u32,
    /// Its height. Above the eye it is a ceiling, and otherwise a floor.
    pub z_q16: i32,
    /// The place of its solid in the block of each cell that it covers, or [`OPEN_SKY`].
    pub slot: u32,
    /// The way along each axis from the ray's origin to the first of those cells.
    pub near_q16: UVec2,
}

impl Flat {
    /// The floor of a flat level.
    #[inline]
    pub fn floor(rows: UVec2) -> Self {
        Self { rows: pack(rows), z_q16: 0, slot: GROUND_SLOT, near_q16: UVec2::ZERO }
    }

    /// The ceiling of a flat level. Cells that have none show the sky.
    #[inline]
    pub fn ceiling(rows: UVec2) -> Self {
        Self { z_q16: ONE_Q16, slot: ROOF_SLOT, ..Self::floor(rows) }
    }

    #[inline]
    pub fn is_ceiling(&self, view: &View) -> bool {
        self.z_q16 > view.eye_z_q16
    }

    /// Its distance from the eye's height.
    #[inline]
    pub fn eye_distance_q16(&self, view: &View) -> u32 {
        self.z_q16.abs_diff(view.eye_z_q16)
    }

    /// Floor casting: a row's depth, along the column's ray, gives a point on the map. Both round
    /// towards the eye, so the point is held back from leaving the run's cells on that side.
    #[inline]
    pub fn point_q16(&self, ray: &Ray, row: &Row) -> IVec2 {
        let offset_q16 = mul_q28(ray.abs_direction_q28, row.depth_q16).max(self.near_q16);
        ray.origin_q16 + ray.sign * offset_q16.as_ivec2()
    }
}

/// The texture on a solid's top, or on its underside, and the plane of the light there.
#[inline]
pub fn texture_and_plane(solid: &Solid, is_ceiling: bool) -> (u32, u32) {
    if is_ceiling {
        (solid.flats >> 16, solid.light_plane().wrapping_sub(1))
    } else {
        (solid.flats & 0xffff, solid.light_plane())
    }
}
