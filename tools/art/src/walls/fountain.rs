//! A wall fountain among the ivy: a bronze sun spouts into a basin.

use glam::{Vec2, vec2};

use super::ivy::{WEATHERED, moss};
use crate::color::{BRASS, VERDIGRIS, WATER, shade};
use crate::math::{dome, repeat, smoothstep, terrace, wave};
use crate::noise::{jitter, random};
use crate::paint::masonry::{Stonework, voussoir};
use crate::paint::{Surface, Texel, metal, outline};

const SPOUT: Vec2 = vec2(64.0, 47.0);
const HALF_WIDTH: f32 = 24.0;
const BRIM_Y: f32 = 100.0;
const CARVED: Stonework =
    Stonework { roughness: 0.45, bevel_texels: 2.0, variety: 0.08, ..WEATHERED };

pub fn fountain(phase: f32) -> Surface {
    moss().paint(|p, _| basin(p).or_else(|| sun(p - SPOUT)).or_else(|| alcove(p))).paint(
        |p, under| {
            let tone = water(vec2(p.x - SPOUT.x, p.y), phase)?;
            Some(Texel {
                color: WATER.at(terrace(tone, 8.0)),
                glow: 0.35,
                gloss: 0.0,
                height: under.height.max(2.0),
                ..under
            })
        },
    )
}

fn alcove(p: Vec2) -> Option<Texel> {
    let local = p - SPOUT;
    if let Some(block) = voussoir(local, HALF_WIDTH, HALF_WIDTH, 9.0, 11.2) {
        let stone = CARVED.dressed(block, p).raised(5.0);
        return Some(Texel { color: shade(stone.color, 1.12), ..stone });
    }
    (outline::arch(local, HALF_WIDTH, HALF_WIDTH) < 0.0).then(|| {
        let wet = terrace(smoothstep(20.0, 2.0, local.x.abs() - local.y * 0.1), 3.0);
        CARVED.face(2, p).tinted(VERDIGRIS.at(0.0), 0.45 + wet * 0.3)
    })
}

fn sun(p: Vec2) -> Option<Texel> {
    match p.length() {
        ..3.6 => Some(Texel::matte(VERDIGRIS.at(0.0) * 0.5, 2.0)),
        radius @ ..7.5 => metal::round(BRASS, radius - 5.4, 2.2, 4.0),
        _ => metal::embossed(BRASS, outline::star(p, 12, 18.0, 9.5), 1.5)
            .map(|ray| ray.tinted(VERDIGRIS.at(0.6), smoothstep(14.0, 7.0, p.length()) * 0.6)),
    }
}

fn basin(p: Vec2) -> Option<Texel> {
    let x = p.x - SPOUT.x;
    let depth = p.y - BRIM_Y;
    let (half_width, height) = match depth {
        ..0.0 => return None,
        ..5.0 => (39.0 + dome(depth - 2.5, 2.5), 10.0 + dome(depth - 2.5, 2.6)),
        ..23.0 => {
            let half_width = 14.0 + dome(depth - 4.0, 19.0) * 1.25;
            let gadroon = dome(repeat(x / half_width * 4.5, 1.0), 0.5) * 4.5;
            (half_width, 7.0 + gadroon - depth * depth * 0.009)
        }
        _ => (35.0, 7.0),
    };
    let stone = CARVED.face(3, p);
    (x.abs() < half_width).then(|| Texel::matte(shade(stone.color, 1.15), height))
}

/// The tone of the water at `p`, whose x is measured from the spout.
fn water(p: Vec2, phase: f32) -> Option<f32> {
    let fall = (p.y - SPOUT.y) / (BRIM_Y - SPOUT.y);
    if !(0.0..1.0).contains(&fall) {
        return None;
    }
    let droplet = |drop: u32| {
        let age = (phase + random(drop, 0)).fract();
        let at = vec2(
            jitter(drop, 1) * (6.0 + 16.0 * age),
            BRIM_Y - 4.0 - wave(age / 2.0) * (5.0 + 9.0 * random(drop, 2)),
        );
        p.distance(at) < 1.0
    };
    let above_brim = BRIM_Y - p.y;
    let foam = smoothstep(16.0, 2.0, p.x.abs()) * (7.0 + 1.5 * wave(p.x.abs() / 6.0 - phase));
    if above_brim < foam || (0..12).any(droplet) {
        return Some(0.82 + 0.16 * wave(p.length() / 5.0 + p.x.abs() / 7.0 + phase));
    }
    if p.x.abs() < 2.6 + fall * 2.2 + 0.5 * wave(fall * 3.0 - phase) {
        // The root stretches the streaks as the water gathers speed.
        let streak = wave(fall.sqrt() * 4.0 - phase + random((p.x / 2.0 + 8.0) as u32, 3));
        return Some(0.68 + streak * 0.2 - p.x * 0.03);
    }
    (above_brim < 3.0 && p.x.abs() < 33.0 + (3.0 - above_brim) * 2.0)
        .then(|| 0.52 + 0.16 * wave(p.x.abs() / 10.0 - phase + above_brim * 0.3))
}
