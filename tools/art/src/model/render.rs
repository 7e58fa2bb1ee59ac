//! Lights a model and renders it as a cut-out sprite.

use glam::{Mat3, Vec2, Vec3, vec2, vec3};

use super::{Model, Solid};
use crate::color::{Color, rgb, shade};
use crate::math::smoothstep;
use crate::picture::{Picture, Pixel};

/// A rotated grid, which resolves near-vertical and near-horizontal edges best.
const SAMPLES: [Vec2; 4] = [vec2(-0.1, -0.3), vec2(0.3, -0.1), vec2(0.1, 0.3), vec2(-0.3, 0.1)];
const TO_KEY_LIGHT: Vec3 = vec3(-0.5, 0.62, 0.6);
const TO_RIM_LIGHT: Vec3 = vec3(0.88, 0.3, -0.36);
const MOONLIGHT: Color = rgb(0x9cc4f0);

/// Renders what a camera sees; `ray_at` gives the origin and direction for a canvas position.
pub(super) fn render(
    model: &Model,
    size_texels: [usize; 2],
    zoom: f32,
    to_model: Mat3,
    ray_at: impl Fn(Vec2) -> (Vec3, Vec3),
) -> Picture {
    let picture = Picture::zoomed(size_texels, zoom, |p| {
        let sample = |offset: Vec2| sample(model, to_model, ray_at(p + offset / zoom), offset);
        let hits: Vec<Pixel> = SAMPLES.into_iter().filter_map(sample).collect();
        if hits.len() * 2 < SAMPLES.len() {
            return Pixel::default();
        }
        let share = 1.0 / hits.len() as f32;
        let color = hits.iter().map(|hit| hit.color * share).sum();
        Pixel { color, alpha: 1.0, glow: hits.iter().map(|hit| hit.glow * share).sum() }
    });
    contoured(&picture)
}

fn sample(
    model: &Model,
    to_model: Mat3,
    (eye, direction): (Vec3, Vec3),
    scatter: Vec2,
) -> Option<Pixel> {
    let (part, p) = model.trace(to_model * eye, to_model * direction)?;
    let material = (part.paint)(p);
    let outward = normal(&part.solid, p);

    // Each sample sees the lamp in a slightly different place, which softens shadows.
    let to_lamp = to_model * (TO_KEY_LIGHT + scatter.extend(0.0) * 0.4).normalize();
    let lit = if model.trace(p + outward * 0.6, to_lamp).is_some() { 0.3 } else { 1.0 };
    let openness = |reach: f32| (model.clearance(p + outward * reach, reach) / reach).max(0.0);
    let open = (openness(1.5) + openness(4.0)) / 2.0;

    let facing = to_model.transpose() * outward;
    let key = smoothstep(-0.25, 1.1, facing.dot(TO_KEY_LIGHT)) * lit;
    let light = key * 0.52 + facing.y * 0.05 + open * 0.24 - 0.48;
    let sheen = reflection(direction.reflect(facing), lit) * material.gloss * open;
    let tone = material.tone + (light + sheen) * (1.0 - material.glow * 0.6);
    // Below its ramp a material keeps darkening, so that deep hollows stay readable.
    let color = shade(material.ramp.at(tone), 1.0 + tone.min(0.0));
    let rim =
        smoothstep(0.45, 0.95, facing.dot(TO_RIM_LIGHT)) * open * (0.14 + material.gloss * 0.22);
    Some(Pixel {
        color: color.lerp(MOONLIGHT, rim * (1.0 - material.glow)),
        alpha: 1.0,
        glow: material.glow,
    })
}

/// What polish adds to a tone: a dark band at the horizon, a warm floor and the lamp's glint.
fn reflection(mirrored: Vec3, lit: f32) -> f32 {
    let horizon = smoothstep(0.45, 0.1, (mirrored.y + 0.3).abs());
    let window = smoothstep(0.22, 0.05, (mirrored.x + 0.6).abs());
    smoothstep(0.78, 0.97, mirrored.dot(TO_KEY_LIGHT)) * 0.34 * lit + window * 0.16 * lit
        - horizon * 0.19
        + smoothstep(-0.6, -1.0, mirrored.y) * 0.16
}

fn normal(solid: &Solid, p: Vec3) -> Vec3 {
    let slope = |axis: Vec3| solid.distance(p + axis * 0.2) - solid.distance(p - axis * 0.2);
    Vec3::from(Vec3::AXES.map(slope)).normalize_or(Vec3::Z)
}

/// Darkens the underside and right of the silhouette, to lift it off walls of its own colour.
fn contoured(picture: &Picture) -> Picture {
    let clear = |x, y| x < picture.width && y < picture.height && picture.at(x, y).alpha == 0.0;
    picture.map(|p, pixel| {
        let [x, y] = (p * picture.zoom).to_array().map(|along| along as usize);
        let edge = f32::from(clear(x + 1, y) || clear(x, y + 1)) * (1.0 - pixel.glow);
        Pixel { color: shade(pixel.color, 1.0 - edge * 0.2), ..pixel }
    })
}
