//! One bay of a sandstone arcade.

use glam::{Vec2, vec2};

use super::sandstone::{DRESSED, FRIEZE_BOTTOM, PLINTH_TOP, moulding};
use crate::color::{BRASS, TEAL};
use crate::math::{dome, repeat};
use crate::paint::masonry::{Bond, voussoir};
use crate::paint::{Surface, Texel, metal, outline};

const SPRING: Vec2 = vec2(64.0, 62.0);
const HALF_SPAN: f32 = 50.0;

pub fn arch() -> Surface {
    let bond =
        Bond::courses(&[(5, &[0]), (13, &[18, 50, 78, 110]), (13, &[0, 36, 92]), (97, &[20, 108])]);
    Surface::from_fn(|p| {
        let local = p - SPRING;
        let from_pier = vec2(repeat(p.x, 128.0), p.y);
        let keystone = p.y < 16.0 && local.x.abs() < 8.0 - p.y * 0.16;
        if keystone {
            let star = outline::star(vec2(local.x, p.y - 8.0), 4, 6.0, 2.4);
            metal::embossed(BRASS, star, 6.0).unwrap_or(moulding(p, 6.0))
        } else if p.y > SPRING.y - 2.0 {
            pier(from_pier).unwrap_or(Texel::CLEAR)
        } else if local.length() < HALF_SPAN {
            Texel::CLEAR
        } else if p.y < 4.0 {
            moulding(p, 4.0)
        } else if let Some(block) = voussoir(local, HALF_SPAN, HALF_SPAN, 12.0, 13.6) {
            DRESSED.dressed(block, p).raised(2.5).tinted(DRESSED.ramp.at(0.9), 0.25)
        } else {
            roundel(from_pier - vec2(0.0, FRIEZE_BOTTOM - 6.0))
                .unwrap_or_else(|| DRESSED.laid(&bond, p))
        }
    })
}

fn roundel(p: Vec2) -> Option<Texel> {
    match p.length() {
        ..9.0 => metal::embossed(BRASS, outline::star(p, 8, 8.5, 3.8), 0.5)
            .or(Some(Texel::matte(TEAL.at(0.58), 0.0))),
        radius @ ..12.0 => Some(moulding(p, 1.0 + dome(radius - 10.5, 1.8))),
        _ => None,
    }
}

/// The column that two bays share; x is measured from its axis.
fn pier(p: Vec2) -> Option<Texel> {
    let below_spring = p.y - SPRING.y;
    let below_plinth = p.y - PLINTH_TOP - 10.0;
    let (half_width, height) = match (below_spring, below_plinth) {
        (..3.0, _) => (17.0, 7.0),
        (..9.0, _) => (
            16.0 - (below_spring - 3.0) * 0.7,
            6.0 - below_spring * 0.3 + dome(repeat(p.x, 5.0), 2.5) * 0.6,
        ),
        (..12.0, _) => (13.0, 4.0 + dome(below_spring - 10.5, 1.8)),
        (_, ..0.0) => (11.0, dome(p.x, 11.5) * 0.5 - dome(repeat(p.x - 2.5, 5.0), 1.6) - 1.0),
        (_, ..5.0) => (11.5 + dome(below_plinth - 2.5, 2.6), 4.0 + dome(below_plinth - 2.5, 2.6)),
        _ => (16.0, 6.5),
    };
    (p.x.abs() < half_width).then(|| moulding(p, height))
}
