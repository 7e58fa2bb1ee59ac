//! The walls of the engine-house. They share their girders, so the two join anywhere.

use glam::{Vec2, vec2};

use crate::color::{BRASS, COPPER, CRIMSON, FIRE, IRON, MARBLE, Ramp, SILVER, TEAL};
use crate::math::{dome, fold, heading, repeat, terrace};
use crate::noise::noise;
use crate::paint::{CENTRE, Surface, Texel, metal, outline};

/// Each wheel's centre, teeth, angle in turns, metal and height, from the front backwards.
const WHEELS: [(Vec2, u32, f32, Ramp, f32); 6] = [
    (vec2(44.0, 48.0), 18, 0.0, BRASS, -1.0),
    (vec2(90.0, 82.0), 14, 0.02, COPPER, -1.0),
    (vec2(97.0, 34.0), 11, 0.03, IRON, -1.5),
    (vec2(33.0, 97.0), 10, 0.0, IRON, -1.5),
    (vec2(62.0, 100.0), 13, 0.0, BRASS, -7.0),
    (vec2(78.0, 26.0), 15, 0.0, COPPER, -7.0),
];
/// Meshing wheels need teeth of one size.
const RADIUS_PER_TOOTH: f32 = 1.95;

pub fn gears() -> Surface {
    Surface::from_fn(|p| {
        let wheels = || {
            WHEELS.into_iter().find_map(|(centre, teeth, turns, ramp, height)| {
                let texel = wheel(heading(turns).rotate(p - centre), teeth, ramp)?;
                Some(texel.raised(height).tinted(TEAL.at(0.0), (-height - 1.0) * 0.06))
            })
        };
        girders(p).or_else(wheels).unwrap_or(Texel::matte(TEAL.at(0.18), -11.0))
    })
}

fn wheel(p: Vec2, teeth: u32, ramp: Ramp) -> Option<Texel> {
    let radius = teeth as f32 * RADIUS_PER_TOOTH;
    let web = (p.length() - radius + 10.0).max(7.0 - p.length());
    let window = web.max(2.4 - fold(p, teeth / 3 + 1).y.abs());
    let body = outline::cog(p, teeth, radius).max(-window);
    metal::round(SILVER, p.length(), 3.4, 2.0)
        .or_else(|| (body < 0.0).then(|| metal::sheet(ramp, p, (-body).min(1.4))))
}

pub fn boiler() -> Surface {
    Surface::from_fn(|p| {
        let local = p - CENTRE;
        girders(p)
            .or_else(|| gauge(local + vec2(0.0, 26.0)))
            .or_else(|| firebox(local - vec2(0.0, 27.0)))
            .or_else(|| pipes(local))
            .unwrap_or_else(|| drum(local))
    })
}

fn drum(p: Vec2) -> Texel {
    if p.x.abs() > 42.0 {
        return Texel::matte(TEAL.at(0.18), -9.0);
    }
    let bulge = dome(p.x, 42.0) * 0.25 - 8.0;
    let seam = repeat(p.y, 48.0);
    let rivet = vec2(repeat(p.x, 8.0), seam).length();
    let tarnish = noise(12, 4, 33).fractal(p, 2) * 0.05;
    let tone = terrace(0.66 - (p.x + 12.0).abs() * 0.011 + tarnish, 14.0);
    let lap = if seam.abs() < 4.0 { 1.5 } else { 0.0 };
    metal::round(BRASS, rivet, 2.0, bulge + lap)
        .unwrap_or(Texel::polished(COPPER.at(tone), bulge + lap))
}

fn pipes(p: Vec2) -> Option<Texel> {
    let x = p.x.abs() - 50.0;
    let flange = (p.y.abs() - 26.0).abs() < 2.5;
    if flange { metal::round(BRASS, x, 6.0, -3.0) } else { metal::round(IRON, x, 4.4, -4.0) }
}

fn gauge(p: Vec2) -> Option<Texel> {
    let radius = p.length();
    let color = match radius {
        10.5.. => return metal::round(BRASS, radius - 12.0, 2.0, 5.0),
        _ if outline::segment(p, vec2(-1.0, 1.5), vec2(5.0, -6.0)) < 1.0 => CRIMSON.at(0.5),
        7.0.. if fold(p, 12).y.abs() < 0.7 && p.y < 5.0 => IRON.at(0.1),
        _ => MARBLE.at(0.9),
    };
    Some(Texel::matte(color, 5.0))
}

fn firebox(p: Vec2) -> Option<Texel> {
    let mouth = outline::rounded_rect(p, vec2(19.0, 10.0), 5.0);
    if mouth > 0.0 {
        return metal::round(IRON, mouth - 2.4, 2.5, 3.5);
    }
    let heat = terrace(0.35 + p.y * 0.035 + noise(20, 10, 4).smooth(p) * 0.2, 6.0);
    metal::round(IRON, repeat(p.x, 7.0), 1.6, 3.0).or(Some(Texel::glowing(FIRE.at(heat), 0.0)))
}

fn girders(p: Vec2) -> Option<Texel> {
    let from_edge = CENTRE - (p - CENTRE).abs();
    let (rivet, height) = match from_edge {
        Vec2 { y: ..9.0, .. } => (vec2(repeat(p.x, 16.0), from_edge.y - 4.5), 4.0),
        Vec2 { x: ..5.0, .. } => (vec2(from_edge.x, repeat(p.y, 16.0)), 2.5),
        _ => return None,
    };
    metal::round(BRASS, rivet.length(), 2.2, height).or(Some(metal::sheet(IRON, p, height)))
}
