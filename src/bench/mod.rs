//! Measuring and checking the backends: scenes, camera paths, trials, and results as data.

mod path;
mod poses;
mod reel;
mod scans;
mod scenes;
mod stats;
mod textbook;
mod trial;

pub use path::Path;
pub use poses::{Pose, Poses, set_moment};
pub use scans::{SCAN_COLUMNS, ScanTrial};
pub use scenes::{Case, plain_level};
pub use stats::Stats;
pub use textbook::Textbook;
pub use trial::{Contender, Measurement, Subject, Trial, TrialError};
