//! A ray through the solids in three dimensions, for shadows and mirrors. The twin of this file is
//! `shaders/tracer.wgsl`.
//!
//! A step covers one stretch of the ray, along which one list of solids holds. That is a whole cell,
//! or else the way before, through or behind a door, a pane or a moving pushwall.

use glam::{IVec2, IVec3, Vec3Swizzles};

use super::cutouts::nearest_cutout;
use super::sample::{fetch, lod_of, mip_of};
use super::vectors::mul_q15;
use crate::math::{ONE_Q16, mul_div};
use crate::render::Plan;
use crate::render::tracing::Cutout;
use crate::world::boundaries::list_of;
use crate::world::grid::{Block, SOLID};
use crate::world::solids::{IS_BOX, Solid, SolidList, floor_slot};

/// The faces of a solid after its four sides.
pub const UNDERSIDE: u32 = 4;
pub const TOP: u32 = 5;
/// A ray to the sun or from a mirror covers at most this many cells.
pub const LONGEST_RAY_Q16: i32 = 128 << 16;
/// No part of a direction is smaller than this, so that its inverse fits.
pub const SMALLEST_PART_Q15: i32 = 4;

#[derive(Clone, Copy, Debug)]
pub struct Ray3 {
    /// Its start, which must be inside the map.
    pub origin_q16: IVec3,
    pub direction_q15: IVec3,
    /// The distance along it from one grid line to the next, on each axis.
    cell_distances_q16: IVec2,
    pub length_q16: i32,
    /// The normal of the sprites that it meets, which points away from its origin.
    pub facing_q15: IVec2,
    /// The distance along it for one cell along that normal.
    pub facing_distance_q16: u32,
    /// The depth at which the camera sees its origin. Textures get coarser from there on.
    pub depth_q16: u32,
}

impl Ray3 {
    #[inline]
    pub fn new(
        origin_q16: IVec3,
        unit_q15: IVec3,
        length_q16: i32,
        facing_q15: IVec2,
        depth_q16: u32,
    ) -> Self {
        let size_q15 = unit_q15.abs().max(IVec3::splat(SMALLEST_PART_Q15));
        let direction_q15: IVec3 = size_q15 * (unit_q15 >> 31 | 1);
        let approach_q15 = (direction_q15.xy().dot(facing_q15) >> 15).max(256);
        let inverses_q16 = (1 << 31) / size_q15.with_z(approach_q15).as_uvec3();
        Self {
            origin_q16,
            direction_q15,
            cell_distances_q16: inverses_q16.xy().as_ivec2(),
            length_q16,
            facing_q15,
            facing_distance_q16: inverses_q16.z,
            depth_q16,
        }
    }

    #[inline]
    pub fn point_q16(&self, distance_q16: i32) -> IVec3 {
        self.origin_q16 + mul_q15(IVec3::splat(distance_q16), self.direction_q15)
    }

    /// The distances along it from a place in a cell to where it crosses the next grid lines.
    #[inline]
    fn distances_to_exits(&self, within_q16: IVec2) -> IVec2 {
        let is_backwards = self.direction_q15.xy().cmplt(IVec2::ZERO);
        let gaps_q16 = IVec2::select(is_backwards, within_q16, ONE_Q16 - within_q16);
        ((self.cell_distances_q16.as_i64vec2() * gaps_q16.as_i64vec2()) >> 16i32).as_ivec2()
    }

