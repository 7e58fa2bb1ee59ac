//! A pool with drifting caustics.

use crate::color::WATER;
use crate::math::{smoothstep, terrace, wave};
use crate::noise::noise;
use crate::paint::CELL_TEXELS;
use crate::picture::{Picture, Pixel};

const SIDE: usize = 64;

pub fn water(phase: f32) -> Picture {
    Picture::from_fn(SIDE, SIDE, |p| {
        let p = p * CELL_TEXELS / SIDE as f32;
        // Two displacements a quarter of a loop apart move every point in a small orbit.
        let orbit =
            noise(4, 4, 91).drift(p) * wave(phase) + noise(4, 4, 92).drift(p) * wave(phase + 0.25);
        let p = p + orbit * 3.2 + noise(6, 6, 93).drift(p) * 5.0;
        let net = noise(3, 4, 94).region(p);
        let focus = 0.6 + noise(5, 5, 95).smooth(p + orbit * 4.0) * 0.55;
        let caustic =
            smoothstep(3.0, 0.0, net.inset) * focus + smoothstep(11.0, 0.0, net.inset) * 0.3;
        let undertow = smoothstep(3.0, 0.5, noise(5, 4, 96).region(p - orbit * 6.0).inset);
        let tone = terrace(
            0.27 + caustic * 0.38 - undertow * 0.06 + noise(2, 2, 97).smooth(p) * 0.05,
            16.0,
        );
        Pixel { glow: tone * 0.55, ..Pixel::opaque(WATER.at(tone)) }
    })
}
