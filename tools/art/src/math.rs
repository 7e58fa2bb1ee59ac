//! Scalar helpers and plane geometry that give the same bits on every platform.

use std::f32::consts::TAU;

use glam::Vec2;

/// Eases from 0 at `from` to 1 at `to`; `to` may be the smaller.
pub fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Decays exponentially from 1 at zero, to a part in e at `scale`.
pub fn falloff(x: f32, scale: f32) -> f32 {
    libm::expf(-x / scale)
}

/// Rounds to the nearest multiple of `1 / steps`, which turns gradients into clusters.
pub fn terrace(x: f32, steps: f32) -> f32 {
    (x * steps).round() / steps
}

/// The offset from the nearest multiple of `period`.
pub fn repeat(x: f32, period: f32) -> f32 {
    x - (x / period).round() * period
}

/// The height of a half-round moulding at `offset` from its middle.
pub fn dome(offset: f32, radius: f32) -> f32 {
    (radius * radius - offset * offset).max(0.0).sqrt()
}

/// The sine of an angle in turns.
pub fn wave(turns: f32) -> f32 {
    libm::sinf(turns * TAU)
}

/// The unit vector at an angle in turns.
pub fn heading(turns: f32) -> Vec2 {
    Vec2::from_angle(turns * TAU)
}

/// The angle of `p` in turns, in `-0.5..=0.5`.
pub fn turns_of(p: Vec2) -> f32 {
    libm::atan2f(p.y, p.x) / TAU
}

/// Turns `p` into the one of `count` equal sectors that lies around the x axis.
pub fn fold(p: Vec2, count: u32) -> Vec2 {
    heading(repeat(turns_of(p), 1.0 / count as f32)) * p.length()
}
