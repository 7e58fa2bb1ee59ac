//! Panoramas that wrap around the horizon.
//!
//! Positions are in texels: x runs around the compass, and y up from the horizon.

mod clouds;
mod day;
mod forest;
mod mountains;
mod night;

use glam::{Vec2, vec2};

pub use day::day;
pub use night::night;

use crate::color::Color;
use crate::math::repeat;
use crate::noise::Noise;
use crate::paint::CELL_TEXELS;
use crate::picture::{Picture, Pixel};

const WIDTH: usize = 1024;
const HEIGHT: usize = 256;

fn panorama(color_at: impl Fn(Vec2) -> Color) -> Picture {
    Picture::from_fn(WIDTH, HEIGHT, |p| Pixel::opaque(color_at(vec2(p.x, HEIGHT as f32 - p.y))))
}

/// From `from` to `to` the short way round.
fn offset(from: Vec2, to: Vec2) -> Vec2 {
    vec2(repeat(to.x - from.x, WIDTH as f32), to.y - from.y)
}

/// Samples `noise` stretched so that its period is once around the horizon.
fn sky_noise(noise: Noise, p: Vec2, octaves: u32) -> f32 {
    noise.fractal(p * CELL_TEXELS / WIDTH as f32, octaves)
}
