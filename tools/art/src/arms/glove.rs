//! The player's gloved hand and sleeve.

use glam::{Vec3, Vec3Swizzles, vec2};

use crate::color::{OAK, TEAL};
use crate::math::{fold, wave};
use crate::model::material::{BRASS, STARLIGHT, STEEL};
use crate::model::shapes::{ball, bent_rod, ellipsoid, hoop, rod, tube};
use crate::model::{Material, Model, Place};

const LEATHER: Material = Material { gloss: 0.45, ..Material::matte(OAK, 0.36) };
const WRIST: [f32; 3] = [-3.0, -3.0, -8.0];

/// A right fist around the y axis of `grip`, on a forearm that runs `towards` the elbow.
pub fn hand(model: &mut Model, grip: Place, towards: Vec3) {
    model.attach(grip, fist);
    let wrist = grip.point(WRIST);
    model.attach(Place::aimed(wrist, wrist + towards, Vec3::Z), forearm);
}

fn fist(model: &mut Model) {
    let back = ellipsoid([3.8, 7.6, 6.8]).at([-4.2, -0.8, -1.5]);
    let heel = rod([0.8, 2.0, -4.6], WRIST, [3.3, 4.8]);
    model.add_painted(back.blended(heel, 2.5), |p| {
        let seam = (p.x + 1.5 + p.y * 0.25).abs() < 0.45;
        let stitched = seam && wave(p.y / 2.0 - p.z / 2.0) > 0.0;
        LEATHER.lightened(if stitched {
            0.35
        } else if seam {
            -0.25
        } else {
            0.0
        })
    });
    let thumb = [[0.5, 2.6, -4.8], [5.6, 4.6, -3.0], [4.6, 4.6, 3.4]];
    model.add(LEATHER.lightened(0.05), bent_rod(&thumb, [2.9, 1.9]));

    for y in [4.6, 0.9, -2.7, -6.1] {
        let finger = [[-5.2, y, 2.0], [-2.0, y, 8.0], [6.4, y - 0.6, 6.0], [4.0, y - 1.0, -0.6]];
        model.add(LEATHER, bent_rod(&finger, [2.2, 1.7]));
        model.add(BRASS, ball(1.5).at([-6.6, y, 2.2]));
    }
}

fn forearm(model: &mut Model) {
    model.add_painted(tube(&[(4.8, 0.0), (5.2, 4.0), (7.4, 12.0)]), |p| {
        let stud = vec2(fold(p.xy(), 8).y, p.z - 7.8).length();
        match stud {
            _ if p.z < 3.0 => LEATHER,
            ..0.9 => STARLIGHT,
            _ => STEEL.lightened(-0.2),
        }
    });
    model.add(BRASS, hoop(5.0, 0.9, 3.0));
    model.add(BRASS, hoop(7.1, 1.0, 12.0));
    let sleeve = rod([0.0, 0.0, 16.0], [0.0, 0.0, 60.0], [7.0, 9.5]);
    let creases = |p: Vec3| (1.0 + wave((p.z + p.x * 0.6) / 13.0 + wave(p.y / 17.0) * 0.2)) * 0.55;
    model.add(Material::matte(TEAL, 0.42), sleeve.carved(creases));
}
