//! The dressed sandstone of the halls: a frieze of stars and moons above a plinth.

use glam::{Vec2, vec2};

use crate::color::{Ramp, SANDSTONE, TEAL, shade};
use crate::math::{dome, repeat};
use crate::paint::masonry::{Bond, Stonework};
use crate::paint::{Surface, Texel, outline};

pub const DRESSED: Stonework = Stonework {
    ramp: SANDSTONE,
    mortar: 0x967050,
    variety: 0.12,
    roughness: 0.5,
    bevel_texels: 2.0,
    facets: [6, 16],
    seed: 41,
};

const PLINTH: Stonework = Stonework {
    ramp: Ramp(&[0x74503c, 0x98704e, 0xb08860, 0xc6a274]),
    roughness: 0.9,
    facets: [10, 12],
    ..DRESSED
};

pub const FRIEZE_BOTTOM: f32 = 26.0;
pub const PLINTH_TOP: f32 = 102.0;

pub fn sandstone() -> Surface {
    let bond = Bond::courses(&[
        (26, &[0]),
        (19, &[20, 64, 108]),
        (19, &[0, 40, 86]),
        (19, &[22, 62, 104]),
        (19, &[2, 44, 84]),
        (7, &[0]),
        (19, &[30, 96]),
    ]);
    Surface::from_fn(|p| match p.y {
        ..FRIEZE_BOTTOM => frieze(p),
        ..PLINTH_TOP => DRESSED.laid(&bond, p),
        ..107.0 => moulding(p, 2.0 + dome(p.y - 104.8, 2.8)),
        ..109.0 => moulding(p, 2.0),
        _ => PLINTH.laid(&bond, p).raised(3.0),
    })
}

/// Smoothly worked sandstone at the given height.
pub fn moulding(p: Vec2, height: f32) -> Texel {
    let face = Stonework { variety: 0.0, roughness: 0.25, ..DRESSED }.face(7, p);
    Texel::matte(shade(face.color, 1.05), height + face.height * 0.5)
}

fn frieze(p: Vec2) -> Texel {
    match p.y {
        ..3.0 => moulding(p, 4.0),
        ..5.0 => moulding(p, 2.5),
        ..21.0 => {
            let y = p.y - 13.5;
            let star = outline::star(vec2(repeat(p.x - 16.5, 64.0), y), 8, 7.6, 3.4);
            let moon = outline::crescent(vec2(repeat(p.x - 49.0, 64.0), y), 6.0);
            let lozenge = repeat(p.x - 0.5, 32.0).abs() * 0.6 + y.abs() - 3.3;
            let pearl = vec2(repeat(p.x - 0.5, 32.0).abs() - 7.5, y).length() - 1.2;
            let figure = star.min(moon).min(lozenge).min(pearl);
            if figure < 0.0 {
                Texel::matte(SANDSTONE.at(0.75), 1.5 - figure * 0.7)
            } else {
                // The ground has kept most of its paint, so the carving reads from afar.
                let stone = moulding(p, 0.5);
                stone.tinted(TEAL.at(0.58), if stone.height > 0.58 { 0.62 } else { 0.78 })
            }
        }
        _ => moulding(p, 1.5 + dome(p.y - 23.5, 2.8)),
    }
}
