//! Wrought iron to look through.

use glam::{Vec2, vec2};

use crate::color::{BRASS, IRON, OAK};
use crate::math::{repeat, smoothstep, terrace, turns_of};
use crate::noise::noise;
use crate::paint::{Surface, Texel, metal, outline};

pub fn grate() -> Surface {
    Surface::from_fn(|p| {
        let x = repeat(p.x - 8.0, 16.0);
        let rails = [4.0, 36.0, 92.0, 124.0].map(|y| (p.y - y).abs());
        let to_rail = rails.into_iter().fold(f32::MAX, f32::min);
        let iron = if to_rail < 4.0 {
            let rivet = metal::round(IRON, vec2(x, to_rail).length(), 2.2, 4.2);
            Some(rivet.unwrap_or(metal::sheet(IRON, p, 3.8)))
        } else if repeat(p.x - 8.0, 32.0).abs() < 8.0 && (p.y - 64.0).abs() < 16.0 {
            // Every other bar has a twist forged into it.
            metal::round(IRON, x, 2.6, repeat(p.y + x * 1.5, 6.0).abs() * 0.8 - 1.0)
        } else {
            let hoop = vec2(repeat(p.x, 16.0), (p.y - 64.0).abs() - 44.0).length() - 5.8;
            metal::round(IRON, x, 2.3, 0.0).or_else(|| metal::round(IRON, hoop, 1.1, 0.0))
        };
        iron.map_or(Texel::CLEAR, |iron| {
            let rust = noise(10, 6, 14).fractal(p, 3) + smoothstep(70.0, 128.0, p.y) * 0.4;
            iron.tinted(OAK.at(0.55), terrace(smoothstep(0.25, 0.9, rust), 2.0) * 0.6)
        })
    })
}

pub fn fence() -> Surface {
    Surface::from_fn(|p| post(p).or_else(|| railing(p)).unwrap_or(Texel::CLEAR))
}

fn post(p: Vec2) -> Option<Texel> {
    let x = repeat(p.x, 128.0);
    let collar = [76.0, 82.0, 121.0, 126.0].iter().any(|y| (p.y - y).abs() < 2.0);
    metal::round(BRASS, vec2(x, p.y - 69.5).length(), 4.8, 2.0).or_else(|| {
        metal::round(IRON, x, if collar { 5.0 } else { 3.2 }, 1.5).filter(|_| p.y > 74.0)
    })
}

fn railing(p: Vec2) -> Option<Texel> {
    let picket = repeat(p.x, 16.0);
    let spear = picket.abs() + (p.y - 75.0).max((75.0 - p.y) * 0.4) - 3.4;
    let bay = vec2(repeat(p.x - 16.0, 32.0), p.y - 102.0);
    let rail = (p.y - 82.0).abs().min((p.y - 122.0).abs());
    let upright = if p.y < 82.0 { picket } else { repeat(p.x, 32.0) };
    metal::embossed(BRASS, spear.min(outline::star(bay, 4, 7.5, 2.8)), 2.0)
        .or_else(|| metal::round(IRON, rail, 1.9, 1.0))
        .or_else(|| metal::round(IRON, upright, 1.4, 0.5).filter(|_| p.y > 76.0))
        .or_else(|| metal::round(IRON, scroll(bay.abs() - vec2(7.5, 10.0)), 1.0, 0.0))
}

/// The distance to a spiral of one and a half turns.
fn scroll(p: Vec2) -> f32 {
    const PITCH_TEXELS: f32 = 4.4;
    let unwound = turns_of(p) + 0.5;
    let coil = (p.length() / PITCH_TEXELS - unwound).round();
    if (0.3..1.95).contains(&(coil + unwound)) {
        p.length() - (coil + unwound) * PITCH_TEXELS
    } else {
        f32::MAX
    }
}
