//! The citadel's guardian: a suit of plate with starlight inside.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::color::{self, CRIMSON, OAK, TEAL};
use crate::math::{heading, repeat, smoothstep, turns_of, wave};
use crate::model::material::{BRASS, IRON, STARLIGHT, STEEL};
use crate::model::shapes::{ball, bent_rod, blade, block, ellipsoid, lathe, ring, rod};
use crate::model::{Material, Model, Stage};
use crate::paint::outline;
use crate::picture::Picture;

const MAIL: Material = Material::matte(color::IRON, 0.25);
const CLOTH: Material = Material::matte(TEAL, 0.47);
/// Where the right hand holds the halberd.
const GRIP: Vec3 = vec3(-23.0, 62.0, 12.0);

pub fn sentinel(yaw_radians: f32) -> Picture {
    let mut model = Model::default();
    for build in [legs, torso, arms, helmet, cloak, halberd] {
        build(&mut model);
    }
    Stage::new(88, 128, 9.0).render_turned(&model, yaw_radians)
}

fn legs(model: &mut Model) {
    let sabaton = rod([9.0, 2.5, -1.0], [11.0, 0.5, 9.0], [4.6, 2.8]).clipped(|p| -p.y);
    model.add_pair(STEEL, sabaton.carved(|p| (p.z / 3.0).rem_euclid(1.0) * 0.4));
    model.add_pair(BRASS, ring(3.6, 1.0).at([8.8, 7.5, -0.5]));
    let calf = ellipsoid([5.0, 8.0, 5.2]).at([8.3, 19.0, -0.5]);
    model.add_pair(STEEL, rod([9.0, 6.0, -0.5], [8.0, 26.0, 0.5], [3.3, 4.0]).blended(calf, 2.0));
    model.add_pair(BRASS, ellipsoid([4.4, 4.4, 4.0]).at([8.0, 28.5, 2.6]));
    model.add_pair(IRON, rod([8.0, 30.0, 0.0], [6.0, 48.0, 0.0], [4.6, 6.0]));
}

fn torso(model: &mut Model) {
    for lame in 0..3 {
        let y = 51.0 - lame as f32 * 5.0;
        let radius = 10.5 + lame as f32 * 1.5;
        let fauld =
            lathe(&[(radius + 2.6, y - 5.0), (radius - 0.6, y + 1.0)]).scaled([1.0, 1.0, 0.72]);
        model.add_painted(fauld, move |p| {
            if p.y < y - 3.8 { BRASS } else { STEEL.lightened(-0.2 + (y - p.y) * 0.03) }
        });
    }
    let tabard = block([4.8, 14.5, 0.8], 0.6).clipped(|p| (p.x.abs() - p.y - 14.5) * 0.7);
    model.add_painted(tabard.turned(Vec3::X, -0.022).at([0.0, 37.5, 11.4]), |p| {
        let hem = p.x.abs() > 3.6 || p.y - p.x.abs() < 25.0;
        if hem { BRASS } else { Material::matte(CRIMSON, 0.36 + wave(p.x / 5.0) * 0.08) }
    });
    model.add(
        Material::matte(OAK, 0.3),
        lathe(&[(11.0, 51.0), (10.6, 55.0)]).scaled([1.0, 1.0, 0.78]),
    );
    model.add(BRASS, block([3.0, 2.6, 1.5], 1.0).at([0.0, 53.0, 9.0]));

    let waist = ellipsoid([9.0, 9.0, 7.0]).at([0.0, 58.0, 0.0]);
    let keel = rod([0.0, 59.0, 5.5], [0.0, 70.0, 8.0], [2.0, 2.0]);
    let cuirass =
        ellipsoid([13.5, 11.0, 9.5]).at([0.0, 69.5, 0.0]).blended(waist, 4.0).blended(keel, 3.0);
    model.add(STEEL, cuirass);
    model.add(
        BRASS.lightened(0.08),
        blade(9.0, 1.4, |p| outline::star(p, 8, 7.5, 3.6)).at([0.0, 68.5, 10.6]),
    );
    model.add(STARLIGHT, ball(2.3).at([0.0, 68.5, 11.6]));
    model.add(BRASS, lathe(&[(9.0, 77.5), (6.0, 81.0), (6.0, 82.5)]));
}

fn arms(model: &mut Model) {
    for lame in 0..3 {
        let step = lame as f32;
        let plate = ellipsoid([8.4 - step * 1.2, 7.0 - step, 8.0 - step]).clipped(|p| -1.0 - p.y);
        let rim = ring(7.8 - step * 1.1, 0.9).at([0.0, -1.0, 0.0]);
        for (material, solid) in [(STEEL, plate), (BRASS, rim)] {
            model.add_pair(
                material,
                solid.turned(Vec3::Z, -0.06).at([15.5 + step * 1.2, 76.5 - step * 3.8, 0.0]),
            );
        }
    }
    let right = (vec3(-20.0, 59.0, -1.0), GRIP);
    let left = (vec3(20.5, 59.0, -1.5), vec3(19.5, 45.0, 5.0));
    for (elbow, hand) in [right, left] {
        model.add(MAIL, rod([16.0 * elbow.x.signum(), 73.0, 0.0], elbow, [4.2, 3.5]));
        model.add(BRASS, ball(4.0).at(elbow));
        model.add(STEEL, rod(elbow.lerp(hand, 0.25), elbow.lerp(hand, 0.62), [3.3, 4.0]));
        model.add(
            BRASS.lightened(-0.08),
            block([3.2, 3.6, 3.4], 2.2).at(hand).carved(|p| repeat(p.y, 2.4).abs() * 0.35),
        );
    }
}

