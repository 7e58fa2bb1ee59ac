//! The star-caster: a violet robe with nothing in its hood but two eyes.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::biped::{Build, Stance};
use super::{Action, Enemy, Figure};
use crate::color::{LAPIS, MARBLE, NEBULA, VIOLET};
use crate::math::{heading, repeat, turns_of, wave};
use crate::model::material::{BRASS, WOOD};
use crate::model::shapes::{ball, bent_rod, blade, ellipsoid, hoop, lathe, rod, tube};
use crate::model::{Material, Model, Place, Solid};
use crate::paint::outline;

pub const MAGUS: Enemy = Enemy {
    pose,
    walking_width_texels: 80,
    acting_width_texels: 120,
    foot_texels: 18.0,
    light: NEBULA,
    flash_texels: 22.0,
};

const BUILD: Build = Build {
    leg_bone: 24.0,
    arm_bone: 15.0,
    ankle_height: 3.0,
    hip_half_width: 5.0,
    left_shoulder: Vec3::new(12.0, 23.0, 0.0),
    neck: Vec3::new(0.0, 30.0, 1.0),
};
const ROBE: Material = Material::matte(VIOLET, 0.52);
const MANTLE: Material = Material::matte(LAPIS, 0.6);
const THREAD: Material = Material { gloss: 0.0, ..BRASS.lightened(0.15) };
const SPELL: Material = Material::glowing(NEBULA, 0.66);
const VOID: Material = Material::matte(VIOLET, -0.4);
const HEART: [f32; 3] = [0.0, 19.0, 9.0];

fn pose(action: Action) -> Figure {
    let mut stance = Stance::of(action);
    match action {
        Action::Walk { .. } => stance.hands[0] = [0.34, -0.36, 0.45 - action.stride() * 0.12],
        Action::WindUp => stance.hands = [[0.5, -0.05, 0.4], [0.55, 0.55, 0.3]],
        Action::Aim | Action::Strike => stance.hands = [[0.4, -0.3, 0.5], [-0.2, -0.15, 0.8]],
        // The robe is empty, so it sinks in place rather than falling over.
        Action::Topple => {
            (stance.hips, stance.chest_turns) = (vec3(0.0, 0.12, 0.0), [0.06, 0.0, 0.05])
        }
        Action::Wreck => {
            (stance.hips, stance.chest_turns) = (vec3(0.1, -0.3, -0.1), [0.04, 0.0, 0.09]);
            stance.hands = [[0.9, 0.2, 0.3], [0.6, -0.7, 0.3]];
        }
        _ => {}
    }
    let skeleton = BUILD.posed(&stance);
    let mut model = Model::default();
    skirt(&mut model, skeleton.chest.point(Vec3::ZERO), action.stride());
    model.attach(skeleton.chest, torso);
    // With nothing left inside it, the hood lies on its side.
    let limp = action == Action::Wreck;
    model.attach(if limp { skeleton.head.rolled(0.12).pitched(0.04) } else { skeleton.head }, hood);
    for arm in skeleton.arms {
        model.add(ROBE, rod(Vec3::ZERO, Vec3::Z * 15.0, [4.4, 4.2]).placed(arm.upper));
        model.attach(arm.lower, sleeve);
    }
    let held = Place::at(skeleton.arms[0].end);
    let grip = match action {
        Action::Wreck => Place::at([4.0, 5.0, 16.0]).rolled(-0.235),
        Action::Topple => Place::at([8.0, 24.0, 16.0]).rolled(-0.16),
        Action::Buckle => held.rolled(0.04),
        Action::Flinch | Action::Stagger => held.rolled(0.04).shifted(Vec3::Y * -10.0),
        _ => held,
    };
    model.attach(grip, staff);
    if let Action::Walk { .. } = action {
        for leg in skeleton.legs {
            model.add(BRASS, rod(Vec3::ZERO, [0.0, -0.5, 7.0], [3.0, 1.4]).at(leg.end.with_y(3.0)));
        }
    }
    let palm = skeleton.arms[1].lower.point(Vec3::Z * 22.0);
    if Action::ATTACK.contains(&action) {
        let radius = if action == Action::WindUp { 4.5 } else { 6.5 };
        model.add(SPELL.lightened(0.15), ball(radius).at(palm));
        model.add(SPELL, hoop(radius + 3.0, 0.7, 0.0).at(palm));
    }
    Figure { model, heart: skeleton.chest.point(HEART), muzzles: vec![palm] }
}

