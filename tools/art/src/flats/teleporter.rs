//! A pad of brass and lapis, in whose well rings of starlight run inwards.

use glam::{Vec2, vec2};

use crate::color::{ARCANE, BRASS, IRON, LAPIS};
use crate::math::{fold, smoothstep, terrace, turns_of, wave};
use crate::paint::{CENTRE, Surface, Texel, metal, outline};

const WELL_RADIUS: f32 = 42.0;
const LAMPS: u32 = 12;

pub fn teleporter(phase: f32) -> Surface {
    Surface::from_fn(|p| {
        let p = p - CENTRE;
        let radius = p.length();
        let fitting = match radius {
            ..WELL_RADIUS => Some(well(p, phase)),
            ..45.0 => metal::round(BRASS, radius - 43.5, 1.6, 2.0),
            ..55.0 => Some(rim(p, phase)),
            _ => metal::round(BRASS, radius - 57.0, 2.2, 1.5),
        };
        fitting.unwrap_or_else(|| bedplate(p))
    })
}

fn well(p: Vec2, phase: f32) -> Texel {
    let depth = 1.0 - p.length() / WELL_RADIUS;
    let ring = smoothstep(0.0, 1.0, wave(depth * 2.5 - phase));
    let is_star = outline::star(p, 8, 15.0 + 2.0 * wave(phase), 6.0) < 0.0;
    let tone = if is_star { 1.0 } else { terrace(0.05 + depth * 0.6 + ring * 0.38, 8.0) };
    Texel::glowing(ARCANE.at(tone), -1.0)
}

/// A band with lamps, along which three lights chase each other.
fn rim(p: Vec2, phase: f32) -> Texel {
    if outline::star(fold(p, LAMPS) - vec2(50.0, 0.0), 4, 4.6, 2.6) > 0.0 {
        return Texel::matte(LAPIS.at(0.25), 1.0).bathed(ARCANE.at(0.1), 0.3);
    }
    let lamp_turns = terrace(turns_of(p), LAMPS as f32);
    Texel::glowing(ARCANE.at(terrace(0.65 + 0.35 * wave(lamp_turns * 3.0 - phase), 8.0)), 1.0)
}

/// The iron square that the pad is bolted to, with a border that suits any floor beside it.
fn bedplate(p: Vec2) -> Texel {
    let edge = outline::rect(p, CENTRE);
    let spill = terrace(smoothstep(74.0, 56.0, p.length()), 4.0) * 0.3;
    metal::embossed(BRASS, outline::star(p.abs() - 51.5, 4, 8.0, 3.6), 0.5)
        .or_else(|| metal::round(IRON, edge + 1.5, 2.0, 0.0))
        .unwrap_or_else(|| metal::sheet(IRON, p, 0.0).bathed(ARCANE.at(0.4), spill))
}
