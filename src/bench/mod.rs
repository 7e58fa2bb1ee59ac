//! Measuring and checking the backends: scenes, camera paths, timed runs, and their results.

mod backends;
mod fence;
mod path;
mod poses;
mod run;
mod scenes;
mod stats;
mod textbook;
mod timedemo;
mod workload;

pub use backends::BackendUnderTest;
pub use path::Path;
pub use poses::{Pose, Poses, set_moment};
pub use run::{Length, Measurement, Run, RunError};
pub use scenes::{Case, plain_level};
pub use stats::{Stats, three_figures};
pub use textbook::Textbook;
#[cfg(feature = "cli")]
pub use workload::BATCH_SIZE;
pub use workload::{SCAN_COLUMNS, Work};
