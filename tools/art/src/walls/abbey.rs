//! The abbey's limestone, and its windows, which are larger than a cell and so come in pieces.

use glam::{Vec2, vec2};

use super::glazing::{Pane, leaded};
use super::sandstone::DRESSED;
use crate::color::{ARCANE, CRIMSON, FIRE, IRON, LAPIS, Ramp, VIOLET};
use crate::math::{dome, fold, heading, repeat, smoothstep, terrace, turns_of};
use crate::noise::{hash, jitter};
use crate::paint::masonry::{Bond, Stonework, voussoir};
use crate::paint::{CELL_TEXELS, Surface, Texel, outline};

const LIMESTONE: Stonework = Stonework {
    ramp: Ramp(&[0x8a7468, 0xac9680, 0xc6b296, 0xdac8aa, 0xeee0c4]),
    mortar: 0x8c7a6c,
    variety: 0.2,
    roughness: 0.7,
    seed: 71,
    ..DRESSED
};

/// The radius of the rose's glass. With its frame it fills three cells by three.
const ROSE_RADIUS: f32 = 168.0;
const ROSE_PETALS: u32 = 12;
/// Where the lancet's arch springs, in a picture that is two cells tall.
const LANCET_SPRING: Vec2 = vec2(64.0, 84.0);
const LANCET_SILL_Y: f32 = 232.0;

pub fn limestone() -> Surface {
    let bond = Bond::courses(&[
        (32, &[10, 70]),
        (32, &[0, 40, 94]),
        (32, &[20, 62, 108]),
        (32, &[4, 48, 84]),
    ]);
    Surface::from_fn(|p| LIMESTONE.laid(&bond, p))
}

/// One of the nine pieces of the rose window, which are counted row by row from 0.
pub fn rose(piece: u8) -> Surface {
    let corner = (vec2(f32::from(piece % 3), f32::from(piece / 3)) - 1.5) * CELL_TEXELS;
    limestone().paint(|p, _| {
        let local = corner + p;
        match local.length() - ROSE_RADIUS {
            ..0.0 => Some(traceried(local, rose_openings(local), rose_pane)),
            outside @ ..20.0 => Some(frame(p, outside, 20.0)),
            _ => None,
        }
    })
}

/// The distance to the nearest opening of the rose: its eye, a petal, or a roundel between two tips.
fn rose_openings(p: Vec2) -> f32 {
    let along = fold(p, ROSE_PETALS);
    let wedge = along.y.abs() - along.x * 0.268 + 4.0;
    let tip = outline::arch(vec2(along.y, 112.0 - along.x), 26.0, 44.0);
    let petal = wedge.max(tip).max(48.0 - p.length());
    (p.length() - 40.0).min(petal).min(rose_roundel(p).length() - 15.0)
}

/// The offset from the middle of the nearest of the rose's roundels.
fn rose_roundel(p: Vec2) -> Vec2 {
    let half_petal = heading(0.5 / ROSE_PETALS as f32);
    fold(half_petal.rotate(p), ROSE_PETALS) - vec2(149.0, 0.0)
}

/// A sun in the eye, and petals that cool from gold at their roots to ruby or sapphire.
fn rose_pane(p: Vec2) -> Pane {
    let radius = p.length();
    if radius < 44.0 {
        return match outline::star(p, ROSE_PETALS, 39.0, 22.0) {
            _ if radius < 15.0 => (1, FIRE.at(1.0)),
            ..0.0 => (2, FIRE.at(0.74)),
            _ => (3, CRIMSON.at(0.7)),
        };
    }
    if rose_roundel(p).length() < 17.0 {
        return if rose_roundel(p).length() < 7.0 { (4, FIRE.at(0.95)) } else { (5, FIRE.at(0.4)) };
    }
    let petal = (turns_of(p) * ROSE_PETALS as f32 + 0.5).rem_euclid(ROSE_PETALS as f32) as u32;
    let along = fold(p, ROSE_PETALS);
    let medallion = along.distance(vec2(113.0, 0.0));
    let chevron = ((along.x + along.y.abs()) / 18.0) as u32;
    let field =
        if petal.is_multiple_of(2) { CRIMSON.at(0.72) * 1.15 } else { LAPIS.at(0.72) * 1.3 };
    match (medallion, chevron) {
        (..7.0, _) => (6, FIRE.at(0.95)),
        (..15.0, _) => (7, if petal.is_multiple_of(2) { FIRE.at(0.6) } else { ARCANE.at(0.55) }),
        (_, ..=4) => (8 + chevron, FIRE.at(1.2 - chevron as f32 * 0.19)),
        _ => (8 + chevron, field * (1.0 + jitter(hash(petal, chevron), 0) * 0.12)),
    }
}

