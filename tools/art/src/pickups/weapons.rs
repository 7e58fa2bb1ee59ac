//! Guns lying in side view.

use super::displayed;
use crate::arms::guns;
use crate::model::{Model, Place, Stage};
use crate::picture::Picture;

pub fn repeater() -> Picture {
    let mut model = Model::default();
    let place = Place::at([-14.0, 8.5, 0.0]).yawed(0.25).rolled(0.06).sized(0.68);
    model.attach(place, guns::repeater);
    displayed(Stage::new(72, 26, 3.0), &model, [28.0, 20.0, 2.0])
}

pub fn cannon() -> Picture {
    let mut model = Model::default();
    let place = Place::at([-30.0, 11.5, 0.0]).yawed(0.23).sized(0.82);
    model.attach(place, |model| guns::cannon(model, 0.0));
    displayed(Stage::new(76, 28, 6.0), &model, [-22.0, 21.0, 4.0])
}
