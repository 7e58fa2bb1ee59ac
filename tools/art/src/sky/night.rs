//! Moonrise on one side, the end of dusk on the other, and an aurora between them.

use glam::{Vec2, vec2, vec3};

use super::clouds::{Bank, Billow};
use super::mountains::{Mountains, Slope};
use super::{HEIGHT, WIDTH, forest, offset, panorama, sky_noise};
use crate::color::{Color, Ramp, rgb};
use crate::math::{smoothstep, terrace, wave};
use crate::noise::{hash, jitter2, noise, random};
use crate::picture::Picture;

const MOON: Vec2 = vec2(256.0, 67.0);
const MOON_RADIUS: f32 = 19.0;
const SUNSET: Vec2 = vec2(768.0, 0.0);
const AURORAS_X: [f32; 2] = [500.0, 20.0];
/// Above this there is only the zenith's colour, which the engine repeats.
const ZENITH_Y: f32 = HEIGHT as f32 - 12.0;

const NIGHT: Ramp = Ramp(&[0x46609c, 0x30457e, 0x202e62, 0x18224e, 0x131a40, 0x101536, 0x0d112e]);
const DUSK: Ramp = Ramp(&[0x202e62, 0x403878, 0x744488, 0xb85884, 0xec8468, 0xffb864, 0xffe49c]);
const CLOUDS: [Bank; 8] = [
    Bank([212.0, 49.0, 44.0, 16.0]),
    Bank([318.0, 64.0, 32.0, 13.0]),
    Bank([176.0, 80.0, 30.0, 9.0]),
    Bank([712.0, 53.0, 46.0, 15.0]),
    Bank([818.0, 63.0, 54.0, 18.0]),
    Bank([776.0, 43.0, 32.0, 7.0]),
    Bank([662.0, 78.0, 36.0, 10.0]),
    Bank([750.0, 84.0, 32.0, 9.0]),
];

pub fn night() -> Picture {
    let mountains = Mountains::new();
    panorama(|p| {
        if let Some(haze) = forest::haze(p) {
            rgb(0x0e1830).lerp(mist(p), haze)
        } else if let Some(slope) = mountains.at(p) {
            lit_slope(slope, p)
        } else if let Some(billow) = CLOUDS.iter().find_map(|bank| bank.at(p)) {
            lit_cloud(&billow, p)
        } else {
            moon(p).unwrap_or_else(|| starry(air(p) + aurora(p), p))
        }
    })
}

/// How much of the sunset is left in the direction of `p`.
fn afterglow(p: Vec2) -> f32 {
    smoothstep(290.0, 0.0, offset(SUNSET, p).x.abs())
}

fn air(p: Vec2) -> Color {
    let night = NIGHT.at(p.y / 200.0);
    let dusk = afterglow(p) * (1.22 - p.y / 105.0);
    let halo = smoothstep(75.0, 8.0, offset(MOON, p).length());
    night
        .lerp(DUSK.at(dusk), smoothstep(0.0, 0.3, dusk))
        .lerp(rgb(0x8cb0e0), halo * halo * halo * 0.62)
}

fn moon(p: Vec2) -> Option<Color> {
    const REGOLITH: Ramp = Ramp(&[0x8498c4, 0xb4c4dc, 0xe0e8ec, 0xfffcec]);
    const CRATERS: [(f32, f32, f32); 5] = [
        (6.0, -10.0, 3.4),
        (-10.0, -5.0, 2.4),
        (12.0, 4.0, 2.2),
        (-3.0, 12.0, 2.0),
        (-2.0, -14.0, 1.6),
    ];
    let local = offset(MOON, p);
    (local.length() < MOON_RADIUS).then(|| {
        let seas = smoothstep(-0.1, 0.35, noise(13, 13, 21).fractal(local, 3) + local.y * 0.01);
        let limb = smoothstep(15.0, 25.0, local.distance(vec2(-3.5, 3.0)));
        let crater = |(x, y, radius): (f32, f32, f32)| match local - vec2(x, y) {
            inner if inner.length() < radius => -0.2,
            rim if rim.distance(vec2(0.6, -0.8)) < radius + 0.3 => 0.2,
            _ => 0.0,
        };
        REGOLITH.at(terrace(
            0.88 - seas * 0.42 - limb * 0.45 + CRATERS.map(crater).iter().sum::<f32>(),
            8.0,
        ))
    })
}