/// The head (0) or the foot (1) of a tall window of two lights.
pub fn lancet(piece: u8) -> Surface {
    const HALF_WIDTH: f32 = 36.0;
    const ARCH_RADIUS: f32 = 76.0;
    limestone().paint(|p, _| {
        let whole = p + vec2(0.0, f32::from(piece) * CELL_TEXELS);
        let local = whole - LANCET_SPRING;
        if whole.y > LANCET_SILL_Y {
            let is_sill = whole.y < LANCET_SILL_Y + 10.0 && local.x.abs() < HALF_WIDTH + 16.0;
            return is_sill.then(|| frame(p, whole.y - LANCET_SILL_Y, 10.0).raised(2.0));
        }
        match outline::arch(local, HALF_WIDTH, ARCH_RADIUS) {
            ..0.0 => {
                let light = outline::arch(vec2(local.x.abs() - 18.0, local.y - 14.0), 15.0, 30.0);
                let oculus = local.distance(vec2(0.0, -28.0)) - 17.0;
                Some(traceried(local, light.min(oculus), lancet_pane))
            }
            outside => {
                let block = voussoir(local, HALF_WIDTH, ARCH_RADIUS, 12.0, 18.0)?;
                Some(spill(LIMESTONE.dressed(block, p).raised(2.5), outside))
            }
        }
    })
}

/// Amber quarries with a chain of jewels down each light, under a ruby oculus.
fn lancet_pane(p: Vec2) -> Pane {
    let oculus = p - vec2(0.0, -28.0);
    if oculus.length() < 19.0 {
        let is_star = outline::star(oculus, 4, 15.0, 6.0) < 0.0;
        return if is_star { (1, FIRE.at(0.9)) } else { (2, CRIMSON.at(0.75)) };
    }
    let light = vec2(p.x.abs() - 18.0, p.y);
    let quarry = (vec2(light.y + light.x * 1.5, light.y - light.x * 1.5) / 22.0 + 8.5).floor();
    let id = hash(quarry.x as u32, quarry.y as u32);
    let jewels = [CRIMSON.at(0.75), LAPIS.at(0.85), VIOLET.at(0.7)];
    if quarry.x == quarry.y {
        (id, jewels[quarry.x as usize % jewels.len()] * 1.15)
    } else {
        (id, FIRE.at(0.52 + smoothstep(0.0, 150.0, p.y) * 0.26 + jitter(id, 0) * 0.08))
    }
}

/// Glass where the distance to the nearest `opening` is negative, and stone bars elsewhere.
fn traceried(p: Vec2, opening: f32, pane: fn(Vec2) -> Pane) -> Texel {
    match opening {
        ..0.0 => {
            leaded(p, pane).map_or(Texel::matte(IRON.at(0.1), -3.0), |it| Texel::glowing(it, -3.0))
        }
        _ => Texel::matte(LIMESTONE.ramp.at(0.3), opening.min(3.0) - 2.0),
    }
}

/// A frame of two round mouldings, at the distance `outside` from the glass.
fn frame(p: Vec2, outside: f32, width: f32) -> Texel {
    let face = Stonework { variety: 0.0, roughness: 0.3, ..LIMESTONE }.face(3, p);
    let roll = dome(repeat(outside - width / 4.0, width / 2.0), width / 4.0);
    spill(face.raised(1.0 + roll), outside)
}

/// Adds the light that a window throws on the stone beside it.
fn spill(stone: Texel, outside: f32) -> Texel {
    stone.bathed(FIRE.at(0.5), terrace(smoothstep(9.0, 0.0, outside), 3.0) * 0.4)
}
