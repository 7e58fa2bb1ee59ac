//! Ceilings.

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Vec2, vec2};

use crate::color::{BRASS, IRON, LAPIS, Ramp};
use crate::math::{dome, repeat, terrace};
use crate::noise::noise;
use crate::paint::masonry::{Bond, Stonework};
use crate::paint::timber::{board, grain, upright_grain};
use crate::paint::{CENTRE, Surface, Texel, metal, outline};
use crate::walls::ASHLAR;

pub fn beams() -> Surface {
    let boards = Bond::courses(&[(16, &[64][..]); 8]);
    Surface::from_fn(|p| {
        let girder = (p.x - 64.0).abs();
        let joist = repeat(p.y - 32.0, 64.0).abs();
        if girder < 15.0 && joist < 4.0 {
            let bolt = vec2(girder - 8.0, joist).length();
            metal::round(IRON, bolt, 2.2, 9.0).unwrap_or(metal::sheet(IRON, p, 9.0))
        } else if girder < 14.0 {
            upright_grain(p, 20, 0.36).raised(8.0 - (girder - 11.0).max(0.0))
        } else if joist < 7.0 {
            grain(p, 21 + u32::from(p.y > 64.0), 0.4).raised(4.5 - (joist - 5.0).max(0.0))
        } else {
            let plank = boards.block(vec2(p.y, p.x + 8.0) + vec2(32.0, 0.0), 0.0);
            board(plank, upright_grain(p, plank.id, 0.72))
        }
    })
}

pub fn coffers() -> Surface {
    Surface::from_fn(|p| {
        let local = p.map(|along| repeat(along - 32.0, 64.0));
        let inset = -outline::rect(local, Vec2::splat(32.0));
        let boss = (local.abs() - 32.0).length();
        let large_star = (p.x < 64.0) == (p.y < 64.0);
        metal::round(BRASS, boss, 3.6, 5.0).unwrap_or_else(|| match inset {
            ..5.0 if local.x.abs() > local.y.abs() => upright_grain(p, 40, 0.42).raised(5.0),
            ..5.0 => grain(p, 41, 0.42).raised(5.0),
            ..8.0 => Texel::polished(BRASS.at(0.52), 3.5 + dome(inset - 6.5, 1.6)),
            ..12.0 => Texel::matte(LAPIS.at(0.68), 3.0 - (inset - 8.0) * 0.7),
            ..13.0 => Texel::matte(BRASS.at(0.55), 0.2),
            _ => night_panel(p, local, large_star),
        })
    })
}

fn night_panel(p: Vec2, local: Vec2, large_star: bool) -> Texel {
    let star = if large_star {
        outline::star(local, 8, 15.0, 6.0)
    } else {
        outline::star(local, 4, 12.0, 4.0)
    };
    let attendants = outline::star(local.abs() - 12.5, 4, 3.4, 1.2);
    let cloud = terrace(noise(8, 8, 42).fractal(p, 3), 2.0);
    metal::embossed(BRASS, star.min(attendants), 0.0)
        .unwrap_or(Texel::matte(LAPIS.at(0.45 + cloud * 0.06), 0.0))
}

pub fn vault() -> Surface {
    let limestone = Stonework {
        ramp: Ramp(&[0x76727a, 0x948e8c, 0xaea69c, 0xc4bcac]),
        mortar: 0x78727a,
        variety: 0.12,
        roughness: 0.5,
        bevel_texels: 1.8,
        seed: 83,
        ..ASHLAR
    };
    let bond = Bond::courses(&[(13, &[16, 48, 80, 112][..]), (13, &[0, 32, 64, 96])].repeat(3));
    Surface::from_fn(|p| {
        let local = p - CENTRE;
        vault_rib(&limestone, local).unwrap_or_else(|| {
            // In each of the four webs the courses run along the nearest edge.
            let (along, across) =
                if local.x.abs() > local.y.abs() { (local.y, local.x) } else { (local.x, local.y) };
            let mut block = bond.block(vec2(along, across.abs() + 4.0), 2.0);
            block.id =
                block.id * 4 + u32::from(local.x > local.y) * 2 + u32::from(local.x > -local.y);
            limestone.dressed(block, p)
        })
    })
}

/// The ribs along a bay's edges and diagonals, and the boss at which they cross.
fn vault_rib(stone: &Stonework, p: Vec2) -> Option<Texel> {
    let quarter = p.abs();
    let to_diagonal = (quarter.x - quarter.y).abs() * FRAC_1_SQRT_2;
    let to_edge = CENTRE.x - quarter.max_element();
    let height = match (p.length(), to_edge, to_diagonal) {
        (..9.5, ..) => 6.0 - outline::star(p, 8, 9.0, 4.5).min(0.0) * 1.1,
        (radius @ ..13.0, ..) => 6.0 + dome(radius - 11.2, 1.9),
        (_, ..5.0, _) => 4.0 + dome(to_edge, 3.2) * 0.8,
        (_, _, ..4.6) => {
            3.0 + dome(to_diagonal, 2.9) * 0.8 - f32::from(repeat(p.length(), 22.0).abs() < 0.6)
        }
        _ => return None,
    };
    Some(stone.face(1, p).tinted(stone.ramp.at(1.0), 0.45).raised(height))
}
