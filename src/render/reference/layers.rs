//! Sprites, see-through walls and the 2D layer, blended from front to back into a veil for each
//! pixel of a strip. Twin of `shaders/layers.wgsl`.

use std::iter;

use glam::UVec2;

use super::colour::{RGB, opacity, thicken};
use super::paint::Strip;
use super::sample::{span_colour, span_texel, span_v};
use crate::render::plan::{Billboard, Plan, Span, pack, unpack};

pub fn blend_layers(plan: &Plan, strip: &mut Strip, wall_depth_q16: u32, panes: &[Span]) {
    let (column, x) = (strip.column, strip.column >> plan.features.sample_shift());
    let mut sprites =
        bin_at(plan, x, strip.rows.x).map(|it| billboard_span(plan, it, column)).peekable();
    let mut panes = panes.iter().copied().peekable();
    let nearest = iter::from_fn(|| {
        let sprite_depth_q16 = sprites.peek().map_or(u32::MAX, |sprite| sprite.depth_q16);
        panes.next_if(|pane| pane.depth_q16 < sprite_depth_q16).or_else(|| sprites.next())
    });

    let mut open_rows = strip.rows.y - strip.rows.x;
    for span in nearest {
        if open_rows == 0 || span.depth_q16 > wall_depth_q16 {
            break;
        }
        let rows = strip.clip(span.rows);
        for y in rows.x..rows.y {
            let veil = strip.pixel(y);
            if *veil > RGB {
                let v_q32 = span_v(&span, y);
                let texel = span_texel(plan, &span, v_q32);
                *veil = thicken(*veil, span_colour(plan, &span, v_q32, texel), opacity(texel));
                open_rows -= u32::from(*veil <= RGB);
            }
        }
    }
}

/// The billboards near a pixel, from front to back.
#[inline]
pub fn bin_at<'a>(plan: &Plan<'a>, x: u32, y: u32) -> impl Iterator<Item = &'a Billboard> {
    let Plan { view, bins, billboards, .. } = *plan;
    let bin = ((y >> view.bin_shift) * view.bins_across + (x >> view.bin_shift)) as usize;
    let entries = &bins[bins[bin] as usize..bins[bin + 1] as usize];
    entries.iter().map(move |&entry| &billboards[entry as usize])
}

/// It has no rows in a column that the billboard does not cover.
#[inline]
pub fn billboard_span(plan: &Plan, billboard: &Billboard, column: u32) -> Span {
    let at_q3 = plan.features.sample_q3(column);
    let columns_q3 = unpack(billboard.columns_q3);
    let rows_q3 = unpack(billboard.rows_q3);
    let rows: UVec2 = (rows_q3 + 7 - at_q3.y) >> 3;
    let across_q3 = at_q3.x.wrapping_sub(columns_q3.x);
    let down_q3 = 8 * rows.x + at_q3.y - rows_q3.x;
    Span {
        mip: billboard.mip,
        rows: if (columns_q3.x..columns_q3.y).contains(&at_q3.x) { pack(rows) } else { 0 },
        depth_q16: billboard.depth_q16,
        u_and_spread_q16: billboard
            .u_q32
            .wrapping_add(across_q3.wrapping_mul(billboard.u_step_q32))
            >> 16,
        v_q32: billboard.v_q32.wrapping_add(down_q3.wrapping_mul(billboard.v_step_q32)),
        v_step_q32: billboard.v_step_q32.wrapping_mul(8),
        fog: billboard.fog,
        light: billboard.light,
        padding: 0,
    }
}
