//! Sliding doors, and the frame they slide into.

use glam::{Vec2, vec2};

use super::ASHLAR;
use crate::color::{ARCANE, BRASS, IRON, TEAL};
use crate::math::{dome, fold, heading, repeat, smoothstep, terrace};
use crate::noise::noise;
use crate::paint::masonry::{Bond, Stonework};
use crate::paint::timber::{board, upright_grain};
use crate::paint::{CENTRE, Surface, Texel, metal, outline};

pub fn door() -> Surface {
    let boards = Bond::courses(&[(128, &[4, 24, 44, 64, 84, 104, 124])]);
    Surface::from_fn(|p| {
        let local = p - CENTRE;
        ring_pull(local).or_else(|| strapwork(local)).unwrap_or_else(|| {
            let plank = boards.block(p, 0.0);
            let scuffed = terrace(smoothstep(30.0, 70.0, local.y.abs()), 3.0) * 0.1;
            board(plank, upright_grain(p, plank.id + 30, 0.62 - scuffed))
        })
    })
}

fn ring_pull(p: Vec2) -> Option<Texel> {
    metal::round(BRASS, p.distance(vec2(0.0, -4.0)), 3.8, 5.0)
        .or_else(|| metal::round(BRASS, p.distance(vec2(0.0, 5.0)) - 9.0, 1.9, 4.5))
        .or_else(|| {
            let plate = outline::star(p + vec2(0.0, 4.0), 8, 16.0, 10.0);
            (plate < 0.0).then(|| metal::sheet(IRON, p, 2.0))
        })
}

fn strapwork(p: Vec2) -> Option<Texel> {
    let quarter = p.abs();
    let frame = -outline::rect(p, CENTRE) - 7.0;
    let along = vec2(quarter.x, quarter.y - 34.0).abs();
    let strap = (along.y - 2.0 - along.x * 0.05).max(14.0 - along.x);
    let spearhead = (along.x - 15.0).abs() * 0.6 + along.y - 6.5;
    let curl = (along.distance(vec2(36.0, 10.0)) - 6.0).abs().max(along.y - along.x + 20.0) - 1.6;
    let frame_nail = vec2(quarter.max_element() - 60.5, repeat(quarter.min_element(), 15.1));
    let strap_nail = vec2(repeat(along.x - 15.0, 16.0), along.y);
    if frame < 0.0 {
        Some(
            metal::round(IRON, frame_nail.length(), 2.0, 3.4).unwrap_or(metal::sheet(IRON, p, 3.0)),
        )
    } else if strap.min(spearhead).min(curl) < 0.0 {
        Some(
            metal::round(IRON, strap_nail.length(), 2.0, 2.6).unwrap_or(metal::sheet(IRON, p, 2.2)),
        )
    } else {
        None
    }
}

pub fn door_brass() -> Surface {
    Surface::from_fn(|p| {
        let local = p - CENTRE;
        lock(local).or_else(|| astrolabe(local)).unwrap_or_else(|| enamelled_leaf(local))
    })
}

fn lock(p: Vec2) -> Option<Texel> {
    let radius = p.length();
    let keyhole = (p.distance(vec2(0.0, -2.5)) - 3.0)
        .min(outline::rect(p - vec2(0.0, 2.0), vec2(1.2 + p.y * 0.2, 4.0)));
    match radius {
        _ if keyhole < 0.0 => Some(Texel::glowing(TEAL.at(0.0), 4.0)),
        ..11.0 => Some(Texel::glowing(ARCANE.at(terrace(1.25 - radius / 12.0, 6.0)), 4.0)),
        _ => metal::round(BRASS, radius - 13.0, 2.4, 5.0),
    }
}

fn astrolabe(p: Vec2) -> Option<Texel> {
    let radius = p.length();
    let rays =
        outline::star(p, 4, 52.0, 15.0).min(outline::star(heading(0.125).rotate(p), 4, 34.0, 15.0));
    if rays < 0.0 {
        return metal::embossed(BRASS, rays, 2.5);
    }
    let jewel = (fold(heading(0.125).rotate(p), 4) - vec2(39.0, 0.0)).length();
    match radius {
        _ if jewel < 2.6 => Some(Texel::glowing(ARCANE.at(1.0 - jewel * 0.2), 3.0)),
        35.0..43.0 => {
            let tick = radius > 39.0 && fold(p, 36).y.abs() < 0.6;
            let limb = metal::sheet(BRASS, p, 2.5);
            Some(limb.tinted(BRASS.at(0.0), if tick { 0.9 } else { 0.25 }))
        }
        ..35.0 => {
            let glimmer = terrace(smoothstep(36.0, 12.0, radius), 5.0);
            let enamel = Texel::matte(TEAL.at(0.12), -0.5).bathed(ARCANE.at(0.4), glimmer * 0.8);
            Some(metal::round(BRASS, radius - 27.0, 0.8, 0.0).unwrap_or(enamel))
        }
        _ => None,
    }
}

fn enamelled_leaf(p: Vec2) -> Texel {
    let quarter = p.abs();
    let inset = -outline::rect(p, CENTRE);
    let from_corner = quarter - 55.0;
    let stud = vec2(inset - 4.0, repeat(quarter.min_element(), 12.0)).length();
    match (inset, from_corner.length()) {
        (..8.0, _) => metal::round(BRASS, stud, 2.0, 3.2)
            .unwrap_or(metal::sheet(BRASS, p, 3.0).tinted(BRASS.at(0.0), 0.55)),
        (..10.0, _) => Texel::polished(BRASS.at(0.65), 12.0 - inset),
        (_, ..17.0) => Texel::polished(BRASS.at(0.55), 2.0 - fold(from_corner, 20).y.abs() * 0.8),
        (_, 20.0..21.5) | (13.0..14.0, 21.5..) => Texel::polished(BRASS.at(0.65), 0.6),
        _ => {
            let cloud = terrace(noise(7, 7, 12).fractal(p, 3), 2.0);
            let diaper = repeat(p.x + p.y, 10.0).abs().min(repeat(p.x - p.y, 10.0).abs()).min(1.0);
            Texel::matte(TEAL.at(0.36 + cloud * 0.06 + diaper * 0.08), diaper * 0.3)
        }
    }
}

pub fn jamb() -> Surface {
    let quoins = Bond::courses(&[
        (26, &[0, 64]),
        (25, &[0, 26, 64, 102]),
        (26, &[0, 64]),
        (25, &[0, 26, 64, 102]),
        (26, &[0, 64]),
    ]);
    let dressed = Stonework { roughness: 0.6, variety: 0.1, seed: 13, ..ASHLAR };
    Surface::from_fn(|p| match (p.x - 64.0).abs() {
        ..5.0 => Texel::matte(IRON.at(0.05), -6.0),
        x @ ..8.0 => Texel::polished(BRASS.at(0.56), 2.0 + dome(x - 6.5, 1.6)),
        x @ ..18.0 => {
            let bolt = vec2(x - 13.0, repeat(p.y - 8.0, 16.0)).length();
            metal::round(IRON, bolt, 2.3, 2.8).unwrap_or(metal::sheet(IRON, p, 2.5))
        }
        _ => dressed.laid(&quoins, p),
    })
}
