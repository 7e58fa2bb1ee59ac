//! Sprites, see-through walls and the 2D layer of a tile, from front to back.

use fearless_simd::prelude::*;

use super::arch::Words;
use super::spans::Spans;
use super::tile::{Pixels, Tile};
use crate::render::plan::unpack;
use crate::render::reference::colour::{CLEAR, RGB};
use crate::render::reference::layers::bin_at;

/// Returns whether any layer touched the tile; if none did, its veils were not written.
#[inline(always)]
pub fn blend<S: Simd>(tile: &Tile<S>, veils: &mut Pixels<S>) -> bool {
    let features = tile.plan.features;
    let first_q3 = features.sample_q3((tile.x << features.sample_shift()) + tile.sample);
    let x_q3 = Words::<S>::from_fn(tile.simd, |lane| 8 * lane as u32) + first_q3.x;
    let wall_depth_q16 = tile.load(&tile.group.wall.depth_q16);

    let mut billboards = bin_at(tile.plan, tile.x, tile.rows.start);
    let mut touched = false;
    // Panes nearer than this have been blended.
    let mut done_q16 = 0;
    loop {
        let mut visible = wall_depth_q16.simd_eq(0);
        let mut next = None;
        for billboard in billboards.by_ref() {
            let (columns_q3, rows_q3) = (unpack(billboard.columns_q3), unpack(billboard.rows_q3));
            let before_wall = wall_depth_q16.simd_ge(billboard.depth_q16);
            visible = x_q3.simd_ge(columns_q3.x) & x_q3.simd_lt(columns_q3.y) & before_wall;
            if before_wall.all_false() {
                break;
            } else if rows_q3.x < 8 * tile.rows.end
                && rows_q3.y > 8 * tile.rows.start
                && visible.any_true()
            {
                next = Some(billboard);
                break;
            }
        }
        let depth_q16 = next.map_or(u32::MAX, |billboard| billboard.depth_q16);

        // Each pane that comes before the billboard, and then the billboard.
        for slot in 0..tile.group.panes.len() + usize::from(next.is_some()) {
            let spans = match (tile.group.panes.get(slot), next) {
                (Some(panes), _) => {
                    let (depths_q16, rows) = (tile.load(&panes.depth_q16), tile.load(&panes.rows));
                    let is_due = depths_q16.simd_ge(done_q16) & depths_q16.simd_lt(depth_q16);
                    let is_here = (rows & 0xffff).simd_lt(tile.rows.end)
                        & (rows >> 16).simd_gt(tile.rows.start);
                    if (is_due & is_here).all_false() {
                        continue;
                    }
                    Spans::load(tile, panes).only(tile, is_due)
                }
                (None, Some(billboard)) => {
                    Spans::of_billboard(tile, billboard, x_q3).only(tile, visible)
                }
                (None, None) => unreachable!("the last slot is the billboard's"),
            };
            if !std::mem::replace(&mut touched, true) {
                veils.fill(tile.splat(CLEAR));
            }
            spans.blend(tile, veils);
        }
        if next.is_none() || is_closed(tile, veils) {
            return touched;
        }
        done_q16 = depth_q16;
    }
}

/// Whether nothing more can be seen through any pixel.
#[inline(always)]
fn is_closed<S: Simd>(tile: &Tile<S>, veils: &Pixels<S>) -> bool {
    for veil in &veils[..tile.rows.len()] {
        if veil.simd_gt(RGB).any_true() {
            return false;
        }
    }
    true
}
