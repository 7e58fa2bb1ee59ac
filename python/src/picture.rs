//! The settings of pictures, and the arrays that they are drawn into.

use gridcast::environments::{Device, within as whole_within};
use gridcast::limits::{FRAME_HEIGHT, FRAME_WIDTH};
use gridcast::render::{Planes, Settings, Size};
use numpy::{Element, PyArrayDyn, PyArrayMethods, PyReadwriteArrayDyn};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::{exception, one_of, within};

/// How pictures look, and what draws them.
#[pyclass(frozen, module = "gridcast._native")]
pub struct Picture {
    pub settings: Settings,
    backend: String,
    threads: Option<i64>,
    adapter: Option<String>,
}

#[pymethods]
impl Picture {
    #[new]
    fn new(
        size: (i64, i64),
        fov: Option<f64>,
        filter: &str,
        view_distance: Option<f64>,
        backend: String,
        threads: Option<i64>,
        adapter: Option<String>,
    ) -> PyResult<Self> {
        let width = whole_within("the width", size.0, 1..=FRAME_WIDTH).map_err(exception)?;
        let height = whole_within("the height", size.1, 1..=FRAME_HEIGHT).map_err(exception)?;
        let distance = view_distance.map(|it| within("view_distance", it, Settings::VIEW_DISTANCE));
        let settings = Settings::new(Size::fitting(width.into(), height.into()))
            .with_fov_deg(fov.map(|it| within("fov", it, Settings::FOV_DEG)).transpose()?)
            .with_view_distance(distance.transpose()?)
            .with_filter(one_of("filter", filter)?);
        Ok(Self { settings, backend, threads, adapter })
    }
}

impl Picture {
    pub fn open_device(&self) -> PyResult<Device> {
        Device::open(&self.backend, self.threads, self.adapter.as_deref()).map_err(exception)
    }
}

type Array<'py, T> = Option<Bound<'py, PyArrayDyn<T>>>;

/// The caller's arrays of colours, depths and ids, which are contiguous and in C's order.
#[derive(FromPyObject)]
pub struct Arrays<'py>(Array<'py, u8>, Array<'py, f32>, Array<'py, u32>);

impl Arrays<'_> {
    /// Lends the arrays to `draw`, which runs without the GIL.
    pub fn fill<T: Send>(
        self,
        py: Python,
        draw: impl FnOnce(Planes) -> PyResult<T> + Send,
    ) -> PyResult<T> {
        let (mut rgb, mut depth, mut ids) = (borrow(&self.0)?, borrow(&self.1)?, borrow(&self.2)?);
        let mut planes = Planes::default();
        if let Some(rgb) = &mut rgb {
            planes = planes.with_rgb(rgb.as_slice_mut()?);
        }
        if let Some(depth) = &mut depth {
            planes = planes.with_depth(depth.as_slice_mut()?);
        }
        if let Some(ids) = &mut ids {
            planes = planes.with_ids(ids.as_slice_mut()?);
        }
        py.detach(|| draw(planes))
    }
}

fn borrow<'py, T: Element>(array: &Array<'py, T>) -> PyResult<Option<PyReadwriteArrayDyn<'py, T>>> {
    let in_use = "an array to draw into shares its memory with another that is in use";
    array
        .as_ref()
        .map(|it| it.try_readwrite().map_err(|_| PyValueError::new_err(in_use)))
        .transpose()
}
