//! Floor and ceiling textures.

mod ceilings;
mod paving;

pub use ceilings::beams;
pub use paving::flagstone;
