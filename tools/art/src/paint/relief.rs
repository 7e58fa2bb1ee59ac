//! Bakes soft light from above, cast shadows and occlusion into a surface's colours.

use glam::{IVec2, Vec3, ivec2, vec3};

use super::surface::{SIDE, Surface};
use crate::color::shade;
use crate::math::smoothstep;
use crate::picture::{Picture, Pixel};

const TO_LIGHT: Vec3 = vec3(-0.34, -0.62, 0.707);
const COMPASS: [[i32; 2]; 8] =
    [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

impl Surface {
    /// Lights the surface so that flat, open texels keep their colour.
    pub fn bake(&self) -> Picture {
        Picture::zoomed([SIDE as usize; 2], self.zoom as f32, |p| {
            let at = (p * self.zoom as f32).as_ivec2();
            let texel = self.at(at);
            let facing = self.normal(at).dot(TO_LIGHT) - TO_LIGHT.z;
            let glint = texel.gloss
                * (smoothstep(0.12, 0.29, facing) * 0.35 - smoothstep(0.0, -0.4, facing) * 0.14);
            let direct = 1.0 + facing * if facing > 0.0 { 1.15 } else { 0.6 } + glint;
            let light = direct * (1.0 - 0.26 * self.shadow(at)) * (1.0 - 0.5 * self.occlusion(at));
            let color = shade(texel.color, light).lerp(texel.color, texel.glow);
            Pixel { color, alpha: texel.alpha, glow: texel.glow }
        })
    }

    fn rise(&self, at: IVec2, step: IVec2) -> f32 {
        self.at(at + step).height - self.at(at).height
    }

    fn normal(&self, at: IVec2) -> Vec3 {
        // A cliff is credited to the texel on top of it, so that edges stay one texel wide.
        let rise = |step| match self.rise(at, step) {
            cliff if cliff > 1.6 => 0.0,
            rise => (rise * self.zoom as f32).max(-2.0),
        };
        let tilt = |axis: IVec2| (rise(-axis) - rise(axis)) / 2.0;
        vec3(tilt(IVec2::X), tilt(IVec2::Y), 1.0).normalize()
    }

    fn shadow(&self, at: IVec2) -> f32 {
        let blocked = |distance: i32| {
            let rise = self.rise(at, ivec2(-distance / 2, -distance));
            smoothstep(0.0, 1.2, rise - distance as f32 / self.zoom as f32 * 0.95)
        };
        (1..10 * self.zoom).map(blocked).fold(0.0, f32::max)
    }

    fn occlusion(&self, at: IVec2) -> f32 {
        let horizon = |direction: [i32; 2]| {
            let steepness = |distance: i32| {
                self.rise(at, IVec2::from(direction) * distance * self.zoom)
                    / (distance as f32 + 1.5)
            };
            [1, 2, 4, 7].map(steepness).into_iter().fold(0.0, f32::max).min(1.0)
        };
        COMPASS.map(horizon).iter().sum::<f32>() / COMPASS.len() as f32
    }
}
