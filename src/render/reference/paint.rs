//! Painting the opaque surfaces of a strip, run by run. The twin of this file is
//! `shaders/paint.wgsl`.

use glam::{IVec2, UVec2};

use crate::render::common::cast::column_ray;
use crate::render::common::colour::{lit, over};
use crate::render::common::edges::edge_row;
use crate::render::common::layers::blend_layers;
use crate::render::common::light::light_at;
use crate::render::common::rows::{Row, RowSlopes, row_of_plane, row_slopes, storey_row};
use crate::render::common::runs::{Column, Flat, OPEN_SKY, texture_and_plane};
use crate::render::common::sample::{mip_of, sample};
use crate::render::common::sky::{sky_colour, sky_span};
use crate::render::common::span::{span_colour, span_texel, span_v};
use crate::render::common::strip::Strip;
use crate::render::plan::Plan;
use crate::world::solids::SKY;

/// What is the same along each row of samples.
pub enum Rows {
    /// A flat level has one plane in each row.
    Storey(Vec<Row>),
    Heights(Vec<RowSlopes>),
}

impl Rows {
    pub fn new(plan: &Plan) -> Self {
        let samples = 1 << plan.features.sample_shift();
        let indices = 0..plan.cast_rows();
        if plan.features.heights {
            Self::Heights(indices.map(|it| row_slopes(plan, it % samples, it / samples)).collect())
        } else {
            Self::Storey(indices.map(|it| storey_row(plan, it % samples, it / samples)).collect())
        }
    }

    /// Row `y` of a flat, as a column samples it.
    #[inline(always)]
    pub fn at(&self, plan: &Plan, flat: &Flat, column: u32, y: u32) -> Row {
        let shift = plan.features.sample_shift();
        let index = ((y << shift) + column % (1 << shift)) as usize;
        match self {
            Self::Storey(rows) => rows[index],
            Self::Heights(rows) => {
                row_of_plane(plan, &rows[index], flat.eye_distance_q16(&plan.view))
            }
        }
    }
}

#[inline(always)]
pub fn paint(plan: &Plan, rows: &Rows, column: &Column, strip: &mut Strip) {
    if plan.features.layers {
        blend_column_layers(plan, rows, column, strip);
    }
    let mut unpainted = strip.row_bits(strip.rows);
    for wall in &column.walls {
        let ys = strip.clip_rows(wall.span.rows);
        unpainted &= !strip.row_bits(ys);
        for y in ys.x..ys.y {
            let v_q32 = span_v(&wall.span, y);
            let texel = span_texel(plan, &wall.span, v_q32);
            strip.emit(plan, y, span_colour(plan, &wall.span, v_q32, texel));
        }
    }
    for flat in &column.flats {
        let ys = strip.clip_rows(flat.rows);
        unpainted &= !strip.row_bits(ys);
        if ys.x < ys.y {
            paint_flat(plan, rows, flat, strip, ys);
        }
    }
    // Fog shows in the rows that a column had no room for.
    while unpainted != 0 {
        strip.emit(plan, strip.rows.x + unpainted.trailing_zeros(), plan.view.fog_colour);
        unpainted &= unpainted - 1;
    }
}

/// Blends the layers that are in front of a column's runs.
pub fn blend_column_layers(plan: &Plan, rows: &Rows, column: &Column, strip: &mut Strip) {
    blend_layers(plan, strip, &column.panes, |strip, depth_q16| {
        hidden_rows(plan, rows, column, strip, depth_q16)
    });
}

/// The rows of a strip, as bits, in which an opaque surface is nearer than a depth.
pub fn hidden_rows(
    plan: &Plan,
    rows: &Rows,
    column: &Column,
    strip: &Strip,
    depth_q16: u32,
) -> u32 {
    let mut hidden = 0;
    for wall in column.walls.iter().filter(|wall| wall.span.depth_q16 < depth_q16) {
        hidden |= strip.row_bits(strip.clip_rows(wall.span.rows));
    }
    let ray = column_ray(plan, strip.column);
    for flat in column.flats.iter().filter(|flat| flat.slot != OPEN_SKY) {
        let ys = strip.clip_rows(flat.rows);
        if ys.x == ys.y {
            continue;
        }
        let edge = edge_row(plan, strip.column, flat.z_q16, depth_q16).clamp(ys.x, ys.y);
        if !flat.is_ceiling(&plan.view) {
            hidden |= strip.row_bits(ys.with_x(edge));
            continue;
        }
        for y in ys.x..edge {
            // Only a flat level's ceiling has the sky in it.
            let point_q16 = flat.point_q16(&ray, &rows.at(plan, flat, strip.column, y));
            let is_sky = !plan.grid.has_heights && surface_at(plan, flat, point_q16).0 == SKY;
            hidden |= u32::from(!is_sky) << (y - strip.rows.x);
        }
    }
    hidden
}

#[inline(always)]
fn paint_flat(plan: &Plan, rows: &Rows, flat: &Flat, strip: &mut Strip, ys: UVec2) {
    let Plan { ref view, features, .. } = *plan;
    let ray = column_ray(plan, strip.column);
    let is_ceiling = flat.is_ceiling(view);
    let sky = (features.flats && is_ceiling).then(|| sky_span(plan, strip.column));
    for y in ys.x..ys.y {
        let row = rows.at(plan, flat, strip.column, y);
        let point_q16 = flat.point_q16(&ray, &row);
        let (texture, plane) = if features.flats || features.lights {
            surface_at(plan, flat, point_q16)
        } else {
            (view.common_flats[usize::from(is_ceiling)], 0)
        };
        if let Some(sky) = sky.as_ref().filter(|_| texture == SKY) {
            strip.emit(plan, y, sky_colour(plan, sky, y));
            continue;
        }
        let tap_step_q16 = ray.offset_at(row.tap_step_q16);
        let mut colour = sample(plan, mip_of(plan, texture, row.lod), point_q16, tap_step_q16);
        if features.lights {
            colour = lit(colour, light_at(plan.grid, plan.lightmap, point_q16, plane));
        }
        strip.emit(plan, y, over(row.fog, colour));
    }
}

/// The texture of a flat at a point, which may be [`SKY`], and the plane of its light.
#[inline(always)]
pub fn surface_at(plan: &Plan, flat: &Flat, point_q16: IVec2) -> (u32, u32) {
    if flat.slot == OPEN_SKY {
        return (SKY, 0);
    }
    let solid = plan.grid.solid_of(plan.grid.cell_word(point_q16 >> 16), flat.slot);
    texture_and_plane(solid, flat.is_ceiling(&plan.view))
}
