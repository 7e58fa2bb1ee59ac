//! The game's enemies. Each builds a posed figure; this module turns figures into pictures.

mod action;
mod biped;
mod colossus;
mod debris;
mod hound;
mod limb;
mod magus;
mod warden;

use glam::Vec3;

pub use action::Action;
pub use colossus::COLOSSUS;
pub use hound::HOUND;
pub use magus::MAGUS;
pub use warden::WARDEN;

use crate::color::Ramp;
use crate::flare::Flare;
use crate::model::{Model, Stage};
use crate::picture::{Picture, Pose};

const CANVAS_HEIGHT_TEXELS: usize = 128;

/// A kind of enemy.
pub struct Enemy {
    pose: fn(Action) -> Figure,
    walking_width_texels: usize,
    /// Flung limbs, flashes and wrecks need more room than a walk.
    acting_width_texels: usize,
    foot_texels: f32,
    /// The colour of its shots and sparks.
    light: Ramp,
    flash_texels: f32,
}

/// An enemy in one pose.
struct Figure {
    model: Model,
    /// Where sparks fly from when it is hit.
    heart: Vec3,
    muzzles: Vec<Vec3>,
}

impl Enemy {
    pub fn walking(&self, pose: Pose) -> Picture {
        let figure = (self.pose)(Action::Walk { phase: pose.phase });
        self.stage(self.walking_width_texels).render_turned(&figure.model, pose.yaw_radians)
    }

    pub fn acting(&self, action: Action) -> Picture {
        let Figure { model, heart, muzzles } = (self.pose)(action);
        let stage = self.stage(self.acting_width_texels);
        // A wreck has no lights, so that the dead are never mistaken for the living.
        let model = if action == Action::Wreck { model.extinguished() } else { model };
        let picture = stage.render(&model.grounded());
        let flare = |at: Vec3, size: f32, seed: u32| Flare {
            centre: stage.project(at),
            radius_texels: self.flash_texels * size,
            ramp: self.light,
            seed,
        };
        let wound = |picture: &Picture, size: f32, seed: u32| {
            flare(heart, size * 1.7, seed).sparks(&flare(heart, size * 0.6, seed).flash(picture))
        };
        match action {
            Action::Strike => (0..)
                .zip(muzzles)
                .fold(picture, |picture, (seed, muzzle)| flare(muzzle, 1.0, seed).flash(&picture)),
            Action::Flinch => wound(&picture, 0.85, 1),
            Action::Stagger => wound(&picture, 1.3, 2),
            Action::Buckle => flare(heart, 1.9, 3).sparks(&picture),
            _ => picture,
        }
    }

    fn stage(&self, width_texels: usize) -> Stage {
        Stage::new(width_texels, CANVAS_HEIGHT_TEXELS, self.foot_texels)
    }
}
