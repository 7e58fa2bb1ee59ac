//! Things that shine with cyan starlight.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use crate::color::{ARCANE, SLATE};
use crate::math::{fold, heading, smoothstep, terrace, turns_of, wave};
use crate::model::shapes::block;
use crate::model::{Material, Model, Solid, Stage};
use crate::noise::{jitter, random};
use crate::paint::outline;
use crate::picture::{Picture, Pixel};

/// Each prism's foot x and z, lean in turns, length and radius.
const PRISMS: [[f32; 5]; 8] = [
    [0.0, -2.0, 0.01, 57.0, 6.5],
    [-5.0, 0.0, 0.07, 41.0, 5.0],
    [5.0, 0.0, -0.06, 45.0, 5.2],
    [-8.0, 5.0, 0.135, 25.0, 3.6],
    [9.0, 4.0, -0.125, 27.0, 3.8],
    [-1.0, 9.0, 0.035, 25.0, 4.0],
    [5.0, 11.0, -0.07, 16.0, 2.8],
    [-7.0, 12.0, 0.09, 13.0, 2.4],
];

pub fn crystal(zoom: f32) -> Picture {
    let mut model = Model::default();
    for (id, [x, z, lean, length, radius]) in (0..).zip(PRISMS) {
        let foot = vec2(x, 1.0);
        let axis = heading(0.25 + lean);
        let solid = prism(length, radius)
            .turned(Vec3::Y, 0.02 + random(id, 0) * 0.04)
            .turned(Vec3::Z, lean);
        model.add_painted(solid.at(foot.extend(z)).clipped(|p| -p.y), move |p| {
            let along = (p.xy() - foot).dot(axis);
            let across = (p.xy() - foot).perp_dot(axis);
            let flaw = smoothstep(0.75, 0.9, wave((along + across * 1.3) / 17.0 + random(id, 1)));
            let tone = 0.06 + along / length * 0.56 + flaw * 0.1 - across / radius * 0.1;
            Material { glow: 0.8, ..Material::polished(ARCANE, terrace(tone, 12.0)) }
        });
    }
    for rock in 0..9 {
        let at = heading(rock as f32 / 9.0) * vec2(16.0, 13.0);
        let size = 4.2 + jitter(rock, 2) * 1.2;
        let boulder = block([size * 1.2, size, size], 1.2)
            .turned(Vec3::Z, random(rock, 3))
            .turned(Vec3::Y, random(rock, 4));
        model.add(Material::matte(SLATE, 0.3), boulder.at([at.x, 2.5, at.y]).clipped(|p| -p.y));
    }
    Stage::new(64, 64, 17.0).zoomed(zoom).render(&model)
}

/// A pointed hexagonal prism that stands on the origin.
fn prism(length: f32, radius: f32) -> Solid {
    Solid::new(Vec3::Y * length / 2.0, length / 2.0 + radius, move |p| {
        let across = fold(p.xz(), 6).x;
        let side = across - radius * (0.75 + 0.3 * p.y / length);
        side.max(across * 0.82 + (p.y - length) * 0.57).max(-p.y)
    })
}

pub fn wisp(phase: f32, zoom: f32) -> Picture {
    const MOTES: u32 = 3;
    Picture::zoomed([32, 32], zoom, |p| {
        let p = p - Vec2::splat(16.0);
        let radius = p.length();
        let mote = |index: u32| {
            // The motes trade places over one loop, so few frames give a smooth orbit.
            let turns = (phase + index as f32) / MOTES as f32;
            let at = heading(-0.08).rotate(heading(turns) * vec2(12.5, 7.5));
            outline::star(p - at.floor() - 0.5, 4, 2.2, 0.9)
        };
        let core = 5.8 + 0.4 * wave(phase);
        if radius < core {
            let swirl = wave(turns_of(p) * 2.0 + radius * 0.14 - phase) * radius * 0.016;
            Pixel::glowing(ARCANE.at(terrace(1.2 - radius / core * 0.55 + swirl, 8.0)))
        } else if (0..MOTES).any(|index| mote(index) < 0.0) {
            Pixel::glowing(ARCANE.at(0.88))
        } else {
            let rays = 1.0 + 0.08 * wave(turns_of(p) * 5.0 + phase);
            let haze = smoothstep(15.5, 2.0, radius * rays);
            Pixel {
                color: ARCANE.at(0.4 + haze * 0.3),
                alpha: terrace(haze * haze * 0.95, 12.0),
                glow: 0.0,
            }
        }
    })
}
