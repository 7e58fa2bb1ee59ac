//! The native front ends, and their dealings with the disk: events in, frames out.

pub mod adapters;
pub mod disk;
mod watcher;
pub mod window;