    /// The face that it meets on a side whose normal is along an axis.
    #[inline]
    fn side_face(&self, axis: usize) -> u32 {
        2 * axis as u32 + u32::from(self.direction_q15[axis] < 0)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct RayHit<'a> {
    pub distance_q16: i32,
    pub what: Obstacle<'a>,
}

#[derive(Clone, Copy, Debug)]
pub enum Obstacle<'a> {
    Solid { cell: IVec2, solid: &'a Solid, face: u32 },
    Pane { face: u32, texel: u32 },
    Cutout { cutout: &'a Cutout, texel: u32 },
}

/// The hits of a ray, from near to far. After one on a solid, the caller must stop.
///
/// A shadow ray's hit on a solid has no exact distance, and may have cutouts in front of it.
pub struct Tracer<'a> {
    plan: &'a Plan<'a>,
    ray: Ray3,
    is_shadow: bool,
    cell: IVec2,
    /// The distances at which the ray crosses the next grid line on each axis.
    exits_q16: IVec2,
    /// The distance that it has covered.
    distance_q16: i32,
    /// The axis of the last step.
    axis: usize,
}

/// The part of a ray from where its tracer is to where the solids next may change.
struct Stretch {
    end_q16: i32,
    is_boxed: bool,
    /// The axis of the side that it starts at.
    axis: usize,
}

impl<'a> Tracer<'a> {
    #[inline]
    pub fn new(plan: &'a Plan<'a>, ray: Ray3, is_shadow: bool) -> Self {
        let exits_q16 = ray.distances_to_exits(ray.origin_q16.xy() & 0xffff);
        let cell = ray.origin_q16.xy() >> 16;
        Self { plan, ray, is_shadow, cell, exits_q16, distance_q16: 0, axis: 0 }
    }

    #[inline]
    fn next_stretch(&self, block: &Block) -> Stretch {
        let exit_q16 = self.exits_q16.min_element().min(self.ray.length_q16);
        let is_boxed = block.flags & SOLID != 0;
        let mut stretch = Stretch { end_q16: exit_q16, is_boxed, axis: self.axis };
        if !is_boxed && !block.is_empty() {
            // This is the slab test, counted back from the cell's exits. A shut door's ends then lie
            // at exactly the distances of its cell's sides, and let nothing past.
            let [a_q16, b_q16] = [block.min_q16, block.max_q16]
                .map(|corner_q16| self.exits_q16 - self.ray.distances_to_exits(corner_q16));
            let near_q16 = a_q16.min(b_q16);
            let (first_q16, last_q16) = (near_q16.max_element(), a_q16.max(b_q16).min_element());
            if first_q16.max(self.distance_q16) <= last_q16 {
                stretch.end_q16 = exit_q16.min(first_q16);
                if first_q16 <= self.distance_q16 {
                    let is_across = block.min_q16.cmpeq(block.max_q16);
                    let axis =
                        usize::from(is_across.y || (!is_across.x && near_q16.y > near_q16.x));
                    stretch = Stretch { end_q16: exit_q16.min(last_q16 + 1), is_boxed: true, axis };
                }
            }
        }
        Stretch { end_q16: stretch.end_q16.max(self.distance_q16), ..stretch }
    }

    /// The ray is in one gap of the list at the start of a stretch, unless it has met a side. It
    /// then meets that gap's floor or ceiling if it is beyond one at the end.
    #[inline]
    fn hit_solids(&self, list: &'a SolidList, stretch: &Stretch) -> Option<RayHit<'a>> {
        let Self { ray, cell, distance_q16: start_q16, .. } = *self;
        let [start_z_q16, end_z_q16] = [start_q16, stretch.end_q16].map(|it| ray.point_q16(it).z);
        let slot = floor_slot(list, start_z_q16);
        let (below, above) = (&list[slot], &list[slot + 1]);
        let gap_q16 = below.top_q16..above.bottom_q16;
        let hit = |distance_q16, solid, face| RayHit {
            distance_q16,
            what: Obstacle::Solid { cell, solid, face },
        };
        if !gap_q16.contains(&start_z_q16) {
            let solid = if start_z_q16 < gap_q16.start { below } else { above };
            // A light that is within a solid shines out of it.
            let holds_light =
                self.is_shadow && stretch.end_q16 >= ray.length_q16 && solid.holds(end_z_q16);
            return (!holds_light).then(|| hit(start_q16, solid, ray.side_face(stretch.axis)));
        }
        if gap_q16.contains(&end_z_q16) {
            return None;
        }
        let (solid, face, z_q16) = if end_z_q16 < gap_q16.start {
            (below, TOP, gap_q16.start)
        } else {
            (above, UNDERSIDE, gap_q16.end)
        };
        if self.is_shadow {
            return Some(hit(start_q16, solid, face));
        }
        let distance_q16 =
            mul_div(z_q16.abs_diff(ray.origin_q16.z), 1 << 15, ray.direction_q15.z.unsigned_abs());
        Some(hit(distance_q16.clamp(start_q16 as u32, stretch.end_q16 as u32) as i32, solid, face))
    }

    fn hit_pane(&self, block: &Block, face: u32) -> RayHit<'a> {
        let Self { plan, ray, distance_q16, .. } = *self;
        let uv_q16 =
            face_uv_q16(ray.point_q16(distance_q16), face, block.slide_q16, block.heights_q16.y);
        let footprint_q16 = footprint_q16(plan, ray.depth_q16 + distance_q16 as u32);
        let mip = mip_of(
            plan,
            block.faces[face as usize],
            lod_of(&plan.view, plan.features, footprint_q16),
        );
        RayHit { distance_q16, what: Obstacle::Pane { face, texel: fetch(plan, mip, uv_q16) } }
    }