fn helmet(model: &mut Model) {
    let skull = ellipsoid([7.0, 8.5, 7.6]).at([0.0, 91.0, 0.0]);
    let bevor = rod([0.0, 85.5, 2.5], [0.0, 89.0, 3.0], [4.2, 5.2]);
    model.add_painted(skull.blended(bevor, 2.0), |p| {
        // A T-shaped slit that rises at the temples, which gives the face its frown.
        let slit = (p.y - 90.2 - p.x.abs() * 0.22).abs().max(p.x.abs() - 5.0) - 0.95;
        let breath = outline::rect(p.xy() - vec2(0.0, 87.0), vec2(0.8, 3.0));
        match slit.min(breath) {
            _ if p.z < 1.5 => STEEL,
            ..0.0 => STARLIGHT,
            ..1.1 => MAIL.lightened(-0.2),
            _ => STEEL,
        }
    });
    model.add(
        BRASS,
        ring(6.8, 0.9).scaled([1.0, 1.0, 1.1]).turned(Vec3::X, -0.02).at([0.0, 94.0, 0.2]),
    );
    model.add_pair(BRASS, ellipsoid([1.4, 2.8, 2.8]).at([7.0, 90.0, -0.5]));
    let crest = blade(8.0, 1.3, |p| outline::crescent(heading(-0.31).rotate(p), 7.0));
    model.add(BRASS.lightened(0.1), crest.at([0.0, 103.0, 5.0]));
    for (fall, reach) in [(84.0, 13.0), (88.0, 16.0), (94.0, 18.0)] {
        let strand = [
            [0.0, 98.0, 0.0],
            [0.0, 92.0 + reach, -6.0],
            [0.0, 101.0, -reach],
            [0.0, fall, -reach],
        ];
        model.add(Material::matte(CRIMSON, 0.18 + reach * 0.02), bent_rod(&strand, [2.8, 0.9]));
    }
}

fn cloak(model: &mut Model) {
    let folds = |p: Vec3| {
        (1.0 + wave(turns_of(p.xz()) * 13.0)) * (0.15 + smoothstep(84.0, 20.0, p.y) * 1.3)
    };
    let bell = lathe(&[(27.0, 0.0), (21.0, 45.0), (17.5, 72.0), (14.0, 79.0), (7.0, 83.0)])
        .scaled([1.0, 1.0, 0.72]);
    let hem_y = |p: Vec3| 9.0 + wave(p.x / 19.0) * 1.2;
    let cloth = bell.carved(folds).hollow(1.1).clipped(move |p| (p.z + 1.0).max(hem_y(p) - p.y));
    model.add_painted(cloth.at([0.0, 0.0, -2.0]), move |p| {
        let emblem = vec2(p.x, p.y - 56.0);
        let embroidered =
            outline::star(emblem, 8, 10.5, 4.4) < 0.0 || (2.0..4.0).contains(&(p.y - hem_y(p)));
        if embroidered { Material { gloss: 0.0, ..BRASS.lightened(0.1) } } else { CLOTH }
    });
    model.add(CLOTH, ring(7.8, 2.6).turned(Vec3::X, 0.04).at([0.0, 81.0, -1.5]));
}

fn halberd(model: &mut Model) {
    let on_shaft = |y: f32| GRIP.with_y(y);
    model.add(Material::matte(OAK, 0.42), rod(on_shaft(4.0), on_shaft(107.0), [1.4, 1.4]));
    for (bottom, top) in [(4.0, 8.0), (85.0, 87.0), (94.0, 107.0)] {
        model.add(BRASS, rod(on_shaft(bottom), on_shaft(top), [1.9, 1.9]));
    }
    // Set between two of the eight views, so that none sees the head exactly edge on.
    let mounted =
        |figure: fn(Vec2) -> f32| blade(24.0, 1.2, figure).turned(Vec3::Y, 0.06).at(on_shaft(99.0));
    model.add_painted(mounted(axe_head), |p| {
        let whetted = p.distance(GRIP.with_y(99.0)) > 12.0;
        STEEL.lightened(if whetted { 0.3 } else { -0.15 })
    });
    model.add(
        STEEL.lightened(0.08),
        mounted(|p| p.x.abs() + (p.y - 12.0).max((12.0 - p.y) * 2.0) * 0.28 - 3.1),
    );
    model.add(STARLIGHT, ball(2.4).at(on_shaft(99.0)));
}

/// A half-moon blade with a beak behind it.
fn axe_head(p: Vec2) -> f32 {
    let scoop = 7.0 - vec2(p.x + 2.0, p.y.abs() - 9.5).length();
    let half_moon = (p.distance(vec2(-2.0, 0.0)) - 13.5).max(scoop).max(p.x);
    let beak = ((p.y + p.x * p.x * 0.035).abs() + p.x * 0.27 - 2.9).max(-p.x);
    half_moon.min(beak)
}
