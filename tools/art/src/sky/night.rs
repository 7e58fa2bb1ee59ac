//! Moonrise on one side, the end of dusk on the other, and an aurora between them.

use glam::{Vec2, Vec3, vec2, vec3};

use super::field::fractal;
use super::hour::{Hour, Light};
use super::{TOP_Y, WIDTH, offset, x_of};
use crate::color::{Color, Ramp, rgb};
use crate::math::{falloff, heading, smoothstep, wave};
use crate::noise::{hash, jitter2, random};

/// Its elevation is 24 degrees.
const MOON: Vec2 = vec2(x_of(90.0), 290.0);
const MOON_RADIUS: f32 = 44.0;
/// The glow over the sun, which has set.
const AFTERGLOW: Light = Light { at: vec2(x_of(270.0), 70.0), color: vec3(0.84, 0.38, 0.24) };
const AURORAS_X: [f32; 2] = [x_of(176.0), x_of(7.0)];

pub struct Dusk;

impl Hour for Dusk {
    const ZENITH: Color = rgb(0x0d112e);
    const FOG: Color = rgb(0x3a3560);
    const KEY: Light = Light { at: MOON, color: vec3(0.36, 0.36, 0.34) };

    fn air(&self, p: Vec2) -> Color {
        let y = p.y.max(0.0);
        let glow = afterglow(p.x);
        // The red reaches higher than the yellow, since the air scatters it less.
        let band = |height: f32| {
            let rise = y / (height * (0.45 + glow * 0.55));
            falloff(rise * rise, 1.0)
        };
        Self::ZENITH
            .lerp(rgb(0x46609c), falloff(y, 215.0) * smoothstep(TOP_Y, 300.0, y))
            .lerp(rgb(0x54408c), band(520.0) * glow * 0.8)
            .lerp(rgb(0xd85c80), band(330.0) * glow * 0.92)
            .lerp(rgb(0xff9c58), band(205.0) * glow * glow)
            .lerp(rgb(0xffe8a0), band(110.0) * glow * glow * glow)
            .lerp(rgb(0x8cb0e0), falloff(offset(MOON, p).length(), 85.0) * 0.85)
    }

    fn heavens(&self, p: Vec2) -> Color {
        let sky = self.air(p) + aurora(p);
        let dark = smoothstep(0.52, 0.28, sky.max_element());
        let from_moon = offset(MOON, p);
        let starry = sky + starlight(p) * dark;
        match smoothstep(1.0, -1.0, from_moon.length() - MOON_RADIUS) {
            0.0 => starry,
            coverage => starry.lerp(moon(from_moon / MOON_RADIUS), coverage),
        }
    }

    fn haze(&self, x: f32) -> Color {
        rgb(0x3c5090).lerp(rgb(0x98588c), afterglow(x))
    }

    /// The afterglow outshines the moon, and two equal lights would flatten the mountains.
    fn key_strength(&self, x: f32) -> f32 {
        1.0 - smoothstep(0.0, 0.5, afterglow(x)) * 0.7
    }

    fn skylight(&self, x: f32, normal: Vec3) -> Color {
        let facing = smoothstep(-0.6, 0.7, normal.dot(AFTERGLOW.direction()));
        let alpenglow = AFTERGLOW.color * facing * smoothstep(0.0, 0.6, afterglow(x));
        vec3(0.2, 0.25, 0.46) * (0.72 + 0.28 * normal.z) + alpenglow
    }

    fn cloudiness(&self, p: Vec2) -> f32 {
        let from_moon = offset(MOON, p).length();
        let by_moon = smoothstep(800.0, 250.0, from_moon) * smoothstep(-60.0, 130.0, from_moon);
        let by_dusk = smoothstep(0.05, 0.6, afterglow(p.x));
        (by_dusk * 0.95).max(by_moon * 0.85) * smoothstep(TOP_Y * 1.1, TOP_Y * 0.35, p.y)
    }

    fn to_cloud_light(&self) -> Vec2 {
        AFTERGLOW.direction().truncate()
    }

