//! What solids are made of.

use crate::color::{self, Ramp};

/// Light moves a material up and down its ramp, so models share the textures' palette.
#[derive(Clone, Copy)]
pub struct Material {
    pub ramp: Ramp,
    /// The place on the ramp under middling light.
    pub tone: f32,
    /// From 0 for stone to 1 for polished metal.
    pub gloss: f32,
    pub glow: f32,
}

pub const BRASS: Material = Material::polished(color::BRASS, 0.5);
pub const IRON: Material = Material { gloss: 0.6, ..Material::matte(color::IRON, 0.45) };
pub const STEEL: Material =
    Material::polished(Ramp(&[0x262c40, 0x4c5872, 0x8492a6, 0xbcc8d2, 0xf4f8f8]), 0.5);
pub const ENAMEL: Material = Material { gloss: 0.7, ..Material::matte(color::TEAL, 0.55) };
pub const WOOD: Material = Material { gloss: 0.3, ..Material::matte(color::OAK, 0.4) };
pub const STARLIGHT: Material = Material::glowing(color::ARCANE, 0.72);
pub const EMBER: Material = Material::glowing(color::FIRE, 0.5);

impl Material {
    pub const fn matte(ramp: Ramp, tone: f32) -> Self {
        Self { ramp, tone, gloss: 0.0, glow: 0.0 }
    }

    pub const fn polished(ramp: Ramp, tone: f32) -> Self {
        Self { gloss: 1.0, ..Self::matte(ramp, tone) }
    }

    pub const fn glowing(ramp: Ramp, tone: f32) -> Self {
        Self { glow: 1.0, ..Self::matte(ramp, tone) }
    }

    pub const fn lightened(self, tone: f32) -> Self {
        Self { tone: self.tone + tone, ..self }
    }
}
