//! The ways in which a command fails, each with its exit status.

use std::io::Write;
use std::process::ExitCode;

use crate::bench::RunError;
use crate::formats;
use crate::frontend::recorder::RecordError;
use crate::game::demo::ReplayError;
use crate::render::BatchError;
use crate::render::cpu::CpuError;
use crate::render::gpu::GpuError;
use crate::world::LevelError;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    /// A check found a difference or a fault.
    #[error("{0}")]
    Difference(String),
    /// Bad usage or input.
    #[error("{0}")]
    Input(String),
    /// A device, a display or a write failed.
    #[error("{0}")]
    System(String),
}

impl Failure {
    pub fn report(self) -> ExitCode {
        // If this cannot be written either, the status is all that is left.
        _ = writeln!(std::io::stderr(), "error: {self}");
        ExitCode::from(match self {
            Self::Difference(_) => 1,
            Self::Input(_) => 2,
            Self::System(_) => 3,
        })
    }
}

impl From<formats::Error> for Failure {
    fn from(error: formats::Error) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<LevelError> for Failure {
    fn from(error: LevelError) -> Self {
        Self::Input(error.to_string())
    }
}

impl From<GpuError> for Failure {
    fn from(error: GpuError) -> Self {
        match error {
            GpuError::Shader(message) => Self::Input(message),
            _ => Self::System(error.to_string()),
        }
    }
}

impl From<BatchError> for Failure {
    fn from(error: BatchError) -> Self {
        match error {
            BatchError::Gpu(error) => error.into(),
            _ => Self::Input(error.to_string()),
        }
    }
}

impl From<CpuError> for Failure {
    fn from(error: CpuError) -> Self {
        match error {
            CpuError::Unsupported(_) => Self::Input(error.to_string()),
            CpuError::Threads(_) => Self::System(error.to_string()),
        }
    }
}

impl From<RunError> for Failure {
    fn from(error: RunError) -> Self {
        match error {
            RunError::Gpu(error) => error.into(),
            RunError::Replay(message) => Self::Difference(message),
            RunError::Disagreement(..) => Self::Difference(error.to_string()),
        }
    }
}

impl From<ReplayError> for Failure {
    fn from(error: ReplayError) -> Self {
        match error {
            ReplayError::Level(error) => error.into(),
            ReplayError::Differs { .. } => Self::Difference(error.to_string()),
        }
    }
}

impl From<RecordError> for Failure {
    fn from(error: RecordError) -> Self {
        match error {
            RecordError::LevelPath => Self::Input(error.to_string()),
            RecordError::Write(..) => Self::System(error.to_string()),
        }
    }
}
