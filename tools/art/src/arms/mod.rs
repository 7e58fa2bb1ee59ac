//! Weapons: models that the player, the enemies and the pickups share.
//!
//! A weapon's origin is in the middle of its grip, which runs along y. Guns point along z.

pub mod dagger;
mod glove;
pub mod guns;
pub mod wielded;
