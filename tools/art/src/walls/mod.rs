//! Wall textures.

mod copper;
mod ivy;
mod marble;
mod panelling;
mod plain;
mod sandstone;

pub use copper::copper;
pub use ivy::moss;
pub use marble::marble;
pub use panelling::wood;
pub use plain::{ASHLAR, brick, slate, stone};
pub use sandstone::sandstone;
