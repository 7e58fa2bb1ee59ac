//! Sprites, drawn at the walls' scale of 128 texels to a cell.

mod arcane;
mod fireball;
mod furnishings;
mod lights;
mod orrery;
mod plants;
mod sentinel;

pub use arcane::{crystal, wisp};
pub use fireball::fireball;
pub use furnishings::{barrel, pillar, urn};
pub use lights::{brazier, chandelier, lantern, torch};
pub use orrery::orrery;
pub use plants::{cherry, cypress, fern, tree};
pub use sentinel::sentinel;
