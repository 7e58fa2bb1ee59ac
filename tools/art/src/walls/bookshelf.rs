//! A bookcase set into the oak panelling.

use glam::{Vec2, vec2};

use super::panelling::wood;
use crate::color::{BRASS, CRIMSON, LAPIS, LEAF, OAK, Ramp, SANDSTONE, TEAL};
use crate::math::{dome, repeat};
use crate::noise::{hash, jitter, random};
use crate::paint::timber::{grain, upright_grain};
use crate::paint::{Surface, Texel, metal, outline};

const LEFT: f32 = 7.0;
const RIGHT: f32 = 121.0;
/// The top of each shelf board.
const SHELVES: [f32; 4] = [36.0, 62.0, 88.0, 114.0];
const BACK_HEIGHT: f32 = -9.0;
const BINDINGS: [Ramp; 7] = [CRIMSON, TEAL, OAK, LAPIS, SANDSTONE, CRIMSON, LEAF];

/// Something on a shelf, drawn with the middle of its foot at the origin.
type Curio = fn(Vec2) -> Option<Texel>;

pub fn bookshelf() -> Surface {
    let mut case = wood().paint(|p, _| carcass(p));
    let curios: [(f32, Curio); 4] =
        [(92.0, scrolls), (38.0, globe), (78.0, hourglass), (26.0, pile)];
    for (shelf, (floor, (curio_x, curio))) in (0..).zip(SHELVES.into_iter().zip(curios)) {
        case.stamp(vec2(curio_x, floor), 22, |p, _| curio(p).filter(|_| p.y < 0.0));
        shelve(&mut case, hash(shelf, 0), LEFT, curio_x - 12.0, floor);
        shelve(&mut case, hash(shelf, 1), curio_x + 12.0, RIGHT, floor);
    }
    case
}

fn carcass(p: Vec2) -> Option<Texel> {
    if !(12.0..117.0).contains(&p.y) || !(LEFT - 2.0..RIGHT + 2.0).contains(&p.x) {
        None
    } else if !(LEFT..RIGHT).contains(&p.x) {
        Some(upright_grain(p, 3, 0.56).raised(1.6))
    } else if SHELVES.iter().any(|top| (0.0..3.0).contains(&(p.y - top))) {
        Some(grain(p, 5, 0.62).raised(1.0))
    } else {
        Some(upright_grain(p, 6, 0.2).raised(BACK_HEIGHT))
    }
}

/// Fills a stretch of shelf with sets of matching volumes.
fn shelve(case: &mut Surface, seed: u32, mut left: f32, right: f32, floor: f32) {
    let mut set = seed;
    while right - left >= 3.0 {
        if random(seed, left as u32) < 0.6 {
            set = hash(set, 1);
        }
        let size =
            vec2((4.0 + random(set, 2) * 3.5).min(right - left), 14.0 + random(set, 3) * 7.5)
                .floor();
        let fading = jitter(seed, left as u32) * 0.08;
        case.stamp(vec2(left + size.x / 2.0, floor), 22, |p, _| spine(p, size, set, fading));
        left += size.x;
    }
}

fn spine(p: Vec2, size: Vec2, set: u32, fading: f32) -> Option<Texel> {
    if p.x.abs() > size.x / 2.0 || !(-size.y..0.0).contains(&p.y) {
        return None;
    }
    let from_top = (size.y + p.y) as u32;
    let label =
        random(set, 5) < 0.55 && (5..8).contains(&from_top) && p.x.abs() < size.x / 2.0 - 1.0;
    let leather =
        BINDINGS[hash(set, 4) as usize % BINDINGS.len()].at(0.52 + fading).lerp(OAK.at(0.45), 0.3);
    let color = if label {
        SANDSTONE.at(0.9)
    } else if from_top == 2 || p.y.floor() == -3.0 {
        leather.lerp(BRASS.at(0.75), 0.75)
    } else {
        leather
    };
    Some(Texel::matte(color, dome(p.x + 0.5, size.x / 2.0) * 0.8 - 2.0 + fading * 8.0))
}

fn scrolls(p: Vec2) -> Option<Texel> {
    let ends = [(-7.0, -3.5), (0.0, -3.5), (7.0, -3.5), (-3.5, -9.5), (3.5, -9.5)];
    let radius = ends.map(|end| p.distance(end.into())).into_iter().fold(f32::MAX, f32::min);
    let tone = if (0.8..1.9).contains(&radius) { 0.25 } else { 1.0 };
    (radius < 3.5).then(|| Texel::matte(SANDSTONE.at(tone), -1.0))
}

fn globe(p: Vec2) -> Option<Texel> {
    let local = p + vec2(0.0, 12.0);
    let radius = local.length();
    if radius < 6.8 {
        let ecliptic = (local.y + local.x * 0.4).abs() < 0.7;
        let ramp = if ecliptic { BRASS } else { LAPIS };
        return Some(Texel::polished(ramp.at(0.75), dome(radius, 7.0) - 4.0));
    }
    let meridian = (radius - 8.7).abs() - 0.8;
    let foot = (p.x.abs() - 6.0 - p.y * 1.6).max(-3.5 - p.y);
    metal::embossed(BRASS, meridian.min(foot), -2.0)
}

fn hourglass(p: Vec2) -> Option<Texel> {
    let local = (p + vec2(0.0, 9.0)).abs();
    let caps = outline::rect(local - vec2(0.0, 8.0), vec2(7.0, 1.0));
    let posts = outline::rect(local - vec2(5.5, 0.0), vec2(0.6, 8.0));
    let sand = p.y > -5.0 + local.x * 0.4 || repeat(p.y + 11.0, 40.0).abs() < 2.0;
    let color = if sand { SANDSTONE.at(1.0) } else { TEAL.at(0.95) };
    let bulb = local.y < 7.0 && local.x < 0.8 + dome(local.y - 5.5, 5.0) * 0.65;
    metal::embossed(BRASS, caps.min(posts), -2.0).or(bulb.then(|| Texel::polished(color, -2.0)))
}

/// Three folios lying flat.
fn pile(p: Vec2) -> Option<Texel> {
    let folio = (-p.y / 5.0) as u32;
    let on_its_side = vec2(p.y + folio as f32 * 5.0 + 2.5, p.x - 10.0 + (folio % 2) as f32 * 2.0);
    spine(on_its_side, vec2(5.0, 20.0 - folio as f32 * 2.0), folio + 3, 0.05).filter(|_| folio < 3)
}
