//! A grid raycaster whose frames are the same bytes on every backend.
//!
//! For each column of the frame, a DDA (digital differential analyser) walks one ray through a grid
//! of cells, as in Wolfenstein 3D. Rays are cast and pixels are painted in fixed point, so the GPU,
//! the CPU and the reference backend agree exactly.
//!
//! # Drawing a frame
//!
//! ```
//! use std::path::Path;
//!
//! use gridcast::formats::{self, Disk, Options};
//! use gridcast::render::{Frame, Settings, Setup, Size, cpu};
//! use gridcast::world::Scene;
//!
//! // Read a level. The path could also name a file in any supported format.
//! let level = formats::load(&Disk, Path::new("builtin:showcase"), &Options::default())?.level;
//! let camera = level.start.with_pitch_deg(5.0);
//!
//! // A scene is a level whose doors, sprites and lights can move.
//! let scene = Scene::new(level)?;
//!
//! // Prepare one view of the scene, with no overlay. Any backend can draw the plan.
//! let settings = Settings::new(Size::new(320, 180)?);
//! let mut setup = Setup::default();
//! let plan = setup.plan(&scene, &camera, &settings, &[]);
//!
//! // Draw it on the CPU, with one thread for each core.
//! let mut renderer = cpu::Renderer::new(None)?;
//! let mut frame = Frame::default();
//! renderer.render(&plan, &mut frame);
//! assert_eq!(frame.pixels().len(), 320 * 180);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Keep the [`render::Setup`] and the renderer from frame to frame: both redo only what has changed.
//!
//! # Where to look
//!
//! | To | Use |
//! |---|---|
//! | build a level in code | [`world::Level`] |
//! | read a level from a file | [`formats::load`] |
//! | move doors, sprites and lights | [`world::Scene`] |
//! | draw with your own wgpu device | [`render::gpu::Renderer`] |
//! | choose a backend at run time | [`render::Backend`] |
//! | draw many cameras at once, with depths and ids | [`render::Batch`] |
//! | get depths without pictures, for many cameras at once | [`render::Scan`] |
//! | walk a player through a scene | [`game::Game`] |
//!
//! # Coordinates
//!
//! Lengths are in cells, and a wall is one cell tall. On the map, x runs east and y runs south.
//! Angles are in degrees, from east towards south. Depth is measured along the camera's direction
//! of view, and not along the ray.

#![cfg_attr(
    all(feature = "environments", not(feature = "cli")),
    allow(
        dead_code,
        unused_imports,
        reason = "an agent needs less of a whole game than a player does"
    )
)]

// Each module uses only those above it.
pub mod limits;

mod math;

pub mod world;

pub mod formats;

pub mod render;

pub mod game;

#[cfg(any(feature = "cli", fuzzing))]
mod check;

#[cfg(any(feature = "cli", feature = "web", fuzzing, test))]
#[doc(hidden)]
pub mod bench;

#[cfg(any(feature = "cli", feature = "environments"))]
mod adapters;

#[cfg(any(feature = "environments", all(test, feature = "cli")))]
#[doc(hidden)]
pub mod environments;

#[cfg(any(feature = "cli", feature = "web", fuzzing))]
mod app;

#[cfg(feature = "cli")]
mod frontend;

#[cfg(all(feature = "web", target_arch = "wasm32"))]
#[path = "frontend/web/mod.rs"]
mod web;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

#[cfg(any(all(test, feature = "cli"), fuzzing))]
#[doc(hidden)]
pub mod fuzz;

pub use {glam, wgpu};
