//! The transparency pass of a strip: its overlay, sprites and panes, blended from front to back.
//!
//! A billboard has one depth in all lanes, but a pane has its own in each. So the billboards set
//! the order, and before each one, those lanes of every pane are blended that are nearer than it.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::arch::U32s;
use super::pieces::SpanLanes;
use super::spans::Spans;
use super::strip::{LaneRows, Pixels, SimdStrip};
use crate::render::common::colour::{RGB, TRANSPARENT};
use crate::render::common::edges::{edge_row, row_from};
use crate::render::common::layers::bin_at;
use crate::render::common::runs::OPEN_SKY;
use crate::render::plan::{Billboard, unpack};

/// Returns whether any layer touched the strip. If none did, `blended` was not written. `sky_bits`
/// are each lane's rows in which a ceiling shows the sky, and so hides nothing.
#[inline(always)]
pub fn blend<S: Simd>(strip: &SimdStrip<S>, sky_bits: U32s<S>, blended: &mut Pixels<S>) -> bool {
    let mut touched = false;
    visit_layers(
        strip,
        sky_bits,
        #[inline(always)]
        |spans, row_bits| {
            if !touched {
                touched = true;
                blended.fill(strip.splat(TRANSPARENT));
            }
            spans.blend(strip, row_bits, blended);
            is_opaque(strip, blended)
        },
    );
    touched
}

/// Shows `visit` each layer from front to back, with each lane's rows in which it is not hidden, as
/// bits. It returns whether nothing more can show in the strip.
#[inline(always)]
pub fn visit_layers<S: Simd>(
    strip: &SimdStrip<S>,
    sky_bits: U32s<S>,
    mut visit: impl FnMut(&Spans<S>, U32s<S>) -> bool,
) {
    let features = strip.plan.features;
    let first_q3 = features.sample_q3((strip.x << features.sample_shift()) + strip.sample);
    let x_q3 = U32s::<S>::from_fn(strip.simd, |lane| 8 * lane as u32) + first_q3.x;

    let panes = &strip.packet.panes;
    let mut billboards = bin_at(strip.plan, strip.x, strip.rows.start);
    // The panes that are nearer than this have been visited.
    let mut done_q16 = 0;
    loop {
        let next = next_visible(strip, &mut billboards, x_q3, sky_bits);
        let depth_q16 = next.map_or(u32::MAX, |(billboard, _)| billboard.depth_q16);

        // The billboard takes the slot after the panes', so that `visit` is inlined only once.
        for slot in 0..=panes.len() {
            let layer = match (panes.get(slot), next) {
                (Some(panes), _) => panes_between(strip, panes, done_q16..depth_q16),
                (None, Some((billboard, row_bits))) => {
                    Some((Spans::of_billboard(strip, billboard, x_q3), row_bits))
                }
                (None, None) => None,
            };
            if let Some((spans, row_bits)) = layer
                && visit(&spans, row_bits)
            {
                return;
            }
        }
        if next.is_none() {
            return;
        }
        done_q16 = depth_q16;
    }
}

/// Finds the next billboard that shows in the strip, and as bits the rows in which it does in each
/// lane. `x_q3` is where each lane samples.
#[inline(always)]
fn next_visible<'a, S: Simd>(
    strip: &SimdStrip<S>,
    billboards: &mut impl Iterator<Item = &'a Billboard>,
    x_q3: U32s<S>,
    sky_bits: U32s<S>,
) -> Option<(&'a Billboard, U32s<S>)> {
    for billboard in billboards {
        let columns_q3 = unpack(billboard.columns_q3);
        let rows_q3 = unpack(billboard.rows_q3);
        let lanes = x_q3.simd_ge(columns_q3.x) & x_q3.simd_lt(columns_q3.y);
        if rows_q3.x >= 8 * strip.rows.end || rows_q3.y <= 8 * strip.rows.start || lanes.all_false()
        {
            continue;
        }
        let hidden = hidden_bits(strip, billboard.depth_q16) & !sky_bits;
        if hidden.simd_eq(u32::MAX).all_true() {
            // All that follow are farther still.
            return None;
        }
        let rows = LaneRows::<S> {
            tops: strip.splat(row_from(strip.plan.features, strip.sample, rows_q3.x)),
            bottoms: strip.splat(row_from(strip.plan.features, strip.sample, rows_q3.y)),
        };
        let row_bits = lanes.select(rows.bits(strip) & !hidden, strip.splat(0));
        if row_bits.simd_ne(0).any_true() {
            return Some((billboard, row_bits));
        }
    }
    None
}

/// Each lane's rows, as bits, in which a wall or a flat is nearer than a depth.
#[inline(always)]
fn hidden_bits<S: Simd>(strip: &SimdStrip<S>, depth_q16: u32) -> U32s<S> {
    let SimdStrip { plan, packet, .. } = *strip;
    let mut hidden = strip.splat(0);
    // Nothing hides the overlay.
    if depth_q16 == 0 {
        return hidden;
    }
    for (piece, _) in packet.walls.within(strip.rows.clone()) {
        let is_nearer = strip.load(&piece.depth_q16).simd_lt(depth_q16);
        hidden |= is_nearer.select(LaneRows::load(strip, &piece.rows).bits(strip), strip.splat(0));
    }
    for (piece, _) in packet.flats.within(strip.rows.clone()) {
        if piece.plane.slot != OPEN_SKY {
            let edge = edge_row(plan, strip.sample, piece.plane.z_q16, depth_q16);
            let mut rows = LaneRows::load(strip, &piece.rows);
            if piece.plane.is_ceiling(&plan.view) {
                rows.bottoms = rows.bottoms.min(edge);
            } else {
                rows.tops = rows.tops.max(edge);
            }
            hidden |= rows.bits(strip);
        }
    }
    hidden
}

/// The lanes of some panes whose depth is in a range, with their rows as bits, or `None` if none of
/// those is in the strip.
#[inline(always)]
fn panes_between<S: Simd>(
    strip: &SimdStrip<S>,
    panes: &SpanLanes,
    depths_q16: Range<u32>,
) -> Option<(Spans<S>, U32s<S>)> {
    let depth_q16 = strip.load(&panes.depth_q16);
    let rows = LaneRows::load(strip, &panes.rows);
    let is_between = depth_q16.simd_ge(depths_q16.start) & depth_q16.simd_lt(depths_q16.end);
    let is_here = rows.tops.simd_lt(strip.rows.end) & rows.bottoms.simd_gt(strip.rows.start);
    if (is_between & is_here).all_false() {
        return None;
    }
    Some((Spans::load(strip, panes), is_between.select(rows.bits(strip), strip.splat(0))))
}

/// Whether nothing more can be seen through any sample.
#[inline(always)]
fn is_opaque<S: Simd>(strip: &SimdStrip<S>, blended: &Pixels<S>) -> bool {
    for front in &blended[..strip.rows.len()] {
        if front.simd_gt(RGB).any_true() {
            return false;
        }
    }
    true
}
