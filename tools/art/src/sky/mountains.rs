//! The ring of mountains: a height field seen level from the citadel.

use glam::{Vec2, Vec3, vec2, vec3};

use super::{HEIGHT, WIDTH, offset, sky_noise};
use crate::math::smoothstep;
use crate::noise::noise;

const DEPTH: usize = 170;
/// Each summit's x, distance and height.
const SUMMITS: [(f32, f32, f32); 22] = [
    (20.0, 120.0, 58.0),
    (72.0, 95.0, 76.0),
    (118.0, 130.0, 60.0),
    (165.0, 80.0, 46.0),
    (215.0, 135.0, 50.0),
    (268.0, 100.0, 40.0),
    (318.0, 130.0, 56.0),
    (372.0, 90.0, 80.0),
    (412.0, 70.0, 55.0),
    (462.0, 135.0, 58.0),
    (520.0, 95.0, 48.0),
    (575.0, 110.0, 72.0),
    (618.0, 75.0, 54.0),
    (668.0, 135.0, 46.0),
    (722.0, 100.0, 34.0),
    (775.0, 140.0, 28.0),
    (822.0, 120.0, 42.0),
    (872.0, 85.0, 66.0),
    (915.0, 125.0, 62.0),
    (968.0, 80.0, 47.0),
    (140.0, 45.0, 30.0),
    (690.0, 45.0, 28.0),
];

/// A visible spot of the mountains.
#[derive(Clone, Copy)]
pub struct Slope {
    /// x right, y up and z towards the viewer.
    pub normal: Vec3,
    pub snowy: bool,
    /// How much air and valley mist lies in front of it, in `0..=1`.
    pub haze: f32,
}

/// The slopes seen in each column, from the horizon up.
pub struct Mountains(Vec<Vec<Slope>>);

impl Mountains {
    pub fn new() -> Self {
        let ground = |x| {
            (0..=DEPTH)
                .map(|depth| elevation(vec2(x as f32, depth as f32)))
                .collect()
        };
        let heights: Vec<Vec<f32>> = (0..WIDTH).map(ground).collect();
        Self((0..WIDTH).map(|x| column(&heights, x)).collect())
    }

    pub fn at(&self, p: Vec2) -> Option<Slope> {
        self.0[p.x as usize].get(p.y as usize).copied()
    }
}

/// Walks away from the viewer, keeping whatever rises above all that is nearer.
fn column(heights: &[Vec<f32>], x: usize) -> Vec<Slope> {
    let [left, here, right] = [WIDTH - 1, 0, 1].map(|step| &heights[(x + step) % WIDTH]);
    let mut slopes = Vec::new();
    for depth in 1..DEPTH {
        let normal = vec3(
            left[depth] - right[depth],
            2.0,
            here[depth + 1] - here[depth - 1],
        )
        .normalize();
        while (slopes.len() as f32) < here[depth].min(HEIGHT as f32) {
            let y = slopes.len() as f32;
            let snow_line = 31.0 + sky_noise(noise(60, 40, 5), vec2(x as f32, y), 2) * 7.0;
            let snowy = y - snow_line + (normal.y - 0.66).min(0.1) * 95.0 > 0.0;
            let distance = smoothstep(20.0, DEPTH as f32, depth as f32);
            let mist = smoothstep(16.0 + distance * 40.0, 0.0, y);
            slopes.push(Slope {
                normal,
                snowy,
                haze: (distance * 0.42 + mist * 0.6).min(1.0),
            });
        }
    }
    slopes
}

fn elevation(p: Vec2) -> f32 {
    let bent = p + vec2(
        sky_noise(noise(36, 36, 1), p, 2),
        sky_noise(noise(36, 36, 2), p, 1),
    ) * 4.0;
    let pyramid = |&(x, depth, height): &(f32, f32, f32)| {
        let away = offset(vec2(x, depth), bent).abs();
        // Between a cone and a pyramid set corner on, so that an arête faces the viewer.
        height - (away.length() * 0.45 + away.element_sum() * 0.42)
    };
    let massif = SUMMITS.iter().map(pyramid).fold(0.0, f32::max);
    let foothills = (15.0 + sky_noise(noise(18, 18, 3), p, 1) * 9.0) * smoothstep(0.0, 22.0, p.y);
    let crags =
        |features, seed| 0.35 - sky_noise(noise(features, features * 2 / 3, seed), bent, 1).abs();
    massif.max(foothills) + crags(44, 4) * 6.0 + crags(105, 6) * 2.0
}
