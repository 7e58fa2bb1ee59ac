//! A clockwork model of the heavens.

use glam::{Vec3, Vec3Swizzles};

use crate::color::{ARCANE, CRIMSON, FIRE, LAPIS, OAK};
use crate::math::{smoothstep, turns_of, wave};
use crate::model::material::{BRASS, STEEL};
use crate::model::shapes::{ball, bent_rod, blade, lathe, ring, rod};
use crate::model::{Material, Model, Solid, Stage};
use crate::paint::outline;
use crate::picture::Picture;

const SUN: [f32; 3] = [0.0, 60.0, 0.0];

/// Every moving part has two-fold symmetry or more, so a loop needs only half a turn.
pub fn orrery(phase: f32, zoom: f32) -> Picture {
    let mut model = Model::default();
    stand(&mut model, phase);
    model.add(Material::glowing(FIRE, 0.72), ball(6.5).at(SUN));
    model.add(BRASS, rod([0.0, 30.0, 0.0], SUN, [1.2, 0.9]));

    let upright = |radius, wire_radius| ring(radius, wire_radius).turned(Vec3::X, 0.25);
    model.add(BRASS, upright(28.0, 1.6).at(SUN));
    model.add(BRASS, blade(6.0, 1.4, |p| outline::star(p, 4, 5.5, 2.0)).at([0.0, 93.0, 0.0]));
    model.add(STEEL, upright(25.0, 1.0).turned(Vec3::Y, phase / 2.0 + 0.03).at(SUN));

    let orbits = [
        (21.0, 0.06, 3.6, Material::polished(LAPIS, 0.8), 1.0),
        (13.5, -0.09, 2.5, Material::polished(CRIMSON, 0.7), -1.0),
        (33.0, -0.03, 2.4, Material::glowing(ARCANE, 0.65), -1.0),
    ];
    for (radius, tilt, planet_radius, planet, direction) in orbits {
        let tilted = |solid: Solid| solid.turned(Vec3::X, 0.05).turned(Vec3::Z, tilt).at(SUN);
        model.add(BRASS.lightened(0.08), tilted(ring(radius, 0.85)));
        for half in [0.0, 0.5] {
            let turns = direction * phase / 2.0 + half + tilt;
            model.add(
                planet,
                tilted(ball(planet_radius).at([radius, 0.0, 0.0]).turned(Vec3::Y, turns)),
            );
        }
    }
    Stage::new(76, 100, 17.0).zoomed(zoom).render(&model)
}

fn stand(model: &mut Model, phase: f32) {
    let oak = Material { gloss: 0.3, ..Material::matte(OAK, 0.45) };
    model.add(
        oak,
        lathe(&[
            (17.0, 0.0),
            (17.0, 3.0),
            (13.0, 5.0),
            (6.0, 8.0),
            (4.0, 12.0),
            (6.5, 17.0),
            (4.0, 22.0),
        ]),
    );
    model.add(BRASS, ring(16.5, 1.2).at([0.0, 3.0, 0.0]));
    model.add(BRASS, lathe(&[(5.0, 21.0), (3.0, 27.0), (4.0, 32.0)]));
    let teeth = move |p: Vec3| {
        smoothstep(-0.4, 0.4, wave(turns_of(p.xz()) * 12.0 + phase))
            * smoothstep(8.0, 11.0, p.xz().length())
            * 1.6
    };
    model.add(BRASS, lathe(&[(12.0, 22.0), (12.0, 26.0)]).carved(teeth));
    model.add_pair(
        BRASS,
        bent_rod(&[[3.0, 27.0, 0.0], [16.0, 26.0, 0.0], [19.0, 39.0, 0.0]], [1.4, 1.1]),
    );
}
