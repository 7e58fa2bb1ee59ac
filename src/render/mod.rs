//! From a scene and a camera to pixels.
//!
//! [`Setup`] does all that needs floating point, once, and makes a [`Plan`] of integers. A backend
//! then casts a ray for each column with a DDA, and paints the columns. Every backend turns the same
//! plan into the same bytes.

mod backend;
mod batch;
mod common;
pub mod compare;
pub mod cpu;
pub(crate) mod frame;
pub mod gpu;
mod hits;
#[cfg(front_end)]
mod hud_layer;
mod pick;
pub(crate) mod plan;
mod planes;
pub mod reference;
mod scan;
#[cfg(feature = "cli")]
pub(crate) mod segmentation;
mod settings;
mod setup;
mod tracing;

pub use backend::{Backend, GpuBackend};
pub use batch::{Batch, BatchError};
pub use frame::{Frame, Size, SizeError};
pub use hits::{ColumnHit, Hits, WallHit};
#[cfg(front_end)]
pub(crate) use hud_layer::HudLayer;
pub use pick::{ColumnLoad, Pick, Side};
pub use plan::Plan;
pub use planes::{PixelId, Planes};
pub use scan::{Depths, Scan, ScanError};
pub use settings::{Filter, Layout, Lighting, Picture, Settings, Shading};
#[cfg(feature = "cli")]
pub(crate) use setup::BatchPlan;
#[cfg(front_end)]
pub(crate) use setup::Overlay;
pub use setup::Setup;
