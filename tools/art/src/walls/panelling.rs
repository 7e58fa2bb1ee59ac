//! Oak panelling.

use glam::{Vec2, vec2};

use crate::color::{BRASS, shade};
use crate::math::{dome, repeat};
use crate::paint::timber::{grain, upright_grain};
use crate::paint::{Surface, Texel, metal, outline};

const CORNICE_BOTTOM: f32 = 12.0;
const SKIRTING_TOP: f32 = 117.0;

pub fn wood() -> Surface {
    Surface::from_fn(|p| trim(p).unwrap_or_else(|| panels(p))).paint(|p, _| {
        let stud = vec2(repeat(p.x, 64.0), p.y - 80.0);
        metal::round(BRASS, stud.length(), 2.4, 4.5)
    })
}

/// The cornice and skirting, which run on through every wall that goes with the panelling.
pub fn trim(p: Vec2) -> Option<Texel> {
    let height = match p.y {
        ..3.0 => 6.0,
        ..8.0 if repeat(p.x, 8.0).abs() < 2.0 || p.y < 4.0 => 4.5,
        ..8.0 => 2.0,
        ..CORNICE_BOTTOM => 2.0 + dome(p.y - 10.0, 2.2),
        ..SKIRTING_TOP => return None,
        ..120.0 => 2.0 + dome(p.y - 119.5, 2.8),
        _ => 3.6,
    };
    Some(grain(p, 1, 0.45).raised(height))
}

fn panels(p: Vec2) -> Texel {
    if (p.y - 80.0).abs() < 3.0 {
        return grain(p, 2, 0.58).raised(1.5 + dome(p.y - 80.0, 3.2));
    }
    let x = repeat(p.x - 32.0, 64.0);
    let (middle, half_height) = if p.y < 80.0 { (45.0, 28.0) } else { (100.0, 13.0) };
    let local = vec2(x, p.y - middle);
    let mut inset = -outline::rect(local, vec2(26.0, half_height));
    if p.y < 80.0 {
        // The tall panels have scooped corners.
        inset = inset.min(local.abs().distance(vec2(26.0, half_height)) - 7.0);
    }
    let id = 10 + (p.x / 64.0) as u32 + 2 * u32::from(p.y < 80.0);
    match inset {
        ..0.0 if x.abs() > 26.0 => upright_grain(p, 3, 0.42).raised(1.0),
        ..0.0 => grain(p, 4, 0.42).raised(1.0),
        ..2.0 => upright_grain(p, 3, 0.56).raised(1.6 - inset * 0.7),
        ..3.0 => upright_grain(p, id, 0.3).raised(-1.8),
        _ => {
            let mut field = upright_grain(p, id, 0.62).raised((inset - 7.0).min(0.0) * 0.45);
            field.color = shade(field.color, 1.0 - local.y / half_height * 0.05);
            field
        }
    }
}
