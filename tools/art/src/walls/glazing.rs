//! Leaded glass: a shining lancet window, and a screen to look through.

use glam::{Vec2, vec2};

use super::{ASHLAR, stone};
use crate::color::{ARCANE, BRASS, CRIMSON, Color, FIRE, IRON, LAPIS, Ramp, TEAL, rgb};
use crate::math::{repeat, smoothstep, terrace, turns_of};
use crate::noise::{hash, jitter, noise, random};
use crate::paint::masonry::{Stonework, voussoir};
use crate::paint::{CENTRE, Surface, Texel, metal, outline};

const SPRING: Vec2 = vec2(64.0, 54.0);
const HALF_WIDTH: f32 = 25.0;
const ARCH_RADIUS: f32 = 46.0;
const SILL_Y: f32 = 106.0;
const TRIM: Stonework = Stonework {
    ramp: Ramp(&[0x8c8e94, 0xb4b2aa, 0xd2ccba]),
    roughness: 0.4,
    bevel_texels: 2.0,
    ..ASHLAR
};

/// A piece of glass; lead runs wherever two pieces meet.
pub type Pane = (u32, Color);

pub fn window() -> Surface {
    stone().paint(|p, _| {
        let local = p - SPRING;
        if p.y > SILL_Y {
            let sill = TRIM.face(1, p).raised(3.0 + (p.y - SILL_Y).min(3.0) * 0.8);
            let spill =
                terrace(smoothstep(30.0, 18.0, local.x.abs()), 3.0) * f32::from(p.y < SILL_Y + 3.0);
            return (p.y < SILL_Y + 8.0 && local.x.abs() < 37.0)
                .then(|| sill.bathed(ARCANE.at(0.6), spill * 0.4));
        }
        match outline::arch(local, HALF_WIDTH, ARCH_RADIUS) {
            ..-1.0 => Some(
                leaded(p, lancet_pane)
                    .map_or(Texel::matte(IRON.at(0.05), -2.0), |color| Texel::glowing(color, -2.0)),
            ),
            ..0.0 => Some(Texel::matte(IRON.at(0.1), -2.0)),
            outside => {
                let block = voussoir(local, HALF_WIDTH, ARCH_RADIUS, 9.0, 13.0)?;
                let spill = terrace(smoothstep(5.0, 0.0, outside), 3.0) * 0.35;
                Some(TRIM.dressed(block, p).raised(2.0).bathed(ARCANE.at(0.4), spill))
            }
        }
    })
}

/// The glass at `p`, or none on the one-texel line of lead between panes.
pub fn leaded(p: Vec2, pane: fn(Vec2) -> Pane) -> Option<Color> {
    let (id, color) = pane(p);
    let whole =
        [Vec2::X, Vec2::Y].iter().all(|&axis| pane(p - axis / 2.0).0 == pane(p + axis / 2.0).0);
    let ripple = terrace(noise(14, 10, id).smooth(p), 2.0) * 0.09;
    whole.then(|| color * (1.0 + ripple))
}

/// A star and its halo above mountains, in a border of ruby and amber.
fn lancet_pane(p: Vec2) -> Pane {
    if outline::arch(p - SPRING, HALF_WIDTH, ARCH_RADIUS) > -5.5 {
        let piece = (p.y / 7.0) as u32;
        return (
            hash(piece, 1),
            if piece.is_multiple_of(2) { CRIMSON.at(0.75) } else { FIRE.at(0.58) },
        );
    }
    let star = p - vec2(64.0, 48.0);
    let ray = (turns_of(star) * 8.0 + 8.5) as u32 % 8;
    if star.length() < 4.5 {
        return (2, FIRE.at(1.0));
    }
    if outline::star(star, 8, 18.5, 7.5) < 0.0 {
        return (hash(ray, 3), FIRE.at(0.62 + (ray % 2) as f32 * 0.18));
    }
    if star.length() < 17.0 {
        return (4, ARCANE.at(0.5));
    }
    for (range, peak, color) in
        [(5, vec2(74.0, 90.0), TEAL.at(0.85)), (6, vec2(57.0, 76.0), rgb(0x9474dc))]
    {
        let x = p.x - peak.x;
        if p.y - peak.y > x.abs() * 1.15 {
            let snow = range == 6 && p.y < 86.0 + repeat(x, 6.0).abs();
            let color = if snow { rgb(0xe8f4ff) } else { color };
            return (
                hash(range, u32::from(snow) * 2 + u32::from(x > 0.0)),
                color * if x > 0.0 { 0.8 } else { 1.0 },
            );
        }
    }
    let shard = noise(13, 11, 7).region(p).id;
    (
        shard,
        (LAPIS.at(0.62 + jitter(shard, 1) * 0.2) * 1.2)
            .lerp(ARCANE.at(0.4), smoothstep(55.0, 100.0, p.y)),
    )
}

pub fn glass() -> Surface {
    Surface::from_fn(|p| {
        let local = p - CENTRE;
        let inset = -outline::rect(local, CENTRE);
        if inset < 4.0 {
            return metal::sheet(IRON, p, inset.min(2.0));
        }
        if let Some(ring) = metal::round(BRASS, local.length() - 25.0, 1.6, 0.0) {
            return ring;
        }
        let Some(color) = leaded(p, screen_pane) else {
            return Texel::matte(IRON.at(0.22), 0.0);
        };
        let glare = [(-52.0, 7.0), (-38.0, 2.0), (44.0, 4.0)];
        let gleams = glare.iter().any(|(at, width)| (local.x + local.y - at).abs() < *width);
        let (white, alpha) = if gleams { (0.45, 0.5) } else { (0.0, 0.38) };
        Texel { alpha, ..Texel::matte(color, 0.0).tinted(Color::ONE, white) }
    })
}

/// Diamond quarries around a roundel.
fn screen_pane(p: Vec2) -> Pane {
    let local = p - CENTRE;
    if outline::rect(local, CENTRE) > -11.5 {
        let piece = (local / 26.0).floor();
        let id = hash((piece.x + 8.0) as u32, (piece.y + 8.0) as u32);
        return (
            id,
            if (piece.x + piece.y) % 2.0 == 0.0 { FIRE.at(0.55) } else { CRIMSON.at(0.7) },
        );
    }
    if outline::star(local, 8, 24.0, 10.0) < 0.0 {
        return (1, FIRE.at(0.72));
    }
    if local.length() < 25.0 {
        return (2, LAPIS.at(0.75));
    }
    let quarry = (vec2(local.x + local.y, local.x - local.y) / 26.0 + 8.01).floor();
    let id = hash(quarry.x as u32, quarry.y as u32 + 32);
    (id, rgb(0x70c8c0).lerp(rgb(0x98c4f0), terrace(random(id, 0), 2.0)))
}
