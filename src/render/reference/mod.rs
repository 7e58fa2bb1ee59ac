//! The renderer that the others are checked against: scalar, safe and on one thread.
//!
//! Its files, functions and variables carry the names of their twins in `shaders/`. This file is
//! the twin of `kernels.wgsl`.

pub(crate) mod cast;
pub(crate) mod colour;
pub(crate) mod fog;
pub(crate) mod layers;
mod map;
pub(crate) mod paint;
pub(crate) mod sample;
pub(crate) mod scan;

use cast::{Cast, cast_column};
use colour::{RGB, average};
use paint::{STRIP_ROWS, Strip};
pub use scan::scan;

use super::plan::Features;
use super::{Frame, Hits, Plan};
use crate::world::dda::Hit;

/// Draws a plan into `frame`, which takes its size. Returns what each column's ray hit.
pub fn render(plan: &Plan, frame: &mut Frame) -> Hits {
    let casts: Vec<Cast> =
        (0..plan.cast_columns()).map(|column| cast_column(plan, column)).collect();
    let hits: Vec<Hit> = casts.iter().map(|cast| cast.hit).collect();
    let bands =
        frame.resize(plan.size()).chunks_mut((STRIP_ROWS * plan.view.frame_size.x) as usize);
    for (band, top) in bands.zip((0..).step_by(STRIP_ROWS as usize)) {
        match plan.features == Features::default() {
            true => paint_plain_scene(plan, &casts, top, band),
            false => paint_scene(plan, &casts, top, band),
        }
        paint_map_pane(plan, &hits, top, band);
    }
    Hits(hits)
}

/// What each column's ray hits, without a picture.
pub fn cast(plan: &Plan) -> Hits {
    Hits((0..plan.cast_columns()).map(|column| cast_column(plan, column).hit).collect())
}

/// Like a pipeline on the GPU, this copy of the loops is compiled without the features that are off.
#[inline(never)]
fn paint_plain_scene(plan: &Plan, casts: &[Cast], top: u32, band: &mut [u32]) {
    let Features { layers, flats, lights, mips, smooth } = plan.features;
    if !layers && !flats && !lights && !mips && !smooth {
        paint_scene(plan, casts, top, band);
    }
}

/// Paints the scene's part of `band`, the rows of a strip from `top` on.
#[inline(always)]
fn paint_scene(plan: &Plan, casts: &[Cast], top: u32, band: &mut [u32]) {
    for x in 0..plan.view.scene_width {
        resolve(
            plan,
            x,
            top,
            band,
            #[inline(always)]
            |strip| paint::paint(plan, &casts[strip.column as usize], strip),
        );
    }
}

/// Paints the map's part.
pub(crate) fn paint_map_pane(plan: &Plan, hits: &[Hit], top: u32, band: &mut [u32]) {
    for x in plan.view.scene_width..plan.view.frame_size.x {
        resolve(plan, x, top, band, |strip| map::paint_map(plan, hits, strip));
    }
}

/// Has `paint` fill the strip of each sample of a column of pixels, and stores their mean.
#[inline(always)]
fn resolve(plan: &Plan, x: u32, top: u32, band: &mut [u32], paint: impl Fn(&mut Strip)) {
    let shift = plan.features.sample_shift();
    let mut strip = Strip::new(plan, x << shift, top);
    paint(&mut strip);
    if plan.features.smooth {
        let [b, c, d] = [1, 2, 3].map(|sample| {
            let mut other = Strip::new(plan, strip.column + sample, top);
            paint(&mut other);
            other.pixels
        });
        strip.pixels =
            std::array::from_fn(|row| average([strip.pixels[row], b[row], c[row], d[row]]));
    }
    let column = band[x as usize..].iter_mut().step_by(plan.view.frame_size.x as usize);
    column.zip(&strip.pixels).for_each(|(pixel, colour)| *pixel = colour | !RGB);
}
