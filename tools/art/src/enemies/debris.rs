//! The cogs that a dying machine sheds.

use glam::vec3;

use super::Action;
use crate::model::material::{BRASS, STEEL};
use crate::model::shapes::cog;
use crate::model::{Model, Place};
use crate::noise::{jitter, random};

const COGS: u32 = 5;

/// Adds cogs that burst from `height_texels`, and end up within `reach_texels` on the floor.
pub fn scatter(model: &mut Model, action: Action, height_texels: f32, reach_texels: f32) {
    let (spread, rise) = match action {
        Action::Stagger => (0.8, 1.0),
        Action::Buckle => (0.9, 0.8),
        Action::Topple => (0.9, 0.4),
        Action::Wreck => (1.0, 0.0),
        _ => return,
    };
    for id in 0..COGS {
        let across = (id as f32 + random(id, 4)) / COGS as f32 * 2.0 - 1.0;
        let y = 3.5 + height_texels * rise * (1.0 + jitter(id, 0) * 0.45);
        let place = Place::at(vec3(across * reach_texels * spread, y, 15.0 + jitter(id, 1) * 2.0));
        let wheel = cog(3.6 + random(id, 2) * 2.0, 7, 0.8);
        let material = if id % 3 == 1 { STEEL } else { BRASS };
        model.add(material, wheel.placed(place.rolled(jitter(id, 3) * 0.08).pitched(-0.13)));
    }
}
