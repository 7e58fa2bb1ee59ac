//! The keys. Their bows differ in shape as well as colour, and match the doors' locks.

use glam::Vec2;

use super::{displayed, precious};
use crate::color::{GOLD, Ramp, SILVER};
use crate::math::heading;
use crate::model::material::{EMBER, STARLIGHT};
use crate::model::shapes::{ball, blade, block, ring, rod};
use crate::model::{Material, Model, Stage};
use crate::paint::outline;
use crate::picture::Picture;

pub fn gold_key(zoom: f32) -> Picture {
    key(zoom, GOLD, EMBER.lightened(-0.35), |p| outline::star(p, 8, 10.5, 6.4))
}

pub fn silver_key(zoom: f32) -> Picture {
    key(zoom, SILVER, STARLIGHT, |p| outline::crescent(heading(-0.31).rotate(p), 9.0))
}

fn key(zoom: f32, ramp: Ramp, jewel: Material, bow: fn(Vec2) -> f32) -> Picture {
    let mut model = Model::default();
    let metal = precious(ramp);
    model.add(metal, blade(11.0, 2.0, bow).at([0.0, 25.5, 0.0]));
    model.add(jewel, ball(3.2).at([0.0, 26.0, 1.0]));
    model.add(metal, rod([0.0, 2.0, 0.0], [0.0, 17.0, 0.0], [2.0, 2.0]));
    model.add(metal, ring(2.4, 1.2).at([0.0, 14.0, 0.0]));
    for (y, half_length) in [(3.0, 4.0), (8.5, 3.4)] {
        model.add(metal, block([half_length, 1.6, 1.3], 0.6).at([half_length, y, 0.0]));
    }
    displayed(Stage::new(24, 37, 2.0).zoomed(zoom), &model, [-6.5, 30.0, 2.0])
}
