//! Drawing and scanning levels from poses.

use std::sync::{Mutex, MutexGuard, PoisonError};

use gridcast::environments::{Device, Error, within as whole_within};
use gridcast::limits::FRAME_WIDTH;
use gridcast::render::{self, Depths, Scan};
use gridcast::world::{Camera, Height, Scene};
use numpy::ndarray::ArrayView1;
use numpy::{PyArray1, PyReadonlyArray1, PyReadonlyArray2};
use pollster::block_on;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::{exception, within};
use crate::level::Level;
use crate::picture::{Arrays, Picture};

/// Calls from several threads take turns.
#[pyclass(frozen, module = "gridcast._native")]
pub struct Batch(Mutex<State>);

struct State {
    scenes: Vec<Scene>,
    batch: render::Batch,
    device: Device,
}

#[pymethods]
impl Batch {
    #[new]
    fn new(py: Python, levels: Vec<Py<Level>>, picture: &Picture) -> PyResult<Self> {
        py.detach(|| {
            let scenes = levels.iter().map(|level| Scene::new(level.get().0.level.clone()));
            Ok(Self(Mutex::new(State {
                scenes: scenes.collect::<Result<_, _>>().map_err(exception)?,
                batch: render::Batch::new(picture.settings).map_err(exception)?,
                device: picture.open_device()?,
            })))
        })
    }

    fn describe_device(&self, py: Python) -> String {
        py.detach(|| self.lock().device.describe())
    }

    fn render(
        &self,
        py: Python,
        poses: PyReadonlyArray2<f64>,
        levels: PyReadonlyArray1<i64>,
        arrays: Arrays,
    ) -> PyResult<()> {
        let (poses, levels) = (poses.as_array(), levels.as_array());
        arrays.fill(py, |planes| {
            let State { scenes, batch, device } = &mut *self.lock();
            let poses = poses.rows().into_iter().zip(levels).enumerate();
            let cameras =
                poses.map(|(index, (pose, &level))| camera_of(scenes, index, pose, level));
            let cameras = cameras.collect::<PyResult<Vec<_>>>()?;
            let scenes = Vec::from_iter(&*scenes);
            device.draw(batch, &scenes, &cameras, planes).map_err(exception)
        })
    }

    /// Returns the distances of so many rays around each pose, one pose after another.
    fn scan<'py>(
        &self,
        py: Python<'py>,
        poses: PyReadonlyArray2<f64>,
        level: i64,
        rays: i64,
    ) -> PyResult<Bound<'py, PyArray1<f32>>> {
        let rays = whole_within("rays", rays, 1..=FRAME_WIDTH).map_err(exception)?;
        let poses = poses.as_array();
        let distances = py.detach(|| -> PyResult<Vec<f32>> {
            let State { scenes, batch, device } = &mut *self.lock();
            let poses = poses.rows().into_iter().enumerate();
            let cameras = poses.map(|(index, pose)| Ok(camera_of(scenes, index, pose, level)?.1));
            let cameras = cameras.collect::<PyResult<Vec<_>>>()?;
            let mut scan = Scan::around(&scenes[scene_index(scenes, level)?], &cameras, rays)
                .map_err(|error| PyValueError::new_err(error.to_string()))?;
            if let Some(distance) = batch.settings().view_distance {
                scan = scan.within(distance);
            }
            let mut depths = Depths::default();
            block_on(device.backend().map_err(exception)?.scan(&scan, &mut depths))
                .map_err(|error| exception(Error::Device(error.to_string())))?;
            let all = (0..cameras.len()).flat_map(|camera| depths.of(camera));
            Ok(all.map(|depth| depth.map_or(f32::INFINITY, |it| it as f32)).collect())
        })?;
        Ok(PyArray1::from_vec(py, distances))
    }

    /// Slides the doors of a level, in their order.
    fn set_doors(&self, py: Python, level: i64, openness: Vec<f64>) -> PyResult<()> {
        for &part in &openness {
            within("a door's openness", part, 0.0..=1.0)?;
        }
        py.detach(|| {
            let scenes = &mut self.lock().scenes;
            let index = scene_index(scenes, level)?;
            let mut doors = openness.into_iter().enumerate();
            doors
                .try_for_each(|(door, part)| scenes[index].try_set_door(door, part))
                .map_err(exception)
        })
    }
}

impl Batch {
    /// The GIL must not be held, or a thread that waits here could keep it from the one that draws.
    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn scene_index(scenes: &[Scene], level: i64) -> PyResult<usize> {
    let last = scenes.len().saturating_sub(1) as u32;
    Ok(whole_within("the level", level, 0..=last).map_err(exception)? as usize)
}

/// Makes a camera of x, y and an angle, and perhaps a pitch and a height. The renderer would clamp
/// what is out of range, but a wrong picture is harder to notice than an error.
fn camera_of(
    scenes: &[Scene],
    index: usize,
    pose: ArrayView1<f64>,
    level: i64,
) -> PyResult<(usize, Camera)> {
    let refuse =
        |cause: String| Err(PyValueError::new_err(format!("pose {index} is {pose}; {cause}")));
    let scene = scene_index(scenes, level)?;
    let size = scenes[scene].level().size();
    let mut camera = Camera::new(pose[0], pose[1], pose[2]);
    if !pose.iter().all(|number| number.is_finite()) {
        return refuse("its numbers must be finite".into());
    } else if camera.position.min_element() < 0.0 || camera.position.cmpge(size.as_dvec2()).any() {
        return refuse(format!(
            "that is outside the map of level {level}, which is {}x{}",
            size.x, size.y
        ));
    }
    camera.floor_height = scenes[scene].floor_height(camera.position);
    for (column, name, range) in [(3, "pitch", Camera::PITCH_DEG), (4, "z", Height::CELLS)] {
        if pose.get(column).is_some_and(|number| !range.contains(number)) {
            return refuse(format!("its {name} must be from {} to {}", range.start(), range.end()));
        }
    }
    camera.pitch_deg = pose.get(3).copied().unwrap_or(0.0);
    Ok((scene, pose.get(4).map_or(camera, |&z| camera.with_z(z))))
}
