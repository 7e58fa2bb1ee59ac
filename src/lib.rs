//! A grid raycaster whose frames are the same bytes on every backend.
//!
//! A [`world::Level`], built in code or read by [`formats`], becomes a [`world::Scene`].
//! [`render::Setup`] reduces a view of it to a plan of integers, which any backend can draw.
//!
//! ```
//! use gridcast::formats::{self, Disk};
//! use gridcast::render::{Frame, Settings, Setup, Size, reference};
//! use gridcast::world::Scene;
//!
//! let level = formats::load(&Disk, "builtin:showcase".as_ref(), &Default::default())?.level;
//! let (camera, settings) = (level.start, Settings::new(Size::new(320, 180)?));
//! let (scene, mut frame) = (Scene::new(level)?, Frame::default());
//! reference::render(&Setup::default().plan(&scene, &camera, &settings, &[]), &mut frame);
//! assert_eq!(frame.pixels().len(), 320 * 180);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The game's rules are played only by the front ends.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each module uses only those above it.
pub mod limits;

mod math;

pub mod world;

pub mod formats;

pub mod render;

pub mod game;

#[doc(hidden)]
pub mod bench;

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
