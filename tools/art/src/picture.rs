//! Finished pictures, and the sheets that hold their frames and views.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};

use crate::color::Color;

/// Which cell of a sheet to draw.
#[derive(Clone, Copy)]
pub struct Pose {
    pub frame: usize,
    /// How far the animation is through its loop, in `0..1`.
    pub phase: f32,
    /// How far the subject has turned from facing the viewer, towards screen left first.
    pub yaw_radians: f32,
}

impl Pose {
    pub fn new(frame: usize, frames: usize, view: usize) -> Self {
        Self { frame, phase: frame as f32 / frames as f32, yaw_radians: view as f32 * TAU / 8.0 }
    }
}

/// A colour with straight alpha, and how much it shines by itself; all in `0..=1`.
#[derive(Clone, Copy, Default)]
pub struct Pixel {
    pub color: Color,
    pub alpha: f32,
    pub glow: f32,
}

impl Pixel {
    pub fn glowing(color: Color) -> Self {
        Self { glow: 1.0, ..Self::opaque(color) }
    }

    pub fn opaque(color: Color) -> Self {
        Self { color, alpha: 1.0, glow: 0.0 }
    }
}

/// Pixels in rows, from the top left.
pub struct Picture {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Pixel>,
}

impl Picture {
    /// Asks `pixel_at` for the centre of each pixel.
    pub fn from_fn(width: usize, height: usize, pixel_at: impl Fn(Vec2) -> Pixel) -> Self {
        let centre = |index| vec2((index % width) as f32, (index / width) as f32) + 0.5;
        let pixels = (0..width * height).map(centre).map(pixel_at).collect();
        Self { width, height, pixels }
    }

    /// Lays equally large `cells` out in rows of `columns`.
    pub fn sheet(cells: &[Self], columns: usize) -> Self {
        let (width, height) = (cells[0].width, cells[0].height);
        Self::from_fn(width * columns, height * cells.len() / columns, |p| {
            let (x, y) = (p.x as usize, p.y as usize);
            cells[y / height * columns + x / width].at(x % width, y % height)
        })
    }

    /// Asks `change` for a new pixel, given the centre of each one and what is there.
    pub fn map(&self, change: impl Fn(Vec2, Pixel) -> Pixel) -> Self {
        Self::from_fn(self.width, self.height, |p| change(p, self.at(p.x as usize, p.y as usize)))
    }

    pub fn at(&self, x: usize, y: usize) -> Pixel {
        self.pixels[y * self.width + x]
    }
}