    /// Moves to the end of a stretch. Returns false if the ray has ended, left the map, or risen
    /// above all that is in it.
    #[inline]
    fn advance(&mut self, end_q16: i32) -> bool {
        let ray = &self.ray;
        self.distance_q16 = end_q16;
        if end_q16 >= self.exits_q16.min_element() {
            self.axis = usize::from(self.exits_q16.x >= self.exits_q16.y);
            self.cell[self.axis] += ray.direction_q15[self.axis].signum();
            self.exits_q16[self.axis] += ray.cell_distances_q16[self.axis];
        }
        let is_above =
            ray.direction_q15.z > 0 && ray.point_q16(end_q16).z > self.plan.view.tracing.top_q16;
        !is_above && end_q16 < ray.length_q16 && self.plan.grid.contains(self.cell)
    }
}

impl<'a> Iterator for Tracer<'a> {
    type Item = RayHit<'a>;

    #[inline]
    fn next(&mut self) -> Option<RayHit<'a>> {
        let grid = self.plan.grid;
        loop {
            let index = grid.block_index(self.cell);
            let block = &grid.blocks[index];
            let stretch = self.next_stretch(block);
            let mut hit = self.hit_solids(grid.list(list_of(index, stretch.is_boxed)), &stretch);
            if let Some(RayHit { what: Obstacle::Solid { solid, .. }, .. }) = hit
                && block.is_see_through()
                && solid.side & IS_BOX != 0
            {
                hit = Some(self.hit_pane(block, self.ray.side_face(stretch.axis)));
            }
            let reach_q16 = self.distance_q16..hit.map_or(stretch.end_q16, |it| it.distance_q16);
            let cutout = nearest_cutout(self.plan, &self.ray, self.cell, reach_q16, self.is_shadow);
            if let Some(hit) = cutout.or(hit) {
                self.distance_q16 = hit.distance_q16 + 1;
                return Some(hit);
            }
            if !self.advance(stretch.end_q16) {
                return None;
            }
        }
    }
}

/// The texture coordinates of a point on a side, whose texture has slid so far and starts at a height.
#[inline]
pub fn face_uv_q16(point_q16: IVec3, face: u32, slide_q16: IVec2, anchor_q16: i32) -> IVec2 {
    let along_q16 = (point_q16.xy() - slide_q16)[1 - (face >> 1) as usize];
    // On east and north faces, left to right runs against the axis.
    let u_q16 = if face == 1 || face == 2 { !along_q16 } else { along_q16 };
    IVec2::new(u_q16, anchor_q16 - 1 - point_q16.z)
}

/// The cells that a sample covers at a depth, on a surface that faces it.
#[inline]
pub fn footprint_q16(plan: &Plan, depth_q16: u32) -> u32 {
    depth_q16 / ((plan.view.focal_q16 >> 16) << u32::from(plan.features.smooth)).max(1)
}
