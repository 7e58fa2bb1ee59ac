//! The sculptor's kit: signed-distance solids, and a renderer that makes sprites of them.
//!
//! Distances are in texels. The origin is on the floor, x runs right and y up, and a model
//! faces along z, towards the viewer.

pub mod material;
mod render;
mod scene;
pub mod shapes;
mod solid;

pub use material::Material;
pub use render::Stage;
pub use scene::Model;
pub use solid::Solid;
