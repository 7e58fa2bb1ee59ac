//! The native module of the Python package. It only converts arguments and errors, and releases the
//! GIL: the package's Python files give it its manners, and `gridcast::environments` does the work.

mod batch;
mod environments;
mod errors;
mod level;
mod picture;

/// The native part of gridcast. Use it through the package.
#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        batch::Batch,
        environments::{Environments, Task},
        errors::{DeviceError, LevelError},
        level::Level,
        picture::Picture,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
