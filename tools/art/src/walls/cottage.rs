//! The village's half-timbered walls.

use glam::{Vec2, vec2};

use crate::color::{FIRE, OAK, Ramp};
use crate::math::{repeat, smoothstep, terrace};
use crate::noise::noise;
use crate::paint::{CELL_TEXELS, Surface, Texel, outline};

const PLASTER: Ramp = Ramp(&[0xb8a890, 0xd8ccb0, 0xeee4cc]);

/// Plaster between posts and rails, with a brace from each lower corner.
pub fn timbered() -> Surface {
    framed(|p| {
        let mirrored = vec2((p.x - 64.0).abs(), p.y);
        (outline::segment(mirrored, vec2(60.0, 124.0), vec2(4.0, 8.0)) - 4.0).min(mirrored.x - 4.0)
    })
}

/// The same wall with a window, behind which a fire burns.
pub fn casement() -> Surface {
    let studs = |p: Vec2| ((p.x - 64.0).abs() - 30.0).abs().min((p.y - 88.0).abs()) - 4.0;
    framed(studs).paint(|p, _| {
        let local = p - vec2(64.0, 56.0);
        let bars = local.x.abs().min(repeat(local.y - 8.0, 16.0).abs() + 0.8) - 1.8;
        match outline::rect(local, vec2(22.0, 24.0)) {
            ..0.0 if bars > 0.0 => {
                let warmth = terrace(smoothstep(-30.0, 24.0, local.y), 4.0);
                Some(Texel::glowing(FIRE.at(0.45 + warmth * 0.35), -2.0))
            }
            ..4.0 => Some(Texel::matte(OAK.at(0.3), 2.0).bathed(FIRE.at(0.3), 0.3)),
            _ => None,
        }
    })
}

/// A cell's frame of oak, with more timbers where the distance `infill` is negative.
fn framed(infill: impl Fn(Vec2) -> f32) -> Surface {
    Surface::from_fn(|p| {
        let edge = p.map(|along| repeat(along, CELL_TEXELS).abs()).min_element() - 6.0;
        let grain = terrace(noise(24, 24, 5).fractal(p, 2), 2.0);
        match edge.min(infill(p)) {
            inside @ ..0.0 => Texel::matte(OAK.at(0.2 + grain * 0.08), (-inside).min(2.0)),
            _ => Texel::matte(PLASTER.at(0.55 + grain * 0.12), grain * 0.3 - 1.0),
        }
    })
}
