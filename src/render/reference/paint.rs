//! Painting the opaque surfaces of a strip: its wall, and the ceiling or sky above and the floor
//! below. The twin of this file is `shaders/paint.wgsl`.

use std::ops::Range;

use glam::{IVec2, UVec2};

use crate::render::common::cast::{Cast, cast_column, column_ray, sky_span};
use crate::render::common::colour::{lit, over};
use crate::render::common::layers::blend_layers;
use crate::render::common::light::{CEILING, FLOOR, light_at};
use crate::render::common::rows::Row;
use crate::render::common::sample::{mip_of, sample};
use crate::render::common::span::{span_colour, span_texel, span_v};
use crate::render::common::strip::Strip;
use crate::render::plan::{Plan, Span, unpack};
use crate::world::dda::Hit;
use crate::world::grid::SKY;

/// All that the cast found for one column.
pub struct Column {
    pub hit: Hit,
    wall: Span,
    sky: Span,
    /// The see-through walls, from near to far.
    panes: Vec<Span>,
}

impl Column {
    pub fn cast(plan: &Plan, column: u32) -> Self {
        let mut panes = Vec::new();
        let Cast { hit, wall } = cast_column(plan, column, &mut panes);
        Self { hit, wall, sky: sky_span(plan, column), panes }
    }
}

#[inline(always)]
pub fn paint(plan: &Plan, rows: &[Row], column: &Column, strip: &mut Strip) {
    let wall = &column.wall;
    if plan.features.layers {
        blend_layers(plan, strip, wall.depth_q16, &column.panes);
    }
    let wall_rows = strip.clip_rows(wall.rows);

    for y in wall_rows.x..wall_rows.y {
        let v_q32 = span_v(wall, y);
        strip.emit(plan, y, span_colour(plan, wall, v_q32, span_texel(plan, wall, v_q32)));
    }
    paint_flat(plan, rows, column, strip, CEILING, strip.rows.x..wall_rows.x);
    paint_flat(plan, rows, column, strip, FLOOR, wall_rows.y..strip.rows.y);
}

/// Floor casting: each row's depth, along the column's ray, gives a point on the map.
#[inline(always)]
fn paint_flat(
    plan: &Plan,
    rows: &[Row],
    column: &Column,
    strip: &mut Strip,
    side: u32,
    ys: Range<u32>,
) {
    let Plan { ref view, features, grid, .. } = *plan;
    let ray = column_ray(plan, strip.column);
    let sample_shift = features.sample_shift();
    for y in ys {
        let row = rows[((y << sample_shift) + strip.column % (1 << sample_shift)) as usize];
        // Where a ray left the map, the rows from there down to the horizon show the sky.
        if features.flats && row.depth_q16 >= column.wall.depth_q16 {
            strip.emit(plan, y, sky_colour(plan, &column.sky, y));
            continue;
        }
        let point_q16 = ray.point_at(row.depth_q16);
        let word =
            if features.flats || features.lights { grid.cell_word(point_q16 >> 16) } else { 0 };
        let flats =
            if features.flats { grid.block_of(word).flats } else { view.common_flats.to_array() };
        let texture = flats[side as usize];
        if features.flats && texture == SKY {
            strip.emit(plan, y, sky_colour(plan, &column.sky, y));
            continue;
        }
        let tap_step_q16 = ray.offset_at(row.tap_step_q16);
        let mut colour = sample(plan, mip_of(plan, texture, row.lod), point_q16, tap_step_q16);
        if features.lights {
            colour = lit(colour, light_at(plan.lightmap, word, point_q16, side));
        }
        strip.emit(plan, y, over(row.fog, colour));
    }
}

/// Above its picture, the sky repeats the top row.
#[inline(always)]
fn sky_colour(plan: &Plan, sky: &Span, y: u32) -> u32 {
    let v_q32 = if y < unpack(sky.rows).x { 0 } else { span_v(sky, y) };
    let uv_q16 = UVec2::new(sky.u_and_tap_step_q16, v_q32 >> 16).as_ivec2();
    over(sky.fog, sample(plan, sky.mip, uv_q16, IVec2::ZERO))
}
