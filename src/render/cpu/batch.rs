//! Drawing a batch. A thread takes whole pictures, and plans, casts and paints each in memory of its
//! own, which stays in its cache. Only the finished pixels go out to the planes.

use std::cell::RefCell;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::arch::prefetch;
use super::packet::Packets;
use super::rows::RowTables;
use super::target::Target;
use super::{FEWEST_SHARED_PIXELS, band, ids};
use crate::render::Planes;
use crate::render::common::strip::STRIP_ROWS;
use crate::render::setup::{BatchPlan, ViewTables};

const CACHE_LINE_BYTES: usize = 64;
/// This covers a small map's tables, and little of a large one's would be read.
const MOST_PREFETCHED_BYTES: usize = 2048;

#[derive(Default)]
struct Scratch {
    view: ViewTables,
    packets: Packets,
    /// For each band, the tables of each sample. Most pictures can use those of the one before.
    rows: Vec<Vec<RowTables>>,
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
    SCRATCH.with_borrow_mut(|Scratch { view, packets, rows }| {
        for index in pictures {
            dispatch!(token, simd => prefetch_scenes(simd, batch, index));
            let plan = batch.plan(index, view);
            let mut picture = planes.split_off(plan.size.pixels());
            packets.cast_on_this_thread(token, &plan);
            rows.resize_with(plan.size.height().div_ceil(STRIP_ROWS) as usize, Vec::new);
            for (tables, top) in rows.iter_mut().zip((0..).step_by(STRIP_ROWS as usize)) {
                RowTables::update_all(tables, &plan, top);
                if let Some(rgb) = &mut picture.rgb {
                    let bytes = rgb.len().min(3 * (STRIP_ROWS * plan.size.width()) as usize);
                    let band = rgb.split_off_mut(..bytes).expect("the band has been cut to fit");
                    band::paint(token, &plan, &packets.all, tables, Target::Rgb(band));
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
