//! The sculptor's kit: signed-distance solids, and a renderer that makes sprites of them.
//!
//! Distances are in texels. The origin is on the floor, x runs right and y up, and a model
//! faces along z, towards the viewer.

pub mod material;
mod place;
mod render;
mod scene;
pub mod shapes;
mod solid;
mod stage;
pub mod viewfinder;

pub use material::Material;
pub use place::Place;
pub use scene::Model;
pub use solid::Solid;
pub use stage::Stage;
