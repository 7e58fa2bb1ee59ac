//! Pale marble panels between fluted pilasters.

use glam::{Vec2, vec2};

use crate::color::{BRASS, MARBLE, TEAL};
use crate::math::{dome, repeat};
use crate::paint::masonry::veining;
use crate::paint::{Surface, Texel, metal, outline};

const SHAFT_HALF_TEXELS: f32 = 15.0;

pub fn marble() -> Surface {
    Surface::from_fn(|p| pilaster(p).unwrap_or_else(|| field(p)))
}

fn stone(p: Vec2, seed: u32, height: f32) -> Texel {
    Texel::matte(MARBLE.at(veining(p, seed)), height)
}

fn pilaster(p: Vec2) -> Option<Texel> {
    let x = (p.x - 64.0).abs();
    let volute = vec2(x - 16.0, p.y - 16.0).length();
    if volute < 5.5 {
        let coil =
            Texel::polished(BRASS.at(0.62), 7.0 - f32::from((2.0..3.2).contains(&volute)) * 1.5);
        return Some(coil);
    }
    let (overhang, texel) = match p.y {
        ..8.0 => return None,
        ..11.0 => (6.0, stone(p, 1, 7.0)),
        ..19.0 => {
            (0.0, Texel::polished(BRASS.at(0.55), 4.0 + dome(repeat(x - 2.5, 5.0), 2.5) * 0.7))
        }
        ..23.0 => (1.0, stone(p, 1, 4.5 + dome(p.y - 21.0, 2.0))),
        ..108.0 => {
            let flute = vec2(repeat(x, 5.6), ((p.y - 65.5).abs() - 38.0).max(0.0)).length();
            let groove = if x < 14.0 { dome(flute, 2.1) } else { 0.0 };
            (0.0, stone(p, 1, 5.0 - groove).tinted(MARBLE.at(0.85), 0.5))
        }
        ..111.0 => (1.0, Texel::polished(BRASS.at(0.55), 5.0 + dome(p.y - 109.5, 1.8))),
        ..117.0 => (1.0 + dome(p.y - 114.0, 3.0), stone(p, 1, 4.5 + dome(p.y - 114.0, 3.0))),
        _ => (5.0, stone(p, 1, 7.0)),
    };
    (x < SHAFT_HALF_TEXELS + overhang).then_some(texel)
}

fn field(p: Vec2) -> Texel {
    let local = vec2(repeat(p.x, 128.0), p.y - 58.0);
    let inset = -outline::rect(local, vec2(37.0, 40.0));
    let green =
        |height| Texel::matte(TEAL.at(1.2 - veining(p, 5)), height).tinted(MARBLE.at(0.1), 0.25);
    match (p.y, inset) {
        (..4.0, _) => stone(p, 2, 8.0),
        (..8.0, _) => stone(p, 2, 9.0 - p.y * 0.7),
        (110.0..114.0, _) => stone(p, 2, 1.0 + dome(p.y - 112.0, 2.2)),
        (114.0.., _) => green(1.5),
        (_, ..0.0) => stone(p, 3, 0.0),
        (_, ..3.0) => stone(p, 3, dome(inset - 1.5, 1.8)),
        (_, 6.0..7.0) => metal::sheet(BRASS, p, -1.0),
        // Book-matched: the slab was sawn and opened, so its veins mirror each other.
        _ => stone(vec2(local.x.abs(), p.y), 4, -1.0),
    }
}
