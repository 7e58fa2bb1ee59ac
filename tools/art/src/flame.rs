//! Fire, drawn flat in bands of colour.

use glam::{Vec2, vec2};

use crate::color::{Color, FIRE};
use crate::math::{smoothstep, terrace, wave};
use crate::noise::{jitter, random};
use crate::picture::{Picture, Pixel};

/// A fire whose animation loops.
#[derive(Clone, Copy)]
pub struct Flame {
    /// Half its width, and its height.
    pub size_texels: Vec2,
    /// One for a candle, more for a blaze.
    pub tongues: u32,
    pub seed: u32,
}

impl Flame {
    pub const fn candle(seed: u32) -> Self {
        Self { size_texels: vec2(2.0, 8.0), tongues: 1, seed }
    }

    /// The colour at `p`, which is relative to the flame's foot with y down.
    pub fn color(&self, p: Vec2, phase: f32) -> Option<Color> {
        let p = vec2(p.x, -p.y) / self.size_texels;
        let tongues = (0..self.tongues).map(|tongue| self.heat(p, tongue, phase));
        let heat = tongues.fold(self.ember(p, phase), f32::max);
        // A candle is too small for a red fringe.
        let coolest = if self.tongues == 1 { 0.45 } else { 0.12 };
        (heat > 0.0).then(|| FIRE.at(coolest + terrace(heat * 1.05, 10.0)))
    }

    /// Draws the flame where `picture` is clear, with its foot at `foot`.
    pub fn behind(&self, picture: Picture, foot: Vec2, phase: f32) -> Picture {
        picture.map(|p, front| {
            let fire = self.color(p - foot, phase).filter(|_| front.alpha == 0.0);
            fire.map_or(front, Pixel::glowing)
        })
    }

    fn heat(&self, p: Vec2, tongue: u32, phase: f32) -> f32 {
        let count = self.tongues as f32;
        let place = (tongue as f32 * 2.0 + 1.0) / count - 1.0;
        let phase = phase + random(self.seed, tongue) * 0.3 + tongue as f32 * 0.38;
        let reach = (1.0 - place.abs() * 0.6) * (0.88 + 0.12 * wave(phase));
        let rise = p.y / reach;
        if !(0.0..1.0).contains(&rise) {
            return 0.0;
        }
        let sway = wave(rise * 1.1 - phase) * 0.22 * rise;
        let belly = smoothstep(-0.35, 0.25, rise) * (1.0 - rise * rise) * (1.0 - rise * 0.4);
        let half_width = belly * 1.2 / count.sqrt();
        let off_centre = (p.x - place * (0.7 + 0.2 * rise) - sway).abs() / half_width;
        (1.0 - off_centre * off_centre) * (1.0 - rise * 0.85) * (1.0 - place.abs() * 0.35)
    }

    /// Sparks that drift up out of a blaze and shrink away.
    fn ember(&self, p: Vec2, phase: f32) -> f32 {
        let glows = |spark: u32| {
            let age = (phase + spark as f32 / self.tongues as f32).fract();
            let at = vec2(jitter(spark, self.seed) * 0.7 + wave(age) * 0.12, 0.55 + age * 0.55);
            ((p - at) * self.size_texels).length() < 1.2 - age * 0.6
        };
        if (1..self.tongues).any(glows) { 0.5 } else { 0.0 }
    }
}
