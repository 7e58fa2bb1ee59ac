//! Finding the id and the depth of each pixel, run by run. The twin of this file is
//! `shaders/identify.wgsl`.

use super::paint::{Rows, hidden_rows, surface_at};
use crate::render::common::cast::{cast_column, column_ray};
use crate::render::common::colour::opacity_q7;
use crate::render::common::ids::{ID_OPACITY_Q7, NO_DEPTH, NO_ID, cell_id, flat_kind};
use crate::render::common::layers::visit_layers;
use crate::render::common::runs::Column;
use crate::render::common::span::{span_texel, span_v};
use crate::render::common::strip::{STRIP_ROWS, Strip};
use crate::render::plan::unpack;
use crate::render::{Plan, Planes};
use crate::world::solids::SKY;

/// Fills a picture's planes of depths and ids.
pub fn identify(plan: &Plan, picture: &mut Planes) {
    let size = plan.size.0;
    let rows = Rows::new(plan);
    let mut found = Column::default();
    for x in 0..size.x {
        let column = x << plan.features.sample_shift();
        cast_column(plan, column, &mut found);
        let mut store = |y: u32, id: u32, depth_q16: u32| {
            picture.store_surfaces((y * size.x + x) as usize, &[id], &[depth_q16]);
        };
        for y in 0..size.y {
            store(y, NO_ID, NO_DEPTH);
        }
        identify_runs(plan, &rows, column, &found, &mut store);
        if !plan.features.layers {
            continue;
        }
        for top in (0..size.y).step_by(STRIP_ROWS as usize) {
            let mut strip = Strip::new(plan, column, top);
            let hidden =
                |strip: &Strip, depth_q16| hidden_rows(plan, &rows, &found, strip, depth_q16);
            visit_layers(plan, &mut strip, &found.panes, hidden, |_, span, y| {
                let texel = span_texel(plan, span, span_v(span, y));
                let claims = span.id != NO_ID && opacity_q7(texel) >= ID_OPACITY_Q7;
                if claims {
                    store(y, span.id, span.depth_q16);
                }
                claims
            });
        }
    }
}

/// Has `store` take the row, the id and the depth of each sample of a column's walls and flats.
fn identify_runs(
    plan: &Plan,
    rows: &Rows,
    column: u32,
    found: &Column,
    store: &mut impl FnMut(u32, u32, u32),
) {
    let range_of = |rows: u32| unpack(rows).x..unpack(rows).y;
    for span in found.walls.iter().map(|wall| &wall.span) {
        for y in range_of(span.rows) {
            store(y, span.id, span.depth_q16);
        }
    }
    let ray = column_ray(plan, column);
    for flat in &found.flats {
        let kind = flat_kind(flat.is_ceiling(&plan.view));
        for y in range_of(flat.rows) {
            let row = rows.at(plan, flat, column, y);
            let point_q16 = flat.point_q16(&ray, &row);
            if surface_at(plan, flat, point_q16).0 != SKY {
                store(y, cell_id(kind, point_q16 >> 16), row.depth_q16);
            }
        }
    }
}
