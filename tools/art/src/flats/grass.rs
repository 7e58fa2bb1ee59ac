//! A lawn of overlapping tufts.

use glam::{Vec2, vec2};

use crate::color::{Ramp, rgb};
use crate::math::{heading, terrace};
use crate::noise::{jitter, jitter2, noise, random};
use crate::paint::{CENTRE, Surface, Texel, outline};

const BLADES: Ramp = Ramp(&[0x2e5448, 0x44704a, 0x628c50, 0x88a85c, 0xb4c478]);
const TUFTS_ACROSS: u32 = 18;

pub fn grass(zoom: f32) -> Surface {
    let lushness = |p| noise(4, 4, 61).fractal(p, 2);
    let mut lawn = Surface::zoomed(zoom, |p| {
        Texel::matte(BLADES.at(0.36 + terrace(lushness(p), 3.0) * 0.1), 0.0)
    });
    for tuft in 0..TUFTS_ACROSS * TUFTS_ACROSS {
        let slot = vec2((tuft % TUFTS_ACROSS) as f32, (tuft / TUFTS_ACROSS) as f32);
        let root = (slot + jitter2(tuft, 0) * 0.6) * 2.0 * CENTRE / TUFTS_ACROSS as f32;
        let tone = 0.42 + lushness(root) * 0.11 + jitter(tuft, 1) * 0.07;
        for blade in 0..4 {
            let lean = 0.63 + blade as f32 * 0.08 + jitter(tuft, 2) * 0.07;
            let tip = heading(lean) * (5.0 + random(tuft, 3 + blade) * 4.0);
            lawn.stamp(root, 9, |p, _| blade_texel(p, tip, tone));
        }
    }
    for flower in 0..9 {
        let petals = rgb(if flower % 3 == 0 { 0xb0b8e8 } else { 0xdcdcc0 });
        lawn.stamp((jitter2(flower, 62) * CENTRE).floor() + 0.5, 1, |p, _| match p.length() {
            ..0.5 => Some(Texel::matte(rgb(0xe8c050), 1.4)),
            ..1.2 => Some(Texel::matte(petals, 1.4)),
            _ => None,
        });
    }
    lawn
}

fn blade_texel(p: Vec2, tip: Vec2, tone: f32) -> Option<Texel> {
    let along = (p.length() / tip.length()).min(1.0);
    let covers = outline::segment(p, Vec2::ZERO, tip) < 1.1 - along * 0.55;
    covers.then(|| Texel::matte(BLADES.at(terrace(tone + along * 0.38 - 0.08, 10.0)), along * 0.7))
}
