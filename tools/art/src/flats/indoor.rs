//! The floors of the fine rooms.

use glam::{Vec2, vec2};

use crate::color::{BRASS, CRIMSON, IRON, MARBLE, Ramp, SANDSTONE, TEAL, shade};
use crate::math::{fold, heading, repeat, terrace, wave};
use crate::noise::noise;
use crate::paint::masonry::{Bond, veining};
use crate::paint::timber::{board, grain};
use crate::paint::{CENTRE, Surface, Texel, metal, outline, wrap};

const SERPENTINE: Ramp = Ramp(&[0x8cb0ac, 0x58868a, 0x386470, 0x2c4c5c]);
const PORPHYRY: Ramp = Ramp(&[0xd0a090, 0xac6858, 0x8c4440, 0x70343c]);

pub fn tiles() -> Surface {
    Surface::from_fn(|p| {
        let marble = |ramp: Ramp, seed| {
            let cloud = terrace(noise(6, 6, seed).fractal(p, 4), 3.0);
            Texel::matte(ramp.at(veining(p, seed) + cloud * 0.11 - 0.05), 0.0)
        };
        let local = p - CENTRE;
        let corner = wrap(p);
        let lozenge = local.abs().element_sum();
        let cabochon = outline::rect(corner, Vec2::splat(13.0));
        let diagonal = heading(0.125).rotate(local);
        let cardinal = outline::star(local, 4, 42.0, 10.0);
        let ordinal = outline::star(diagonal, 4, 26.0, 10.0);
        // Each ray is cut from a light and a dark stone.
        let ray = |texel: Texel, p: Vec2| Texel {
            color: shade(texel.color, if fold(p, 4).y > 0.0 { 1.25 } else { 0.85 }),
            ..texel
        };
        let brass = metal::sheet(BRASS, p, 0.5);
        match (lozenge, cabochon) {
            _ if local.length() < 4.0 => brass,
            _ if cardinal < 0.0 => ray(marble(SERPENTINE, 1), local),
            _ if ordinal < 0.0 => ray(marble(PORPHYRY, 2), diagonal),
            _ if (local.length() - 30.0).abs() < 0.8 => brass,
            (..53.5, _) => marble(MARBLE, 3),
            (..55.5 | 62.5..64.5, _) | (_, 0.0..2.0) => brass,
            (..62.5, _) => marble(SANDSTONE, 4).tinted(MARBLE.at(0.6), 0.4),
            (_, ..0.0) => marble(PORPHYRY, 5),
            _ if corner.abs().min_element() < 0.6 => marble(SERPENTINE, 6).raised(-0.7),
            _ => marble(SERPENTINE, 6),
        }
    })
}

pub fn planks() -> Surface {
    let boards = Bond::courses(&[
        (16, &[20]),
        (16, &[84]),
        (16, &[52]),
        (16, &[116]),
        (16, &[36]),
        (16, &[100]),
        (16, &[6]),
        (16, &[68]),
    ]);
    Surface::from_fn(|p| {
        let plank = boards.block(p + vec2(0.0, 8.0), 1.0);
        let nail = (plank.offset.abs() - vec2(60.0, 4.0)).length() < 1.0;
        if nail {
            return Texel::matte(IRON.at(0.3), -0.3);
        }
        board(plank, grain(p, plank.id + 50, 0.68).tinted(MARBLE.at(0.0), 0.12))
    })
}

pub fn carpet() -> Surface {
    Surface::from_fn(|p| {
        let pile = terrace(noise(6, 10, 31).fractal(p, 3), 2.0) * 0.04 + wave(p.y / 4.0) * 0.012;
        let (ramp, tone) = carpet_thread(p);
        Texel::matte(ramp.at(tone + pile), if tone > 0.55 { 0.25 } else { 0.0 })
    })
}

/// Quatrefoil medallions on a trellis, with small stars where its bands cross.
fn carpet_thread(p: Vec2) -> (Ramp, f32) {
    const GOLD: (Ramp, f32) = (BRASS, 0.58);
    let local = p - CENTRE;
    let quatrefoil = (fold(local, 4) - vec2(17.0, 0.0)).length() - 17.0;
    let medallion = quatrefoil.min(outline::rect(local, Vec2::splat(22.0)));
    let trellis = (local.abs().element_sum() - 64.0).abs();
    let corner = wrap(p);
    let sprig = p.map(|along| repeat(along - 8.0, 16.0)).abs().element_sum();
    let bead = vec2(trellis, repeat(local.x.abs() - local.y.abs(), 16.0)).length();
    match (medallion, trellis) {
        _ if local.length() < 3.5 || corner.length() < 3.0 => (CRIMSON, 0.5),
        _ if outline::star(local, 8, 20.0, 8.5) < 0.0 => GOLD,
        _ if outline::star(corner, 8, 13.0, 6.0) < 0.0 || (corner.length() - 17.0).abs() < 0.7 => {
            GOLD
        }
        _ if (fold(local, 4) - vec2(25.0, 0.0)).length() < 1.8 => GOLD,
        (..-4.0, _) => (TEAL, 0.3),
        (-2.0..0.0, _) | (_, 4.5..5.5) => GOLD,
        (_, ..4.5) if bead < 2.9 => GOLD,
        (..2.0, _) | (_, ..4.5) => (CRIMSON, 0.26),
        _ if sprig < 3.5 => (CRIMSON, 0.62),
        _ => (CRIMSON, 0.46),
    }
}
