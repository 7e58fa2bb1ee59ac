//! The astronomers' glowing diagrams.

use glam::{Vec2, vec2};

use super::{Texel, outline};
use crate::color::ARCANE;
use crate::math::{heading, smoothstep, terrace, turns_of};

/// The distance to the strokes of `count` made-up letters that stand in a circle.
pub fn rune_ring(p: Vec2, radius: f32, count: u32) -> f32 {
    let index = (turns_of(p) * count as f32).round();
    let centre = (heading(index / count as f32) * radius).round() + 0.5;
    // The letters stay upright and on the texel grid, where their strokes are crisp.
    rune(p - centre, (index as i32).rem_euclid(count as i32) as u32)
}

/// A sign in the manner of the planets' symbols: one of the heads on one of the feet.
fn rune(p: Vec2, id: u32) -> f32 {
    // Mirrored, so each stroke is drawn on both sides.
    let p = vec2(p.x.abs(), p.y);
    let stroke = |from: (f32, f32), to: (f32, f32)| outline::segment(p, from.into(), to.into());
    let head = match id % 4 {
        0 => (p.distance(vec2(0.0, -1.0)) - 2.0).abs(),
        1 => (p.distance(vec2(0.0, -2.0)) - 2.0).abs().max(-3.0 - p.y),
        2 => stroke((0.0, -3.0), (2.0, -1.0)).min(stroke((2.0, -1.0), (0.0, 1.0))),
        _ => stroke((2.0, -1.0), (2.0, 1.0))
            .min(stroke((0.0, -1.0), (2.0, -1.0)))
            .min(p.distance(vec2(0.0, -3.0))),
    };
    let foot = match id / 2 % 3 {
        0 => stroke((0.0, 3.0), (2.0, 3.0)),
        1 => stroke((0.0, 1.0), (0.0, 3.0)),
        _ => p.distance(vec2(2.0, 3.0)),
    };
    head.min(foot)
}

/// Lights `stone` up at `distance` from a line, with a halo; `power` is in `0..=1`.
pub fn inscribe(stone: Texel, distance: f32, power: f32) -> Texel {
    if distance < 0.6 {
        let core = if distance < -0.3 { 0.25 } else { 0.0 };
        Texel::glowing(ARCANE.at(0.42 + power * 0.36 + core), stone.height)
    } else {
        let halo = terrace(smoothstep(4.5, -1.0, distance), 4.0) * (0.25 + power * 0.4);
        stone.bathed(ARCANE.at(0.32), halo)
    }
}
