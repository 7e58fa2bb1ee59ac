//! The scalar arithmetic that setup, the reference and the CPU caster share.
//!
//! Each file is the twin of the shader of its name. The shaders hold the derivations, and name the
//! unit of every field.

pub mod cast;
pub mod colour;
pub mod cutouts;
pub mod edges;
pub mod faces;
pub mod fog;
pub mod ids;
pub mod layers;
pub mod light;
pub mod map;
pub mod mirrors;
pub mod openings;
pub mod rows;
pub mod runs;
pub mod sample;
pub mod scan;
pub mod shadows;
pub mod sky;
pub mod span;
pub mod strip;
pub mod surface;
pub mod tracer;
pub mod vectors;
