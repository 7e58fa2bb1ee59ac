//! Things worth points.

use glam::{Vec3, Vec3Swizzles};

use super::{displayed, precious};
use crate::color::{CRIMSON, GOLD, LAPIS};
use crate::math::{fold, repeat};
use crate::model::material::STARLIGHT;
use crate::model::shapes::{ball, block, ellipsoid, hoop, lathe, ring, tube};
use crate::model::{Material, Model, Place, Stage};
use crate::noise::jitter;
use crate::paint::outline;
use crate::picture::Picture;

const BULLION: Material = precious(GOLD);
const RUBY: Material = Material::glowing(CRIMSON, 0.7);

pub fn coins() -> Picture {
    let mut model = Model::default();
    for (x, z, count) in [(-1.0, -3.0, 9), (-11.0, 0.0, 5), (10.5, -1.0, 6), (-6.0, 7.0, 2)] {
        for coin in 0..count {
            let at = [x + jitter(coin, count) * 0.9, coin as f32 * 2.2, z];
            model.add(
                BULLION.lightened((coin % 2) as f32 * 0.14 - 0.07),
                lathe(&[(4.6, 0.0), (5.4, 1.0), (5.2, 1.9)]).at(at),
            );
        }
    }
    model.attach(Place::at([5.0, 6.0, 7.0]).pitched(-0.04), |model| {
        model.add(BULLION, hoop(5.4, 0.9, 0.6));
        model.add_painted(tube(&[(5.4, -0.8), (5.4, 0.8)]), |p| {
            BULLION.lightened(if outline::star(p.xy(), 4, 4.2, 1.6) < 0.0 { 0.4 } else { -0.15 })
        });
    });
    displayed(Stage::new(36, 24, 9.0), &model, [-6.0, 17.5, 0.0])
}

pub fn goblet() -> Picture {
    let mut model = Model::default();
    let profile =
        [(7.5, 0.0), (6.5, 1.5), (1.8, 4.0), (1.6, 12.0), (6.5, 15.5), (9.0, 21.0), (9.5, 28.0)];
    model.add_painted(lathe(&profile), |p| {
        if p.y > 27.8 && p.xz().length() < 8.5 { RUBY } else { BULLION }
    });
    model.add(BULLION, ring(9.3, 0.9).at(Vec3::Y * 28.0));
    model.add(BULLION, ellipsoid([3.4, 2.0, 3.4]).at(Vec3::Y * 8.5));
    model.add_around(6, STARLIGHT, ball(2.1).at([0.0, 21.5, 8.6]));
    displayed(Stage::new(26, 34, 7.0), &model, [-8.0, 28.0, 5.0])
}

pub fn casket() -> Picture {
    let mut model = Model::default();
    let banded = |p: Vec3| {
        let band = repeat(p.x - 7.0, 7.0).abs() < 1.3 && p.x.abs() > 4.0 || (p.y - 6.5).abs() > 4.6;
        if band { BULLION } else { Material::matte(LAPIS, 0.65) }
    };
    model.attach(Place::at(Vec3::ZERO).yawed(-0.05), |model| {
        model.add_painted(block([15.0, 6.5, 8.0], 1.0).at(Vec3::Y * 6.5), banded);
        model.attach(Place::at([0.0, 13.0, -8.0]).pitched(-0.2), |model| {
            model.add_painted(block([15.0, 2.0, 8.0], 1.5).at([0.0, 2.0, 8.0]), |p| {
                if p.x.abs() > 12.8 || p.z > 13.8 {
                    BULLION
                } else {
                    Material::matte(CRIMSON, 0.55)
                }
            });
        });
        for id in 0..14 {
            let x = id as f32 * 1.75 - 11.4;
            let at = [x, 15.5 - x.abs() * 0.22 + jitter(id, 0), jitter(id, 1) * 4.5];
            model.add([BULLION, STARLIGHT, BULLION, BULLION][id as usize % 4], ball(2.8).at(at));
        }
        model.add(BULLION, block([3.0, 3.6, 1.0], 0.8).at([0.0, 8.0, 8.4]));
        model.add(RUBY, ball(1.8).at([0.0, 8.0, 9.2]));
    });
    displayed(Stage::new(38, 34, 11.0), &model, [8.0, 18.0, 4.0])
}

pub fn crown() -> Picture {
    let mut model = Model::default();
    let band = lathe(&[(11.5, -4.0), (12.5, 8.0), (17.0, 26.0)]).hollow(1.6);
    let points = |p: Vec3| (p.y - 21.0 + fold(p.zx(), 8).y.abs() * 2.2) * 0.4;
    model.add(BULLION, band.clipped(move |p| points(p).max(1.0 - p.y)));
    model.add(Material::matte(CRIMSON, 0.55), ellipsoid([11.0, 11.0, 11.0]).at(Vec3::Y * 11.0));
    model.add(BULLION, ring(12.0, 1.6).at(Vec3::Y * 1.8));
    model.add_around(8, BULLION.lightened(0.2), ball(1.9).at([0.0, 20.5, 15.0]));
    model.add_around(8, STARLIGHT, ellipsoid([2.0, 2.6, 2.0]).at([0.0, 7.5, 12.2]));
    model.add(STARLIGHT, ball(3.0).at(Vec3::Y * 24.5));
    displayed(Stage::new(38, 32, 13.0), &model, [-11.0, 22.0, 10.0])
}
