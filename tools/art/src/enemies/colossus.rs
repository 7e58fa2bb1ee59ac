//! The boss: a walking furnace with a cannon on each arm and an orrery for a halo.

use glam::{Vec3, Vec3Swizzles, vec2};

use super::biped::{Build, Stance};
use super::{Action, Enemy, Figure, debris};
use crate::color::{CRIMSON, FIRE};
use crate::math::{fold, heading, repeat};
use crate::model::material::{BRASS, EMBER, ENAMEL, IRON, STARLIGHT, STEEL};
use crate::model::shapes::{ball, bent_rod, block, cog, ellipsoid, hoop, lathe, ring, rod, tube};
use crate::model::{Material, Model, Place};

pub const COLOSSUS: Enemy = Enemy {
    pose,
    walking_width_texels: 136,
    acting_width_texels: 168,
    foot_texels: 20.0,
    light: FIRE,
    flash_texels: 26.0,
};

const BUILD: Build = Build {
    leg_bone: 18.5,
    arm_bone: 21.0,
    ankle_height: 7.0,
    hip_half_width: 15.0,
    left_shoulder: Vec3::new(35.0, 39.0, 0.0),
    neck: Vec3::new(0.0, 46.0, 7.0),
};
const HEART: [f32; 3] = [0.0, 28.0, 17.0];
const MUZZLE_TEXELS: f32 = 32.0;

fn pose(action: Action) -> Figure {
    let mut stance = Stance::of(action);
    match action {
        Action::Walk { .. } => {
            stance.hands = stance.hands.map(|[_, _, z]| [0.2, -0.76, 0.3 + z * 0.5])
        }
        Action::WindUp => stance.hands = [[0.42, 0.05, 0.45]; 2],
        Action::Aim | Action::Strike => stance.hands = [[0.14, -0.44, 0.42]; 2],
        Action::Stagger => stance.hands = [[0.55, -0.2, 0.4], [0.5, 0.1, 0.4]],
        // Too heavy to fall over, it settles between its own legs.
        Action::Topple | Action::Wreck => {
            let (sink, roll_turns) =
                if action == Action::Topple { (0.1, 0.04) } else { (-0.4, 0.05) };
            (stance.hips, stance.chest_turns) =
                (Vec3::new(0.1, sink, -0.3), [0.03, 0.0, roll_turns]);
            stance.head_turns = [0.05, 0.06];
            stance.feet = [[0.5, 0.0, 0.3]; 2];
            stance.hands = [[0.5, -0.25, 0.4], [0.4, -0.55, 0.4]];
        }
        _ => {}
    }
    let skeleton = BUILD.posed(&stance);
    let mut model = Model::default();
    model.attach(skeleton.chest, torso);
    model.attach(skeleton.head, head);
    let nimbus = match action {
        Action::Wreck => Place::at([44.0, 19.0, -12.0]).rolled(-0.08).pitched(-0.08),
        _ => skeleton.chest.shifted([0.0, 60.5, -8.0]),
    };
    model.attach(nimbus, |model| halo(model, action.phase()));
    for side in [skeleton.chest, skeleton.chest.mirrored()] {
        model.attach(side.shifted(BUILD.left_shoulder).rolled(-0.05), pauldron);
    }
    for arm in skeleton.arms {
        model.add(IRON, rod(Vec3::ZERO, Vec3::Z * 21.0, [7.5, 6.5]).placed(arm.upper));
        model.attach(arm.lower, cannon);
    }
    for leg in skeleton.legs {
        model.add(IRON, rod(Vec3::ZERO, Vec3::Z * 17.0, [9.5, 7.5]).placed(leg.upper));
        model.attach(leg.lower, shin);
        model.attach(Place::at(leg.end), foot);
    }
    debris::scatter(&mut model, action, 75.0, 72.0);
    let muzzles = skeleton.arms.map(|arm| arm.lower.point(Vec3::Z * MUZZLE_TEXELS)).into();
    Figure { model, heart: skeleton.chest.point(HEART), muzzles }
}

fn torso(model: &mut Model) {
    let chest = ellipsoid([29.0, 19.0, 18.0]).at([0.0, 32.0, 0.0]);
    let belly = ellipsoid([18.0, 14.0, 14.0]).at([0.0, 20.0, 0.0]);
    model.add_painted(chest.blended(belly, 5.0), |p| match p.y - 20.0 - p.x.abs() * 0.45 {
        ..0.0 => IRON.lightened(repeat(p.y, 4.0) * 0.08),
        ..2.4 => BRASS,
        _ => STEEL.lightened(-0.08),
    });
    model.attach(Place::at(HEART), |model| {
        model.add(BRASS, cog(14.0, 14, 2.0));
        model.add_painted(ellipsoid([9.0, 9.0, 4.5]), |p| match p.xy().length() {
            radius if radius > 3.0 && fold(p.xy(), 8).y.abs() < 0.7 => IRON.lightened(-0.3),
            radius => EMBER.lightened(0.55 - radius * 0.09),
        });
        model.add(BRASS, hoop(9.4, 1.3, 2.4));
    });
    model.add(IRON, lathe(&[(17.0, -4.0), (14.0, 10.0)]).scaled([1.0, 1.0, 0.75]));
    model.add(BRASS, ring(16.0, 2.6).scaled([1.0, 1.0, 0.8]).at([0.0, 6.0, 0.0]));
    model.add(STARLIGHT, ball(3.0).at([0.0, 6.0, 14.0]));
    model.add_pair(ENAMEL, block([7.0, 7.0, 9.0], 3.0).turned(Vec3::Z, 0.06).at([18.0, -1.0, 3.0]));
    let apron = block([7.0, 12.0, 1.0], 0.8).clipped(|p| (p.x.abs() - p.y - 12.0) * 0.7);
    model.add_painted(apron.at([0.0, -8.0, 13.0]), |p| {
        let hem = p.x.abs() > 5.6 || p.y - p.x.abs() < -18.0;
        if hem { BRASS } else { Material::matte(CRIMSON, 0.5) }
    });
    model.add(BRASS, ring(11.0, 2.2).turned(Vec3::X, 0.05).at([0.0, 47.0, 5.0]));
}

