//! A candlelit niche in sandstone.

use glam::{Vec2, vec2};

use super::sandstone::{DRESSED, moulding, sandstone};
use crate::color::{FIRE, Ramp, shade};
use crate::flame::Flame;
use crate::math::{dome, repeat, smoothstep, terrace, turns_of};
use crate::noise::random;
use crate::paint::masonry::voussoir;
use crate::paint::{Surface, Texel, outline};

const SPRING: Vec2 = vec2(64.0, 58.0);
const HALF_WIDTH: f32 = 22.0;
const SILL_Y: f32 = 95.0;
const CANDLELIT: Ramp = Ramp(&[0x34202a, 0x643428, 0xa05a2c, 0xdc9440, 0xffcc70]);
const WAX: Ramp = Ramp(&[0xa87850, 0xe8cc98, 0xfff4d0]);
/// Each candle's x and height, from the back to the front.
const CANDLES: [(f32, f32); 5] =
    [(57.5, 19.0), (71.5, 15.0), (64.5, 25.0), (49.5, 10.0), (78.5, 7.0)];

pub fn niche() -> Surface {
    let mut wall = sandstone().paint(|p, _| recess(p));
    for (seed, (x, height)) in (0..).zip(CANDLES) {
        wall.stamp(vec2(x, SILL_Y - height), 26, |p, _| candle(p, height, seed));
    }
    wall
}

fn recess(p: Vec2) -> Option<Texel> {
    let local = p - SPRING;
    if p.y > SILL_Y {
        let half_width = if p.y < SILL_Y + 4.0 { 35.0 } else { 32.0 };
        return (p.y < SILL_Y + 8.0 && local.x.abs() < half_width)
            .then(|| moulding(p, half_width - 27.0));
    }
    let inset = -outline::arch(local, HALF_WIDTH, HALF_WIDTH);
    if inset < 0.0 {
        let block = voussoir(local, HALF_WIDTH, HALF_WIDTH, 10.0, 12.1)?;
        let stone = DRESSED.dressed(block, p).raised(2.5);
        return Some(stone.bathed(FIRE.at(0.7), terrace(smoothstep(-4.0, 0.0, inset), 2.0) * 0.4));
    }
    // The half dome is carved as a scallop shell.
    let carving = if local.y < -1.0 {
        dome(repeat(turns_of(local) * 18.0, 1.0), 0.5) * 0.4 - 0.14
    } else if repeat(local.y, 12.0).abs() < 1.0 {
        -0.1
    } else {
        (moulding(p, 0.0).height * 0.2).clamp(-0.04, 0.04)
    };
    let warmth =
        smoothstep(46.0, -6.0, p.distance(vec2(64.5, 70.0))) * smoothstep(-5.0, 7.0, inset);
    let color = CANDLELIT.at(terrace(warmth * 0.8 + carving + 0.04, 12.0));
    Some(Texel { glow: 0.35 + warmth * 0.65, ..Texel::matte(color, -2.0) })
}

/// A candle with its wick at the origin.
fn candle(p: Vec2, height: f32, seed: u32) -> Option<Texel> {
    if let Some(color) = Flame::candle(seed).color(p + vec2(0.0, 1.0), 0.0) {
        return Some(Texel::glowing(color.lerp(FIRE.at(1.0), 0.4), 0.0));
    }
    let drip = p.y < 2.0 + random(seed, (p.x + 4.0) as u32) * 6.0;
    let half_width = if drip || p.y > height - 1.5 { 3.2 } else { 2.6 };
    ((0.0..height).contains(&p.y) && p.x.abs() < half_width).then(|| {
        let tone = if drip { 0.95 } else { 0.62 - p.y * 0.012 };
        let color = shade(WAX.at(tone), 1.0 - (p.x + 0.6).abs() * 0.08);
        Texel { glow: 0.85, ..Texel::matte(color, 0.0) }
    })
}