/// Hangs from the `hips` to the floor, and spreads as they sink.
fn skirt(model: &mut Model, hips: Vec3, stride: f32) {
    let top = hips.y.max(3.0) + 6.0;
    let hem = 17.5 + (56.0 - top).max(0.0) * 0.3;
    let bell = lathe(&[(hem, 1.0), (hem * 0.5 + 5.5, top * 0.5), (9.0, top)]);
    let unswayed = move |p: Vec3| {
        let height = p.y / top;
        let sway = hips.x * height + stride * 3.5 * (1.0 - height);
        vec3(p.x - sway, p.y, p.z * hem / 17.5 * (1.1 - stride.abs() * 0.12))
    };
    let cloth = Solid::new(Vec3::Y * top / 2.0, top / 2.0 + hem, move |p| {
        let p = unswayed(p);
        let folds = (1.0 + wave(turns_of(p.xz()) * 11.0 + stride * 0.3)) * (1.2 - p.y / top);
        (bell.distance(p) + folds.max(0.0) * 0.9) * 0.5
    });
    model.add_painted(cloth, move |p| {
        let p = unswayed(p);
        let panel = if p.z > 0.0 { p.x.abs() - 6.0 + p.y * 0.06 } else { f32::MAX };
        let star = outline::star(vec2(p.x, repeat(p.y, 13.0)), 4, 3.6, 1.4);
        match panel {
            _ if (3.0..5.5).contains(&p.y) => SPELL.lightened(-0.2),
            ..0.0 if star < 0.0 => SPELL,
            ..0.0 => MANTLE.lightened(-0.15),
            ..1.3 => THREAD,
            _ => ROBE,
        }
    });
}

fn torso(model: &mut Model) {
    model.add(ROBE, ellipsoid([10.5, 17.0, 8.0]).at([0.0, 13.0, 0.0]));
    model.add(THREAD, lathe(&[(10.0, 3.0), (10.2, 6.0)]).scaled([1.0, 1.0, 0.88]));
    let edge = |p: Vec3| p.y - 15.0 - p.x.abs() * 0.4;
    let mantle = lathe(&[(17.0, 14.0), (19.0, 23.0), (14.0, 28.0), (6.0, 32.0)]);
    model.add_painted(mantle.scaled([1.0, 1.0, 0.58]).clipped(move |p| -edge(p)), move |p| {
        let emblem = p.z < 0.0 && outline::star(p.xy() - vec2(0.0, 23.5), 4, 5.5, 2.0) < 0.0;
        if emblem {
            SPELL
        } else if edge(p) < 1.6 {
            THREAD
        } else {
            MANTLE
        }
    });
    let horn = [[12.0, 27.0, 0.0], [20.0, 27.0, 0.0], [21.0, 35.0, -1.0]];
    model.add_pair(BRASS, bent_rod(&horn, [2.6, 0.6]));
    model.add(BRASS, blade(7.0, 1.2, |p| outline::star(p, 4, 6.5, 3.0)).at([0.0, 21.0, 11.2]));
    model.add(SPELL, ball(2.2).at([0.0, 21.0, 12.0]));
}

fn hood(model: &mut Model) {
    let peak = [[0.0, 11.0, -0.5], [0.0, 21.0, -1.0], [1.0, 28.0, -4.0], [6.0, 25.0, -10.0]];
    let cowl =
        ellipsoid([9.0, 9.5, 9.0]).at([0.0, 7.5, 0.0]).blended(bent_rod(&peak, [7.0, 0.9]), 2.0);
    let opening =
        |p: Vec3| outline::arch(vec2(p.x, 6.5 - p.y), 5.4, 9.0).max(0.5 - p.y).max(2.0 - p.z);
    model.add_painted(cowl.clipped(move |p| -opening(p)), move |p| {
        if opening(p) < 1.2 && p.z > 3.0 { THREAD } else { ROBE }
    });
    model.add(VOID, ellipsoid([6.4, 7.8, 5.6]).at([0.0, 7.5, 0.5]));
    let eye = ellipsoid([2.0, 1.1, 1.4]).turned(Vec3::Z, 0.06).at([2.7, 7.8, 5.6]);
    model.add_pair(SPELL.lightened(0.3), eye);
}

fn sleeve(model: &mut Model) {
    model.add_painted(tube(&[(4.0, -1.0), (4.8, 5.0), (7.0, 12.0)]), |p| match p.z {
        ..10.0 => ROBE,
        _ if p.xy().length() < 5.2 => VOID,
        _ => THREAD,
    });
    model.add(Material::matte(MARBLE, 0.5), ellipsoid([2.7, 2.7, 3.8]).at(Vec3::Z * 14.5));
}

fn staff(model: &mut Model) {
    model.add(WOOD, rod(Vec3::Y * -54.0, Vec3::Y * 28.0, [1.2, 1.5]));
    model.add(BRASS, rod(Vec3::Y * 22.0, Vec3::Y * 29.0, [1.6, 2.3]));
    let moon = |p: Vec2| outline::crescent(heading(-0.31).rotate(p), 9.0);
    // Set between two of the eight views, so that none sees it exactly edge on.
    model
        .add(BRASS.lightened(0.1), blade(10.0, 1.4, moon).turned(Vec3::Y, 0.06).at(Vec3::Y * 37.0));
    model.add(SPELL, ball(4.2).at(Vec3::Y * 40.0));
}
