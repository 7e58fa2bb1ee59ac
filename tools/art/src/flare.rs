//! Flashes, sparks and glints, painted over a rendered sprite.

use glam::Vec2;

use crate::color::Ramp;
use crate::math::{heading, smoothstep, terrace};
use crate::noise::{jitter, random};
use crate::paint::outline;
use crate::picture::{Picture, Pixel};

/// A burst of light on the canvas.
#[derive(Clone, Copy)]
pub struct Flare {
    pub centre: Vec2,
    pub radius_texels: f32,
    pub ramp: Ramp,
    pub seed: u32,
}

impl Flare {
    /// A muzzle flash in front of the picture.
    pub fn flash(self, picture: &Picture) -> Picture {
        picture.map(|p, pixel| self.blaze(p).unwrap_or_else(|| self.lit(p, pixel)))
    }

    /// A muzzle flash behind the picture.
    pub fn backlight(self, picture: &Picture) -> Picture {
        picture.map(|p, pixel| {
            self.blaze(p).filter(|_| pixel.alpha == 0.0).unwrap_or_else(|| self.lit(p, pixel))
        })
    }

    /// Streaks that fly out from the centre.
    pub fn sparks(self, picture: &Picture) -> Picture {
        const STREAKS: u32 = 11;
        picture.map(|p, pixel| {
            let streak = |index: u32| {
                let turns = (index as f32 + random(self.seed, index)) / STREAKS as f32;
                let reach = self.radius_texels * (0.75 + jitter(index, self.seed) * 0.25);
                let head = heading(turns) * reach;
                let heat = (p.distance(self.centre) / reach - 0.65) / 0.35;
                let inside =
                    outline::segment(p - self.centre, head * 0.65, head) < 0.3 + heat * 0.6;
                inside.then(|| Pixel::glowing(self.ramp.at(terrace(0.4 + heat * 0.6, 4.0))))
            };
            (0..STREAKS).find_map(streak).unwrap_or(pixel)
        })
    }

    /// A four-pointed twinkle.
    pub fn glint(self, picture: &Picture) -> Picture {
        picture.map(|p, pixel| {
            let p = p - self.centre.floor() - 0.5;
            if outline::star(p, 4, self.radius_texels, 1.3) < 0.0 {
                Pixel::glowing(self.ramp.at(1.1 - p.length() / self.radius_texels * 0.5))
            } else {
                pixel
            }
        })
    }

    /// Tongues of unequal length around a white core.
    fn blaze(self, p: Vec2) -> Option<Pixel> {
        const TONGUES: u32 = 12;
        let p = (p - self.centre) / self.radius_texels;
        let tongue = |index: u32| {
            let turns = (index as f32 + jitter(self.seed, index) * 0.3) / TONGUES as f32;
            let length =
                [0.9, 0.6][(index + self.seed) as usize % 2] + jitter(index, self.seed) * 0.1;
            let local = heading(turns).rotate(p);
            1.0 - (local.x / length).max(-local.x * 4.0) - local.y.abs() * 4.5
        };
        let heat = (0..TONGUES).map(tongue).fold(1.0 - p.length() * 2.2, f32::max);
        (heat > 0.0).then(|| Pixel::glowing(self.ramp.at(terrace(0.25 + heat * 1.35, 6.0))))
    }

    fn lit(self, p: Vec2, pixel: Pixel) -> Pixel {
        let light = smoothstep(2.2, 0.3, p.distance(self.centre) / self.radius_texels);
        let color = pixel.color + (pixel.color * 0.2 + 0.1) * self.ramp.at(0.6) * light;
        Pixel { color, glow: pixel.glow.max(terrace(light * 0.7, 5.0)), ..pixel }
    }
}
