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
    /// See [`Picture::zoom`].
    pub zoom: f32,
}

impl Pose {
    pub fn new(frame: usize, frames: usize, view: usize, zoom: f32) -> Self {
        let phase = frame as f32 / frames as f32;
        Self { frame, phase, yaw_radians: view as f32 * TAU / 8.0, zoom }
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
    /// The pixels across one texel. Everything is designed in texels of the walls, and what is shown
    /// larger than its design takes more pixels for each.
    pub zoom: f32,
    pub pixels: Vec<Pixel>,
}

impl Picture {
    /// Asks `pixel_at` for the centre of each pixel.
    pub fn from_fn(width: usize, height: usize, pixel_at: impl Fn(Vec2) -> Pixel) -> Self {
        Self::zoomed([width, height], 1.0, pixel_at)
    }

    /// Like [`Self::from_fn`] with a zoom. The size and the centres are in texels.
    pub fn zoomed(size: [usize; 2], zoom: f32, pixel_at: impl Fn(Vec2) -> Pixel) -> Self {
        let size = size.map(|texels| texels as f32 * zoom);
        // The game takes a sprite's width from its shape, so rounding would change its collisions.
        assert!(size.iter().all(|side| side.fract() == 0.0), "{size:?} are no whole pixels");
        let [width, height] = size.map(|pixels| pixels as usize);
        let pixels = (0..width * height).map(|index| pixel_at(centre_of(index, width) / zoom));
        Self { width, height, zoom, pixels: pixels.collect() }
    }

    /// Lays equally large `cells` out in rows of `columns`.
    pub fn sheet(cells: &[Self], columns: usize) -> Self {
        let (width, height) = (cells[0].width, cells[0].height);
        Self::from_fn(width * columns, height * cells.len() / columns, |p| {
            let (x, y) = (p.x as usize, p.y as usize);
            cells[y / height * columns + x / width].at(x % width, y % height)
        })
    }

    /// Asks `change` for a new pixel, given the centre of each one in texels and what is there.
    pub fn map(&self, change: impl Fn(Vec2, Pixel) -> Pixel) -> Self {
        let changed = |(index, &pixel)| change(centre_of(index, self.width) / self.zoom, pixel);
        Self { pixels: self.pixels.iter().enumerate().map(changed).collect(), ..*self }
    }

    pub fn at(&self, x: usize, y: usize) -> Pixel {
        self.pixels[y * self.width + x]
    }
}

fn centre_of(index: usize, width: usize) -> Vec2 {
    vec2((index % width) as f32, (index / width) as f32) + 0.5
}
