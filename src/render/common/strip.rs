//! A strip is the unit of painting: a few rows of one column. This file takes its finished samples
//! to the frame, through the layers in front of them and the resolve of supersampling. Its twin is
//! `shaders/strip.wgsl`.

use glam::UVec2;

use super::colour::{RGB, TRANSPARENT, mean_of_four, over};
use crate::render::plan::{Plan, unpack};

/// The rows of a strip on the processor. It divides the side of a bin, so no strip lies in two.
pub const STRIP_ROWS: u32 = 32;

pub struct Strip {
    pub column: u32,
    /// Its first row, and the row after its last.
    pub rows: UVec2,
    /// Each sample's blended layers, and then its colour.
    pixels: [u32; STRIP_ROWS as usize],
}

impl Strip {
    #[inline]
    pub fn new(plan: &Plan, column: u32, top: u32) -> Self {
        let rows = UVec2::new(top, plan.view.viewport_px.y.min(top + STRIP_ROWS));
        Self { column, rows, pixels: [TRANSPARENT; _] }
    }

    #[inline]
    pub fn pixel(&mut self, y: u32) -> &mut u32 {
        &mut self.pixels[(y % STRIP_ROWS) as usize]
    }

    /// Those of a span's rows that lie in the strip.
    #[inline]
    pub fn clip_rows(&self, span_rows: u32) -> UVec2 {
        unpack(span_rows).clamp(UVec2::splat(self.rows.x), UVec2::splat(self.rows.y))
    }

    /// Some of its rows as a mask, in which its first row is the lowest bit.
    #[inline]
    pub fn row_bits(&self, rows: UVec2) -> u32 {
        let bits_above = |y: u32| ((1u64 << (y - self.rows.x)) - 1) as u32;
        bits_above(rows.y) & !bits_above(rows.x)
    }

    /// Finishes a sample, by laying its layers over its opaque surface.
    #[inline]
    pub fn emit(&mut self, plan: &Plan, y: u32, background: u32) {
        let pixel = self.pixel(y);
        *pixel = if plan.features.layers { over(*pixel, background) } else { background };
    }
}

/// Has `paint` fill the strip of each sample of the pixels at `x`, and stores their mean in `band`,
/// which holds a strip's rows of the frame from `top` on.
#[inline(always)]
pub fn resolve(plan: &Plan, x: u32, top: u32, band: &mut [u32], paint: impl Fn(&mut Strip)) {
    let mut strip = Strip::new(plan, x << plan.features.sample_shift(), top);
    paint(&mut strip);
    if plan.features.smooth {
        let [b, c, d] = [1, 2, 3].map(|sample| {
            let mut other = Strip::new(plan, strip.column + sample, top);
            paint(&mut other);
            other.pixels
        });
        strip.pixels =
            std::array::from_fn(|row| mean_of_four([strip.pixels[row], b[row], c[row], d[row]]));
    }
    let column = band[x as usize..].iter_mut().step_by(plan.size.width() as usize);
    for (pixel, colour) in column.zip(&strip.pixels) {
        *pixel = colour | !RGB;
    }
}
