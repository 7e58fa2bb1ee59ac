//! A leaf-bladed dagger with a crescent guard and starlight in its fuller.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use crate::model::material::{BRASS, STARLIGHT, STEEL, WOOD};
use crate::model::shapes::{ball, bent_rod, blade, hoop, ring, rod};
use crate::model::{Model, Solid};
use crate::paint::outline;

pub const POINT: Vec3 = Vec3::new(0.0, 56.0, 0.0);

pub fn dagger(model: &mut Model) {
    model.add(WOOD, rod([0.0, -9.0, 0.0], [0.0, 9.0, 0.0], [2.6, 2.6]));
    model.add(BRASS, ball(3.6).at([0.0, -11.0, 0.0]));
    model.add(BRASS, ring(2.8, 1.1).at([0.0, 8.5, 0.0]));
    let quillon = [[0.0, 11.5, 0.0], [9.0, 9.5, 0.0], [12.0, 18.0, 0.0]];
    model.add_pair(BRASS, bent_rod(&quillon, [2.4, 0.8]));
    model.add(STARLIGHT, ball(2.7).at([0.0, 12.5, -1.0]));
    model.add(BRASS, hoop(3.2, 1.1, -1.6).at([0.0, 12.5, 0.0]));
    model.add(BRASS, blade(9.0, 2.2, |p| outline::star(p, 4, 8.0, 3.6)).at([0.0, 14.0, 0.0]));
    let steel = Solid::new(Vec3::Y * 34.0, 25.0, |p| {
        (p.z.abs() + edge(p.xy()) * 0.36).max(12.0 - p.y).max(edge(p.xy())) * 0.9
    });
    model.add_painted(steel, |p| match edge(p.xy()) {
        _ if p.x.abs() < (46.0 - p.y).min(9.0) * 0.085 => STARLIGHT.lightened(-0.2),
        -1.1.. => STEEL.lightened(0.4),
        _ => STEEL.lightened(-0.14 + p.x.signum() * 0.06),
    });
}

/// The blade's outline: a slight waist, a belly and a long point.
fn edge(p: Vec2) -> f32 {
    let belly = vec2(p.x.abs() + 44.0, p.y - 34.0).length() - 49.2;
    belly.min((p.x.abs() - 4.2).max(p.y - 34.0))
}
