//! The same mountains on a hazy summer day.

use glam::{Vec2, Vec3, vec2, vec3};

use super::clouds::Bank;
use super::mountains::{Mountains, Slope};
use super::{forest, offset, panorama};
use crate::color::{Color, Ramp, rgb};
use crate::math::{smoothstep, terrace};
use crate::picture::Picture;

const SUN: Vec2 = vec2(256.0, 104.0);
/// The horizon's colour, which fog can match.
const HAZE: Color = rgb(0xc4d2dc);
const AIR: Ramp = Ramp(&[0xd4dce0, 0xb8d0e4, 0x94bce4, 0x7cace0, 0x6ca0dc, 0x6498d8, 0x6094d4]);
const CLOUD: Ramp = Ramp(&[0xa4b8d8, 0xc4d0e4, 0xe8ecf0, 0xfffcf4]);
const CLOUDS: [Bank; 12] = [
    Bank([180.0, 58.0, 44.0, 24.0]),
    Bank([290.0, 52.0, 34.0, 13.0]),
    Bank([470.0, 66.0, 48.0, 27.0]),
    Bank([540.0, 102.0, 30.0, 12.0]),
    Bank([660.0, 74.0, 28.0, 12.0]),
    Bank([762.0, 46.0, 56.0, 36.0]),
    Bank([850.0, 96.0, 38.0, 15.0]),
    Bank([975.0, 62.0, 40.0, 21.0]),
    Bank([60.0, 104.0, 42.0, 14.0]),
    Bank([370.0, 128.0, 50.0, 12.0]),
    Bank([700.0, 146.0, 56.0, 11.0]),
    Bank([140.0, 160.0, 46.0, 8.0]),
];

pub fn day() -> Picture {
    let mountains = Mountains::new();
    panorama(|p| {
        let color = if let Some(haze) = forest::haze(p) {
            rgb(0x3c6864).lerp(HAZE, 0.12 + haze * 0.85)
        } else if let Some(slope) = mountains.at(p) {
            lit_slope(slope)
        } else if let Some(billow) = CLOUDS.iter().find_map(|bank| bank.at(p)) {
            CLOUD.at(terrace(
                0.22 + billow.normal.dot(to_sun(p)) * 0.55
                    + smoothstep(0.0, 0.6, billow.rise) * 0.36,
                6.0,
            ))
        } else {
            air(p)
        };
        color.lerp(HAZE, terrace(smoothstep(12.0, 0.0, p.y), 10.0))
    })
}

fn to_sun(p: Vec2) -> Vec3 {
    vec3((offset(p, SUN).x / 40.0).clamp(-1.0, 1.0) * 0.75, 0.6, 0.2)
}

fn air(p: Vec2) -> Color {
    let from_sun = offset(SUN, p).length();
    let halo = smoothstep(70.0, 0.0, from_sun);
    let glare = if from_sun < 9.0 { 1.0 } else { halo * halo * halo * 0.8 };
    AIR.at(p.y / 220.0).lerp(rgb(0xfffce8), glare)
}

fn lit_slope(slope: Slope) -> Color {
    const SNOW: Ramp = Ramp(&[0x8ca4d0, 0xacc0e0, 0xe4e8f0, 0xfffcf0]);
    const ROCK: Ramp = Ramp(&[0x546890, 0x7484a4, 0xa0a0ac]);
    let light = terrace(smoothstep(-0.2, 1.05, slope.normal.dot(to_sun(slope.mountain))), 4.0);
    let ramp = if slope.snowy { SNOW } else { ROCK };
    ramp.at(light).lerp(HAZE, terrace(slope.haze * 0.9, 8.0))
}
