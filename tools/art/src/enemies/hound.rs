//! A mechanical dog: a cage of bone around a furnace, on brass legs.

use glam::{Vec3, vec3};

use super::limb::{Limb, SIDES};
use super::{Action, Enemy, Figure, debris};
use crate::color::{CRIMSON, FIRE, Ramp};
use crate::math::wave;
use crate::model::material::{BRASS, EMBER, IRON, STEEL};
use crate::model::shapes::{ball, bent_rod, block, cog, ellipsoid, hoop, rod};
use crate::model::{Material, Model, Place};

pub const HOUND: Enemy = Enemy {
    pose,
    walking_width_texels: 104,
    acting_width_texels: 112,
    foot_texels: 24.0,
    light: FIRE,
    flash_texels: 15.0,
};

const BONE: Material = Material {
    gloss: 0.3,
    ..Material::matte(Ramp(&[0x6c5c58, 0xa8987c, 0xd4c8a4, 0xeee6c8, 0xfffcec]), 0.62)
};
const LEG_BONE_TEXELS: f32 = 17.0;
/// The z of the fore and the hind legs, and the way their joints point.
const AXLES: [(f32, f32); 2] = [(12.0, -1.0), (-20.0, 1.0)];

struct Stance {
    body: Place,
    nod_turns: f32,
    gape_turns: f32,
    /// The left fore and hind paws, from their hips in the body's space; `None` is on the floor.
    paws: [Option<[f32; 3]>; 2],
}

fn stance(action: Action) -> Stance {
    let body = |y: f32, z: f32| Place::at([0.0, y, z]);
    let (body, nod_turns, gape_turns, paws) = match action {
        Action::Walk { .. } => (
            body(35.0 - action.stride().abs() * 2.0, 0.0).rolled(action.stride() * 0.01),
            0.03,
            0.045,
            [None; 2],
        ),
        Action::WindUp => (body(26.0, 0.0).pitched(0.04), -0.02, 0.06, [None; 2]),
        Action::Aim => (
            body(38.0, 2.0).pitched(-0.06).sized(1.08),
            0.07,
            0.09,
            [Some([8.0, -18.0, 16.0]), None],
        ),
        Action::Strike => (
            body(42.0, 6.0).pitched(-0.05).sized(1.35),
            0.035,
            0.17,
            [Some([13.0, -6.0, 24.0]), None],
        ),
        Action::Flinch => (body(33.0, 0.0).yawed(0.06).rolled(-0.03), -0.06, 0.1, [None; 2]),
        Action::Stagger => (
            body(40.0, 0.0).yawed(-0.1).pitched(-0.09),
            -0.06,
            0.13,
            [Some([6.0, -16.0, 14.0]), None],
        ),
        Action::Buckle => {
            (body(26.0, 0.0).yawed(-0.16).pitched(0.04).rolled(0.04), 0.0, 0.1, [None; 2])
        }
        Action::Topple => {
            (body(16.0, 0.0).yawed(-0.21).rolled(0.1), 0.04, 0.08, [Some([0.0, -18.0, 10.0]); 2])
        }
        Action::Wreck => (
            body(8.0, 0.0).yawed(-0.24).rolled(0.22),
            0.05,
            0.07,
            [Some([-7.0, -12.0, 16.0]), Some([-7.0, -12.0, -14.0])],
        ),
    };
    Stance { body, nod_turns, gape_turns, paws }
}

fn pose(action: Action) -> Figure {
    let Stance { body, nod_turns, gape_turns, paws } = stance(action);
    let mut model = Model::default();
    model.attach(body, |model| trunk(model, action.stride()));
    let head = body.shifted([0.0, 12.0, 24.0]).pitched(nod_turns).sized(1.25);
    model.attach(head.pitched(-gape_turns * 0.2), skull);
    model.attach(head.shifted([0.0, -3.5, 1.0]).pitched(gape_turns), jaw);
    for ((z, bend), paw) in AXLES.into_iter().zip(paws) {
        for side in SIDES {
            let hip = vec3(side * 11.0, 0.0, z);
            // Diagonal legs move together, as in a trot.
            let stride = action.stride() * side * bend;
            let planted = body.point(hip + vec3(side * 3.0, 0.0, stride * 12.0));
            let target = match paw {
                Some([x, y, z]) => body.point(hip + vec3(side * x, y, z)),
                None => planted.with_y(3.0 + stride.max(0.0) * 7.0),
            };
            let bend = body.direction([side * 0.3, 0.0, bend]);
            leg(&mut model, Limb::reaching(body.point(hip), target, LEG_BONE_TEXELS, bend), body);
        }
    }
    debris::scatter(&mut model, action, 45.0, 46.0);
    Figure { model, heart: body.point([4.0, 0.0, 16.0]), muzzles: Vec::new() }
}

