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

use cast::{Cast, cast_column};
use colour::{RGB, average};
use paint::{STRIP_ROWS, Strip};

use super::{Frame, Hits, Plan};

/// Draws a plan into `frame`, which takes its size. Returns what each column's ray hit.
pub fn render(plan: &Plan, frame: &mut Frame) -> Hits {
    let casts = cast_rays(plan);
    let width = plan.view.frame_size.x;
    let bands = frame.resize(plan.size()).chunks_mut((STRIP_ROWS * width) as usize);
    for (band, top) in bands.zip((0..).step_by(STRIP_ROWS as usize)) {
        for x in 0..width {
            paint_pixels(plan, &casts, x, top, band);
        }
    }
    Hits(casts.iter().map(|cast| cast.hit).collect())
}

/// What each column's ray hits, without a picture.
pub fn cast(plan: &Plan) -> Hits {
    Hits(cast_rays(plan).iter().map(|cast| cast.hit).collect())
}

fn cast_rays(plan: &Plan) -> Vec<Cast> {
    (0..plan.cast_columns()).map(|column| cast_column(plan, column)).collect()
}

/// Paints one column of pixels in `band`, the rows of a strip from `top` on.
#[inline]
pub(crate) fn paint_pixels(plan: &Plan, casts: &[Cast], x: u32, top: u32, band: &mut [u32]) {
    let paint_strip = |column: u32| {
        let mut strip = Strip::new(plan, column, top);
        if x < plan.view.scene_width {
            paint::paint(plan, &casts[column as usize], &mut strip);
        } else {
            map::paint_map(plan, casts, &mut strip);
        }
        strip.pixels
    };
    let colours = if plan.features.smooth {
        let samples = [0, 1, 2, 3].map(|sample| paint_strip(4 * x + sample));
        std::array::from_fn(|row| average(samples.each_ref().map(|strip| strip[row])))
    } else {
        paint_strip(x)
    };
    for (row, colour) in band.chunks_exact_mut(plan.view.frame_size.x as usize).zip(colours) {
        row[x as usize] = colour | !RGB;
    }
}
