//! Drawing with wgpu.
//!
//! A [`Renderer`] borrows any device and records into the caller's encoder, and a [`Presenter`]
//! stretches its frame over any render target. [`Gpu`] opens a device for programs without one.

mod arena;
mod batcher;
mod bindings;
mod chunk;
mod device;
mod dispatches;
mod pipelines;
mod present;
#[cfg(feature = "cli")]
mod present_hud;
mod readback;
mod renderer;
mod resources;
mod scanner;
mod schedule;
mod shaders;
mod timer;
#[cfg(test)]
mod twins;
mod upload;

pub(crate) use batcher::Batcher;
pub use device::{Gpu, describe, is_software, ranked_adapters};
pub use present::Presenter;
#[cfg(feature = "cli")]
pub(crate) use present_hud::HudPresenter;
pub use renderer::{Kernel, Renderer};
pub use scanner::Scanner;
pub use schedule::{StripRows, StripRowsError};
pub use shaders::Shaders;
pub use timer::StageTimes;

/// Why the GPU could not draw.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// The WGSL is wrong. The message begins with its file and line, where it has one.
    #[error("{0}")]
    Shader(String),
    /// The frame or the level needs more than this adapter has.
    #[error("{what} needs {needed}, and this adapter allows {limit}")]
    #[non_exhaustive]
    TooLarge {
        /// What does not fit.
        what: &'static str,
        /// What it would take.
        needed: u64,
        /// What there is.
        limit: u64,
    },
    /// The device could not be opened, has been lost, or refused some work.
    #[error("the GPU failed: {0}")]
    Device(String),
}

impl GpuError {
    pub(crate) fn device(cause: impl ToString) -> Self {
        Self::Device(cause.to_string())
    }

    fn unless_fits(what: &'static str, needed: u64, limit: u64) -> Result<(), Self> {
        if needed <= limit { Ok(()) } else { Err(Self::TooLarge { what, needed, limit }) }
    }
}
