//! The starlock guns, each with its charge glowing in a brass cage.

use glam::{Vec3, Vec3Swizzles, vec2, vec3};

use crate::math::{fold, repeat, wave};
use crate::model::material::{BRASS, ENAMEL, IRON, STARLIGHT, STEEL, WOOD};
use crate::model::shapes::{ball, bent_rod, block, cog, hoop, lathe, ring, rod, tube};
use crate::model::{Model, Place};
use crate::paint::outline;

pub const PISTOL_MUZZLE: Vec3 = vec3(0.0, 12.0, 48.0);
pub const REPEATER_MUZZLE: Vec3 = vec3(0.0, 11.0, 70.0);
pub const CANNON_MUZZLE: Vec3 = vec3(0.0, 0.0, 78.0);

pub fn pistol(model: &mut Model) {
    grip(model);
    model.add(WOOD, rod([0.0, 7.5, 4.0], [0.0, 9.0, 33.0], [3.2, 2.4]));
    model.attach(Place::at([0.0, PISTOL_MUZZLE.y, 0.0]), |model| {
        model.add_painted(tube(&[(1.6, -3.0), (3.4, -1.5), (4.0, 2.0), (4.8, 5.0)]), |p| {
            if p.z < -1.6 || fold(p.xy(), 8).y.abs() < 0.35 {
                BRASS
            } else {
                ENAMEL.lightened(-0.15)
            }
        });
        model.add(STARLIGHT, ball(1.5).at([0.0, 0.0, -2.8]));
        chamber(model, 4.8, [5.0, 17.0]);
        model.add(ENAMEL, tube(&[(4.8, 17.0), (3.6, 22.0), (3.4, 29.0)]));
        model.add(STEEL, tube(&[(2.8, 29.0), (2.7, 42.0)]));
        model.add(BRASS, hoop(3.3, 1.0, 29.0));
        bell(model, 3.0, PISTOL_MUZZLE.z);
        model.add_pair(STEEL, rod([0.9, 4.0, 4.0], [1.5, 7.0, 4.0], [0.9, 0.5]));
        model.add(STARLIGHT, ball(1.1).at([0.0, 5.6, 46.5]));
        model.add_pair(
            STEEL.lightened(0.1),
            cog(4.2, 8, 0.5).turned(Vec3::Y, 0.25).at([4.8, -1.5, 1.5]),
        );
        model.add_pair(BRASS, ball(1.4).at([5.4, -1.5, 1.5]));
    });
}

pub fn repeater(model: &mut Model) {
    grip(model);
    model.add(WOOD, rod([0.0, 9.0, -2.0], [0.0, 2.0, -24.0], [3.2, 5.0]).scaled([0.9, 1.0, 1.0]));
    model.add(WOOD, block([5.6, 3.4, 17.0], 3.0).at([0.0, 6.0, 32.0]));
    model.attach(Place::at([0.0, REPEATER_MUZZLE.y, 0.0]), |model| {
        model.add_painted(block([5.6, 4.4, 15.0], 2.0).at([0.0, 0.0, 11.0]), |p| {
            let inlay = outline::star(vec2(p.x, p.z - 1.5), 4, 3.2, 1.2) < 0.0;
            let edging = p.x.abs() > 4.2 && p.y.abs() > 2.6 || p.z < -2.8 && p.y.abs() > 2.6;
            if inlay || edging { BRASS } else { ENAMEL.lightened(-0.2) }
        });
        model.attach(Place::at([0.0, 4.2, 16.0]).sized(0.82), magazine);
        for x in [-3.3, 3.3] {
            model.attach(Place::at([x, 0.0, 0.0]), |model| {
                model.add_painted(tube(&[(3.6, 26.0), (3.4, 52.0)]), |p| {
                    let vent = repeat(p.z, 8.0).abs() < 1.5 && p.y > 0.0;
                    if vent { STARLIGHT } else { IRON }
                });
                model.add(BRASS, hoop(3.3, 1.1, 52.5));
                model.add(STEEL, tube(&[(2.4, 52.0), (2.4, 65.0)]));
                bell(model, 2.6, REPEATER_MUZZLE.z);
            });
        }
        model.add(BRASS, hoop(2.4, 0.7, 66.0).at([0.0, 5.4, 0.0]));
    });
}

