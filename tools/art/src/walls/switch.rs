//! A lever on a stone wall. It is up under a dead lamp when off, and down under a lit one when on.

use glam::{Vec2, vec2};

use super::stone;
use crate::color::{ARCANE, BRASS, CRIMSON, IRON, LAPIS, SILVER};
use crate::math::{dome, repeat, smoothstep, terrace};
use crate::paint::{CENTRE, Surface, Texel, metal, outline};

const PLATE_HALF_SIZE: Vec2 = vec2(23.0, 45.0);
/// These two are relative to the middle of the plate.
const LAMP: Vec2 = vec2(0.0, -28.0);
const PIVOT: Vec2 = vec2(0.0, 13.0);
const LAMP_RADIUS: f32 = 8.5;
/// How far above or below the pivot the handle ends.
const THROW_TEXELS: f32 = 21.0;

pub fn switch(is_on: bool) -> Surface {
    stone().paint(|p, wall| {
        let p = p - CENTRE;
        let throw = if is_on { THROW_TEXELS } else { -THROW_TEXELS };
        let texel = lever(p - PIVOT, throw)
            .or_else(|| lamp(p - LAMP, is_on))
            .or_else(|| plate(p, is_on))
            .unwrap_or(wall);
        let reach = smoothstep(44.0, 4.0, ((p - LAMP) * vec2(1.0, 1.2)).length());
        let is_lit = is_on && texel.glow < 1.0;
        Some(if is_lit { texel.bathed(ARCANE.at(0.5), terrace(reach, 6.0) * 0.55) } else { texel })
    })
}

/// A forked handle, as on a knife switch.
fn lever(p: Vec2, throw: f32) -> Option<Texel> {
    let grip = outline::segment(p, vec2(-8.0, throw), vec2(8.0, throw));
    if grip < 4.2 {
        return Some(Texel::polished(CRIMSON.at(0.62), 11.0 + dome(grip, 4.2)));
    }
    let mirrored = vec2(p.x.abs(), p.y);
    let arm = outline::segment(mirrored, vec2(6.0, 0.0), vec2(6.0, throw));
    let axle = outline::segment(p, vec2(-9.0, 0.0), vec2(9.0, 0.0));
    metal::round(SILVER, arm, 2.2, 9.0 + p.y.abs() * 0.08)
        .or_else(|| metal::round(BRASS, axle, 4.5, 5.0))
}

fn lamp(p: Vec2, is_on: bool) -> Option<Texel> {
    let radius = p.length();
    if radius >= LAMP_RADIUS {
        return metal::round(BRASS, radius - LAMP_RADIUS - 1.4, 1.9, 4.5);
    }
    let height = 4.0 + dome(radius, LAMP_RADIUS) * 0.6;
    let is_star = outline::star(p, 4, LAMP_RADIUS, 2.6) < 0.0;
    let tone = if is_star { 1.0 } else { terrace(1.0 - radius / LAMP_RADIUS * 0.5, 8.0) };
    Some(if is_on {
        Texel::glowing(ARCANE.at(tone), height)
    } else {
        Texel::polished(LAPIS.at(0.05).lerp(IRON.at(0.1), 0.5), height)
    })
}

fn plate(p: Vec2, is_on: bool) -> Option<Texel> {
    let edge = outline::rounded_rect(p, PLATE_HALF_SIZE, 5.0);
    let rivet = p.abs().distance(PLATE_HALF_SIZE - 7.0);
    let beside = (p - PIVOT).abs();
    let is_slot = outline::rounded_rect(beside - vec2(6.0, 0.0), vec2(2.0, 25.0), 2.0) < 0.0;
    let is_notch = (14.0..18.0).contains(&beside.x) && beside.y < 19.0;
    let face = match (is_slot, is_notch && repeat(beside.y - 0.5, 6.0).abs() < 1.0) {
        (true, _) => Texel::matte(IRON.at(0.0), 1.0),
        (_, true) if is_on => Texel::glowing(ARCANE.at(0.7), 2.6),
        (_, true) => Texel::matte(IRON.at(0.1), 2.4),
        _ => metal::sheet(IRON, p, 3.0).tinted(LAPIS.at(0.2), 0.3),
    };
    metal::round(BRASS, edge + 1.0, 2.2, 3.5)
        .or_else(|| metal::round(BRASS, rivet, 2.2, 3.5))
        .or((edge < 0.0).then_some(face))
}