/// The light that two rippling curtains add.
fn aurora(p: Vec2) -> Color {
    const CURTAIN: Ramp = Ramp(&[0x50f0a8, 0x20b098, 0x2860a0, 0x583098]);
    let reach = |x: f32| smoothstep(135.0, 30.0, offset(vec2(x, 0.0), p).x.abs());
    let strength: f32 = AURORAS_X.map(reach).iter().sum();
    let curtain = |(seed, hem_y, brightness): (u32, f32, f32)| {
        let turns = p.x / WIDTH as f32;
        let hem = hem_y
            + wave(turns * 7.0 + random(seed, 0)) * 9.0
            + wave(turns * 19.0 + random(seed, 1)) * 3.5;
        let rays = sky_noise(noise(90, 1, seed), vec2(p.x + p.y * 0.15, 0.0), 2);
        let rise = (p.y - hem) / (40.0 + rays * 14.0);
        let fade = smoothstep(-0.1, 0.03, rise) * (1.0 - rise).clamp(0.0, 1.0);
        CURTAIN.at(rise) * fade * (0.8 + rays * 0.25) * brightness
    };
    [(3, 66.0, 0.68), (8, 92.0, 0.36)].map(curtain).iter().sum::<Color>() * strength
}

/// Adds the star, if any, of the patch of sky around `p`.
fn starry(sky: Color, p: Vec2) -> Color {
    const PATCH_TEXELS: f32 = 8.0;
    let patch = (p / PATCH_TEXELS).floor();
    let id = hash(patch.x as u32, patch.y as u32);

    let galaxy = smoothstep(
        40.0,
        0.0,
        (patch.y * PATCH_TEXELS - 150.0 - wave(patch.x * PATCH_TEXELS / WIDTH as f32) * 55.0).abs(),
    );
    let rank = random(id, 1) / (0.22 + galaxy * 0.22);
    // Bright stars keep their rays inside the patch; the others may roam all of it.
    let roam = if rank < 0.06 { 1.99 } else { 3.99 };
    let star = ((patch + 0.5) * PATCH_TEXELS + jitter2(id, 0) * roam).floor();
    let away = (p.floor() - star).abs();
    let brightness = match (rank, away.element_sum() as u32) {
        (..0.12, 0) => 1.0,
        (..0.02, 1) => 0.55,
        (..0.02, 2) if away.min_element() == 0.0 => 0.22,
        (..0.06, 1) => 0.22,
        (..0.4, 0) => 0.5,
        (..1.0, 0) => 0.24,
        _ => 0.0,
    };
    let visible = smoothstep(0.62, 0.3, sky.max_element()) * f32::from(star.y < ZENITH_Y);
    sky.lerp(
        rgb(if id.is_multiple_of(4) { 0xffe4c0 } else { 0xdcecff }),
        brightness * terrace(visible, 2.0),
    )
}

fn lit_cloud(billow: &Billow, p: Vec2) -> Color {
    const SILVER: Ramp = Ramp(&[0x2c3a70, 0x445690, 0x7088bc, 0xc8d8f0]);
    const EMBER: Ramp = Ramp(&[0x3c2c64, 0x58346c, 0x7c4074, 0xa85070, 0xffc484]);
    if afterglow(p) > 0.2 {
        // The sun has set, so it lights these from below.
        let underside = smoothstep(0.75, -0.1, billow.rise + billow.normal.y * 0.3);
        return EMBER.at(terrace(underside * (0.3 + afterglow(p) * 0.7), 4.0));
    }
    let to_moon = offset(p, MOON);
    let lining = billow.normal.dot(to_moon.normalize().extend(0.0) * 0.25 + vec3(0.0, 0.35, -0.3));
    SILVER.at(terrace((0.42 + lining + billow.rise * 0.3) * (1.25 - to_moon.length() / 160.0), 5.0))
}

fn lit_slope(slope: Slope, p: Vec2) -> Color {
    const SNOW: Ramp = Ramp(&[0x3c4c8c, 0x5a70ac, 0x9cb4dc, 0xd4e4f8]);
    const ALPENGLOW: Ramp = Ramp(&[0x4c4488, 0x78589c, 0xdc90a4, 0xffd0b0]);
    const ROCK: Ramp = Ramp(&[0x1c244c, 0x303c6c, 0x54608c]);
    let (source, snow) =
        if afterglow(slope.mountain) > 0.15 { (SUNSET, ALPENGLOW) } else { (MOON, SNOW) };
    let side = offset(slope.mountain, source).x.signum();
    let facing = slope.normal.dot(vec3(side * 0.8, 0.55, -0.1));
    // The sky still models the side that is turned away.
    let light = match facing {
        ..-0.05 => 0.0,
        ..0.35 => 0.16,
        ..0.52 => 0.45,
        ..0.72 => 0.75,
        _ => 1.0,
    };
    let ramp = if slope.snowy { snow } else { ROCK };
    ramp.at(light).lerp(mist(p), terrace(slope.haze, 8.0))
}

fn mist(p: Vec2) -> Color {
    rgb(0x4c64a0).lerp(rgb(0x9c6094), afterglow(p))
}
