//! What there is to see: a [`Level`] as it was written, and a [`Scene`] as it stands now.
//!
//! One unit is one cell. `x` grows east, `y` south and heights upwards. Angles are degrees from
//! east towards south.

mod atlas;
mod atmosphere;
pub(crate) mod boundaries;
pub(crate) mod cache;
mod camera;
pub(crate) mod dda;
mod error;
pub(crate) mod gameplay;
pub(crate) mod grid;
mod height;
mod level;
pub(crate) mod lifts;
mod light;
pub(crate) mod light_tiles;
pub(crate) mod music;
pub(crate) mod rules;
mod scene;
pub(crate) mod solids;
pub(crate) mod sound;
mod sprite;
mod sprite_index;
pub(crate) mod table;
pub(crate) mod texture;
mod tile;
pub(crate) mod trace;
pub(crate) mod tracked;
pub(crate) mod triggers;

pub use atlas::{Atlas, TextureId};
pub use atmosphere::Atmosphere;
pub use camera::Camera;
pub use error::LevelError;
pub use height::{Height, Slab, Slabs};
pub use level::Level;
pub use lifts::Lift;
pub use light::{Light, Sun};
pub use rules::Difficulty;
pub use scene::{Door, Pushwall, Scene};
pub use sprite::Sprite;
pub use texture::{Rgb, Texel, Texture};
pub use tile::{Axis, Face, Shape, Tile, TileId};

/// The rate of the simulation, by which animations run too.
pub const TICKS_PER_SECOND: u32 = 70;
