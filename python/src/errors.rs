//! Turning errors into Python's exceptions.

use std::fmt::Display;
use std::str::FromStr;

use gridcast::environments::Error;
use pyo3::create_exception;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use strum::VariantArray;

create_exception!(gridcast, LevelError, PyValueError, "A level could not be read.");
create_exception!(gridcast, DeviceError, PyRuntimeError, "The GPU or the threads failed.");

pub fn exception(error: impl Into<Error>) -> PyErr {
    match error.into() {
        Error::Input(message) => PyValueError::new_err(message),
        Error::Level(message) => LevelError::new_err(message),
        Error::Device(message) => DeviceError::new_err(message),
    }
}

/// Parses the name of one of an enum's values. The error lists them all.
pub fn one_of<T: FromStr + VariantArray + Display>(argument: &str, name: &str) -> PyResult<T> {
    name.parse().map_err(|_| {
        let known = Vec::from_iter(T::VARIANTS.iter().map(ToString::to_string));
        PyValueError::new_err(format!("{argument} is {name:?}; it must be one of {known:?}"))
    })
}

/// Refuses a number that is outside its range, or is none.
pub fn within(argument: &str, value: f64, range: std::ops::RangeInclusive<f64>) -> PyResult<f64> {
    if range.contains(&value) {
        return Ok(value);
    }
    let (least, most) = range.into_inner();
    Err(PyValueError::new_err(format!("{argument} is {value}; it must be from {least} to {most}")))
}
