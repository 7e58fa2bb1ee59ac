//! Gradient noise over the open plane. Unlike the textures' noise it never repeats, and it takes one
//! hash for a corner, since a panorama samples it hundreds of millions of times.

use glam::{Mat2, Vec2, vec2};

use crate::math::smoothstep;

/// Each octave is about twice as fine as the last, and turned so that their lattices never line up.
const NEXT_OCTAVE: Mat2 = Mat2::from_cols(vec2(1.62, 1.21), vec2(-1.21, 1.62));

/// Noise with about one feature to a unit, roughly in `-1..1`.
pub fn smooth(p: Vec2, seed: u32) -> f32 {
    // This rounds down without the call that `floor` takes on most targets.
    let node = [p.x, p.y].map(|along| along as i32 - i32::from(along < 0.0));
    let within = p - vec2(node[0] as f32, node[1] as f32);
    let corner = |x: i32, y: i32| {
        let bits = ((node[0] + x) as u32).wrapping_mul(0x9e37_79b1)
            ^ ((node[1] + y) as u32).wrapping_mul(0x85eb_ca77)
            ^ seed.wrapping_mul(0xc2b2_ae3d);
        let bits = (bits ^ bits >> 15).wrapping_mul(0x2c1b_3c6d);
        let gradient = vec2(f32::from((bits >> 24) as i8), f32::from((bits >> 16) as i8)) / 64.0;
        gradient.dot(within - vec2(x as f32, y as f32))
    };
    let ease = within * within * (3.0 - 2.0 * within);
    let row = |y| corner(0, y) * (1.0 - ease.x) + corner(1, y) * ease.x;
    row(0) * (1.0 - ease.y) + row(1) * ease.y
}

/// Ever finer octaves of [`smooth`] noise, each with its amplitude.
fn octaves(p: Vec2, seed: u32, gain: f32) -> impl Iterator<Item = (f32, f32)> {
    (seed * 16..).scan((p, 1.0), move |(p, amplitude), seed| {
        let octave = (smooth(*p, seed), *amplitude);
        (*p, *amplitude) = (NEXT_OCTAVE * *p, *amplitude * gain);
        Some(octave)
    })
}

/// Fractional Brownian motion, roughly in `-1..1`.
pub fn fractal(p: Vec2, seed: u32, count: usize) -> f32 {
    octaves(p, seed, 0.52).take(count).map(|(noise, amplitude)| noise * amplitude).sum()
}

/// Like [`fractal`], with as many octaves as a sample of a size can resolve. The last fades out.
pub fn band_limited(p: Vec2, seed: u32, footprint: f32) -> f32 {
    const MOST_OCTAVES: usize = 8;
    let weights = (0..MOST_OCTAVES).map(|it| smoothstep(0.9, 0.3, footprint * (1 << it) as f32));
    let resolved = weights.take_while(|&weight| weight > 0.0).zip(octaves(p, seed, 0.56));
    resolved.map(|(weight, (noise, amplitude))| noise * amplitude * weight).sum()
}

/// Round heaps with creases between them, roughly in `0..1`.
pub fn billows(p: Vec2, seed: u32, count: usize) -> f32 {
    let heap = |(noise, amplitude): (f32, f32)| (noise * noise + 0.004).sqrt() * amplitude;
    octaves(p, seed, 0.46).take(count).map(heap).sum()
}

/// A ridged multifractal, roughly in `0..1`: sharp crests that branch, with smooth valleys.
pub fn ridges(p: Vec2, seed: u32, count: usize) -> f32 {
    let mut roughness = 1.0;
    let ridge = |(noise, amplitude): (f32, f32)| {
        let crest = (1.0 - noise.abs()).max(0.0);
        let height = crest * crest * roughness;
        roughness = (0.25 + height * 1.4).min(1.0);
        height * amplitude * 0.55
    };
    octaves(p, seed, 0.48).take(count).map(ridge).sum()
}
