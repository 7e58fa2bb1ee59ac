//! A still, deep pool. Most of its look comes from what it mirrors, so its paint is dark and plain.

use crate::color::Ramp;
use crate::math::{smoothstep, wave};
use crate::noise::noise;
use crate::paint::CELL_TEXELS;
use crate::picture::{Picture, Pixel};

const DEPTHS: Ramp = Ramp(&[0x12303f, 0x1a4454, 0x265c68, 0x3c7c80]);
/// It shines a little, so that a pool in a dark hall does not look like a pit.
const GLOW: f32 = 0.2;

pub fn water(phase: f32) -> Picture {
    Picture::from_fn(CELL_TEXELS as usize, CELL_TEXELS as usize, |p| {
        // Two displacements a quarter of a loop apart move every point in a small orbit.
        let orbit =
            noise(4, 4, 91).drift(p) * wave(phase) + noise(4, 4, 92).drift(p) * wave(phase + 0.25);
        let p = p + orbit * 1.8 + noise(5, 5, 93).drift(p) * 5.0;
        let caustic = smoothstep(7.0, 0.0, noise(3, 4, 94).region(p).inset);
        let focus = 0.6 + noise(5, 5, 95).smooth(p + orbit * 4.0) * 0.5;
        let tone = 0.42 + caustic * focus * 0.13 + noise(3, 3, 97).smooth(p) * 0.035;
        Pixel { glow: GLOW, ..Pixel::opaque(DEPTHS.at(tone)) }
    })
}
