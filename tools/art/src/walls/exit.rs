//! The star-gate that ends a level, and the lever that works it.

use glam::{Vec2, vec2};

use super::stone;
use crate::color::{ARCANE, BRASS, CRIMSON, IRON, LAPIS, SILVER};
use crate::math::{dome, fold, smoothstep, terrace, turns_of, wave};
use crate::noise::{jitter2, random};
use crate::paint::{Surface, Texel, metal, outline};

const GATE_CENTRE: Vec2 = vec2(64.0, 54.0);
const VORTEX_RADIUS: f32 = 38.0;
const LEVER_PIVOT: Vec2 = vec2(64.0, 117.0);

pub fn exit() -> Surface {
    stone().paint(|p, wall| {
        let local = p - GATE_CENTRE;
        let spill = terrace(smoothstep(64.0, 46.0, local.length()), 5.0) * 0.5;
        lever(p - LEVER_PIVOT).or_else(|| gate(local)).or(Some(wall.bathed(ARCANE.at(0.5), spill)))
    })
}

fn gate(p: Vec2) -> Option<Texel> {
    let radius = p.length();
    let lamp = outline::star(fold(p, 12) - vec2(44.5, 0.0), 4, 3.6, 2.4);
    match radius {
        ..VORTEX_RADIUS => Some(vortex(p)),
        ..41.0 => metal::round(BRASS, radius - 39.5, 1.6, 4.0),
        _ if lamp < 0.0 => Some(Texel::glowing(ARCANE.at(0.85), 3.0)),
        ..48.0 => Some(Texel::matte(LAPIS.at(0.25), 3.0)),
        _ => metal::round(BRASS, radius - 50.0, 2.2, 3.5),
    }
}

fn vortex(p: Vec2) -> Texel {
    let depth = 1.0 - p.length() / VORTEX_RADIUS;
    let arms = wave(turns_of(p) * 3.0 + p.length().sqrt() * 0.55);
    let mote = |id: u32| {
        let at = (jitter2(id, 7) * 30.0).floor() + 0.5;
        outline::star(p - at, 4, 1.4 + random(id, 8) * 2.2, 0.9) < 0.0
    };
    let starry = outline::star(p, 4, 17.0, 4.5) < 0.0 || (0..14).any(mote);
    let tone = if starry { 1.0 } else { terrace(0.08 + depth * 0.85 + arms * 0.2, 10.0) };
    Texel::glowing(ARCANE.at(tone).lerp(LAPIS.at(0.2), (-tone * 6.0).clamp(0.0, 1.0)), -4.0)
}

fn lever(p: Vec2) -> Option<Texel> {
    let tip = vec2(21.0, -22.0);
    let plinth = outline::rounded_rect(p - vec2(0.0, 5.0), vec2(28.0, 8.0), 2.0);
    let knob = p.distance(tip);
    if knob < 6.0 {
        return Some(Texel {
            glow: 0.5,
            ..Texel::polished(CRIMSON.at(0.7), 12.0 + dome(knob, 6.0))
        });
    }
    metal::round(BRASS, p.length(), 5.0, 12.0)
        .or_else(|| metal::round(SILVER, outline::segment(p, Vec2::ZERO, tip), 2.4, 10.0))
        .or_else(|| metal::embossed(BRASS, outline::cog(p, 14, 16.0).max(p.y - 4.0).max(-1.5), 7.0))
        .or_else(|| {
            metal::round(BRASS, p.abs().distance(vec2(22.0, 5.0)), 2.2, 7.0).filter(|_| p.y > 0.0)
        })
        .or_else(|| metal::embossed(IRON, plinth.max(-2.0), 4.0))
}
