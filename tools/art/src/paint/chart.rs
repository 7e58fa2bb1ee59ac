//! The astronomers' glowing diagrams.

use glam::{Vec2, vec2};

use super::{Texel, outline};
use crate::color::ARCANE;
use crate::math::{heading, smoothstep, terrace, turns_of};
use crate::noise::hash;

/// The distance to the strokes of `count` made-up letters that stand in a circle.
pub fn rune_ring(p: Vec2, radius: f32, count: u32) -> f32 {
    let index = (turns_of(p) * count as f32).round();
    let centre = (heading(index / count as f32) * radius).round() + 0.5;
    // The letters stay upright and on the texel grid, where their strokes are crisp.
    rune(p - centre, (index as i32).rem_euclid(count as i32) as u32)
}

/// A stave with two branches picked by `id`.
fn rune(p: Vec2, id: u32) -> f32 {
    const BRANCHES: [[f32; 4]; 7] = [
        [0.0, -3.0, 2.0, -1.0],
        [0.0, -1.0, -2.0, -3.0],
        [-2.0, 0.0, 2.0, 0.0],
        [0.0, 1.0, 2.0, 3.0],
        [-2.0, 1.0, 0.0, 3.0],
        [-2.0, -3.0, 2.0, -3.0],
        [-2.0, 2.0, 2.0, -2.0],
    ];
    let branch = |pick: u32| {
        let [x0, y0, x1, y1] = BRANCHES[pick as usize % BRANCHES.len()];
        outline::segment(p, vec2(x0, y0), vec2(x1, y1))
    };
    let stave = outline::segment(p, vec2(0.0, -3.0), vec2(0.0, 3.0));
    stave.min(branch(id)).min(branch(id + 1 + hash(id, 0) % 6))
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
