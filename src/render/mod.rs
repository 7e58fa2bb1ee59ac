//! From a scene and a camera to pixels.
//!
//! [`Setup`] does all that needs floating point, once, and makes a [`Plan`] of integers. Every
//! backend turns the same plan into the same bytes.

mod backend;
pub mod compare;
pub mod cpu;
pub(crate) mod frame;
pub mod gpu;
mod hits;
pub(crate) mod plan;
pub mod reference;
mod scan;
mod settings;
mod setup;
pub(crate) mod survey;

pub use backend::{Backend, GpuBackend};
pub use frame::{Frame, Size, SizeError};
pub use hits::{ColumnHit, Hits, WallHit};
pub use plan::Plan;
pub use scan::{Depths, Scan, ScanError};
pub use settings::{Filter, Layout, Picture, Settings, Shading};
pub use setup::Setup;
