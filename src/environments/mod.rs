//! Learning environments: tasks that an agent acts in and sees through a [`Batch`](crate::render::Batch).
//!
//! This is the Rust half of the Python package, and no part of the library's API.
//!
//! A [`Task`] starts an [`Episode`] from a seed. An episode then depends on nothing but its actions,
//! and works in integers, so a seed gives the same pictures and rewards on every machine. That also
//! makes saving simple: an episode's state is its seed and its actions.

mod art;
mod device;
mod game;
mod health;
mod key_door;
mod layout;
mod maze;
mod memory;
mod rng;
mod source;
#[cfg(test)]
mod tests;
mod vector;
mod walker;

use std::ops::RangeInclusive;

pub use device::Device;
pub use game::GameTask;
pub use health::HealthTask;
pub use key_door::KeyDoorTask;
pub use maze::MazeTask;
pub use memory::MemoryTask;
pub use source::LevelSource;
pub use vector::{Environments, Transition};

use crate::render::BatchError;
use crate::world::{Camera, LevelError, Rgb, Scene};

/// Why an environment or its device could not do what was asked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An argument is wrong.
    #[error("{0}")]
    Input(String),
    /// A level could not be read.
    #[error("{0}")]
    Level(String),
    /// The GPU or the threads failed.
    #[error("{0}")]
    Device(String),
}

impl From<crate::formats::Error> for Error {
    fn from(error: crate::formats::Error) -> Self {
        Self::Level(error.to_string())
    }
}

impl From<LevelError> for Error {
    fn from(error: LevelError) -> Self {
        Self::Level(error.to_string())
    }
}

impl From<BatchError> for Error {
    fn from(error: BatchError) -> Self {
        match error {
            BatchError::Gpu(_) => Self::Device(error.to_string()),
            _ => Self::Input(error.to_string()),
        }
    }
}

/// Returns a value if it lies in its range, and otherwise an error that names it.
pub fn within(name: &str, value: i64, range: RangeInclusive<u32>) -> Result<u32, Error> {
    u32::try_from(value).ok().filter(|value| range.contains(value)).ok_or_else(|| {
        Error::Input(format!(
            "{name} is {value}; it must be from {} to {}",
            range.start(),
            range.end()
        ))
    })
}

/// What is the same for all episodes of a task.
#[derive(Clone, Debug)]
pub struct Spec {
    /// Names the task with all that its episodes depend on, so that a state of another is refused.
    pub description: String,
    /// The number of choices for each part of an action.
    pub action_sizes: &'static [u16],
    /// The names of an episode's counters.
    pub counters: &'static [&'static str],
    /// The steps after which an episode is cut off, unless the user says otherwise.
    pub usual_steps: u32,
    /// The memory that an episode takes, counted in cells of a map.
    pub cells: u64,
}

/// A task, with its settings.
pub trait Task: Send + Sync {
    /// Describes it.
    fn spec(&self) -> Spec;
    /// Starts an episode. It may take over the baked light of the scene that it replaces.
    fn start(&self, seed: u64, replaced: Option<&Scene>) -> Result<Box<dyn Episode>, Error>;
}

/// One attempt at a task.
pub trait Episode: Send + Sync {
    /// Takes an action, whose parts are the digits of one number, with the first part the lowest.
    fn step(&mut self, action: u16) -> Result<Step, Error>;
    /// The world as it stands.
    fn scene(&self) -> &Scene;
    /// The agent's eye.
    fn camera(&self) -> Camera;
    /// One of the numbers that [`Spec::counters`] names.
    fn counter(&self, index: usize) -> i64;
    /// What the agent is told, which the scene itself does not show.
    fn banner(&self) -> Option<Banner> {
        None
    }
}

/// What an action led to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Step {
    /// What it earned.
    pub reward: f64,
    /// Whether the episode has come to its own end.
    pub is_terminated: bool,
}

/// A bar across the top of the picture.
#[derive(Clone, Copy, Debug)]
pub struct Banner {
    /// The bar's colour. What it does not fill is black.
    pub colour: Rgb,
    /// How much of the width it fills.
    pub percent: u32,
}
