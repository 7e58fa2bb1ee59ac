//! Reading levels.

use std::path::PathBuf;

use gridcast::environments::LevelSource;
use gridcast::formats::{self, Options};
use gridcast::world::Shape;
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::errors::exception;

/// The choices that a file leaves to its reader: `map`, `palette`, `open` and `start`.
type Choices = (Option<usize>, Option<PathBuf>, Option<String>, Option<String>);

fn options_of((map, palette, open, start): Choices) -> Options {
    let mut options = Options::default();
    (options.map, options.palette, options.open, options.start) = (map, palette, open, start);
    options
}

#[pyclass(frozen, module = "gridcast._native")]
pub struct Level(pub LevelSource);

#[pymethods]
impl Level {
    #[staticmethod]
    fn load(py: Python, path: PathBuf, choices: Choices) -> PyResult<Self> {
        py.detach(|| LevelSource::load(&path, options_of(choices))).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn parse(py: Python, text: &str, choices: Choices) -> PyResult<Self> {
        py.detach(|| LevelSource::parse(text, options_of(choices))).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn from_numbers(py: Python, width: usize, numbers: PyReadonlyArray1<u32>) -> PyResult<Self> {
        let numbers = numbers.as_slice()?;
        py.detach(|| LevelSource::from_numbers(width, numbers)).map(Self).map_err(exception)
    }

    #[staticmethod]
    fn builtin_names() -> Vec<&'static str> {
        formats::builtin_names()
    }

    #[getter]
    fn name(&self) -> &str {
        &self.0.level.name
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.warnings.clone()
    }

    #[getter]
    fn is_game(&self) -> bool {
        self.0.is_game
    }

    #[getter]
    fn size(&self) -> (u32, u32) {
        self.0.level.size().into()
    }

    #[getter]
    fn start(&self) -> (f64, f64, f64) {
        let start = self.0.level.start;
        (start.position.x, start.position.y, start.angle_deg)
    }

    /// Whether each cell holds nothing, row by row.
    fn open_cells<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<bool>> {
        PyArray1::from_iter(py, self.0.level.cells().map(|(_, tile)| tile.shape == Shape::Open))
    }

    /// The cell of each door, row by row.
    fn doors(&self) -> Vec<(i32, i32)> {
        let doors = self.0.level.cells().filter(|(_, tile)| matches!(tile.shape, Shape::Door(_)));
        doors.map(|(cell, _)| cell.into()).collect()
    }
}
