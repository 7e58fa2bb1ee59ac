//! The order's banner, hung on sandstone.

use glam::{Vec2, vec2};

use super::sandstone;
use crate::color::{BRASS, CRIMSON, shade};
use crate::math::{repeat, smoothstep, terrace, wave};
use crate::paint::{Surface, Texel, metal, outline};

const ROD_Y: f32 = 12.5;
const HALF_WIDTH: f32 = 28.0;

pub fn banner() -> Surface {
    sandstone().paint(|p, _| {
        let p = vec2(p.x - 64.5, p.y);
        cloth(p).or_else(|| rod(p))
    })
}

fn rod(p: Vec2) -> Option<Texel> {
    let finial = vec2(p.x.abs() - 36.0, p.y - ROD_Y).length();
    metal::round(BRASS, finial, 3.8, 6.0)
        .or_else(|| metal::round(BRASS, p.y - ROD_Y, 1.8, 6.0).filter(|_| p.x.abs() < 36.0))
}

fn cloth(p: Vec2) -> Option<Texel> {
    let slack = smoothstep(0.0, 110.0, p.y);
    let pleat = p.x / (17.0 + 5.0 * slack) + 0.2;
    let hem = 114.0 - p.x.abs() * 0.62 + wave(pleat) * 0.8;
    let inset = (HALF_WIDTH - p.x.abs()).min((hem - p.y) * 0.85);
    let between_loops = p.y < 17.0 && repeat(p.x, 12.0).abs() > 4.0;
    if p.y < 10.0 || between_loops || p.x.abs() > HALF_WIDTH {
        return None;
    }
    if inset < 0.0 {
        let fringe = inset > -4.5 && repeat(p.x, 2.0).abs() < 0.5;
        return fringe.then(|| Texel::matte(BRASS.at(0.72 + inset * 0.04), 6.0));
    }
    let fold = wave(pleat + 0.2) * (0.5 + 0.5 * slack) + wave(pleat * 2.3) * 0.2;
    let light = 1.0 + terrace(fold, 2.5) * 0.17;
    let height = 6.5 + wave(pleat) * 0.7;
    let stitching = embroidery(p, inset);
    let color = stitching.map_or(CRIMSON.at(0.5), |tone| BRASS.at(tone));
    Some(Texel::matte(shade(color, light), height + if stitching.is_some() { 0.6 } else { 0.0 }))
}

/// The tone of the gold thread at `p`, if there is any.
fn embroidery(p: Vec2, inset: f32) -> Option<f32> {
    let emblem = p - vec2(0.0, 54.5);
    let compass = outline::star(emblem * vec2(1.0, 0.8), 4, 21.0, 5.5);
    let diagonals =
        outline::star(vec2(emblem.x + emblem.y, emblem.y - emblem.x) * 0.707, 4, 14.0, 5.0);
    let ring = (emblem.length() - 16.5).abs() - 0.9;
    let moon = outline::crescent(vec2(-(p.y - 92.0), p.x), 5.5);
    let border = (inset.min(p.y - 18.0) - 3.5).abs() - 1.0;
    // Alternate halves of each ray are dark, as on a compass rose.
    let lit = (emblem.x * emblem.y > 0.0) == (emblem.x.abs() > emblem.y.abs());
    if compass < 0.0 {
        Some(if lit { 0.85 } else { 0.58 })
    } else if diagonals < 0.0 {
        Some(if lit { 0.45 } else { 0.7 })
    } else {
        (ring.min(moon).min(border) < 0.0).then_some(0.62)
    }
}
