//! A grid raycaster whose frames are the same bytes on every backend.

pub mod formats;
pub mod limits;
mod math;
pub mod render;
pub mod world;

pub use {glam, wgpu};
