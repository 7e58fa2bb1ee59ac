//! The courtyard wall: old stone under moss and ivy.

use glam::{Vec2, vec2};

use super::ASHLAR;
use crate::color::{LEAF, OAK, Ramp};
use crate::math::{heading, smoothstep, terrace, wave};
use crate::noise::{hash, jitter, jitter2, noise, random};
use crate::paint::masonry::{Bond, Stonework};
use crate::paint::{Surface, Texel};

const MOSS: Ramp = Ramp(&[0x34523a, 0x5c7c40, 0x8ca050]);

pub const WEATHERED: Stonework = Stonework {
    ramp: Ramp(&[0x525e58, 0x707c6c, 0x8c957e, 0xa8ac90, 0xc2c2a4]),
    mortar: 0x4a5644,
    bevel_texels: 4.0,
    seed: 53,
    ..ASHLAR
};

/// How far down each strand of ivy hangs; they are evenly spaced along the wall.
const STRAND_TEXELS: [u32; 9] = [84, 112, 52, 26, 20, 38, 96, 66, 34];

pub fn moss() -> Surface {
    let bond = Bond::courses(&[
        (24, &[10, 48, 92]),
        (20, &[28, 70, 112]),
        (22, &[6, 50, 82]),
        (18, &[26, 62, 104]),
        (22, &[12, 44, 86]),
        (22, &[30, 68, 116]),
    ]);
    let mut wall = Surface::from_fn(|p| WEATHERED.laid(&bond, p)).paint(cushions);
    for (strand, length) in (0..).zip(STRAND_TEXELS) {
        hang_strand(&mut wall, strand, length);
    }
    wall
}

/// Moss creeps out of the joints, and most of all near the damp ground.
fn cushions(p: Vec2, stone: Texel) -> Option<Texel> {
    let damp = noise(5, 5, 3).fractal(p, 4) * 0.6 + smoothstep(70.0, 135.0, p.y) * 0.42
        - stone.height * 0.2;
    let tuft = terrace(noise(32, 32, 4).smooth(p), 2.0);
    match damp {
        0.5.. => Some(Texel::matte(
            MOSS.at(0.55 + tuft * 0.2 + stone.height * 0.12),
            stone.height * 0.6 + 0.6 + tuft * 0.4,
        )),
        0.3.. => Some(stone.tinted(MOSS.at(0.7), 0.4)),
        _ => None,
    }
}

fn hang_strand(wall: &mut Surface, strand: u32, length_texels: u32) {
    let stem = |y: u32| {
        let sway = wave(y as f32 / 57.0 + random(strand, 0)) * 4.0;
        vec2(strand as f32 * 14.2 + 4.0 + sway, y as f32)
    };
    for y in 0..length_texels {
        wall.stamp(stem(y), 1, |p, _| (p.length() < 0.9).then(|| Texel::matte(OAK.at(0.3), 1.5)));
    }
    // From the tip upwards, so that each leaf overlaps the one below as shingles do.
    for y in (2..length_texels).rev().filter(|y| y % 4 == 0 || (*y < 24 && y % 2 == 0)) {
        let id = hash(strand, y);
        let maturity = smoothstep(0.0, 50.0, (length_texels - y) as f32);
        let side = if y % 8 < 4 { 1.0 } else { -1.0 };
        let spread = vec2(side * (2.5 + 3.0 * maturity), 0.0) + jitter2(id, 0) * vec2(2.5, 1.0);
        let size = 3.6 + maturity * 1.6 + random(id, 1);
        let turn = heading(side * 0.06 + jitter(id, 2) * 0.06);
        let tone = 0.64 - maturity * 0.12 + jitter(id, 3) * 0.18;
        let centre = (stem(y) + spread).max(vec2(f32::MIN, 3.5));
        wall.stamp(centre, 7, |p, _| {
            leaf(turn.rotate(p) / size, tone).map(|leaf| leaf.raised(random(id, 4)))
        });
    }
}

/// A three-lobed leaf of unit size that points down.
fn leaf(p: Vec2, tone: f32) -> Option<Texel> {
    let blade = p.x.abs() * 1.25 + (p.y - 0.05).abs() * 0.85 - 0.9;
    let lobes = (p.x.abs() * 0.62 + (p.y + 0.2).abs() * 1.1) - 0.62;
    let lit_half = if p.x < 0.0 { 0.07 } else { -0.05 };
    (blade.min(lobes) < 0.0).then(|| Texel::matte(LEAF.at(tone + lit_half), 3.2 + p.y * 1.1))
}
