//! The solids that models are built from.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use super::Solid;
use crate::paint::outline;

pub fn ball(radius: f32) -> Solid {
    Solid::new(Vec3::ZERO, radius, move |p| p.length() - radius)
}

pub fn ellipsoid(radii: impl Into<Vec3>) -> Solid {
    let radii = radii.into();
    Solid::new(Vec3::ZERO, radii.max_element(), move |p| {
        let scaled = (p / radii).length();
        (scaled - 1.0) * scaled / (p / (radii * radii)).length().max(f32::EPSILON)
    })
}

/// A box whose edges are rounded to `radius`.
pub fn block(half_size: impl Into<Vec3>, radius: f32) -> Solid {
    let half_size = half_size.into();
    Solid::new(Vec3::ZERO, half_size.length(), move |p| {
        let corner = p.abs() - half_size + radius;
        corner.max(Vec3::ZERO).length() + corner.max_element().min(0.0) - radius
    })
}

/// A round-ended rod that tapers from one radius to the other.
pub fn rod(from: impl Into<Vec3>, to: impl Into<Vec3>, radii: [f32; 2]) -> Solid {
    let from = from.into();
    let to = to.into();
    let reach = from.distance(to) / 2.0 + radii[0].max(radii[1]);
    Solid::new(from.midpoint(to), reach, move |p| {
        let along = ((p - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0);
        p.distance(from.lerp(to, along)) - radii[0] - (radii[1] - radii[0]) * along
    })
}

/// A tapering rod bent along the Bézier curve of three or four `controls`.
pub fn bent_rod(controls: &[[f32; 3]], radii: [f32; 2]) -> Solid {
    const PIECES: u32 = 8;
    let controls: Vec<Vec3> = controls.iter().copied().map(Vec3::from).collect();
    let piece = |index: u32| {
        let ends = [index, index + 1].map(|end| end as f32 / PIECES as f32);
        let radii = ends.map(|along| radii[0] + (radii[1] - radii[0]) * along);
        rod(bezier(&controls, ends[0]), bezier(&controls, ends[1]), radii)
    };
    (1..PIECES).map(piece).fold(piece(0), |curve, next| curve.blended(next, 0.01))
}

/// The point `along` a Bézier curve, from 0 to 1.
pub fn bezier(controls: &[Vec3], along: f32) -> Vec3 {
    match controls {
        [point] => *point,
        _ => bezier(&controls[..controls.len() - 1], along)
            .lerp(bezier(&controls[1..], along), along),
    }
}

/// A ring that lies flat around the y axis.
pub fn ring(radius: f32, wire_radius: f32) -> Solid {
    Solid::new(Vec3::ZERO, radius + wire_radius, move |p| {
        vec2(p.xz().length() - radius, p.y).length() - wire_radius
    })
}

/// Spins a profile of `(radius, y)` points, from the bottom up, around the y axis.
pub fn lathe(profile: &[(f32, f32)]) -> Solid {
    let bottom = vec2(0.0, profile[0].1);
    let top = vec2(0.0, profile[profile.len() - 1].1);
    let points = profile.iter().copied().map(Vec2::from);
    let mut section: Vec<Vec2> = [bottom].into_iter().chain(points).chain([top]).collect();
    section.dedup();
    let middle = bottom.midpoint(top);
    let reach = section.iter().map(|point| point.distance(middle)).fold(0.0, f32::max);
    Solid::new(middle.extend(0.0), reach, move |p| {
        outline::profile(vec2(p.xz().length(), p.y), &section)
    })
}

/// Spins a profile of `(radius, z)` points, from the back forwards, around the z axis.
pub fn tube(profile: &[(f32, f32)]) -> Solid {
    lathe(profile).turned(Vec3::X, 0.25)
}

/// A ring around the z axis, at `z`.
pub fn hoop(radius: f32, wire_radius: f32, z: f32) -> Solid {
    Solid::new(Vec3::Z * z, radius + wire_radius, move |p| {
        vec2(p.xy().length() - radius, p.z - z).length() - wire_radius
    })
}

/// A toothed wheel around the z axis.
pub fn cog(radius: f32, teeth: u32, half_thickness: f32) -> Solid {
    Solid::new(Vec3::ZERO, radius * 1.1 + half_thickness, move |p| {
        let wheel = outline::cog(p.xy(), teeth, radius).max(radius * 0.25 - p.xy().length());
        wheel.max(p.z.abs() - half_thickness)
    })
}

/// A plate in the xy plane, within `reach` of the origin, that thins to an edge at `figure`.
pub fn blade(reach: f32, half_thickness: f32, figure: impl Fn(Vec2) -> f32 + 'static) -> Solid {
    Solid::new(Vec3::ZERO, reach, move |p| {
        let outside = figure(p.xy());
        outside.max(p.z.abs() - half_thickness).max((p.z.abs() + outside * 0.5 - 0.4) * 0.85)
    })
}
