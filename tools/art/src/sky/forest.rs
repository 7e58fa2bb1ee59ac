//! Ridges of pines in front of the mountains, with mist between them.

use glam::{Vec2, vec2};

use super::{WIDTH, sky_noise};
use crate::math::{smoothstep, terrace};
use crate::noise::{hash, jitter, noise, random};

/// From near to far: each ridge's mean height, its trees' height, and their number.
const RIDGES: [(f32, f32, i32); 3] = [(3.0, 12.0, 150), (12.0, 8.0, 210), (19.0, 4.5, 290)];

/// How much mist lies before the forest at `p`, in `0..=1`, if there is forest there.
pub fn haze(p: Vec2) -> Option<f32> {
    (0..).zip(RIDGES).find_map(|(ridge, (mean_y, tree_height, trees))| {
        let crest = |x: f32| mean_y + sky_noise(noise(14, 1, ridge + 20), vec2(x, 0.0), 2) * 5.0;
        let spacing = WIDTH as f32 / trees as f32;
        let pine = |slot: i32| {
            let id = hash(slot.rem_euclid(trees) as u32, ridge);
            let x = ((slot as f32 + jitter(id, 0) * 0.35) * spacing).floor() + 0.5;
            let below_tip = (crest(x) + tree_height * (0.4 + 0.6 * random(id, 1)) - p.y).floor();
            // Every other row below the spire reaches further, like tiers of boughs.
            let tier = if below_tip > 3.0 { below_tip % 2.0 * 0.7 } else { 0.0 };
            below_tip >= 0.0 && (p.x - x).abs() < 0.4 + below_tip * 0.32 + tier
        };
        let nearest = (p.x / spacing) as i32;
        let covered = p.y < crest(p.x) || (nearest - 1..=nearest + 2).any(pine);
        covered.then(|| {
            ridge as f32 * 0.27 + terrace(smoothstep(3.0, -10.0, p.y - crest(p.x)), 4.0) * 0.3
        })
    })
}
