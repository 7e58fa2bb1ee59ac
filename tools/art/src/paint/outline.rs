//! Signed distances to plane figures around the origin; negative is inside.

use glam::{Vec2, vec2};

use crate::math::{fold, heading};

/// A rectangle with square corners at every distance, as mitred mouldings have.
pub fn rect(p: Vec2, half_size: Vec2) -> f32 {
    (p.abs() - half_size).max_element()
}

pub fn rounded_rect(p: Vec2, half_size: Vec2, radius: f32) -> f32 {
    let corner = p.abs() - half_size + radius;
    corner.max(Vec2::ZERO).length() + corner.max_element().min(0.0) - radius
}

/// A star with one point straight up, its tips at radius `outer` and its notches at `inner`.
pub fn star(p: Vec2, points: u32, outer: f32, inner: f32) -> f32 {
    let p = fold(vec2(-p.y, p.x), points).abs();
    let tip = vec2(outer, 0.0);
    let edge = heading(0.5 / points as f32) * inner - tip;
    (p - tip).perp_dot(edge.normalize())
}

/// A wheel with tapering teeth whose tips are at `radius`.
pub fn cog(p: Vec2, teeth: u32, radius: f32) -> f32 {
    let p = fold(p, teeth).abs();
    let depth = radius * 2.6 / teeth as f32;
    let tooth = (p.x - radius).max(p.y - depth * 0.36 - (radius - p.x) * 0.3);
    tooth.min(p.length() - radius + depth)
}

/// A waxing crescent.
pub fn crescent(p: Vec2, radius: f32) -> f32 {
    (p.length() - radius).max(radius * 0.85 - p.distance(vec2(0.5, -0.2) * radius))
}

pub fn segment(p: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = (p - from).dot(to - from) / from.distance_squared(to);
    p.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

/// An arch that springs at y = 0 and whose sides run down for ever. It is round when `radius`
/// equals `half_width`, and ever more pointed beyond that.
pub fn arch(p: Vec2, half_width: f32, radius: f32) -> f32 {
    vec2(p.x.abs() + radius - half_width, p.y.min(0.0)).length() - radius
}

/// The figure between the y axis and a line of `points` that starts and ends on it.
pub fn profile(p: Vec2, points: &[Vec2]) -> f32 {
    let mut distance = f32::MAX;
    let mut inside = false;
    for pair in points.windows(2) {
        let from = pair[0];
        let to = pair[1];
        distance = distance.min(segment(p, from, to));
        let level = (from.y > p.y) != (to.y > p.y);
        inside ^= level && p.x < from.x + (to.x - from.x) * (p.y - from.y) / (to.y - from.y);
    }
    if inside { -distance } else { distance }
}
