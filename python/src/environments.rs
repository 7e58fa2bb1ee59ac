//! Tasks, and environments of them.

use std::sync::{Arc, Mutex, PoisonError};

use gridcast::environments::{
    self, Error, GameTask, HealthTask, KeyDoorTask, MazeTask, MemoryTask,
};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::errors::{exception, one_of};
use crate::level::Level;
use crate::picture::{Arrays, Picture};

const POSE_NAMES: [&str; 3] = ["x", "y", "angle"];

#[pyclass(frozen, module = "gridcast._native")]
pub struct Task(Arc<dyn environments::Task>);

impl Task {
    fn of(task: Result<impl environments::Task + 'static, Error>) -> PyResult<Self> {
        Ok(Self(Arc::new(task.map_err(exception)?)))
    }
}

#[pymethods]
impl Task {
    #[staticmethod]
    fn maze(rooms: i64) -> PyResult<Self> {
        Self::of(MazeTask::new(rooms))
    }

    #[staticmethod]
    fn memory(rooms: i64, targets: i64) -> PyResult<Self> {
        Self::of(MemoryTask::new(rooms, targets))
    }

    #[staticmethod]
    fn key_door(rooms: i64) -> PyResult<Self> {
        Self::of(KeyDoorTask::new(rooms))
    }

    #[staticmethod]
    fn health(cells: i64, tonics: i64) -> PyResult<Self> {
        Self::of(HealthTask::new(cells, tonics))
    }

    #[staticmethod]
    fn game(
        py: Python,
        level: &Level,
        difficulty: &str,
        ticks_per_step: i64,
        campaign: bool,
    ) -> PyResult<Self> {
        let difficulty = one_of("difficulty", difficulty)?;
        Self::of(py.detach(|| GameTask::new(&level.0, difficulty, ticks_per_step, campaign)))
    }

    #[getter]
    fn action_sizes(&self) -> &'static [u16] {
        self.0.spec().action_sizes
    }

    #[getter]
    fn usual_steps(&self) -> u32 {
        self.0.spec().usual_steps
    }
}

/// The rewards, whether each episode has ended, whether it was cut off, the x, y and angle of one agent
/// after another, and likewise their counters.
type Status<Floats, Flags, Integers> = (Floats, Flags, Flags, Floats, Integers);
type Lists = Status<Vec<f64>, Vec<bool>, Vec<i64>>;
type Array<'py, T> = Bound<'py, PyArray1<T>>;

fn status_of(environments: &environments::Environments) -> Lists {
    (
        environments.transitions().map(|it| it.reward).collect(),
        environments.transitions().map(|it| it.is_terminated).collect(),
        environments.transitions().map(|it| it.is_truncated).collect(),
        environments
            .cameras()
            .flat_map(|it| [it.position.x, it.position.y, it.angle_deg])
            .collect(),
        environments.counters().collect(),
    )
}

/// Calls from several threads take turns.
#[pyclass(frozen, module = "gridcast._native")]
pub struct Environments {
    inner: Mutex<environments::Environments>,
    /// Those of the pose, and then those of the counters.
    #[pyo3(get)]
    info_names: Vec<Py<PyString>>,
}

impl Environments {
    /// The GIL must not be held, or a thread that waits here could keep it from the one that works.
    fn with<T>(
        &self,
        job: impl FnOnce(&mut environments::Environments) -> Result<T, Error>,
    ) -> PyResult<T> {
        job(&mut self.inner.lock().unwrap_or_else(PoisonError::into_inner)).map_err(exception)
    }

    /// The info of the first environment.
    fn info_of<'py>(&self, py: Python<'py>, status: &Lists) -> PyResult<Bound<'py, PyDict>> {
        let (.., poses, counters) = status;
        let (pose_names, counter_names) = self.info_names.split_at(POSE_NAMES.len());
        let info = PyDict::new(py);
        pose_names.iter().zip(poses).try_for_each(|(name, value)| info.set_item(name, value))?;
        counter_names.iter().zip(counters).try_for_each(|(name, it)| info.set_item(name, it))?;
        Ok(info)
    }
}

#[pymethods]
impl Environments {
    #[new]
    fn new(
        py: Python,
        task: &Task,
        count: i64,
        seed: u64,
        max_steps: i64,
        picture: &Picture,
    ) -> PyResult<Self> {
        let names = POSE_NAMES.iter().chain(task.0.spec().counters);
        let info_names = names.map(|name| PyString::intern(py, name).unbind()).collect();
        py.detach(|| {
            let (task, device) = (Arc::clone(&task.0), picture.open_device()?);
            let new = environments::Environments::new(
                task,
                count,
                seed,
                max_steps,
                picture.settings,
                device,
            );
            Ok(Self { inner: Mutex::new(new.map_err(exception)?), info_names })
        })
    }

    fn describe_device(&self, py: Python) -> PyResult<String> {
        py.detach(|| self.with(|it| Ok(it.device().describe())))
    }

    fn reset(&self, py: Python, seeds: Vec<Option<u64>>, mask: Vec<bool>) -> PyResult<()> {
        py.detach(|| self.with(|it| it.reset(&seeds, &mask)))
    }

    /// Takes the parts of each action in turn, and draws what follows.
    fn step(
        &self,
        py: Python,
        actions: PyReadonlyArray1<i64>,
        restarts: bool,
        arrays: Arrays,
    ) -> PyResult<()> {
        let actions = actions.as_slice()?;
        arrays.fill(py, |planes| {
            self.with(|it| it.step(actions, restarts).and_then(|()| it.observe(planes)))
        })
    }

    /// Steps a single environment. Returns the reward, whether the episode has ended, whether it was
    /// cut off, and the info.
    fn step_one<'py>(
        &self,
        py: Python<'py>,
        action: Vec<i64>,
        arrays: Arrays,
    ) -> PyResult<(f64, bool, bool, Bound<'py, PyDict>)> {
        let status = arrays.fill(py, |planes| {
            self.with(|it| {
                it.step(&action, false)?;
                it.observe(planes)?;
                Ok(status_of(it))
            })
        })?;
        let (rewards, ended, cut_off, ..) = &status;
        Ok((rewards[0], ended[0], cut_off[0], self.info_of(py, &status)?))
    }

    fn first_info<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        self.info_of(py, &py.detach(|| self.with(|it| Ok(status_of(it))))?)
    }

    fn observe(&self, py: Python, arrays: Arrays) -> PyResult<()> {
        arrays.fill(py, |planes| self.with(|it| it.observe(planes)))
    }

    fn status<'py>(
        &self,
        py: Python<'py>,
    ) -> PyResult<Status<Array<'py, f64>, Array<'py, bool>, Array<'py, i64>>> {
        let (rewards, ended, cut_off, poses, counters) =
            py.detach(|| self.with(|it| Ok(status_of(it))))?;
        Ok((
            PyArray1::from_vec(py, rewards),
            PyArray1::from_vec(py, ended),
            PyArray1::from_vec(py, cut_off),
            PyArray1::from_vec(py, poses),
            PyArray1::from_vec(py, counters),
        ))
    }

    fn save(&self, py: Python) -> PyResult<Vec<u8>> {
        py.detach(|| self.with(|it| Ok(it.save())))
    }

    fn restore(&self, py: Python, state: &[u8]) -> PyResult<()> {
        py.detach(|| self.with(|it| it.restore(state)))
    }
}