fn trunk(model: &mut Model, wag: f32) {
    model.add_painted(ellipsoid([6.5, 7.5, 14.0]).at([0.0, 0.0, 2.0]), |p| {
        EMBER.lightened(wave(p.z / 9.0) * 0.08 - 0.08)
    });
    for (z, radius) in [(-9.5, 6.4), (-3.5, 8.6), (2.5, 9.8)] {
        model.add(BONE, hoop(radius, 1.4, z).scaled([0.88, 1.0, 1.0]).at([0.0, 9.0 - radius, 0.0]));
    }
    model.add(IRON.lightened(-0.08), ellipsoid([11.0, 11.5, 8.5]).at([0.0, 0.5, 13.0]));
    model.add(EMBER, ball(3.4).at([0.0, -5.0, 19.0]));
    model.add(BRASS, hoop(4.0, 1.0, 20.2).at([0.0, -5.0, 0.0]));
    model.add(IRON, rod([0.0, 7.0, -20.0], [0.0, 9.0, 10.0], [2.2, 2.6]));
    model.add(IRON, ellipsoid([8.0, 7.0, 8.5]).at([0.0, 2.5, -19.0]));
    for (z, height) in [(-18.0, 13.0), (-10.0, 14.0), (-3.0, 16.0), (4.0, 19.0), (11.0, 21.0)] {
        model.add(BONE, rod([0.0, 9.0, z], [0.0, height, z - 4.0], [2.2, 0.4]));
    }
    model.add(IRON, rod([0.0, 5.0, 15.0], [0.0, 11.0, 23.0], [6.0, 5.0]));
    model.add(
        Material::matte(CRIMSON, 0.45),
        cog(12.5, 10, 1.2).turned(Vec3::X, -0.08).at([0.0, 8.5, 19.5]),
    );
    model.add_pair(BONE, rod([9.0, 5.0, 12.0], [17.0, 14.0, 8.0], [2.8, 0.4]));
    let tail = [[0.0, 5.0, -26.0], [0.0, 5.0, -40.0], [wag * 7.0, 20.0, -38.0]];
    model.add(STEEL, bent_rod(&tail, [2.0, 1.0]));
    model.add(EMBER, ball(2.2).at(tail[2]));
}

fn skull(model: &mut Model) {
    let snout = rod([0.0, 0.0, 4.0], [0.0, -1.0, 15.0], [4.6, 2.9]);
    model.add(
        BONE,
        ellipsoid([7.2, 6.0, 7.0]).at([0.0, 1.0, 0.0]).blended(snout, 2.0).clipped(|p| -3.0 - p.y),
    );
    model.add(IRON.lightened(-0.3), ellipsoid([2.0, 1.5, 1.6]).at([0.0, 0.4, 17.0]));
    model.add_pair(IRON.lightened(-0.4), ellipsoid([3.3, 2.7, 2.6]).at([3.9, 2.5, 4.4]));
    model.add_pair(
        EMBER.lightened(0.1),
        ellipsoid([2.0, 1.3, 2.2]).turned(Vec3::Z, 0.07).at([4.3, 2.8, 5.8]),
    );
    model.add_pair(IRON.lightened(-0.2), rod([1.2, 4.0, 7.0], [6.6, 6.0, 3.6], [1.0, 1.3]));
    model.add_pair(BRASS, rod([4.8, 5.0, -2.0], [8.0, 15.0, -4.5], [2.8, 0.4]));
    for (x, z, length) in [(2.5, 15.0, 5.0), (3.2, 11.5, 2.6), (3.8, 8.0, 2.8)] {
        model.add_pair(STEEL.lightened(0.45), rod([x, -2.5, z], [x, -2.5 - length, z], [1.1, 0.3]));
    }
}

fn jaw(model: &mut Model) {
    model.add(IRON, block([4.6, 1.4, 8.0], 1.3).at([0.0, -1.6, 7.0]));
    model.add(EMBER.lightened(-0.3), rod([0.0, 0.5, 1.0], [0.0, -0.8, 10.0], [3.8, 1.6]));
    for (x, z) in [(1.6, 14.2), (3.6, 11.5), (3.9, 8.0)] {
        model.add_pair(
            STEEL.lightened(0.45),
            rod([x, -0.5, z], [x * 1.2, 3.0, z - 1.5], [1.1, 0.3]),
        );
    }
}

fn leg(model: &mut Model, limb: Limb, body: Place) {
    model.attach(limb.upper, |model| {
        model.add(BRASS.lightened(-0.1), ellipsoid([4.2, 5.6, 10.5]).at(Vec3::Z * 5.0));
        model.add(STEEL, cog(4.0, 8, 4.5).turned(Vec3::Y, 0.25));
        model.add(IRON, ball(3.1).at(Vec3::Z * LEG_BONE_TEXELS));
    });
    model.add(BONE, rod(Vec3::ZERO, Vec3::Z * LEG_BONE_TEXELS, [2.7, 1.9]).placed(limb.lower));
    model.attach(body.moved_to(limb.end), |model| {
        model.add(IRON, ellipsoid([3.6, 2.6, 4.2]).at([0.0, -0.4, 1.0]));
        for x in [-2.4, 0.0, 2.4] {
            model.add(STEEL, rod([x, -0.5, 3.5], [x * 1.4, -2.6, 7.5], [1.1, 0.4]));
        }
    });
}
