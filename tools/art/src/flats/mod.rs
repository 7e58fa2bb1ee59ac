//! Floor and ceiling textures.

mod ceilings;
mod grass;
mod indoor;
mod paving;
mod plates;
mod roofing;
mod water;

pub use ceilings::{beams, coffers, vault};
pub use grass::grass;
pub use indoor::{carpet, planks, tiles};
pub use paving::{cobble, flagstone, sigil};
pub use plates::plates;
pub use roofing::shingles;
pub use water::water;
