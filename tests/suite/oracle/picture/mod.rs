//! A ray tracer in `f64` that draws the unlit, point-sampled picture of a scene.
//!
//! The scene becomes a list of textured, axis-aligned boxes ([`solids`]) and a list of upright
//! sprite quads ([`quads`]). Each pixel's 3D ray is intersected with both ([`tracer`]), and the hits
//! are composited from front to back ([`shading`]). Unlike the renderer, it has no grid traversal
//! and does nothing by column. A frame is checked by its colours ([`compare`]) and by its depths
//! ([`depth`]). In traced light it follows perfect mirrors, and can cast shadow rays ([`secondary`]).

mod compare;
mod culling;
mod depth;
mod geometry;
mod margin;
mod quads;
mod secondary;
mod shading;
mod solids;
mod tracer;

pub use compare::{Comparison, Coverage, assert_matches_oracle};
pub use depth::{assert_geometry_matches, has_depth};
pub use geometry::{Ray3, Side, Z};
pub use margin::points_around;
pub use shading::texel_of;
pub use solids::{Solid, solids_of};
pub use tracer::{Hit, Surface, Tracer};
