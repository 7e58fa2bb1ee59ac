//! From spans to pixels. Twin of `shaders/paint.wgsl`.

use std::ops::Range;

use glam::{IVec2, UVec2};

use super::cast::{Cast, column_ray};
use super::colour::{CLEAR, behind, lit};
use super::layers::blend_layers;
use super::sample::{CEILING, FLOOR, light_at, mip_of, sample, span_colour, span_texel, span_v};
use crate::math::mul_q28;
use crate::render::plan::{Plan, unpack};
use crate::world::dda::Ray;
use crate::world::grid::SKY;

/// Divides the side of a bin, so that no strip lies in two.
pub const STRIP_ROWS: u32 = 32;

/// A few rows of one column.
pub struct Strip {
    pub column: u32,
    /// The first, and the one after the last.
    pub rows: UVec2,
    /// For each row, the veil of its layers and then its colour.
    pub pixels: [u32; STRIP_ROWS as usize],
}

impl Strip {
    #[inline]
    pub fn new(plan: &Plan, column: u32, top: u32) -> Self {
        let rows = UVec2::new(top, plan.view.frame_size.y.min(top + STRIP_ROWS));
        Self { column, rows, pixels: [CLEAR; _] }
    }

    #[inline]
    pub fn pixel(&mut self, y: u32) -> &mut u32 {
        &mut self.pixels[(y % STRIP_ROWS) as usize]
    }

    /// Those of a span's rows that lie in the strip.
    #[inline]
    pub fn clip(&self, span_rows: u32) -> UVec2 {
        unpack(span_rows).clamp(UVec2::splat(self.rows.x), UVec2::splat(self.rows.y))
    }

    /// Finishes a sample with the layers in front of it.
    #[inline]
    pub fn emit(&mut self, plan: &Plan, y: u32, background: u32) {
        let pixel = self.pixel(y);
        *pixel = if plan.features.layers { behind(*pixel, background) } else { background };
    }
}

#[inline(always)]
pub fn paint(plan: &Plan, cast: &Cast, strip: &mut Strip) {
    let wall = &cast.wall;
    if plan.features.layers {
        blend_layers(plan, strip, wall.depth_q16, &cast.panes);
    }
    let wall_rows = strip.clip(wall.rows);

    for y in wall_rows.x..wall_rows.y {
        let v_q32 = span_v(wall, y);
        strip.emit(plan, y, span_colour(plan, wall, v_q32, span_texel(plan, wall, v_q32)));
    }

    let ray = column_ray(plan, strip.column);
    paint_flat(plan, cast, &ray, strip, CEILING, strip.rows.x..wall_rows.x);
    paint_flat(plan, cast, &ray, strip, FLOOR, wall_rows.y..strip.rows.y);
}

#[inline(always)]
fn paint_flat(plan: &Plan, cast: &Cast, ray: &Ray, strip: &mut Strip, side: u32, rows: Range<u32>) {
    let Plan { view, features, grid, .. } = plan;
    let sample_shift = features.sample_shift();
    for y in rows {
        let row = plan.rows[((y << sample_shift) + strip.column % (1 << sample_shift)) as usize];
        // Only under a sky can a row lie beyond the wall.
        let beyond = features.flats && row.depth_q16 >= cast.wall.depth_q16;
        let uv_q16 = ray.point_at(if beyond { 0 } else { row.depth_q16 });
        let word = if features.flats || features.lights { grid.cell_word(uv_q16 >> 16) } else { 0 };
        let texture = match features.flats {
            true => grid.blocks[(word & 0xffff) as usize].flats[side as usize],
            false => view.common_flats[side as usize],
        };
        if beyond || (features.flats && texture == SKY) {
            strip.emit(plan, y, sky_colour(plan, cast, y));
            continue;
        }
        let spread_q16 = match features.mips {
            true => ray.sign * mul_q28(ray.abs_direction_q28, row.spread_q16).as_ivec2(),
            false => IVec2::ZERO,
        };
        let mut colour = sample(plan, mip_of(plan, texture, row.mip_class), uv_q16, spread_q16);
        if features.lights {
            colour = lit(colour, light_at(plan.lightmap, word, uv_q16, side));
        }
        strip.emit(plan, y, behind(row.fog, colour));
    }
}

/// Above its picture the sky repeats the top row.
fn sky_colour(plan: &Plan, Cast { sky, .. }: &Cast, y: u32) -> u32 {
    let v_q32 = if y < unpack(sky.rows).x { 0 } else { span_v(sky, y) };
    let uv_q16 = UVec2::new(sky.u_and_spread_q16, v_q32 >> 16).as_ivec2();
    behind(sky.fog, sample(plan, sky.mip, uv_q16, IVec2::ZERO))
}