    fn cloud(&self, p: Vec2, light: f32) -> Color {
        const SILVER: Ramp = Ramp(&[0x202c5c, 0x34447c, 0x6078ac, 0xc0d0ec]);
        const EMBER: Ramp = Ramp(&[0x34285c, 0x54346c, 0x904478, 0xe06c74, 0xffac78, 0xffdca0]);
        let moonlit = 0.3 + falloff(offset(MOON, p).length(), 190.0) * 1.1;
        let sunlit = afterglow(p.x) * (0.6 + smoothstep(600.0, 120.0, p.y) * 0.65);
        let side = smoothstep(0.0, 0.3, afterglow(p.x));
        SILVER.at(light * moonlit).lerp(EMBER.at(light * sunlit), side)
    }
}

/// How much of the sunset is left in a column.
fn afterglow(x: f32) -> f32 {
    smoothstep(1350.0, 0.0, offset(AFTERGLOW.at, vec2(x, 0.0)).x.abs())
}

/// The face of the moon, which has a radius of one.
fn moon(p: Vec2) -> Color {
    const REGOLITH: Ramp = Ramp(&[0x8498c4, 0xb4c4dc, 0xe0e8ec, 0xfffcec]);
    let towards_eye = (1.0 - p.length_squared()).max(0.0).sqrt();
    // Features crowd together at the limb of a sphere.
    let on_sphere = p / (0.55 + towards_eye * 0.45);
    let seas = smoothstep(-0.1, 0.4, fractal(on_sphere * 1.3 + 4.0, 11, 4) + p.y * 0.2);
    REGOLITH.at(0.74 + towards_eye * 0.2 - seas * 0.4 + fractal(on_sphere * 7.0, 12, 3) * 0.08)
}

/// The light that two rippling curtains add.
fn aurora(p: Vec2) -> Color {
    const CURTAIN: Ramp = Ramp(&[0x50f0a8, 0x20b098, 0x2860a0, 0x583098]);
    let reach = |x: f32| smoothstep(500.0, 80.0, offset(vec2(x, 0.0), p).x.abs());
    let strength: f32 = AURORAS_X.map(reach).iter().sum();
    if strength == 0.0 {
        return Color::ZERO;
    }
    let curtain = |(seed, hem_y, brightness): (u32, f32, f32)| {
        let turns = p.x / WIDTH as f32;
        let hem = hem_y
            + wave(turns * 7.0 + random(seed, 0)) * 34.0
            + wave(turns * 19.0 + random(seed, 1)) * 12.0;
        // Noise that is sampled around a circle has no seam.
        let rays = fractal(heading(turns + p.y * 0.12 / WIDTH as f32) * 16.0, seed, 3);
        let rise = (p.y - hem) / (210.0 + rays * 60.0);
        let left = (1.0 - rise).clamp(0.0, 1.0);
        let fade = smoothstep(-0.14, 0.06, rise) * left * left;
        CURTAIN.at(rise * 1.2) * fade * (0.8 + rays * 0.28) * brightness
    };
    [(3, 264.0, 0.62), (8, 368.0, 0.32)].map(curtain).iter().sum::<Color>() * strength
}

/// The light of the star, if any, in the patch of sky around `p`.
fn starlight(p: Vec2) -> Color {
    const PATCH_TEXELS: f32 = 16.0;
    /// A star stays this far inside its patch, so that none is cut off.
    const MARGIN_TEXELS: f32 = 3.0;
    let patch = (p / PATCH_TEXELS).floor();
    let id = hash(patch.x as u32, patch.y as u32);
    let middle = (patch + 0.5) * PATCH_TEXELS;
    let galaxy_y = 480.0 + wave(middle.x / WIDTH as f32) * 160.0;
    let density = 0.06 + smoothstep(150.0, 0.0, (middle.y - galaxy_y).abs()) * 0.1;
    // Most stars are faint.
    let rank = (1.0 - random(id, 1) / density).max(0.0);
    if rank == 0.0 {
        return Color::ZERO;
    }
    let brightness = 0.28 + libm::powf(rank, 5.0) * 0.8;
    let star = middle + jitter2(id, 0) * (PATCH_TEXELS / 2.0 - MARGIN_TEXELS);
    let tint = rgb(if id.is_multiple_of(4) { 0xffe4c0 } else { 0xdcecff });
    tint * brightness * falloff(p.distance_squared(star), 0.5 + brightness * 0.5)
}
