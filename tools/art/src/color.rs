//! Colours, ramps and the hue-shifted shading that the whole set shares.

use glam::{Vec3, vec3};

/// Gamma-encoded sRGB in `0..=1`: mixing there gives the even steps a painter expects.
pub type Color = Vec3;

/// Converts `0xRRGGBB`.
pub const fn rgb(hex: u32) -> Color {
    let [_, red, green, blue] = hex.to_be_bytes();
    vec3(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0)
}

/// Evenly spaced `0xRRGGBB` stops.
#[derive(Clone, Copy)]
pub struct Ramp(pub &'static [u32]);

impl Ramp {
    /// The colour at `tone`, which is clamped to `0..=1`.
    pub fn at(self, tone: f32) -> Color {
        let last = self.0.len() - 1;
        let position = tone.clamp(0.0, 1.0) * last as f32;
        let index = (position as usize).min(last - 1);
        rgb(self.0[index]).lerp(rgb(self.0[index + 1]), position - index as f32)
    }
}

pub const GRANITE: Ramp = Ramp(&[0x565c6c, 0x767d8a, 0x90959c, 0xa9aba8, 0xc6c4b8]);
pub const SANDSTONE: Ramp = Ramp(&[0x8e5f40, 0xb4845a, 0xcda36e, 0xdfbd88, 0xf0d9a8]);
pub const SLATE: Ramp = Ramp(&[0x343c5c, 0x475880, 0x5d7398, 0x7a92b0, 0xa2b8ca]);
pub const MARBLE: Ramp = Ramp(&[0x8a8c9e, 0xb0afb8, 0xcfcbc8, 0xe2ddd3, 0xf2ede0]);
pub const OAK: Ramp = Ramp(&[0x40261c, 0x643e26, 0x875832, 0xa67342, 0xc4955c]);
pub const BRASS: Ramp = Ramp(&[0x5e3a1c, 0x96672a, 0xc89a3e, 0xe8c464, 0xfff0b0]);
pub const VERDIGRIS: Ramp = Ramp(&[0x24524f, 0x377a70, 0x52a08c, 0x7cbfa4, 0xb0dcc0]);
pub const IRON: Ramp = Ramp(&[0x22242f, 0x3a3f4e, 0x596070, 0x848c9a, 0xbcc4cc]);
pub const LEAF: Ramp = Ramp(&[0x1a3a30, 0x2a5c38, 0x47823e, 0x75a648, 0xb0cc66]);
pub const TEAL: Ramp = Ramp(&[0x0e2c3c, 0x134c58, 0x1c7076, 0x349692, 0x6cc0b0]);
pub const CRIMSON: Ramp = Ramp(&[0x40102c, 0x741834, 0xa42438, 0xc8423e, 0xe47858]);
pub const LAPIS: Ramp = Ramp(&[0x161a48, 0x1f2c70, 0x2c4498, 0x4468b8, 0x7ca0d8]);
pub const FIRE: Ramp = Ramp(&[0xb82c1c, 0xf06820, 0xffa830, 0xffdc70, 0xfffad8]);
pub const ARCANE: Ramp = Ramp(&[0x184c90, 0x1888c0, 0x30cce8, 0x94f4f8, 0xf0ffff]);
pub const COPPER: Ramp = Ramp(&[0x54302a, 0x865036, 0xb47448, 0xd89c64, 0xf8d09c]);
pub const GOLD: Ramp = Ramp(&[0x7c4410, 0xc07c14, 0xf0b420, 0xffdc50, 0xfff8c0]);
pub const SILVER: Ramp = Ramp(&[0x46506c, 0x7c8aa8, 0xb4c2d8, 0xdee8f4, 0xffffff]);
pub const VIOLET: Ramp = Ramp(&[0x24144c, 0x42217c, 0x6a36ac, 0x955cd0, 0xc498ec]);
pub const NEBULA: Ramp = Ramp(&[0x6424b0, 0xa838e0, 0xe868f4, 0xfcb4fc, 0xfff4ff]);
pub const WATER: Ramp = Ramp(&[0x18486c, 0x226c8c, 0x3898ac, 0x7cccd0, 0xdcf8f4]);

/// Lights `albedo`, where a `light` of 1 changes nothing. Shadows lean to violet and
/// highlights to cream, which keeps both from looking like dirt or chalk.
pub fn shade(albedo: Color, light: f32) -> Color {
    if light < 1.0 {
        let light = light.max(0.0);
        albedo * Vec3::from(vec3(1.02, 1.06, 0.86).to_array().map(|e| libm::powf(light, e)))
    } else {
        albedo + (albedo * 0.7 + 0.16) * vec3(1.0, 0.95, 0.76) * (light - 1.0)
    }
}
