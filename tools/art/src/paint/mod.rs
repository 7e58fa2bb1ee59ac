//! The texture painter's kit: a coloured height field, and what is painted onto it.
//!
//! Positions, distances and heights are in texels; x runs right and y down.

pub mod chart;
pub mod masonry;
pub mod metal;
pub mod outline;
mod relief;
mod surface;
pub mod timber;

pub use surface::{CELL_TEXELS, CENTRE, Surface, Texel, wrap};
