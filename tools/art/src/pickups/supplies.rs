//! Health and ammunition.

use glam::{Vec3, Vec3Swizzles, vec2};

use super::{displayed, precious};
use crate::color::{GOLD, MARBLE, OAK, Ramp, SANDSTONE, SILVER};
use crate::math::{repeat, smoothstep};
use crate::model::material::{BRASS, ENAMEL, STARLIGHT, STEEL, WOOD};
use crate::model::shapes::{ball, bent_rod, blade, block, ellipsoid, hoop, lathe, ring, rod};
use crate::model::{Material, Model, Place, Solid, Stage};
use crate::paint::outline;
use crate::picture::Picture;

const CORDIAL: Ramp = Ramp(&[0x701030, 0xb81838, 0xf03848, 0xff8078, 0xffe0d0]);
const CRUST: Ramp = Ramp(&[0x5c2c14, 0x94501c, 0xc87c30, 0xe4a850, 0xf8d488]);

pub fn bread() -> Picture {
    let mut model = Model::default();
    model.add(STEEL, lathe(&[(12.0, 0.0), (19.0, 2.5)]).scaled([1.0, 1.0, 0.6]));
    model.attach(Place::at([-2.0, 9.0, 0.0]).rolled(0.025), |model| {
        let score = |p: Vec3| {
            smoothstep(1.8, 0.4, repeat(p.x - p.y * 0.6, 7.5).abs()) * smoothstep(-1.0, 2.0, p.y)
        };
        model.add_painted(ellipsoid([15.5, 9.0, 8.0]).carved(move |p| score(p) * 0.8), move |p| {
            if score(p) > 0.45 {
                Material::matte(SANDSTONE, 1.1)
            } else {
                Material::matte(CRUST, 0.58)
            }
        });
    });
    model.add(
        Material { gloss: 0.6, ..Material::matte(CORDIAL, 0.35) },
        ball(4.8).at([12.0, 6.5, 6.0]),
    );
    model.add(WOOD, rod([12.0, 10.0, 6.0], [13.0, 13.0, 6.0], [0.7, 0.7]));
    displayed(Stage::new(40, 24, 8.0), &model, [-11.0, 17.0, 3.0])
}

pub fn tonic() -> Picture {
    let mut model = Model::default();
    flask(&mut model, lathe(&[(7.0, 0.0), (8.5, 2.0), (7.5, 7.0), (2.8, 16.0)]), 11.0, 20.0);
    displayed(Stage::new(20, 28, 7.0), &model, [-4.0, 11.0, 5.0])
}

pub fn elixir() -> Picture {
    let mut model = Model::default();
    flask(&mut model, ball(12.5).at([0.0, 14.0, 0.0]), 21.0, 32.0);
    model.add(BRASS, lathe(&[(9.0, 0.0), (6.5, 2.0), (9.0, 5.0)]));
    model.add(
        BRASS.lightened(0.2),
        blade(7.0, 1.0, |p| outline::star(p, 4, 7.0, 2.6)).at([0.0, 12.5, 12.5]),
    );
    let handle = [[3.0, 29.0, 0.0], [17.0, 34.0, 0.0], [17.0, 22.0, 0.0], [12.0, 16.0, 0.0]];
    model.add_pair(BRASS, bent_rod(&handle, [1.2, 1.2]));
    displayed(Stage::new(36, 42, 8.0), &model, [-7.0, 21.0, 8.0])
}

/// A corked glass `body`, filled to `level_y`.
fn flask(model: &mut Model, body: Solid, level_y: f32, lip_y: f32) {
    let neck = rod(Vec3::Y * level_y, Vec3::Y * (lip_y - 2.0), [2.8, 2.8]);
    model.add_painted(body.blended(neck, 2.0), move |p| match p.y - level_y {
        ..-1.2 => Material { glow: 0.8, ..Material::polished(CORDIAL, 0.5) },
        ..0.0 => Material::glowing(CORDIAL, 0.8),
        _ => Material::polished(SILVER, 0.45),
    });
    model.add(BRASS, ring(3.0, 1.2).at(Vec3::Y * lip_y));
    model.add(Material::matte(OAK, 0.8), lathe(&[(2.2, lip_y), (2.9, lip_y + 4.5)]));
}

pub fn charges() -> Picture {
    let mut model = Model::default();
    model.add_painted(block([14.0, 4.8, 5.0], 1.2).at([0.0, 4.8, 0.0]), |p| {
        let star = outline::star(p.xy() - vec2(0.0, 4.6), 4, 3.4, 1.4) < 0.0;
        if star || (p.y - 4.8).abs() > 3.4 || p.x.abs() > 12.2 { BRASS } else { ENAMEL }
    });
    for x in [-9.6, -3.2, 3.2, 9.6] {
        model.add(STARLIGHT.lightened(-0.08), rod([x, 9.0, 0.0], [x, 18.0, 0.0], [2.4, 2.4]));
        model.add(BRASS, lathe(&[(2.8, 18.5), (2.6, 20.5), (0.6, 24.0)]).at([x, 0.0, 0.0]));
    }
    displayed(Stage::new(30, 26, 5.0), &model, [-9.6, 15.0, 3.0])
}

pub fn star() -> Picture {
    let mut model = Model::default();
    model.attach(Place::at([0.0, 22.0, 0.0]), |model| {
        model.add(precious(GOLD), hoop(13.5, 1.3, -2.0));
        let rays = |outer: f32| blade(outer, 4.0, move |p| outline::star(p, 4, outer, 6.0));
        model.add(Material { glow: 0.7, ..precious(GOLD) }, rays(17.0).turned(Vec3::Z, 0.125));
        model.add_painted(rays(21.5).at(Vec3::Z * 2.0), |p| {
            let facet = (p.x * p.y * (p.x.abs() - p.y.abs())).signum();
            STARLIGHT.lightened(0.25 - p.xy().length() * 0.02 + facet * 0.12)
        });
        model.add(Material::glowing(MARBLE, 1.2), ball(3.2).at(Vec3::Z * 4.0));
    });
    displayed(Stage::new(44, 44, 2.0), &model, [-15.0, 37.0, 0.0])
}