fn head(model: &mut Model) {
    model.add_painted(block([8.5, 9.5, 8.5], 5.5).at([0.0, 8.0, 0.0]), |p| {
        let eye = (p.y - 8.2 - p.x.abs() * 0.36).abs().max((p.x.abs() - 4.0).abs() - 1.8) - 1.1;
        match eye {
            ..0.0 => EMBER.lightened(0.25),
            ..1.3 => IRON.lightened(-0.5),
            _ if p.y < 5.0 && p.x.abs() < 5.0 && repeat(p.x, 3.0).abs() < 0.7 => {
                EMBER.lightened(-0.2)
            }
            _ => ENAMEL,
        }
    });
    model.add(BRASS, ellipsoid([1.8, 8.0, 9.5]).at([0.0, 14.0, 0.5]));
    let horn = [[7.0, 11.0, 1.0], [15.0, 12.0, 2.0], [13.0, 22.0, 2.0]];
    model.add_pair(BRASS, bent_rod(&horn, [2.8, 0.6]));
}

/// Over one loop each planet moves on to the place of the next.
fn halo(model: &mut Model, phase: f32) {
    for (radius, planets, spin) in [(24.0, 8, 1.0), (18.0, 4, -1.0)] {
        model.add(BRASS, hoop(radius, 1.2, 0.0));
        for planet in 0..planets {
            let at = heading(spin * (planet as f32 + phase) / planets as f32) * radius;
            model.add(STARLIGHT, ball(radius * 0.13).at(at.extend(0.5)));
        }
    }
    model.add(STARLIGHT.lightened(-0.2), hoop(21.0, 0.6, 0.0));
}

fn pauldron(model: &mut Model) {
    for (radius, offset) in [(15.0, vec2(0.0, 1.0)), (12.0, vec2(3.0, -5.0))] {
        let shell = ellipsoid([radius, radius * 0.85, radius]).clipped(|p| -p.y);
        model.add(ENAMEL, shell.at(offset.extend(0.0)));
        model.add(BRASS, ring(radius - 0.4, 1.5).at(offset.extend(0.0)));
    }
    model.add_around(10, STEEL, ball(1.3).at([13.8, 5.2, 0.0]));
    model.add(BRASS, lathe(&[(4.0, 12.0), (2.2, 16.0), (0.4, 24.0)]));
}

fn cannon(model: &mut Model) {
    model.add(BRASS, ball(8.5));
    let barrel = tube(&[(9.0, 2.0), (10.5, 8.0), (10.5, 17.0), (8.0, 20.0), (8.0, MUZZLE_TEXELS)]);
    model.add_painted(barrel, |p| match p.xy().length() {
        radius @ ..4.4 => EMBER.lightened(0.3 - radius * 0.14),
        ..7.0 => IRON.lightened(-0.5),
        _ if (10.0..15.0).contains(&p.z) && fold(p.xy(), 10).y.abs() < 1.1 => EMBER,
        _ => STEEL.lightened(-0.15),
    });
    for (radius, z) in [(10.2, 7.0), (10.2, 18.0), (8.2, MUZZLE_TEXELS - 0.5)] {
        model.add(BRASS, hoop(radius, 1.7, z));
    }
}

fn shin(model: &mut Model) {
    model.add(BRASS, ellipsoid([7.5, 6.5, 6.5]).at([0.0, 3.5, 0.0]));
    model.add(STEEL, rod([0.0, 8.0, 0.0], [0.0, 14.0, -3.0], [3.0, 0.5]));
    model.add(ENAMEL, tube(&[(8.0, 2.0), (9.0, 9.0), (10.5, 17.0)]));
    model.add(BRASS, hoop(10.2, 1.3, 17.0));
}

fn foot(model: &mut Model) {
    model.add(IRON, block([11.0, 4.0, 11.0], 3.0).at([0.0, -3.0, 2.0]));
    for x in [-7.5, 0.0, 7.5] {
        model.add(STEEL, rod([x, -2.5, 9.0], [x * 1.15, -4.5, 15.0], [3.8, 2.4]));
    }
}
