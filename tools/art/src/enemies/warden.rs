//! The common guard: a one-eyed clockwork soldier in a crimson greatcoat.

use glam::{Vec3, Vec3Swizzles, vec2};

use super::biped::{Build, Stance};
use super::{Action, Enemy, Figure, debris};
use crate::arms::guns;
use crate::color::{CRIMSON, FIRE, MARBLE};
use crate::math::{fold, repeat, turns_of, wave};
use crate::model::material::{BRASS, EMBER, IRON, STEEL};
use crate::model::shapes::{ball, block, cog, ellipsoid, hoop, lathe, ring, rod, tube};
use crate::model::{Material, Model, Place, Solid};

pub const WARDEN: Enemy = Enemy {
    pose,
    walking_width_texels: 96,
    acting_width_texels: 120,
    foot_texels: 16.0,
    light: FIRE,
    flash_texels: 20.0,
};

const BUILD: Build = Build {
    leg_bone: 22.0,
    arm_bone: 16.0,
    ankle_height: 4.5,
    hip_half_width: 6.5,
    left_shoulder: Vec3::new(15.0, 26.0, 0.0),
    neck: Vec3::new(0.0, 33.0, 0.5),
};
const COAT: Material = Material::matte(CRIMSON, 0.5);
/// The crossbelts shine a little, to mark the chest in the dark.
const WEBBING: Material = Material { glow: 0.4, ..Material::matte(MARBLE, 0.6) };
const HEART: [f32; 3] = [0.0, 20.0, 9.0];

fn pose(action: Action) -> Figure {
    let mut stance = Stance::of(action);
    let mut gun_turns = [-0.1, -0.1];
    match action {
        Action::Walk { .. } => (stance.hands[0], gun_turns) = ([0.06, -0.66, 0.36], [0.03, 0.05]),
        Action::WindUp => (stance.hands[0], gun_turns) = ([0.2, -0.12, 0.5], [-0.02, -0.19]),
        Action::Aim | Action::Strike => {
            stance.hands = [[-0.3, -0.26, 0.76], [-0.5, -0.34, 0.68]];
            gun_turns = [0.0, 0.0];
        }
        Action::Buckle => gun_turns = [-0.1, 0.08],
        _ => {}
    }
    let skeleton = BUILD.posed(&stance);
    let gun = if action.is_down() {
        Place::at([-14.0, 2.0, 16.0]).yawed(-0.24).rolled(0.12)
    } else {
        skeleton.chest.moved_to(skeleton.arms[0].end).yawed(gun_turns[0]).pitched(gun_turns[1])
    }
    .sized(0.58);

    let mut model = Model::default();
    model.attach(skeleton.chest, torso);
    model.attach(skeleton.chest.shifted([0.0, 20.0, -9.0]).rolled(action.phase() / 2.0), spring);
    model.attach(skeleton.head, head);
    for arm in skeleton.arms {
        model.attach(arm.upper, upper_arm);
        model.attach(arm.lower, forearm);
    }
    for leg in skeleton.legs {
        model.add(IRON, rod(Vec3::ZERO, Vec3::Z * 20.0, [4.6, 3.8]).placed(leg.upper));
        model.attach(leg.lower, shin);
        model.add(IRON, rod([0.0, -1.0, -1.0], [0.0, -2.2, 7.0], [4.0, 2.8]).at(leg.end));
    }
    model.attach(gun, guns::pistol);
    debris::scatter(&mut model, action, 70.0, 48.0);
    Figure {
        model,
        heart: skeleton.chest.point(HEART),
        muzzles: vec![gun.point(guns::PISTOL_MUZZLE)],
    }
}

