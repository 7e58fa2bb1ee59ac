//! Painting a strip in traced light. The cast has found each sample's surface, and from there rays go
//! to the lights and along the reflection. The twin of this file is `shaders/traced.wgsl`.

use super::paint::{Rows, blend_column_layers, surface_at};
use crate::math::{Q16_FROM_Q3, mul_div};
use crate::render::common::cast::column_ray;
use crate::render::common::colour::{OPAQUE, RGB, TRANSPARENT, is_opaque, lit, over, under};
use crate::render::common::edges::below_horizon_q3;
use crate::render::common::mirrors::reflection;
use crate::render::common::runs::{Column, Flat};
use crate::render::common::sample::{mip_of, sample};
use crate::render::common::shadows::traced_light;
use crate::render::common::sky::{sky_colour, sky_span};
use crate::render::common::span::{span_texel, span_v};
use crate::render::common::strip::Strip;
use crate::render::common::surface::{Seen, Surface, biased};
use crate::render::common::tracer::{TOP, UNDERSIDE};
use crate::render::plan::{Plan, Span, unpack};
use crate::world::solids::SKY;

pub fn paint(plan: &Plan, rows: &Rows, column: &Column, strip: &mut Strip) {
    blend_column_layers(plan, rows, column, strip);
    for y in strip.rows.x..strip.rows.y {
        let mut colour = 0;
        if !is_opaque(*strip.pixel(y)) {
            colour = traced_colour(plan, visible_surface(plan, rows, column, strip.column, y));
        }
        strip.emit(plan, y, colour);
    }
}

/// A mirror is a translucent layer over what it reflects.
fn traced_colour(plan: &Plan, mut seen: Seen) -> u32 {
    let mut front = TRANSPARENT;
    loop {
        let surface = match seen {
            Seen::Colour(colour) => return under(front, colour, OPAQUE) & RGB,
            Seen::Surface(surface) => surface,
        };
        let opacity_q7 = OPAQUE - unpack(surface.finish).x;
        if opacity_q7 > 0 {
            let colour = lit(surface.texel, traced_light(plan, &surface));
            front = under(front, over(surface.fog, colour), opacity_q7);
        }
        if is_opaque(front) {
            return front;
        }
        seen = reflection(plan, &surface, &mut front);
    }
}

/// What the run that holds a row shows there.
fn visible_surface(plan: &Plan, rows: &Rows, found: &Column, column: u32, y: u32) -> Seen {
    let covers = |rows: u32| (unpack(rows).x..unpack(rows).y).contains(&y);
    if let Some(wall) = found.walls.iter().find(|wall| covers(wall.span.rows)) {
        return wall_surface(plan, column, y, &wall.span);
    }
    match found.flats.iter().find(|flat| covers(flat.rows)) {
        Some(flat) => flat_surface(plan, rows, column, y, flat),
        // Fog shows in the rows that a column had no room for.
        None => Seen::Colour(plan.view.fog_colour),
    }
}

fn wall_surface(plan: &Plan, column: u32, y: u32, wall: &Span) -> Seen {
    let Span { depth_q16, fog, .. } = *wall;
    if depth_q16 == u32::MAX {
        return Seen::Colour(fog & RGB);
    }
    // Both coordinates round towards the eye, so the point stays in the air in front of the wall.
    let below_q3 = below_horizon_q3(plan, column, y);
    let from_eye_q16 =
        mul_div(below_q3.unsigned_abs() << Q16_FROM_Q3, depth_q16, plan.view.focal_q16) as i32;
    let z_q16 =
        plan.view.eye_z_q16 + if below_q3 < 0 { (from_eye_q16 - 1).max(0) } else { -from_eye_q16 };
    let [face, texture] = unpack(wall.light[0]).to_array();
    let point_q16 = column_ray(plan, column).point_at(depth_q16).extend(z_q16);
    Seen::Surface(Surface {
        point_q16: biased(plan.grid, point_q16, face),
        face,
        texel: span_texel(plan, wall, span_v(wall, y)),
        finish: plan.tracing.finishes[texture as usize],
        fog,
        depth_q16,
    })
}

fn flat_surface(plan: &Plan, rows: &Rows, column: u32, y: u32, flat: &Flat) -> Seen {
    let ray = column_ray(plan, column);
    let row = rows.at(plan, flat, column, y);
    let point_q16 = flat.point_q16(&ray, &row);
    let (texture, _) = surface_at(plan, flat, point_q16);
    if texture == SKY {
        return Seen::Colour(sky_colour(plan, &sky_span(plan, column), y));
    }
    let face = if flat.is_ceiling(&plan.view) { UNDERSIDE } else { TOP };
    let mip = mip_of(plan, texture, row.lod);
    Seen::Surface(Surface {
        point_q16: biased(plan.grid, point_q16.extend(flat.z_q16), face),
        face,
        texel: sample(plan, mip, point_q16, ray.offset_at(row.tap_step_q16)),
        finish: plan.tracing.finishes[texture as usize],
        fog: row.fog,
        depth_q16: row.depth_q16,
    })
}
