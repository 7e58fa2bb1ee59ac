//! A square height field that wraps around at its edges.

use glam::{IVec2, Vec2, ivec2};

use crate::color::Color;
use crate::math::repeat;

pub(super) const SIDE: i32 = 128;
/// The side of one map cell.
pub const CELL_TEXELS: f32 = SIDE as f32;
/// The middle of a surface.
pub const CENTRE: Vec2 = Vec2::splat(CELL_TEXELS / 2.0);

/// The shortest form of `offset` on a surface that wraps around.
pub fn wrap(offset: Vec2) -> Vec2 {
    offset.map(|along| repeat(along, CELL_TEXELS))
}

/// One texel before lighting.
#[derive(Clone, Copy)]
pub struct Texel {
    pub color: Color,
    /// Towards the viewer; a plain wall's face is at about 0.
    pub height: f32,
    pub alpha: f32,
    pub glow: f32,
    /// The strength of highlights, from 0 for stone to 1 for polished metal.
    pub gloss: f32,
}

impl Texel {
    /// A hole. It lies far back, so that what borders it gets a bevelled edge.
    pub const CLEAR: Self = Self { alpha: 0.0, ..Self::matte(Color::ZERO, -20.0) };

    pub const fn glowing(color: Color, height: f32) -> Self {
        Self { glow: 1.0, ..Self::matte(color, height) }
    }

    pub const fn matte(color: Color, height: f32) -> Self {
        Self { color, height, alpha: 1.0, glow: 0.0, gloss: 0.0 }
    }

    pub const fn polished(color: Color, height: f32) -> Self {
        Self { gloss: 1.0, ..Self::matte(color, height) }
    }

    pub fn raised(self, texels: f32) -> Self {
        Self { height: self.height + texels, ..self }
    }

    /// Adds the light of something nearby, which stays visible in the dark.
    pub fn bathed(self, light: Color, amount: f32) -> Self {
        Self { glow: self.glow.max(amount), ..self.tinted(light, amount * 0.7) }
    }

    pub fn tinted(self, color: Color, amount: f32) -> Self {
        Self { color: self.color.lerp(color, amount), ..self }
    }
}

/// One cell's worth of texels.
pub struct Surface(Vec<Texel>);

impl Surface {
    /// Asks `texel_at` for the centre of each texel.
    pub fn from_fn(texel_at: impl Fn(Vec2) -> Texel) -> Self {
        Self((0..SIDE * SIDE).map(|index| texel_at(centre_of(index))).collect())
    }

    /// Replaces the texels for which `layer`, given the position and what is there, has one.
    pub fn paint(mut self, layer: impl Fn(Vec2, Texel) -> Option<Texel>) -> Self {
        for (index, texel) in (0..).zip(&mut self.0) {
            *texel = layer(centre_of(index), *texel).unwrap_or(*texel);
        }
        self
    }

    /// Like [`Self::paint`], but within `reach` of `centre`, and with positions relative to it.
    pub fn stamp(
        &mut self,
        centre: Vec2,
        reach: i32,
        brush: impl Fn(Vec2, Texel) -> Option<Texel>,
    ) {
        for y in -reach..=reach {
            for x in -reach..=reach {
                let at = centre.floor().as_ivec2() + ivec2(x, y);
                let texel = &mut self.0[index_of(at)];
                *texel = brush(at.as_vec2() + 0.5 - centre, *texel).unwrap_or(*texel);
            }
        }
    }

    pub fn at(&self, at: IVec2) -> Texel {
        self.0[index_of(at)]
    }
}

fn centre_of(index: i32) -> Vec2 {
    ivec2(index % SIDE, index / SIDE).as_vec2() + 0.5
}

fn index_of(at: IVec2) -> usize {
    (at.y.rem_euclid(SIDE) * SIDE + at.x.rem_euclid(SIDE)) as usize
}
