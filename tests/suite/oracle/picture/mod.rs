//! A ray tracer in `f64` that draws the unlit, point-sampled picture of a scene.
//!
//! The scene becomes a list of textured, axis-aligned boxes ([`solids`]) and a list of upright
//! sprite quads ([`quads`]). Each pixel's 3D ray is intersected with both ([`tracer`]), and the hits
//! are composited from front to back ([`shading`]). Unlike the renderer, it has no grid traversal,
//! does nothing by column, and lets boxes have any height.

mod compare;
mod culling;
mod geometry;
mod known_fault;
mod quads;
mod shading;
mod solids;
mod tracer;

pub use compare::{Comparison, Coverage, assert_matches_oracle};
pub use geometry::{Ray3, Side, Z};
pub use known_fault::assert_differs_only_by_sprite_clipping;
pub use solids::{Solid, solids_of};
pub use tracer::{Hit, Surface, Tracer};
