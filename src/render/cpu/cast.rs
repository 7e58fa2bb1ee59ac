//! The cast of a flat level, a register of columns at a time: `common::cast` and `common::faces`, in
//! vectors. It takes the usual case, in which each ray ends on a wall and passes no pane.

use fearless_simd::prelude::*;

use super::arch::U32s;
use super::colour::{Colour16, Gradient, both_halves};
use super::dda::{FACES_WORD, FLAGS_WORD, MAX_WORD, MIN_WORD, SLIDE_WORD};
use super::dda::{Rays, Stops, block_words, blocks_of, cell_words};
use super::fixed::{clamp_signed, ilog2, mul_div, signed};
use super::lookup::{luxels_around, mips_of};
use super::packet::HitLanes;
use super::pieces::{Lanes, SpanLanes};
use crate::math::{ONE_Q16, ONE_Q28, Q16_FROM_Q3};
use crate::render::Plan;
use crate::render::common::colour::RGB;
use crate::render::common::faces::horizon_v_q32;
use crate::render::common::ids::{CELL_BITS, FIRST_WALL_KIND, KIND_SHIFT};
use crate::render::common::light::SQUARE_SHIFT;
use crate::render::common::sample::{LONGEST_FOOTPRINT_Q16, ONE_TAP_TEXELS_Q16};
use crate::world::grid::JAMBS;

/// The columns of one register, and where their results go in a packet.
pub struct Columns<'a, S: Simd> {
    pub simd: S,
    pub plan: &'a Plan<'a>,
    /// Which of each pixel's samples they are.
    pub sample: u32,
    pub first_lane: usize,
}

/// Where each ray meets its face.
struct Points<S: Simd> {
    face: U32s<S>,
    /// The coordinate along the face's normal, and that along the face.
    plane_q16: U32s<S>,
    along_q16: U32s<S>,
    /// The second of those, within the face's cell.
    in_cell_q16: U32s<S>,
    u_q16: U32s<S>,
}

