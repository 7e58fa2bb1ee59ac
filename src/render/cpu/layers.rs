//! The transparency pass of a strip: its overlay, sprites and panes, blended from front to back.
//!
//! A billboard has one depth in all lanes, but a pane has its own in each. So the billboards set
//! the order, and before each one, those lanes of every pane are blended that are nearer than it.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::arch::U32s;
use super::packet::SpanLanes;
use super::spans::Spans;
use super::strip::{Pixels, SimdStrip};
use crate::render::common::colour::{RGB, TRANSPARENT};
use crate::render::common::layers::bin_at;
use crate::render::plan::{Billboard, unpack};

/// Returns whether any layer touched the strip. If none did, `blended` was not written.
#[inline(always)]
pub fn blend<S: Simd>(strip: &SimdStrip<S>, blended: &mut Pixels<S>) -> bool {
    let features = strip.plan.features;
    let first_q3 = features.sample_q3((strip.x << features.sample_shift()) + strip.sample);
    let x_q3 = U32s::<S>::from_fn(strip.simd, |lane| 8 * lane as u32) + first_q3.x;

    let panes = &strip.packet.panes;
    let mut billboards = bin_at(strip.plan, strip.x, strip.rows.start);
    let mut touched = false;
    // The panes that are nearer than this have been blended.
    let mut done_q16 = 0;
    loop {
        let next = next_visible(strip, &mut billboards, x_q3);
        let depth_q16 = next.map_or(u32::MAX, |(billboard, _)| billboard.depth_q16);

        // The billboard takes the slot after the panes', so that the blending is inlined only once.
        for slot in 0..=panes.len() {
            let spans = match (panes.get(slot), next) {
                (Some(panes), _) => panes_between(strip, panes, done_q16..depth_q16),
                (None, Some((billboard, lanes))) => {
                    Some(Spans::of_billboard(strip, billboard, x_q3).only(strip, lanes))
                }
                (None, None) => None,
            };
            let Some(spans) = spans else { continue };
            if !touched {
                touched = true;
                blended.fill(strip.splat(TRANSPARENT));
            }
            spans.blend(strip, blended);
        }
        if next.is_none() || is_opaque(strip, blended) {
            return touched;
        }
        done_q16 = depth_q16;
    }
}

/// Finds the next billboard that shows in the strip, and the lanes in which it does. `x_q3` is where
/// each lane samples.
#[inline(always)]
fn next_visible<'a, S: Simd>(
    strip: &SimdStrip<S>,
    billboards: &mut impl Iterator<Item = &'a Billboard>,
    x_q3: U32s<S>,
) -> Option<(&'a Billboard, S::mask32s)> {
    let wall_depth_q16 = strip.load(&strip.packet.wall.depth_q16);
    for billboard in billboards {
        let before_wall = wall_depth_q16.simd_ge(billboard.depth_q16);
        if before_wall.all_false() {
            // All that follow are farther still.
            return None;
        }
        let columns_q3 = unpack(billboard.columns_q3);
        let rows_q3 = unpack(billboard.rows_q3);
        let lanes = x_q3.simd_ge(columns_q3.x) & x_q3.simd_lt(columns_q3.y) & before_wall;
        if rows_q3.x < 8 * strip.rows.end && rows_q3.y > 8 * strip.rows.start && lanes.any_true() {
            return Some((billboard, lanes));
        }
    }
    None
}

/// The lanes of some panes whose depth is in a range, or `None` if none of those is in the strip.
#[inline(always)]
fn panes_between<S: Simd>(
    strip: &SimdStrip<S>,
    panes: &SpanLanes,
    depths_q16: Range<u32>,
) -> Option<Spans<S>> {
    let depth_q16 = strip.load(&panes.depth_q16);
    let rows = strip.load(&panes.rows);
    let is_between = depth_q16.simd_ge(depths_q16.start) & depth_q16.simd_lt(depths_q16.end);
    let is_here = (rows & 0xffff).simd_lt(strip.rows.end) & (rows >> 16).simd_gt(strip.rows.start);
    if (is_between & is_here).all_false() {
        return None;
    }
    Some(Spans::load(strip, panes).only(strip, is_between))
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
