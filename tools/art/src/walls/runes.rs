//! A star chart that pulses in a slate wall.

use glam::{Vec2, vec2};

use super::slate;
use crate::color::{BRASS, SLATE};
use crate::math::{fold, terrace, turns_of, wave};
use crate::noise::noise;
use crate::paint::{CENTRE, Surface, Texel, chart, metal, outline};

const DISC_RADIUS: f32 = 50.0;
/// Two constellations, as the stars along each one's line.
const CONSTELLATIONS: [&[(f32, f32)]; 2] = [
    &[(-25.0, 3.0), (-17.0, -13.0), (-3.0, -8.0), (5.0, -24.0), (18.0, -16.0), (-3.0, -8.0)],
    &[(-13.0, 21.0), (-2.0, 10.0), (11.0, 21.0), (24.0, 5.0), (13.0, 0.0)],
];

pub fn runes(phase: f32) -> Surface {
    slate().paint(|p, _| {
        let local = p - CENTRE;
        let radius = local.length();
        let clamp = outline::star(fold(local, 4) - vec2(DISC_RADIUS + 2.0, 0.0), 4, 7.5, 3.6);
        metal::embossed(BRASS, clamp, 4.0)
            .or_else(|| metal::round(BRASS, radius - DISC_RADIUS - 1.0, 2.2, 1.5))
            .or_else(|| (radius < DISC_RADIUS).then(|| disc(local, phase)))
    })
}

fn disc(p: Vec2, phase: f32) -> Texel {
    let cloud = terrace(noise(6, 6, 9).fractal(p, 3), 2.0);
    let mut stone = Texel::matte(SLATE.at(0.1 + cloud * 0.06) * 0.8, 0.0);
    let radius = p.length();
    if radius > 32.0 {
        let lines = chart::rune_ring(p, 41.0, 20).min((radius - 34.5).abs());
        // Light runs around the rim, while the stars beat together.
        return chart::inscribe(
            stone,
            lines,
            terrace(0.5 + 0.5 * wave(turns_of(p) * 2.0 - phase), 4.0),
        );
    }
    if (radius - 17.0).abs() < 0.5 || fold(p - 0.5, 4).y.abs() < 0.5 {
        stone = stone.tinted(SLATE.at(0.6), 0.4);
    }
    let mut distance = f32::MAX;
    for stars in CONSTELLATIONS {
        for pair in stars.windows(2) {
            distance =
                distance.min(outline::segment(p - 0.5, pair[0].into(), pair[1].into()) + 0.12);
        }
        for &star in stars {
            distance = distance.min(outline::star(p - 0.5 - Vec2::from(star), 4, 3.4, 1.5));
        }
    }
    chart::inscribe(stone, distance, 0.6 + 0.4 * wave(phase + 0.25))
}
