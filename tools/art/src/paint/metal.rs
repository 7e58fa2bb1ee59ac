//! Metal fittings.

use glam::Vec2;

use super::Texel;
use crate::color::Ramp;
use crate::math::{dome, terrace};
use crate::noise::noise;

/// Hammered sheet metal at `p`.
pub fn sheet(ramp: Ramp, p: Vec2, height: f32) -> Texel {
    let tarnish = terrace(noise(8, 8, 70).fractal(p, 3), 2.0);
    Texel::polished(ramp.at(0.5 + tarnish * 0.08), height + tarnish * 0.15)
}

/// A round bar or rivet head at `offset` from its middle, lying on the height `base`.
pub fn round(ramp: Ramp, offset: f32, radius: f32, base: f32) -> Option<Texel> {
    (offset.abs() < radius).then(|| Texel::polished(ramp.at(0.56), base + dome(offset, radius)))
}

/// An ornament with chamfered faces, at the signed `distance` from its outline.
pub fn embossed(ramp: Ramp, distance: f32, base: f32) -> Option<Texel> {
    (distance < 0.0).then(|| Texel::polished(ramp.at(0.54), base + 0.7 - distance * 0.9))
}
