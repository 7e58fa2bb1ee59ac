//! Wall textures. An accent is painted over its plain wall, so the two join anywhere.

mod arch;
mod banner;
mod bookshelf;
mod copper;
mod doors;
mod engine;
mod exit;
mod fountain;
mod glazing;
mod ironwork;
mod ivy;
mod locked;
mod marble;
mod niche;
mod panelling;
mod plain;
mod runes;
mod sandstone;

pub use arch::arch;
pub use banner::banner;
pub use bookshelf::bookshelf;
pub use copper::copper;
pub use doors::{door, door_brass, jamb};
pub use engine::{boiler, gears};
pub use exit::exit;
pub use fountain::fountain;
pub use glazing::{glass, window};
pub use ironwork::{fence, grate};
pub use ivy::moss;
pub use locked::{door_gold, door_silver};
pub use marble::marble;
pub use niche::niche;
pub use panelling::wood;
pub use plain::{ASHLAR, brick, slate, stone};
pub use runes::runes;
pub use sandstone::sandstone;