fn torso(model: &mut Model) {
    let chest = ellipsoid([13.5, 12.0, 9.5]).at([0.0, 20.5, 0.0]);
    let waist = ellipsoid([9.0, 10.0, 7.0]).at([0.0, 9.0, 0.0]);
    model.add_painted(chest.blended(waist, 4.0), |p| {
        let crossbelt = (p.x.abs() - (p.y - HEART[1]).abs() * 0.72).abs() < 1.7;
        if crossbelt { WEBBING } else { COAT }
    });
    model.add(BRASS, cog(6.8, 10, 1.4).at(HEART));
    model.add(EMBER.lightened(0.2), ellipsoid([3.3, 3.3, 2.8]).at(HEART));
    model.add(IRON.lightened(-0.3), hoop(3.9, 0.8, 1.4).at(HEART));
    model.add(IRON.lightened(-0.2), lathe(&[(10.2, 4.0), (10.0, 8.0)]).scaled([1.0, 1.0, 0.8]));
    model.add(BRASS, block([2.8, 2.4, 1.2], 0.8).at([0.0, 6.0, 8.2]));
    model.add(BRASS, lathe(&[(7.5, 30.0), (5.4, 32.5), (6.0, 35.0)]));

    let parting = |p: Vec3| (p.x.abs() - (5.0 - p.y) * 0.36).max(-p.z);
    let skirt = lathe(&[(19.5, -24.0), (15.0, -5.0), (10.0, 5.0)])
        .scaled([1.0, 1.0, 0.95])
        .carved(|p| (1.0 + wave(turns_of(p.xz()) * 9.0)) * (5.0 - p.y).max(0.0) * 0.025)
        .hollow(1.3)
        .clipped(move |p| (-19.0 - p.y).max(-parting(p)));
    model.add_painted(skirt, move |p| if p.y < -17.0 || parting(p) < 1.5 { BRASS } else { COAT });
    model.add_pair(BRASS, ellipsoid([6.8, 3.4, 6.2]).turned(Vec3::Z, -0.03).at([15.0, 30.0, 0.0]));
    let fringe = lathe(&[(6.2, -5.0), (6.0, 0.0)]).carved(|p| fold(p.xz(), 12).y.abs() * 0.6);
    model.add_pair(BRASS.lightened(-0.1), fringe.turned(Vec3::Z, 0.02).at([16.0, 29.5, 0.0]));
}

/// The mainspring's drum and the key that winds it.
fn spring(model: &mut Model) {
    model.add(STEEL, tube(&[(6.0, -3.5), (7.5, -2.0), (7.5, 2.0)]));
    model.add(EMBER, hoop(4.2, 1.0, -3.4));
    model.add(BRASS, rod(Vec3::ZERO, [0.0, 0.0, -12.0], [1.5, 1.5]));
    model.add_pair(BRASS, ring(4.2, 1.4).at([5.2, 0.0, -12.0]));
}

fn head(model: &mut Model) {
    model.add_painted(ellipsoid([7.0, 8.0, 7.2]).at([0.0, 8.0, 0.0]), |p| {
        let grille = p.z > 3.0 && p.y < 4.6 && repeat(p.x, 2.4).abs() < 0.6;
        if grille { IRON.lightened(-0.5) } else { STEEL }
    });
    model.attach(Place::at([0.0, 8.4, 0.0]), |model| {
        model.add_painted(tube(&[(4.2, 4.0), (4.0, 8.5)]), |p| match vec2(p.x, p.y).length() {
            radius @ ..2.9 => EMBER.lightened(0.5 - radius * 0.2),
            _ => IRON.lightened(-0.3),
        });
        model.add(EMBER.lightened(0.4), ball(2.0).at([0.0, 0.0, 7.8]));
    });
    model.add_pair(BRASS, ellipsoid([1.6, 3.0, 3.0]).at([7.0, 7.5, 0.0]));
    // A morion: the brim sweeps up to a point before and behind.
    let brim = ellipsoid([11.0, 1.2, 13.0]);
    let swept =
        Solid::new(Vec3::ZERO, 17.0, move |p| brim.distance(p - Vec3::Y * p.z * p.z * 0.014) * 0.6);
    model.add(BRASS, swept.at([0.0, 12.0, 0.0]));
    model.add(BRASS, ellipsoid([7.6, 9.5, 8.0]).clipped(|p| -p.y).at([0.0, 12.0, 0.0]));
    model.add(
        COAT,
        cog(10.5, 12, 1.8).turned(Vec3::Y, 0.25).clipped(|p| -p.y).at([0.0, 17.0, -0.5]),
    );
}

fn upper_arm(model: &mut Model) {
    model.add(COAT, rod(Vec3::ZERO, Vec3::Z * 15.0, [4.8, 3.9]));
}

fn forearm(model: &mut Model) {
    model.add(COAT, rod(Vec3::ZERO, Vec3::Z * 8.0, [3.9, 3.7]));
    model.add(BRASS, tube(&[(4.7, 8.0), (3.8, 12.0)]));
    model.add(STEEL, block([3.0, 3.2, 3.4], 2.2).at(Vec3::Z * 15.5));
}

fn shin(model: &mut Model) {
    model.add(BRASS, ball(4.5).at([0.0, 0.8, 0.0]));
    model.add(STEEL, tube(&[(4.0, 3.0), (4.8, 8.0), (3.2, 19.0)]));
    model.add(BRASS, hoop(3.4, 1.0, 19.0));
}
