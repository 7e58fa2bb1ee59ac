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
pub struct Surface {
    /// The samples across each texel. Each becomes a pixel of the picture.
    pub(super) zoom: i32,
    samples: Vec<Texel>,
}

impl Surface {
    /// Asks `texel_at` for the centre of each texel.
    pub fn from_fn(texel_at: impl Fn(Vec2) -> Texel) -> Self {
        Self::zoomed(1.0, texel_at)
    }

    /// Like [`Self::from_fn`], with a whole number of samples across each texel.
    pub fn zoomed(zoom: f32, texel_at: impl Fn(Vec2) -> Texel) -> Self {
        let zoom = zoom as i32;
        let centres = (0..SIDE * zoom * SIDE * zoom).map(|index| centre_of(index, zoom));
        Self { zoom, samples: centres.map(texel_at).collect() }
    }

    /// Replaces the texels for which `layer`, given the position and what is there, has one.
    pub fn paint(mut self, layer: impl Fn(Vec2, Texel) -> Option<Texel>) -> Self {
        for (index, texel) in (0..).zip(&mut self.samples) {
            *texel = layer(centre_of(index, self.zoom), *texel).unwrap_or(*texel);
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
        let zoom = self.zoom;
        let reach = reach * zoom;
        for y in -reach..=reach {
            for x in -reach..=reach {
                let at = (centre * zoom as f32).floor().as_ivec2() + ivec2(x, y);
                let texel = &mut self.samples[index_of(at, zoom)];
                let p = (at.as_vec2() + 0.5) / zoom as f32 - centre;
                *texel = brush(p, *texel).unwrap_or(*texel);
            }
        }
    }

    /// The sample in a column and a row.
    pub fn at(&self, at: IVec2) -> Texel {
        self.samples[index_of(at, self.zoom)]
    }
}

fn centre_of(index: i32, zoom: i32) -> Vec2 {
    let side = SIDE * zoom;
    (ivec2(index % side, index / side).as_vec2() + 0.5) / zoom as f32
}

fn index_of(at: IVec2, zoom: i32) -> usize {
    let side = SIDE * zoom;
    (at.y.rem_euclid(side) * side + at.x.rem_euclid(side)) as usize
}
