//! Wood grain and boards.

use glam::{Vec2, vec2};

use super::Texel;
use super::masonry::Block;
use crate::color::OAK;
use crate::math::{smoothstep, terrace};
use crate::noise::{jitter, noise};

/// The board `id` at `p`, its grain along x and its colour around `tone` of the oak ramp.
pub fn grain(p: Vec2, id: u32, tone: f32) -> Texel {
    // Contours of a slowly swelling field give the arches of flat-sawn timber.
    let growth = p.y / 4.0 + noise(2, 7, id).fractal(p, 2) * 2.4;
    let ring = growth.rem_euclid(1.0);
    let late_wood = terrace(smoothstep(0.45, 0.9, ring), 2.0);
    let streak = terrace(noise(3, 40, id).smooth(p), 2.0);
    let tone = tone + jitter(id, 0) * 0.07 + streak * 0.06 - late_wood * 0.11;
    Texel::matte(OAK.at(tone + 0.04), -late_wood * 0.1)
}

/// Like [`grain`], with the grain along y.
pub fn upright_grain(p: Vec2, id: u32, tone: f32) -> Texel {
    grain(vec2(p.y, p.x), id, tone)
}

/// Gives `wood` the eased edges of the board `block`, and the gap around it.
pub fn board(block: Block, wood: Texel) -> Texel {
    if block.inset < 0.6 { Texel::matte(OAK.at(0.12), wood.height - 1.8) } else { wood }
}
