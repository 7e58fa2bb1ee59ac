//! A late afternoon, with a warm sun low in the south-west.

use glam::{Vec2, Vec3, vec2, vec3};

use super::hour::{Hour, Light};
use super::{TOP_Y, offset, x_of};
use crate::color::{Color, Ramp, rgb};
use crate::math::{falloff, smoothstep};

/// Its elevation is 24 degrees.
const SUN: Vec2 = vec2(x_of(150.0), 290.0);
const SUN_RADIUS: f32 = 13.0;

pub struct Afternoon;

impl Hour for Afternoon {
    const ZENITH: Color = rgb(0x3f74c0);
    const FOG: Color = rgb(0xb4c8d2);
    const KEY: Light = Light { at: SUN, color: vec3(0.62, 0.38, 0.08) };

    fn air(&self, p: Vec2) -> Color {
        let y = p.y.max(0.0);
        let horizon = rgb(0xf0dccc).lerp(rgb(0xffe4b4), sunward(p.x));
        let from_sun = offset(SUN, p).length();
        Self::ZENITH
            .lerp(rgb(0x98c4ec), falloff(y, 300.0) * smoothstep(TOP_Y, 200.0, y))
            .lerp(horizon, falloff(y, 105.0 + sunward(p.x) * 70.0))
            .lerp(rgb(0xffecc8), falloff(from_sun, 190.0) * 0.85)
    }

    fn heavens(&self, p: Vec2) -> Color {
        let from_limb = (offset(SUN, p).length() - SUN_RADIUS).max(0.0);
        let glare = falloff(from_limb, 34.0) * 0.7 + falloff(from_limb, 3.0) * 0.3;
        self.air(p).lerp(rgb(0xfffef4), glare)
    }

    fn haze(&self, x: f32) -> Color {
        rgb(0x9cb0d4).lerp(rgb(0xe0ccb8), sunward(x))
    }

    fn skylight(&self, _: f32, normal: Vec3) -> Color {
        vec3(0.56, 0.63, 0.8) * (0.74 + 0.26 * normal.z)
    }

    fn cloudiness(&self, p: Vec2) -> f32 {
        let clear_of_sun = 0.5 + 0.5 * smoothstep(40.0, 220.0, offset(SUN, p).length());
        0.9 * clear_of_sun * smoothstep(TOP_Y * 1.2, TOP_Y * 0.45, p.y)
    }

    fn to_cloud_light(&self) -> Vec2 {
        Self::KEY.direction().truncate()
    }

    fn cloud(&self, _: Vec2, light: f32) -> Color {
        Ramp(&[0xa0a8c8, 0xccc4d0, 0xf4e0d0, 0xfff4e0]).at(light * 1.3)
    }
}

/// How nearly a column faces the sun, in `0..=1`.
fn sunward(x: f32) -> f32 {
    smoothstep(1300.0, 0.0, offset(SUN, vec2(x, 0.0)).x.abs())
}
