//! The ring of mountains: a height field seen level from the citadel.

use glam::{Vec2, Vec3, vec2, vec3};

use super::{HEIGHT, WIDTH, offset, sky_noise};
use crate::math::smoothstep;
use crate::noise::noise;

const DEPTH: usize = 170;
const SNOW_LINE_Y: f32 = 35.0;
/// Each summit's x, distance and height.
const SUMMITS: [(f32, f32, f32); 20] = [
    (20.0, 120.0, 62.0),
    (76.0, 95.0, 80.0),
    (122.0, 135.0, 66.0),
    (165.0, 80.0, 52.0),
    (212.0, 135.0, 48.0),
    (280.0, 110.0, 42.0),
    (322.0, 135.0, 60.0),
    (374.0, 90.0, 84.0),
    (418.0, 70.0, 58.0),
    (466.0, 135.0, 60.0),
    (520.0, 95.0, 54.0),
    (590.0, 100.0, 78.0),
    (634.0, 75.0, 58.0),
    (676.0, 135.0, 52.0),
    (724.0, 100.0, 40.0),
    (780.0, 140.0, 33.0),
    (826.0, 125.0, 47.0),
    (876.0, 85.0, 70.0),
    (920.0, 125.0, 66.0),
    (972.0, 80.0, 52.0),
];

/// A visible spot of the mountains.
#[derive(Clone, Copy)]
pub struct Slope {
    /// x right, y up and z towards the viewer.
    pub normal: Vec3,
    pub snowy: bool,
    /// The foot of the mountain it belongs to, so that each is lit as a whole.
    pub mountain: Vec2,
    /// How much air and valley mist lies in front of it, in `0..=1`.
    pub haze: f32,
}

/// The slopes seen in each column, from the horizon up.
pub struct Mountains(Vec<Vec<Slope>>);

impl Mountains {
    pub fn new() -> Self {
        let ground = |x| (0..=DEPTH).map(|depth| elevation(vec2(x as f32, depth as f32))).collect();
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
        let normal =
            vec3(left[depth] - right[depth], 2.0, here[depth + 1] - here[depth - 1]).normalize();
        while (slopes.len() as f32) < here[depth].min(HEIGHT as f32) {
            let y = slopes.len() as f32;
            // The snow reaches down in tongues, which lean with the slope.
            let tongues =
                sky_noise(noise(130, 14, 9), vec2(x as f32 + normal.x.signum() * y * 0.5, y), 2);
            let snowy = y > SNOW_LINE_Y + tongues * 11.0;
            let distance = smoothstep(20.0, DEPTH as f32, depth as f32);
            let mist = smoothstep(40.0 + distance * 16.0, 12.0, y);
            slopes.push(Slope {
                normal,
                snowy,
                mountain: vec2(massif(vec2(x as f32, depth as f32)).0, 0.0),
                haze: (distance * 0.36 + mist * 0.8).min(1.0),
            });
        }
    }
    slopes
}

/// The x of the summit that rules over the ground at `p`, and the height it gives it.
fn massif(p: Vec2) -> (f32, f32) {
    let flank = |&(x, depth, height): &(f32, f32, f32)| {
        let away = offset(vec2(x, depth), p).abs();
        // Between a cone and a pyramid set corner on, so that an arête faces the viewer.
        let spread = away.length() * 0.35 + away.element_sum() * 0.42;
        (x, height - spread - spread.min(14.0) * 0.2)
    };
    SUMMITS
        .iter()
        .map(flank)
        .fold((0.0, f32::MIN), |best, next| if next.1 > best.1 { next } else { best })
}

fn elevation(p: Vec2) -> f32 {
    let drift = |seed| sky_noise(noise(40, 56, seed), p, 2);
    let bent = p + vec2(drift(1) * 4.0, drift(2) * 1.5);
    let crags =
        |features, seed| 0.38 - sky_noise(noise(features, features * 2 / 3, seed), bent, 1).abs();
    massif(bent).1 + crags(42, 4) * 7.0 + crags(105, 6) * 2.3
}