/// The rotary cannon, whose origin is on the axis of its barrels.
pub fn cannon(model: &mut Model, spin_turns: f32) {
    const BARRELS: u32 = 6;
    model.add_painted(tube(&[(4.0, -6.0), (9.0, -4.5), (12.0, 0.0), (13.0, 3.0)]), |p| {
        let rib = fold(p.xy(), 12).y.abs() < 0.7;
        if rib || p.z < -5.2 { BRASS } else { IRON }
    });
    model.add(BRASS, hoop(12.8, 1.1, 3.0));
    model.add(STARLIGHT, ball(4.0).at([0.0, 0.0, -4.5]));
    model.add_painted(tube(&[(13.0, 3.0), (13.0, 17.0)]), |p| {
        let inlay = outline::star(fold(p.xy(), 8).with_x(p.z - 10.0), 4, 4.0, 1.4) < 0.0;
        if inlay { BRASS.lightened(0.15) } else { ENAMEL }
    });
    model.add_pair(STEEL, rod([13.5, 2.0, 5.0], [12.0, 2.0, 28.0], [2.0, 2.0]));
    chamber(model, 11.5, [17.0, 28.0]);
    model.attach(Place::at(Vec3::ZERO).rolled(spin_turns), |model| {
        model.add(IRON, cog(13.0, 18, 1.2).at([0.0, 0.0, 31.0]));
        model.add(STARLIGHT.lightened(-0.3), tube(&[(6.0, 30.0), (6.0, 66.0)]));
        model.add(BRASS, hoop(11.0, 1.1, 66.0));
        for barrel in 0..BARRELS {
            let place = Place::at(Vec3::ZERO).rolled(barrel as f32 / BARRELS as f32);
            model.attach(place.shifted([8.4, 0.0, 0.0]), |model| {
                model.add(STEEL.lightened(-0.2), tube(&[(3.0, 30.0), (2.8, CANNON_MUZZLE.z)]));
                model.add(BRASS, hoop(2.6, 0.9, CANNON_MUZZLE.z));
            });
        }
    });
}

fn grip(model: &mut Model) {
    let butt = [[0.0, 9.0, 3.0], [0.0, 5.0, -1.0], [0.0, -8.0, -1.0]];
    model.add_painted(bent_rod(&butt, [2.9, 3.2]), |p| WOOD.lightened(wave(p.y / 3.0) * 0.05));
    model.add(BRASS, ball(3.9).at([0.0, -10.0, -1.0]));
    model.add(BRASS, ring(3.6, 0.7).turned(Vec3::Z, 0.25).at([0.0, 3.0, 7.0]));
}

/// A cage of starlight around the z axis.
fn chamber(model: &mut Model, radius: f32, [back_z, front_z]: [f32; 2]) {
    const RIBS: u32 = 8;
    let middle_z = back_z.midpoint(front_z);
    model.add_painted(tube(&[(radius - 0.5, back_z), (radius - 0.5, front_z)]), move |p| {
        STARLIGHT.lightened(0.02 - (p.z - middle_z).abs() * 0.08)
    });
    for rib in 0..RIBS {
        let bar = rod([radius, 0.0, back_z], [radius, 0.0, front_z], [0.2 + radius * 0.05; 2]);
        model.add(BRASS, bar.turned(Vec3::Z, rib as f32 / RIBS as f32));
    }
    for z in [back_z, front_z] {
        model.add(BRASS, hoop(radius, 0.7 + radius * 0.08, z));
    }
}

/// A flared muzzle that ends at `z`.
fn bell(model: &mut Model, radius: f32, z: f32) {
    model.add_painted(
        tube(&[(radius, z - 7.0), (radius * 1.15, z - 3.0), (radius * 1.6, z)]),
        move |p| {
            if p.xy().length() < radius * 0.9 { STARLIGHT } else { BRASS }
        },
    );
}

/// A pan of charges, engraved like a star chart.
fn magazine(model: &mut Model) {
    model.add_painted(lathe(&[(11.0, 0.0), (11.0, 2.6), (3.0, 3.8)]), |p| {
        if p.y < 2.5 || outline::star(p.xz(), 8, 6.0, 2.8) < 0.0 {
            BRASS
        } else {
            ENAMEL.lightened(-0.3)
        }
    });
    model.add(BRASS, ring(10.8, 0.9).at([0.0, 2.6, 0.0]));
    model.add_around(10, STARLIGHT, ball(1.5).at([7.8, 2.9, 0.0]));
    model.add(STEEL, ball(1.9).at([0.0, 3.8, 0.0]));
}
