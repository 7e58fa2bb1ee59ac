//! Drawing a batch. A thread takes whole pictures, and plans, casts and paints each in memory of its
//! own, which stays in its cache. Only the finished pixels go out to the planes.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::arch::{U32s, prefetch};
use super::packet::Packets;
use super::rows::RowTables;
use super::{FEWEST_SHARED_PIXELS, band, ids};
use crate::render::common::strip::STRIP_ROWS;
use crate::render::planes::store_rgb;
use crate::render::setup::{BatchPlan, ViewTables};
use crate::render::{Plan, Planes};

const CACHE_LINE_BYTES: usize = 64;
/// This covers a small map's tables, and little of a large one's would be read.
const MOST_PREFETCHED_BYTES: usize = 2048;

#[derive(Default)]
struct Scratch {
    view: ViewTables,
    packets: Packets,
    /// For each band, the tables of each sample. Most pictures can use those of the one before.
    rows: Vec<Vec<RowTables>>,
    band: Vec<u32>,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// Whether some pictures are worth sharing among threads.
pub fn is_worth_sharing(batch: &BatchPlan, pictures: &Range<usize>) -> bool {
    pictures.len() > 1 && pictures.len() * batch.settings.size.pixels() >= FEWEST_SHARED_PIXELS
}

/// Draws some pictures into their planes, on the threads of the current pool.
pub fn draw_shared(token: Level, batch: &BatchPlan, pictures: Range<usize>, mut planes: Planes) {
    if !is_worth_sharing(batch, &pictures) {
        return draw(token, batch, pictures, planes);
    }
    let middle = pictures.start.midpoint(pictures.end);
    let front = planes.split_off((middle - pictures.start) * batch.settings.size.pixels());
    rayon::join(
        || draw_shared(token, batch, pictures.start..middle, front),
        || draw_shared(token, batch, middle..pictures.end, planes),
    );
}

/// Draws some pictures into their planes, on this thread.
pub fn draw(token: Level, batch: &BatchPlan, pictures: Range<usize>, mut planes: Planes) {
    SCRATCH.with_borrow_mut(|Scratch { view, packets, rows, band }| {
        for index in pictures {
            dispatch!(token, simd => prefetch_scenes(simd, batch, index));
            let plan = batch.plan(index, view);
            let mut picture = planes.split_off(plan.size.pixels());
            packets.cast_on_this_thread(token, &plan);
            rows.resize_with(plan.size.height().div_ceil(STRIP_ROWS) as usize, Vec::new);
            for (tables, top) in rows.iter_mut().zip((0..).step_by(STRIP_ROWS as usize)) {
                RowTables::update_all(tables, &plan, top);
                if let Some(rgb) = &mut picture.rgb {
                    paint_band(token, &plan, packets, tables, band, rgb);
                }
                if picture.has_surfaces() {
                    let (packets, tables) = (&packets.all, &mut tables[0]);
                    dispatch!(token, simd => ids::identify(simd, &plan, packets, tables, &mut picture));
                }
            }
        }
    });
}

/// Thousands of scenes do not fit the cache. So this fetches the scene of the next picture but one, and
/// the start of each table of the next, whose addresses the call before has fetched.
#[inline(always)]
fn prefetch_scenes<S: Simd>(simd: S, batch: &BatchPlan, index: usize) {
    let fetch = |(start, bytes): (*const u8, usize)| {
        for offset in (0..bytes.min(MOST_PREFETCHED_BYTES)).step_by(CACHE_LINE_BYTES) {
            prefetch(simd, start, offset);
        }
    };
    batch.memory_of_scene(index + 2).for_each(fetch);
    batch.memory_of_tables(index + 1).for_each(fetch);
}

/// Paints the band that `tables` are for, and stores it at the front of `rgb`, which then moves on.
fn paint_band(
    token: Level,
    plan: &Plan,
    packets: &Packets,
    tables: &mut [RowTables],
    band: &mut Vec<u32>,
    rgb: &mut &mut [u8],
) {
    let pixels = (rgb.len() / 3).min((STRIP_ROWS * plan.size.width()) as usize);
    let bytes = rgb.split_off_mut(..3 * pixels).expect("the band has been cut to fit");
    band.resize(pixels, 0);
    band::paint(token, plan, &packets.all, tables, band, bytes.as_ptr().cast());
    dispatch!(token, simd => pack_rgb(simd, band, bytes));
}

/// Does what [`store_rgb`] does, with one shuffle for a register.
#[inline(always)]
fn pack_rgb<S: Simd>(simd: S, pixels: &[u32], rgb: &mut [u8]) {
    let lanes = U32s::<S>::LEN;
    let order = S::u8s::from_fn(simd, |byte| ((byte + byte / 3) % (4 * lanes)) as u8);
    // Each store runs over into the bytes of the next, so the last pixels are stored one by one.
    let mut done = 0;
    while let Some(bytes) = rgb.get_mut(3 * done..3 * done + 4 * lanes) {
        let colours: S::u8s = U32s::<S>::from_slice(simd, &pixels[done..][..lanes]).bitcast();
        colours.swizzle_dyn(order).store_slice(bytes);
        done += lanes;
    }
    store_rgb(&pixels[done..], &mut rgb[3 * done..]);
}
