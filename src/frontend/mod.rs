//! The front ends, and their dealings with devices and the disk: events in, frames out.

pub mod disk;
pub mod former_paths;
#[cfg(gamepad)]
mod gamepad;
pub mod home;
pub mod host;
#[cfg(sound)]
mod jukebox;
mod pointer;
pub mod recorder;
mod reload;
#[cfg(sound)]
mod speaker;
pub mod terminal;
mod watcher;
pub mod window;
