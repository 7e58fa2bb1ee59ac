//! Things to pick up, each on a tight canvas.

mod keys;
mod supplies;
mod treasure;
mod weapons;

pub use keys::{gold_key, silver_key};
pub use supplies::{bread, charges, elixir, star, tonic};
pub use treasure::{casket, coins, crown, goblet};
pub use weapons::{cannon, repeater};

use glam::Vec3;

use crate::color::{Ramp, SILVER};
use crate::flare::Flare;
use crate::model::{Material, Model, Stage};
use crate::picture::{Picture, Pixel};

/// Every pickup shines at least this much, so that none is lost in a dark corner.
const LEAST_GLOW: f32 = 0.5;

const fn precious(ramp: Ramp) -> Material {
    Material::polished(ramp, 0.6)
}

/// Renders a pickup with a twinkle at the point `glint`.
fn displayed(stage: Stage, model: &Model, glint: [f32; 3]) -> Picture {
    let centre = stage.project(Vec3::from(glint));
    let picture =
        stage.render(model).map(|_, pixel| Pixel { glow: pixel.glow.max(LEAST_GLOW), ..pixel });
    Flare { centre, radius_texels: 4.2, ramp: SILVER, seed: 0 }.glint(&picture)
}
