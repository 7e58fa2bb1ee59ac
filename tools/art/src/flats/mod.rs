//! Floor and ceiling textures.

mod ceilings;
mod grass;
mod indoor;
mod lava;
mod paving;
mod plates;
mod roofing;
mod teleporter;
mod water;

pub use ceilings::{beams, coffers, vault};
pub use grass::grass;
pub use indoor::{carpet, planks, tiles};
pub use lava::lava;
pub use paving::{cobble, flagstone, sigil};
pub use plates::plates;
pub use roofing::shingles;
pub use teleporter::teleporter;
pub use water::water;
