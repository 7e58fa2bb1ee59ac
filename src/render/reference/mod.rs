//! The renderer that the others are checked against: scalar, safe and on one thread.
//!
//! It is the plain loops around the arithmetic that it shares with setup, and it caches nothing
//! from one pixel to the next. Its shape is that of the `strips` kernel in `shaders/kernels.wgsl`.

mod ids;
pub(super) mod paint;
mod traced;

use paint::Rows;

use super::common::cast::cast_column;
use super::common::map::paint_map_band;
use super::common::runs::Column;
use super::common::scan::scan_camera;
use super::common::strip::{STRIP_ROWS, resolve};
use super::plan::Features;
use super::planes::store_rgb;
use super::setup::{BatchPlan, ViewTables};
use super::{Depths, Frame, Hits, Plan, Planes, Scan};
use crate::world::dda::Hit;

/// Draws a plan into `frame`, which takes its size. Returns what each column's ray hit.
pub fn render(plan: &Plan, frame: &mut Frame) -> Hits {
    let rows = Rows::new(plan);
    let mut columns = vec![Column::default(); plan.cast_columns() as usize];
    for (column, found) in (0..).zip(&mut columns) {
        cast_column(plan, column, found);
    }
    let hits: Vec<Hit> = columns.iter().map(|column| column.hit).collect();

    let bands = frame.resize(plan.size).chunks_mut((STRIP_ROWS * plan.size.width()) as usize);
    for (band, top) in bands.zip((0..).step_by(STRIP_ROWS as usize)) {
        if plan.features.traced {
            trace_band(plan, &rows, &columns, top, band);
        } else if plan.features == Features::NONE {
            // Like a pipeline on the GPU, this copy of the loops is compiled without the features.
            paint_scene(&Plan { features: Features::NONE, ..*plan }, &rows, &columns, top, band);
        } else {
            paint_scene(plan, &rows, &columns, top, band);
        }
        if let Some(map) = &plan.map {
            paint_map_band(plan, map, &hits, top, band);
        }
    }
    Hits::new(hits, plan.grid.cells.version())
}

/// Finds what each column's ray hits, without a picture.
pub fn cast(plan: &Plan) -> Hits {
    let mut found = Column::default();
    let hits = (0..plan.cast_columns()).map(|column| {
        cast_column(plan, column, &mut found);
        found.hit
    });
    Hits::new(hits.collect(), plan.grid.cells.version())
}

/// Casts a scan into `depths`, which takes its size.
pub fn scan(scan: &Scan, depths: &mut Depths) {
    let rows = depths.resize(scan.size()).chunks_mut(scan.columns as usize);
    for (row, camera) in rows.zip(&scan.cameras) {
        scan_camera(scan, camera, row);
    }
}

/// Draws the pictures of a batch one after another, each as a frame of its own.
pub(crate) fn draw_batch(batch: &BatchPlan, mut planes: Planes) {
    let mut tables = ViewTables::default();
    let mut frame = Frame::default();
    for index in 0..batch.len() {
        let plan = batch.plan(index, &mut tables);
        let mut picture = planes.split_off(plan.size.pixels());
        if let Some(rgb) = &mut picture.rgb {
            render(&plan, &mut frame);
            store_rgb(frame.pixels(), rgb);
        }
        if picture.has_surfaces() {
            ids::identify(&plan, &mut picture);
        }
    }
}

/// Like [`paint_scene`], in traced light. The `cpu` backend runs this on all its threads.
pub(super) fn trace_band(plan: &Plan, rows: &Rows, columns: &[Column], top: u32, band: &mut [u32]) {
    for x in 0..plan.scene_width() {
        resolve(plan, x, top, band, |strip| {
            traced::paint(plan, rows, &columns[strip.column as usize], strip)
        });
    }
}

/// Paints the camera's part of `band`, which holds a strip's rows of the frame from `top` on.
#[inline(always)]
fn paint_scene(plan: &Plan, rows: &Rows, columns: &[Column], top: u32, band: &mut [u32]) {
    for x in 0..plan.scene_width() {
        resolve(
            plan,
            x,
            top,
            band,
            #[inline(always)]
            |strip| paint::paint(plan, rows, &columns[strip.column as usize], strip),
        );
    }
}
