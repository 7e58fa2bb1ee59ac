//! The camera for things in the player's hands: at the origin, looking down -z.

use glam::{Mat3, Vec2, Vec3, vec2, vec3};

use super::Model;
use crate::picture::Picture;

const SIDE_TEXELS: usize = 192;
const CENTRE: Vec2 = Vec2::splat(SIDE_TEXELS as f32 / 2.0);
const FOCAL_TEXELS: f32 = 220.0;

pub fn render(model: &Model, zoom: f32) -> Picture {
    // The lights are swung overhead and aside, as light from behind the eye flattens a weapon.
    let from_lights = Mat3::from_rotation_y(-0.25) * Mat3::from_rotation_x(-0.4);
    super::render::render(model, [SIDE_TEXELS; 2], zoom, from_lights, |at| {
        (Vec3::ZERO, from_lights.transpose() * unproject(at, 1.0).normalize())
    })
}

/// Where on the canvas a point appears.
pub fn project(p: Vec3) -> Vec2 {
    CENTRE + vec2(p.x, -p.y) * FOCAL_TEXELS / -p.z
}

/// The point that appears `at` a canvas position and lies `depth` ahead.
pub fn unproject(at: Vec2, depth: f32) -> Vec3 {
    let slope = (at - CENTRE) / FOCAL_TEXELS;
    vec3(slope.x, -slope.y, -1.0) * depth
}
