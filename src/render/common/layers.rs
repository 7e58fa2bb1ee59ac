//! The transparency pass of a strip. Its layers are the overlay, sprites and panes (see-through
//! walls). They are blended from front to back into one premultiplied colour for each sample. The
//! twin of this file is `shaders/layers.wgsl`.

use std::iter;

use glam::UVec2;

use super::colour::{is_opaque, opacity_q7, under};
use super::span::{span_colour, span_texel, span_v};
use super::strip::Strip;
use crate::render::plan::{Billboard, Plan, Span, pack, unpack};

/// Blends a strip's layers. The arguments are those of [`visit_layers`].
pub fn blend_layers(
    plan: &Plan,
    strip: &mut Strip,
    panes: &[Span],
    hidden_rows: impl Fn(&Strip, u32) -> u32,
) {
    visit_layers(plan, strip, panes, hidden_rows, |strip, span, y| {
        let v_q32 = span_v(span, y);
        let texel = span_texel(plan, span, v_q32);
        let front = strip.pixel(y);
        *front = under(*front, span_colour(plan, span, v_q32, texel), opacity_q7(texel));
        is_opaque(*front)
    });
}

/// Merges the bin's billboards with the column's panes by depth, and shows `visit` each row of each
/// that is not hidden, from front to back. It returns whether nothing more shows in that row.
///
/// `hidden_rows` gives the strip's rows, as bits, in which an opaque surface is nearer than a depth.
#[inline]
pub fn visit_layers(
    plan: &Plan,
    strip: &mut Strip,
    panes: &[Span],
    hidden_rows: impl Fn(&Strip, u32) -> u32,
    mut visit: impl FnMut(&mut Strip, &Span, u32) -> bool,
) {
    let column = strip.column;
    let x = column >> plan.features.sample_shift();
    let mut sprites =
        bin_at(plan, x, strip.rows.x).map(|it| billboard_span(plan, it, column)).peekable();
    let mut panes = panes.iter().copied().peekable();
    let nearest = iter::from_fn(|| {
        let sprite_depth_q16 = sprites.peek().map_or(u32::MAX, |sprite| sprite.depth_q16);
        let pane = panes.next_if(|pane| pane.depth_q16 < sprite_depth_q16);
        pane.map(|pane| (pane, true)).or_else(|| Some((sprites.next()?, false)))
    });

    // Once no row can be seen through, the layers behind are passed over.
    let mut open_rows = strip.row_bits(strip.rows);
    for (span, is_pane) in nearest {
        let rows = strip.clip_rows(span.rows);
        // The cast has clipped the panes, and nothing hides the overlay, whose depth is zero.
        if rows.x < rows.y && !is_pane && span.depth_q16 > 0 {
            open_rows &= !hidden_rows(strip, span.depth_q16);
        }
        for y in rows.x..rows.y {
            let bit = 1 << (y - strip.rows.x);
            if open_rows & bit != 0 && visit(strip, &span, y) {
                open_rows &= !bit;
            }
        }
        if open_rows == 0 {
            break;
        }
    }
}

/// The billboards in a pixel's bin, from front to back.
#[inline]
pub fn bin_at<'a>(plan: &Plan<'a>, x: u32, y: u32) -> impl Iterator<Item = &'a Billboard> {
    let Plan { view, bins, billboards, .. } = *plan;
    let bin = ((y >> view.bin_shift) * view.bins_across + (x >> view.bin_shift)) as usize;
    let entries = &bins[bins[bin] as usize..bins[bin + 1] as usize];
    entries.iter().map(move |&entry| &billboards[entry as usize])
}

/// The slice of a billboard in one column. It has no rows if the billboard does not cover the column.
#[inline]
fn billboard_span(plan: &Plan, billboard: &Billboard, column: u32) -> Span {
    let at_q3 = plan.features.sample_q3(column);
    let columns_q3 = unpack(billboard.columns_q3);
    let rows_q3 = unpack(billboard.rows_q3);
    // These are the first rows whose samples are at or below each edge.
    let rows: UVec2 = (rows_q3 + 7 - at_q3.y) >> 3;
    let across_q3 = at_q3.x.wrapping_sub(columns_q3.x);
    let down_q3 = 8 * rows.x + at_q3.y - rows_q3.x;
    Span {
        mip: billboard.mip,
        rows: if (columns_q3.x..columns_q3.y).contains(&at_q3.x) { pack(rows) } else { 0 },
        depth_q16: billboard.depth_q16,
        u_and_tap_step_q16: billboard
            .u_q32
            .wrapping_add(across_q3.wrapping_mul(billboard.u_step_q32))
            >> 16,
        v_q32: billboard.v_q32.wrapping_add(down_q3.wrapping_mul(billboard.v_step_q32)),
        v_step_q32: billboard.v_step_q32.wrapping_mul(8),
        fog: billboard.fog,
        light: billboard.light,
        id: billboard.id,
    }
}
