//! Doors that need a key. Each lock repeats the metal and the emblem of its key.

use glam::{Vec2, vec2};

use crate::color::{CRIMSON, GOLD, IRON, LAPIS, Ramp, SILVER};
use crate::math::{heading, repeat, terrace};
use crate::noise::noise;
use crate::paint::{CENTRE, Surface, Texel, metal, outline};

/// The lock's own shine, which keeps its colour true under coloured lamps.
const LOCK_GLOW: f32 = 0.45;

pub fn door_gold() -> Surface {
    locked(GOLD, CRIMSON, |p| outline::star(p, 8, 44.0, 25.0))
}

pub fn door_silver() -> Surface {
    locked(SILVER, LAPIS, |p| outline::crescent(heading(0.19).rotate(p), 40.0))
}

fn locked(fittings: Ramp, enamel: Ramp, emblem: fn(Vec2) -> f32) -> Surface {
    Surface::from_fn(|p| {
        let p = p - CENTRE;
        let ornament = || metal::embossed(fittings, emblem(p).max(-6.0), 4.0);
        let shining =
            lock(p, fittings).or_else(ornament).map(|texel| Texel { glow: LOCK_GLOW, ..texel });
        shining.or_else(|| ironwork(p, fittings)).unwrap_or_else(|| quilted(p, enamel))
    })
}

fn lock(p: Vec2, fittings: Ramp) -> Option<Texel> {
    let keyhole = (p.distance(vec2(0.0, -4.5)) - 5.5)
        .min(outline::rect(p - vec2(0.0, 4.0), vec2(2.0 + p.y * 0.24, 7.5)));
    match p.length() {
        _ if keyhole < 0.0 => Some(Texel::matte(IRON.at(0.0) * 0.5, 5.0)),
        ..16.5 => {
            Some(Texel::polished(fittings.at(terrace(0.7 - (p.x + p.y) * 0.008, 12.0)), 10.0))
        }
        radius @ ..21.0 => metal::round(fittings, radius - 18.5, 2.0, 11.0)
            .or(Some(Texel::matte(fittings.at(0.0), 9.0))),
        _ => None,
    }
}

/// The studded frame, and the two bolts that the lock shoots into it.
fn ironwork(p: Vec2, fittings: Ramp) -> Option<Texel> {
    let quarter = p.abs();
    let inset = -outline::rect(p, CENTRE);
    let stud = vec2(inset - 4.5, repeat(quarter.min_element(), 14.9)).length();
    let staple = outline::rect(quarter - vec2(52.0, 0.0), vec2(4.0, 14.0));
    let corner = quarter.x + quarter.y - 92.0;
    metal::embossed(fittings, staple.max(-2.0), 6.0)
        .or_else(|| metal::round(fittings, quarter.y - 6.5, 3.6, 1.5))
        .or_else(|| match inset {
            ..9.0 => metal::round(fittings, stud, 2.4, 3.2).or(Some(metal::sheet(IRON, p, 3.0))),
            ..12.0 => metal::round(fittings, inset - 10.5, 1.6, 2.0),
            _ => metal::embossed(fittings, (-corner).max(-2.0), 0.0),
        })
}

fn quilted(p: Vec2, enamel: Ramp) -> Texel {
    let cloud = terrace(noise(7, 7, 21).fractal(p, 2), 2.0);
    let seam = repeat(p.x + p.y, 16.0).abs().min(repeat(p.x - p.y, 16.0).abs()).min(2.0);
    Texel::matte(enamel.at(0.2 + cloud * 0.04 + seam * 0.05), seam * 0.35)
}