impl<S: Simd> Columns<'_, S> {
    #[inline(always)]
    fn splat(&self, word: u32) -> U32s<S> {
        U32s::<S>::splat(self.simd, word)
    }

    #[inline(always)]
    pub fn store(&self, field: &mut Lanes, words: U32s<S>) {
        words.store_slice(&mut field[self.first_lane..][..U32s::<S>::LEN]);
    }

    /// The x and the y of the directions, in the packet whose first pixel is `left`. Lanes past the
    /// frame's edge repeat its last column.
    #[inline(always)]
    pub fn directions_q28(&self, left: u32) -> [U32s<S>; 2] {
        let view = &self.plan.view;
        let lanes = U32s::<S>::from_fn(self.simd, |lane| lane as u32);
        let x = (lanes + (left + self.first_lane as u32)).min(view.viewport_px.x - 1);
        let half_steps = x + x + 1 - view.viewport_px.x;
        let quarters = self.plan.features.sample_q3(self.sample).x as i32 - 4;
        let middle_q28 = (view.forward_q28 + quarters * (view.half_step_q28 >> 2i32)).as_uvec2();
        let half_step_q28 = view.half_step_q28.as_uvec2();
        [half_steps * half_step_q28.x + middle_q28.x, half_steps * half_step_q28.y + middle_q28.y]
    }

    /// Casts the rays, and stores their hits and their walls. Returns false if it is not the usual
    /// case, and then stores nothing.
    #[inline(always)]
    pub fn cast(
        &self,
        directions_q28: [U32s<S>; 2],
        hits: &mut HitLanes,
        wall: &mut SpanLanes,
    ) -> bool {
        let Plan { ref view, grid, .. } = *self.plan;
        let rays = Rays::<S>::new(view.origin_q16, directions_q28, view.range_q16);
        let stops = rays.first_opaque_hits(grid);
        if stops.has_pane || stops.is_miss.any_true() {
            return false;
        }
        let points = self.points(&rays, &stops);
        let home = (view.origin_q16 >> 16i32).as_uvec2();
        let [x, y] = stops.cell;
        self.store(&mut hits.cell[0], x);
        self.store(&mut hits.cell[1], y);
        self.store(&mut hits.point_q16[0], stops.is_y.select(points.along_q16, points.plane_q16));
        self.store(&mut hits.point_q16[1], stops.is_y.select(points.plane_q16, points.along_q16));
        self.store(&mut hits.face, points.face);
        self.store(&mut hits.depth_q16, stops.depth_q16);
        self.store(&mut hits.u_q16, points.u_q16);
        self.store(
            &mut hits.steps,
            rays.axes[0].along(x - home.x) + rays.axes[1].along(y - home.y),
        );
        self.store_walls(&rays, &stops, &points, wall);
        true
    }

    #[inline(always)]
    fn points(&self, rays: &Rays<S>, stops: &Stops<S>) -> Points<S> {
        let Stops { is_y, gap_q16, .. } = *stops;
        let [along_x, along_y] = &rays.axes;
        let aside_q16 = rays.aside_q16(is_y, gap_q16);
        let x_q16 = along_x.along(is_y.select(aside_q16, gap_q16)) + rays.origin_q16.x as u32;
        let y_q16 = along_y.along(is_y.select(gap_q16, aside_q16)) + rays.origin_q16.y as u32;
        let face = is_y.select(self.splat(2) - along_y.flip, along_x.flip & 1);
        let along_q16 = is_y.select(x_q16, y_q16);
        let corner_q16 = is_y.select(stops.cell[0], stops.cell[1]) << 16;
        let in_cell_q16 = clamp_signed::<S>(along_q16, corner_q16, corner_q16 + 0xffff);

        let mut on_texture_q16 = in_cell_q16;
        if stops.is_box.any_true() {
            let grid = self.plan.grid;
            let along = is_y.select(stops.block, stops.block + 1);
            let min_q16 = corner_q16 + block_words::<S>(grid, along + MIN_WORD);
            let max_q16 = corner_q16 + block_words::<S>(grid, along + MAX_WORD);
            on_texture_q16 = clamp_signed::<S>(along_q16, min_q16, max_q16 - 1)
                - block_words::<S>(grid, along + SLIDE_WORD);
        }
        let forward_q16 = on_texture_q16 & 0xffff;
        // On east and north faces, left to right runs against the axis.
        let is_reversed = (face - 1).simd_lt(2);
        let u_q16 =
            is_reversed.select((self.splat(0x10000) - forward_q16).min(0xffff), forward_q16);
        Points { face, plane_q16: is_y.select(y_q16, x_q16), along_q16, in_cell_q16, u_q16 }
    }

    /// The point in the air in front of each face, from which its light and its jambs come.
    #[inline(always)]
    fn front_q16(&self, rays: &Rays<S>, stops: &Stops<S>, points: &Points<S>) -> [U32s<S>; 2] {
        let step_back_q16 = stops.is_box.select(self.splat(1 << SQUARE_SHIFT), self.splat(1));
        let x_q16 = points.plane_q16 - rays.axes[0].along(step_back_q16);
        let y_q16 = points.plane_q16 - rays.axes[1].along(step_back_q16);
        let x_q16 = stops.is_y.select(points.in_cell_q16, x_q16);
        let y_q16 = stops.is_y.select(y_q16, points.in_cell_q16);
        let last_q16 = (self.plan.grid.size << 16u32) - 1;
        [
            clamp_signed::<S>(x_q16, self.splat(0), self.splat(last_q16.x)),
            clamp_signed::<S>(y_q16, self.splat(0), self.splat(last_q16.y)),
        ]
    }

    #[inline(always)]
    fn store_walls(
        &self,
        rays: &Rays<S>,
        stops: &Stops<S>,
        points: &Points<S>,
        wall: &mut SpanLanes,
    ) {
        let Plan { ref view, features, grid, .. } = *self.plan;
        let Stops { is_y, depth_q16, .. } = *stops;
        let front_q16 = self.front_q16(rays, stops, points);
        let front_words = cell_words::<S>(grid, [front_q16[0] >> 16, front_q16[1] >> 16]);
        let front = blocks_of::<S>(front_words);
        let jambs = is_y.select(self.splat(JAMBS << 1), self.splat(JAMBS));
        let is_jamb =
            !stops.is_box & (block_words::<S>(grid, front + FLAGS_WORD) & jambs).simd_ne(0);
        let faces = is_jamb.select(front, stops.block) + FACES_WORD;
        let texture = block_words::<S>(grid, faces + points.face);

        let v_step_q32 = mul_div::<S>(depth_q16, self.splat(u32::MAX), self.splat(view.focal_q16));
        let mut length_q16 = self.splat(0);
        let mut lod = self.splat(0);
        if features.mips {
            let height_q16 = v_step_q32 >> (16 + u32::from(features.smooth));
            length_q16 = mul_div::<S>(height_q16, self.splat(ONE_Q28), rays.facing_q28(is_y))
                .min(LONGEST_FOOTPRINT_Q16);
            let footprint_q16 = height_q16.max(length_q16 >> 2).min(0x10000);
            lod = ilog2::<S>(((footprint_q16 * 181) >> 7).clamp(1 << 3, 0x10000)) - 3;
        }
        let (mip_base, mip_size) = mips_of::<S>(self.plan, texture, lod);
        let is_anisotropic = (length_q16 * (mip_size & 0xffff)).simd_gt(ONE_TAP_TEXELS_Q16);
        let tap_step_q16 = is_anisotropic.select(length_q16 >> 3, self.splat(0));

        let top = self.edge_rows(ONE_Q16, depth_q16);
        self.store(&mut wall.rows, top | self.edge_rows(0, depth_q16) << 16);
        self.store(&mut wall.depth_q16, depth_q16);
        self.store(&mut wall.mip_base, mip_base);
        self.store(&mut wall.mip_size, mip_size);
        self.store(&mut wall.u_and_tap_step_q16, points.u_q16 | tap_step_q16 << 16);
        self.store(&mut wall.v_q32, self.v_in_rows(top, v_step_q32));
        self.store(&mut wall.v_step_q32, v_step_q32);
        self.store(&mut wall.fog, self.fog(depth_q16, is_y));
        let kind = points.face + FIRST_WALL_KIND;
        self.store(&mut wall.id, kind << KIND_SHIFT | stops.cell[1] << CELL_BITS | stops.cell[0]);
        if features.lights {
            let east_q8 = both_halves::<S>((front_q16[0] >> (SQUARE_SHIFT - 8)) & 255);
            let south_q8 = both_halves::<S>((front_q16[1] >> (SQUARE_SHIFT - 8)) & 255);
            // The three planes of light lie at the ceiling, half way down and at the floor.
            for (light, plane) in wall.light.iter_mut().zip([2, 1, 0]) {
                let [north_west, north_east, south_west, south_east] =
                    luxels_around::<S>(self.plan, front_words, front_q16, self.splat(plane));
                let north = Gradient::<S>::new(north_west, north_east).at(east_q8);
                let south = Gradient::<S>::new(south_west, south_east).at(east_q8);
                self.store(light, north.lerp(south, south_q8).packed() & RGB);
            }
        }
    }

    /// The first rows whose rays pass below a height, each at its own depth.
    #[inline(always)]
    fn edge_rows(&self, z_q16: i32, depth_q16: U32s<S>) -> U32s<S> {
        let view = &self.plan.view;
        let above_eye_q16 = z_q16 - view.eye_z_q16;
        let from_eye_q16 = self.splat(above_eye_q16.unsigned_abs());
        let from_horizon_q3 =
            mul_div::<S>(from_eye_q16, self.splat(view.focal_q16), depth_q16) >> Q16_FROM_Q3;
        let horizon_q3 = self.splat(view.horizon_q3 as u32);
        let y_q3 = if above_eye_q16 > 0 {
            horizon_q3 - from_horizon_q3
        } else {
            horizon_q3 + from_horizon_q3 + 1
        };
        let y_q3 = clamp_signed::<S>(y_q3, self.splat(0), self.splat(8 * view.viewport_px.y));
        (y_q3 + (7 - self.plan.features.sample_q3(self.sample).y)) >> 3
    }

    #[inline(always)]
    fn v_in_rows(&self, y: U32s<S>, v_step_q32: U32s<S>) -> U32s<S> {
        let view = &self.plan.view;
        let sample_q3 = self.plan.features.sample_q3(self.sample).y;
        let below_q3 = signed::<S>((y << 3) + sample_q3) - view.horizon_q3;
        let eighths: U32s<S> = below_q3.abs().bitcast();
        let offset_q32 = eighths * (v_step_q32 >> 3) + ((eighths * (v_step_q32 & 7)) >> 3);
        let horizon_v_q32 = self.splat(horizon_v_q32(view, ONE_Q16));
        below_q3.simd_lt(0).select(horizon_v_q32 - offset_q32, horizon_v_q32 + offset_q32)
    }

    #[inline(always)]
    fn fog(&self, depth_q16: U32s<S>, is_y: S::mask32s) -> U32s<S> {
        let view = &self.plan.view;
        let mut clear_q8 = self.splat(256);
        if view.fog_distance_q16 != u32::MAX {
            let part_q12 =
                mul_div::<S>(depth_q16, self.splat(4096), self.splat(view.fog_distance_q16));
            let left_q12 = self.splat(4096) - part_q12.min(4096);
            clear_q8 = (left_q12 * left_q12) >> 16;
        }
        let fog_colour = Colour16::<S>::new(self.splat(view.fog_colour));
        let colour = fog_colour.scale(both_halves::<S>(self.splat(256) - clear_q8));
        let transmittance_q8 = is_y.select((clear_q8 * view.side_shade_q8) >> 8, clear_q8);
        colour | (transmittance_q8.max(1) - 1) << 24
    }
}
